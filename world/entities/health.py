"""Damage, death and respawning."""

from ...core.actions import Notice
from ...core.geometry import cell_of
from ...core.status import FULL_HEALTH
from ...eventlog.events.bodies import Damaged, Died, Healed
from ..state.live_world import LiveWorld
from ..state.records import IMMUNE_TICKS, ActorState, Body
from ..state.sounds import Sound
from .kinds import is_alive
from .presence import after_death
from .run_kinds import kinds_of, own_item
from .spawn import drop_inventory, drop_item, remove_body


def hurt(
    level: LiveWorld,
    body: Body,
    amount: int,
    source: str,
    cause: int | None,
    *,
    by: Body | None = None,
    from_afar: bool = False,
) -> bool:
    """Take health from a body, and return whether that ended it. An actor that dies drops its items.

    One that is hit `from_afar` learns by whom only if it sees them.
    """
    if level.tick - body.hurt_tick < IMMUNE_TICKS:
        amount -= body.hurt_amount
    if amount <= 0 or not body.health or body.id not in level.actor_table.bodies:
        return False
    seq = level.emit(Damaged(body.id, amount, source, body.name or None, by.id if by else None, cause=cause))
    if by is not None:
        level.sounds.append(Sound("blow", body.middle, seq, (body.name, "" if from_afar else by.name)))
    if body.name:
        is_known = by and (level.senses.sees(body, by) if from_afar else not level.senses.hides(body, by))
        striker, cell = (by.name or by.kind, cell_of(by.middle)) if by and is_known else ("", None)
        text = f"Lost {amount} health to {striker or source}."
        notice = Notice("damage", level.tick, text, source, cell, amount, by=striker)
        level.notify(level.actor_table.actors[body.name], notice, seq)
    if body.health:
        return False
    if is_alive(body):
        seq = level.emit(Died(body.id, source, body.name or None, "" if body.name else body.kind, cause=seq))
    if body.name:
        _die(level, level.actor_table.actors[body.name], source, seq)
    else:
        remove_body(level, body, source, seq)
        _drop_loot(level, body, seq)
    return True


def _drop_loot(level: LiveWorld, body: Body, cause: int) -> None:
    if drops := kinds_of(level)[body.kind].drops:
        chance = level.chance("loot", body.id)
        for drop in drops:
            count = drop.least + int(chance.random() * (drop.most - drop.least + 1))
            if count and not (drop.item == "white_wool" and "sheared" in body.data):
                drop_item(level, own_item(body, drop.item), count, body.point, cause)


def _die(level: LiveWorld, actor: ActorState, source: str, death: int) -> None:
    drop_inventory(level, actor, death)
    after_death(level, actor, death)
    level.notify(actor, Notice("death", level.tick, f"Died of {source}, and dropped everything.", source), death)


def heal(level: LiveWorld, actor: ActorState, amount: int, cause: int) -> None:
    if amount := min(amount, FULL_HEALTH - level.body_of(actor).health):
        level.emit(Healed(actor.name, amount, cause=cause))
