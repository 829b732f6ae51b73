"""The summary that ends a run on the command line."""

from collections import Counter
from typing import Any

from ...core.text import counted
from ...engine.history.usage import usage_line
from .output import say

MAX_GOALS_SHOWN = 12
MAX_REASONS_SHOWN = 4
BAR_WIDTH = 20


def say_summary(name: str, report: dict[str, Any]) -> None:
    kinds = report["kinds"]
    say(f"{name}: {counted(report['ticks'], 'tick')} and {report['events']:,} events in {report['seconds']:.1f} s")
    counts = [
        counted(len(report["actors"]), "actor"),
        f"{counted(kinds.get('observed', 0), 'look')} ({kinds.get('observation_invalidated', 0):,} went stale)",
        counted(kinds.get("block_changed", 0), "block change"),
        counted(sum(report["refusals"].values()), "refused action"),
        *([f"{counted(kinds['died'], 'death')} of actors or mobs"] if "died" in kinds else []),
    ]
    say(f"  {', '.join(counts)}")
    if refusals := Counter(report["refusals"]).most_common(MAX_REASONS_SHOWN):
        say(f"  top refusals   {', '.join(f'{count:,} {reason}' for reason, count in refusals)}")
    if "limit_reached" in kinds:
        say(f"  limits         reached {counted(kinds['limit_reached'], 'time')}: see the log's limit_reached events")
    if report["failed_minds"]:
        say(f"  failed minds   {', '.join(report['failed_minds'])}")
    if usage := usage_line(report):
        say(f"  model          {usage}")
    for actor, goal in list(report["goals"].items())[:MAX_GOALS_SHOWN]:
        filled = goal["percent"] * BAR_WIDTH // 100
        ending = f"{goal['percent']}%" if goal["done_tick"] is None else f"done at tick {goal['done_tick']:,}"
        say(f"  goal           [{'#' * filled}{'.' * (BAR_WIDTH - filled)}] {actor}: {goal['goal']}, {ending}")
    if "place_invalidated" in kinds:
        ticks = counted(report["false_belief_ticks"], "tick")
        say(f"  beliefs        {ticks} on a false belief, {report['misled_ticks']:,} of them acting on it")
    if report["outcome"] is not None:
        say(f"  outcome        {report['outcome']}")
    if report["success_tick"] is not None:
        say(f"  succeeded      at tick {report['success_tick']:,}")
    say(f"  digest         {report['digest']}")
    say(f"  run            {report['run']}")
    if report["contact_sheet"]:
        say(f"  what they saw  {report['contact_sheet']}")
