"""The live side of calling models and functions: budgets, the queue, and the addresses that may be called."""

import concurrent.futures
import functools
import hashlib
import logging
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from ....core.actions.model import Ask, Call, Chat, Together, ToolCall, parts_of
from ....core.errors import DamageError, RunStoppedError, SightlogError
from ....core.geometry import distance
from ....core.settings.model import FAKE, MAX_REPLY_TOKENS, Model
from ....core.text import counted
from ....eventlog.events.models import Briefed, FunctionReturned, ModelReplied, ToolReturned
from ....minds.client import reply_store
from ....minds.client.access import ModelAccess, setting_option
from ....minds.client.call_queue import CallQueue, Rank
from ....minds.client.code_hash import code_hash
from ....minds.client.parse_reply import read_reply
from ....minds.client.reply_store import SavedReply, SavedResult, SavedValue
from ....minds.client.request import Request
from ....minds.client.run_function import content_hash, run_function
from ....minds.client.run_tool import ToolRunner
from ....minds.model.state import ModelState
from ....storage.environment import Environment
from ....world.state.live_world import LiveWorld
from ....world.state.records import ActorState
from ...inputs.spawn import briefing
from .chat_requests import ChatRequests
from .saved_replies import SavedReplies
from .system import OpenCall
from .tool_registry import ToolRegistry

if TYPE_CHECKING:
    from ....minds.client.client import ModelClient

QUIET_CLOSING_SECONDS = 2.0
"""If closing waits longer than this for replies, it says why."""
MAX_CUT_OFF_REPLIES = 3

Result = SavedReply | SavedValue | SightlogError
"""An error is the refusal of a request that could not be made."""
Job = Callable[[], Result]

_log = logging.getLogger("sightlog")


class ModelDispatcher:
    """Used from the tick's thread. Only the calls themselves run on others.

    `made` holds each mind's last call as the mind made it. `digest_at` gives the run's digest after a tick.
    """

    def __init__(
        self,
        level: LiveWorld,
        folder: Path,
        access: ModelAccess,
        tools: ToolRegistry,
        made: Mapping[str, Chat | Call | Together],
        digest_at: Callable[[int], bytes],
    ) -> None:
        self._level, self._folder, self._access, self._made, self._digest_at = level, folder, access, made, digest_at
        self._record = level.run_state.part(ModelState)
        self.tool_registry, self.tool_runner = tools, ToolRunner()
        self._queue: CallQueue[Result] = CallQueue()
        self._pending: dict[tuple[str, int], Future[Result]] = {}
        self._requests: dict[tuple[str, int], Request] = {}
        self._cut_off: Counter[str] = Counter()
        self._stopping = threading.Event()
        self.waits_on_close = True
        """It is false for a temporary run, whose replies nobody could use."""
        self.holds_the_tick = True
        """If not, a result that is late lands in the tick that it arrives in, so that a person can play on."""

    @functools.cached_property
    def _environment(self) -> Environment:
        """Opened anew, since replies may still arrive while the run closes."""
        return Environment.open(self._folder)

    @functools.cached_property
    def _chats(self) -> ChatRequests:
        return ChatRequests(self._environment, self._access, self.tool_registry)

    @functools.cached_property
    def _saved(self) -> SavedReplies:
        return SavedReplies(self._environment)

    @functools.cached_property
    def _client(self) -> "ModelClient":
        from ....minds.client.client import ModelClient  # A run without a model never imports an HTTP client.

        return ModelClient(self._environment, self._level.settings.model.cached_images, self._stopping)

    def close(self) -> None:
        self._stopping.set()
        try:
            self._queue.close()
            if self.waits_on_close and self._folder.exists():
                self._wait_for_replies()
            if "_client" in vars(self):
                self._client.close()
        finally:
            if (environment := vars(self).pop("_environment", None)) is not None:
                environment.close()

    def _wait_for_replies(self) -> None:
        """They are paid for already. Each call ends within its own `timeout_seconds`, and is not tried again."""
        under_way = [future for future in self._pending.values() if not future.done()]
        if late := concurrent.futures.wait(under_way, QUIET_CLOSING_SECONDS).not_done:
            _log.warning("Waiting to save the replies to %s. Ctrl-C gives them up.", counted(len(late), "call"))
            concurrent.futures.wait(late)

    def briefing(
        self, name: str, instructions: str, model: Mapping[str, Any] | str | None, tools: Sequence[Callable[..., Any]]
    ) -> list[Briefed]:
        """Check the arguments of `spawn`, and return the inputs that follow it. They come from the user."""
        if not isinstance(tools, list | tuple):
            raise SightlogError(f"tools must be a list of functions, not {tools!r:.80}.")
        briefs = briefing(name, instructions, model, self.tool_registry.code, Path.cwd())
        changes = briefs[0].model if briefs else {}
        if tools:
            named = changes.get("tools", self._level.settings.model.tools)
            self.tool_registry.provide(functions := self.tool_registry.code.by_reference(tools), name)
            changes = changes | {"tools": [*named, *functions]}
        if not changes:
            return briefs
        own = self._level.settings.model.changed(changes)
        self.tool_registry.check(name, own)
        self._access.allow(changes, own)
        return [replace(briefs[0] if briefs else Briefed(name), model=changes)]

    def _ranks(self, actors: Sequence[ActorState]) -> dict[str, Rank]:
        """The important go first, and then those nearest to a player."""
        body_of = self._level.body_of
        players = [body_of(other).point for other in self._level.actor_table.actors.values() if other.mind == "none"]
        return {
            actor.name: (
                -actor.importance,
                min((distance(body_of(actor).point, player) for player in players), default=0),
                actor.body,
            )
            for actor in actors
        }

    def dispatch(self, calls: Sequence[OpenCall]) -> None:
        """Start the calls that have begun in this tick, and those that a resumed run was waiting for."""
        starting = [call for call in calls if call.key not in self._pending]
        if not starting:
            return
        settings, ranks = self._level.settings.model, self._ranks([call.actor for call in starting])
        is_new = {call.key for call in starting if call.began.tick == self._level.tick}
        used, over, jobs = self._record.calls - len(is_new), None, {}
        for call in sorted(starting, key=lambda call: ranks[call.actor.name]):
            if call.key in is_new:
                if over := self._over_budget(settings, used):
                    break
                used += 1
            made = parts_of(self._made[call.actor.name])[call.position]
            work = self._function_job(call, made) if isinstance(made, Call) else self._chat_job(call, made)
            if isinstance(work, Result):
                self._pending[call.key] = Future()
                self._pending[call.key].set_result(work)
            else:
                jobs[call.key] = ranks[call.actor.name], work
        futures = self._queue.submit(jobs.values(), settings.max_concurrent)
        self._pending.update(zip(jobs, futures, strict=True))
        if over:
            # What the budget still allowed is saved, and costs nothing when the run goes on.
            concurrent.futures.wait(futures)
            raise over

    def _chat_job(self, call: OpenCall, chat: Chat | Ask) -> Result | Job:
        assert isinstance(chat, Chat) and not isinstance(call.logged, Call)
        name, settings = call.actor.name, self._level.settings
        try:
            request = self._requests[call.key] = self._chats.request(name, self._record.of(name), chat, settings)
        except (RunStoppedError, DamageError):
            raise
        except SightlogError as refused:
            return refused
        model, key = request.model, reply_store.reply_key(*call.key, request.identity())
        first_address = self._first_address(name, model)
        saved = self._saved.find(key, model, first_address)
        if saved is None and chat != call.logged:
            saved = self._saved.as_logged(reply_store.reply_key(*call.key, ""), call.logged, model, first_address)
        if saved is not None:
            return saved
        self._require_callable(model, settings.model)
        key, source = reply_store.key_for_server(key, model.server), self._access.key_source(model, settings.model)
        images = [picture and picture.store() for picture in request.pictures]
        return functools.partial(self._client.call, request, images, key, source)

    def _function_job(self, call: OpenCall, made: Call) -> Result | Job:
        """Where its arguments do not show all that a function is given, only the same past reuses its result."""
        name, invocation, environment = call.actor.name, made.__dict__["unlogged"], self._environment
        identity = content_hash(invocation) or self._digest_at(call.began.tick - 1).hex()
        key = reply_store.reply_key(*call.key, identity + code_hash(invocation.function))
        if isinstance(saved := reply_store.load(environment, key), SavedValue):
            return saved
        patience = self._level.settings.model.changed(self._record.of(name).model).timeout_seconds

        def job() -> SavedValue:
            result = run_function(invocation, made.function, name, patience)
            reply_store.save(environment, key, result, ())
            return result

        return job

    def _first_address(self, actor: str, model: Model) -> str:
        first = self._level.settings.model.changed({"base_url": self._access.first_address})
        first = first.changed(self._record.of(actor).model)
        first = first.for_routine_turns() if model.name == first.routine.name != "" else first
        return "" if model.is_fake else first.base_url

    def _options_for(self, model: Model) -> str:
        return self._access.options_to_resume(model, self._level.settings.model)

    def _over_budget(self, settings: Model, calls: int) -> RunStoppedError | None:
        for key, used, noun in (("max_calls", calls, "calls"), ("max_tokens_total", self._record.tokens, "tokens")):
            if (limit := getattr(settings, key)) is not None and used >= limit:
                url = "" if settings.is_fake else f" {self._options_for(settings)}"
                message = f"It has used {used:,} {noun}, and model.{key} is {limit:,}."
                return RunStoppedError(f"{message} To go on, resume with --set model.{key}=N{url}", code=key)
        return None

    def _require_callable(self, model: Model, settings: Model) -> None:
        if model.is_fake:
            if model.name.strip() not in ("", FAKE):
                message = f"The model {model.name!r} has no address. Give model.base_url, or leave model.name out."
                raise RunStoppedError(message, code="model_url_missing")
            return
        if not self._access.may_call(model.base_url):
            raise RunStoppedError(
                f"It needs the model at {model.base_url}, and an address that is stored in a run is called only when "
                f"it is given again. If you trust it, resume with {self._options_for(model)}",
                code="model_url_not_supplied",
            )

    def lands_now(self, call: OpenCall) -> bool:
        return self.holds_the_tick or self._pending[call.key].done()

    def _result(self, key: tuple[str, int]) -> Result:
        try:
            return self._pending.pop(key).result()
        except KeyboardInterrupt:
            self.waits_on_close = False
            raise
        except RunStoppedError as error:
            if (request := self._requests.get(key)) is None or request.model.is_fake:
                raise
            advice = f"To go on, resume with {self._options_for(request.model)}"
            raise RunStoppedError(f"{error} {advice}", code=error.code) from None

    def value(self, blank: FunctionReturned) -> FunctionReturned:
        """Wait for a function's result."""
        saved = self._result((blank.actor, blank.number))
        assert isinstance(saved, SavedValue)
        return replace(blank, value=saved.value, failure=saved.failure, problem=saved.problem)

    def reply(self, blank: ModelReplied) -> ModelReplied:
        """Wait for a model's reply."""
        saved = self._result((blank.actor, blank.number))
        if isinstance(saved, SightlogError):
            return replace(blank, problem=str(saved), failure=saved.code)
        assert isinstance(saved, SavedReply)
        request = self._requests.pop((blank.actor, blank.number))
        reading = read_reply(saved.body, request.tools, request.schema, must_call=request.must_call)
        self._cut_off[blank.actor] = self._cut_off[blank.actor] + 1 if reading.is_cut_off else 0
        if self._cut_off[blank.actor] >= MAX_CUT_OFF_REPLIES:
            model = request.model
            options = setting_option("max_reply_tokens", str(min(4 * model.max_reply_tokens, MAX_REPLY_TOKENS)))
            raise RunStoppedError(
                f"{MAX_CUT_OFF_REPLIES} replies in a row for {blank.actor} were cut off, with model.max_reply_tokens "
                f"at {model.max_reply_tokens:,}. Reasoning counts toward it. Have the model reason less with "
                f"model.extra_body, or resume with {options} {self._options_for(model)}",
                code="model_cut_off",
            )
        calls = tuple(
            replace(call, id=call.id or f"c{blank.number:06d}{n:02d}") for n, call in enumerate(reading.calls)
        )
        said = replace(blank, text=reading.text, calls=calls, data=reading.data, echo=reading.echo)
        return replace(said, problem=reading.problem, failure=reading.failure, exchange=saved.exchange)

    def use_tool(self, blank: ToolReturned, call: ToolCall) -> ToolReturned:
        """Tools run one at a time, in the order of their NPCs, so they may share state."""
        model = self._level.settings.model.changed(self._record.of(blank.actor).model)
        if (tool := self._chats.own_tools(blank.actor, model).get(call.name)) is None:
            return replace(blank, text=f"There is no tool {call.name} in model.tools.", failure="unknown_tool")
        identity = hashlib.sha256(msgspec.json.encode([self._level.tick, call, code_hash(tool.function)])).hexdigest()
        key = reply_store.reply_key(blank.actor, blank.number, identity)
        if not isinstance(saved := reply_store.load(self._environment, key), SavedResult):
            limits, patience = self._level.settings.attachments, model.tool_timeout_seconds
            saved, files = self.tool_runner.run(tool, call.arguments, blank.actor, limits, patience)
            reply_store.save(self._environment, key, saved, files)
        return replace(blank, text=saved.text, images=saved.images, failure=saved.failure)
