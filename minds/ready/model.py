"""A mind that asks a vision model what to do. It uses only public names, so copy this file to make your own."""

from collections.abc import Generator
from typing import Any

from sightlog import Action, Chat, History, Look, Me, Recall, Wait, action_tools, carry_out, describe, system_prompt

IDLE_TICKS = 20
FREE_FAILURES = 2
MAX_BACKOFF_TICKS = 200
WAKING = ("damage", "hunger", "speech")


def scene(view: Any) -> object:
    """Return what must differ between two looks for the model to be shown the second."""
    blocks = sorted((seen.state, seen.cell) for seen in view.objects)
    return blocks, sorted((seen.id, [along // 1 for along in seen.position]) for seen in view.entities)


def model(me: Me) -> Generator[Action, Any, None]:
    history, shown, failures = History(), None, 0
    while True:
        history.length = me.settings.history
        # A stored run goes on, with the reply that it has paid for, only while these come in the same order.
        history.add(memory := (yield Recall()))
        history.add(view := (yield Look(width=me.settings.picture_width)))
        has_changed = view.ok and (scene(view), me.instructions) != shown
        if not (history.has_news or has_changed):
            history.add((yield Wait(IDLE_TICKS, interrupt_on=WAKING)))
            continue

        images = history.images(view) if history.needs_picture or has_changed else []
        shown = (scene(view), me.instructions) if images else shown
        text = f"{history.tell()}\n\n{describe(view, memory)}".strip()
        system, user = {"role": "system", "content": system_prompt(me)}, {"role": "user", "content": [*images, text]}
        reply = yield Chat([system, user], tools=action_tools(me), must_call=True, model=None if images else "routine")
        outcomes = yield from carry_out(me, view, reply.calls)
        history.add(reply, *outcomes)

        # A model that keeps failing would otherwise be paid every few ticks. An interruption is not its fault.
        reasons = {reply.reason, *(outcome.answer.reason for outcome in outcomes if not outcome.answer.ok)}
        failures = 0 if reasons <= {"done", "interrupted", "skipped"} else failures + 1
        if failures > FREE_FAILURES:
            ticks = min(IDLE_TICKS * (failures - FREE_FAILURES), MAX_BACKOFF_TICKS)
            history.add((yield Wait(ticks, interrupt_on=WAKING)))
