"""`Game`: a rule's handle on the whole run."""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from typing import Any

from ...core.actions.sight import block_name
from ...core.daytime import hour_of
from ...core.errors import SightlogError, require
from ...core.geometry import UNIT, as_count, as_number, as_point, as_pos
from ...eventlog.events.game import CustomEvent, Granted, StateChanged, Stopped
from ..entities.run_kinds import mob_names
from ..entities.spawn import drop_item, spawn_body
from ..items.run_items import items_of
from ..state.sounds import Sound, SoundKind
from .checks import checked_count, checked_entry, checked_event, checked_mob, checked_point, checked_words
from .entity import Entity, Scene

MAX_STATE_KEYS = 100_000
MAX_BODIES = 100_000
MAX_SOUND_BLOCKS = 128
MAX_SEARCH_BLOCKS = 256


class State(MutableMapping[str, Any]):
    """The game's own values. Each is a copy, so assign to change one. Assigning `None` removes it."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._values = scene, scene.level.game.values

    def __getitem__(self, key: str) -> Any:
        return self._scene.level.lent.lend("game.state", key, self._values[key])

    def __setitem__(self, key: str, value: Any) -> None:
        self._scene.level.lent.assigned(key, value)
        key, value = checked_entry(key, value)
        if value is not None and key not in self._values and len(self._values) >= MAX_STATE_KEYS:
            raise SightlogError(f"The state holds at most {MAX_STATE_KEYS:,} keys.")
        # By text, since 1 equals both True and 1.0.
        if repr(value) != repr(self._values.get(key)):
            self._scene.level.emit(StateChanged(key, value, cause=self._scene.cause))

    def setdefault(self, key: str, default: Any = None) -> Any:
        """Return a copy even of the default, so that a change to it that is lost gets its warning."""
        if key not in self._values:
            self[key] = default
        return self.get(key)

    def __delitem__(self, key: str) -> None:
        if key not in self._values:
            raise KeyError(key)
        self[key] = None

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return repr(self._values)


class Game:
    """Whatever a rule does through it is logged, with the event that woke the rule as its cause."""

    __slots__ = ("_level", "_scene")

    def __init__(self, scene: Scene) -> None:
        self._scene, self._level = scene, scene.level

    def __repr__(self) -> str:
        return f"<Game at tick {self.tick}>"

    @property
    def tick(self) -> int:
        return self._level.tick

    @property
    def hour(self) -> float:
        return hour_of(self._level.setup.time_at(self.tick))

    @property
    def state(self) -> State:
        return State(self._scene)

    def random(self) -> float:
        """Return a number from 0 up to 1 that is the same whenever the run is repeated."""
        return self._scene.random()

    def entity(self, who: str | int | None) -> Entity | None:
        """Return the actor of that name or the body of that id, if it is in the world."""
        table = self._level.actor_table
        actor = table.actors.get(who) if isinstance(who, str) else None
        body = table.bodies.get(actor.body if actor and not actor.assists else who if isinstance(who, int) else 0)
        return None if body is None or body.absent else Entity(self._scene, body)

    def entities(self, near: Entity | Sequence[float] | None = None, within: float = 16) -> list[Entity]:
        """Return every body, oldest first, or the others `within` so many blocks of something, nearest first."""
        table = self._level.actor_table
        if near is None:
            return [Entity(self._scene, body) for body in table.bodies.values() if not body.absent]
        if not 0 <= as_number(within, "within") <= MAX_SEARCH_BLOCKS:
            raise SightlogError(f"within must be from 0 to {MAX_SEARCH_BLOCKS} blocks, not {within!r}.")
        at = near.position if isinstance(near, Entity) else near
        found = (Entity(self._scene, body) for body in table.around(as_point(at), round(within * UNIT)))
        return sorted((each for each in found if each != near), key=lambda each: each.distance_to(at))

    def block(self, pos: Sequence[float]) -> str:
        """Return the name of the block in a cell, such as `chest`."""
        return block_name(self._level.state(as_pos(pos)).text)

    def set_block(self, pos: Sequence[float], state: str) -> None:
        self._scene.cells[self._level.world.inside(pos)].set(state)

    def summon(self, mob: str, at: Sequence[float]) -> Entity:
        level = self._level
        kind = checked_mob(mob, mob_names(level.world.content))
        if len(level.actor_table.bodies) >= MAX_BODIES:
            raise SightlogError(f"Rules summon nothing into a world of {MAX_BODIES:,} bodies.")
        point = checked_point(level.world, at, f"the position of the {kind}")
        return Entity(self._scene, spawn_body(level, kind, point, self._scene.cause))

    def drop(self, item: str, at: Sequence[float], count: int = 1) -> None:
        """Make items, and leave them on the ground."""
        level, item = self._level, items_of(self._level.world).checked(item)
        if count := checked_count(count, item):
            point = checked_point(level.world, at, f"the position of {item}")
            drop_item(level, item, count, point, level.emit(Granted(None, item, count, cause=self._scene.cause)))

    def sound(self, text: str, at: Sequence[float], *, range: int = 16) -> None:
        """Make a sound, such as "A gong", that carries so many blocks. Walls shorten that."""
        text = checked_words(text, "A sound", 200).strip().rstrip(".")
        kind = SoundKind(text, as_count(range, "A sound's range", 1, MAX_SOUND_BLOCKS))
        self._level.sounds.append(Sound(text, as_point(at, "a sound's position"), self._scene.cause, own=kind))

    def log(
        self,
        name: str,
        data: Mapping[str, Any] | None = None,
        *,
        actor: Entity | None = None,
        at: Sequence[float] | None = None,
    ) -> None:
        """Log an event of your own, such as "heist:alarm". Filters find it by its `actor` and by where it is `at`."""
        require(actor, Entity | None, "log's actor must be an entity")
        name, checked = checked_event(name, {} if data is None else data)
        about = (actor and actor.name) or None, None if at is None else as_pos(at)
        self._level.emit(CustomEvent(name, checked, *about, cause=self._scene.cause))

    def stop(self, reason: str = "") -> None:
        """End the run once this tick is over."""
        self._level.emit(Stopped(checked_words(reason, "stop's reason"), cause=self._scene.cause))
