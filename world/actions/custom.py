"""`CustomAction`: the actions that users add, and the step that carries them out."""

from collections.abc import Sequence
from typing import Any, ClassVar, Literal

import msgspec

from ...core.actions import Action, Answer, refusal
from ...core.actions.custom import MAX_ARGUMENT_BYTES, Custom, Performed
from ...core.errors import RunStoppedError, SightlogError, suggest
from ...core.geometry import UNIT, centre_of, distance
from ...core.json_data import checked_data
from ...core.parsing import parse
from ...core.targets import EntityId, ObjectId, Target, as_target
from ..game.entity import Entity
from ..game.game import Game
from ..movement.collision import can_touch
from ..rules.guard import rule_failure
from ..state.records import ActorState, Body, Task
from .context import ActionContext, body_in_reach, elapsed, face, refuse_entity, refuse_handling
from .kinds import carries_out

COMMON_FIELDS = Action.__struct_fields__


class CustomAction(Action, frozen=True):
    """Subclass it, annotate the arguments, and write `perform`. The docstring is what a model is told of it.

    An action that `aims_at` a body or a block has the argument `target`, which must be in sight and in `reach`,
    by default an arm's length, for all of its `duration` in ticks.
    """

    aims_at: ClassVar[Literal["body", "block"] | None] = None
    reach: ClassVar[float | None] = None
    duration: ClassVar[int] = 1

    def __post_init__(self) -> None:
        if "target" in self.__struct_fields__:
            self._settle("target", as_target(getattr(self, "target"), f"the target of {type(self).__name__}"))  # noqa: B009
        for field in self.__struct_fields__:  # A seen thing in any other argument would not come back from the log.
            if isinstance(seen := getattr(self, field), ObjectId | EntityId):
                self._settle(field, as_target(seen, field))

    def perform(self, game: Game, me: Entity, target: Any) -> Any:
        """Do it. `target` is an `Entity`, a `Cell` or `None`. Return a message, data for the answer, or a `refusal`."""
        raise NotImplementedError

    def _as_logged(self) -> Action:
        fields = msgspec.structs.asdict(self)
        common = {name: fields.pop(name) for name in COMMON_FIELDS}
        return Custom(name_of(type(self)), fields.pop("target", None), fields, **common)


def name_of(kind: type[Action]) -> str:
    return str(kind.__struct_config__.tag)


class CustomActions:
    def __init__(self, kinds: Sequence[type[CustomAction]], calls: dict[str, int]) -> None:
        """`calls` counts how often each `perform` ran."""
        self._kinds, self._calls = {name_of(kind): kind for kind in kinds}, calls
        calls |= {f"{kind.__name__}.perform": 0 for kind in kinds}

    @carries_out(Custom, answer=Performed)
    def step(self, context: ActionContext, actor: ActorState, task: Task, logged: Custom) -> Answer | None:
        if (kind := self._kinds.get(logged.name)) is None:
            hint = suggest(logged.name, self._kinds) or " Put its class among the run's `rules`."
            return refusal("unknown_action", f"This run has no action {logged.name!r}.{hint}")
        try:
            aimed = {} if logged.target is None else {"target": msgspec.to_builtins(logged.target)}
            action = parse(msgspec.json.decode(msgspec.json.encode(logged.arguments)) | aimed, kind, logged.name)
        except SightlogError as error:
            return refusal("bad_argument", str(error))
        found = None if logged.target is None else _aimed_at(context, actor, task, kind, logged.target)
        if isinstance(found, Answer):
            return found
        if elapsed(context, task) < kind.duration:
            return None
        level = context.level
        if kind.aims_at:
            face(context, actor, found.middle if found else centre_of(task.cell or (0, 0, 0)))
        cell = task.cell if kind.aims_at == "block" else None
        with context.mechanics.scene(task.seq, actor.name, cell) as scene:
            target = Entity(scene, found) if found else cell and scene.cells[cell]
            self._calls[f"{kind.__name__}.perform"] += 1
            try:
                return _answer(action.perform(Game(scene), Entity(scene, level.body_of(actor)), target))
            except RunStoppedError:
                raise
            except SightlogError as error:  # A model may name any item, and must not stop the run with that.
                return refusal("bad_argument", str(error))
            except Exception as error:
                raise rule_failure(f"{kind.__name__}.perform", actor.name, kind.perform, error) from error


def _aimed_at(
    context: ActionContext, actor: ActorState, task: Task, kind: type[CustomAction], target: Target
) -> Body | Answer | None:
    """Return the body that is aimed at, `None` for a good block, or a refusal. It tells only what the actor can see."""
    if kind.reach is None:
        if kind.aims_at == "body":
            return body_in_reach(context, actor, target)
        return refuse_handling(context, actor, task, target, builds=False)
    eye, too_far = context.level.body_of(actor).eye, refusal("out_of_reach", "That is out of reach. Go nearer.")
    if kind.aims_at == "body":
        if refused := refuse_entity(context, actor, target):
            return refused
        assert isinstance(target, EntityId | str)
        if (body := context.knowledge.body_in_sight(actor, target)) is None:
            return refusal("not_in_sight", "That is nowhere in sight.")
        return body if distance(eye, body.middle) <= kind.reach * UNIT else too_far
    if task.cell is None or isinstance(target, EntityId):
        return context.knowledge.check(actor, target) or refusal("bad_target", "That is not a block.")
    if distance(eye, centre_of(task.cell)) > kind.reach * UNIT:
        return too_far
    if not context.level.grid.contains(task.cell) or not can_touch(context.motion.solids(), eye, task.cell):
        return refusal("no_line_of_sight", "Something is in the way.")
    return context.knowledge.check(actor, target)


def _answer(result: Any) -> Answer:
    if isinstance(result, Answer):
        return Performed(ok=bool(result.ok), reason=str(result.reason), message=str(result.message))
    if result is None or isinstance(result, str):
        return Performed(ok=True, reason="done", message=result or "")
    data = checked_data(result, "What it returns", MAX_ARGUMENT_BYTES)
    return Performed(ok=True, reason="done", message=msgspec.json.encode(data).decode(), data=data)
