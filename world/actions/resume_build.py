"""Taking up a `Build` that was cut short, with its scaffolding."""

from ...core.geometry import UNIT, Point, distance
from ...eventlog.events.bodies import BuildAdvanced, TrailChanged
from ..movement.steps import SAFE_DROP
from ..state.live_world import LiveWorld
from ..state.records import ActorState, Site, Task
from .scaffolding import floor_of

ON_TRAIL = UNIT
NEAR_TRAIL = 16 * UNIT
"""A builder that is high up and so near to its trail still needs it to get down."""
SHORT_BREAK_TICKS, LENDING_BREAK_TICKS = 40, 1200
"""After a longer break on the ground, a builder looks at the whole site anew. The second holds if it has borrowed."""


def begin_site(level: LiveWorld, actor: ActorState, task: Task) -> bool:
    """Give a `Build` its site, and return whether it has one. A builder that was cut off in a jump lands first."""
    earlier, body = level.actor_table.earlier_build(actor.name, task), level.body_of(actor)
    if earlier is None or (site := earlier.site) is None:
        level.emit(BuildAdvanced(actor.name, cause=task.seq))
        return True
    if not body.grounded:
        return False
    walked = _walked(site, earlier.route, body.point)
    if earlier.old_blueprint is not None:
        goes_on = False
    elif site.trail:
        is_on_trail = any(distance(spot, body.point) <= ON_TRAIL for spot in (*site.trail[-2:], *walked[-1:]))
        is_aloft = body.y > site.trail[0][1] + SAFE_DROP and _is_near(site.trail, body.point)
        goes_on = is_on_trail or is_aloft
    else:
        goes_on = level.tick - site.resume_tick <= (LENDING_BREAK_TICKS if site.lent else SHORT_BREAK_TICKS)
    level.emit(BuildAdvanced(actor.name, resumes="work" if goes_on else "scaffolding", cause=task.seq))
    if goes_on and walked:
        level.emit(TrailChanged(actor.name, len(site.trail), walked, cause=task.seq))
    return True


def _is_near(trail: list[Point], at: Point) -> bool:
    return any(distance(spot, at) <= NEAR_TRAIL for spot in trail)


def _walked(site: Site, route: tuple[Point, ...], at: Point) -> tuple[Point, ...]:
    """Return the spots of a climb's last route that were passed, and are not yet part of the trail."""
    if not site.trail or site.bound_for is None or not route:
        return ()
    nearest = min(range(len(route)), key=lambda index: distance(route[index], at))
    if distance(route[nearest], at) > ON_TRAIL:
        nearest = max((index for index, spot in enumerate(route) if floor_of(spot) in site.scaffolding), default=0)
    walked = route[: nearest + 1]
    return walked[walked.index(site.trail[-1]) + 1 :] if site.trail[-1] in walked else walked
