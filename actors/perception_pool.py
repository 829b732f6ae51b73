"""Sharing out a tick's captures among threads, or among processes once there is enough work for those to pay."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pykka

from ..core.settings import Settings
from ..eventlog.events.blocks import BlockChanged
from ..eventlog.events.sight import Camera
from ..perception.look.capture import CaptureJob, Capturer, CaptureResult
from ..perception.render.actor_renderers import ActorRenderers
from ..perception.render.stored_frames import LookFiles
from ..world.blocks.world_data import WorldData
from .channel import ChannelClosedError
from .hosts import Host
from .perception import CaptureBatch, PerceptionActor
from .perception_process import PerceptionProcess

MAX_JOBS_PER_MESSAGE = 32
"""So that Ctrl-C never waits long."""
MAX_CHANGES_PER_MESSAGE = 1 << 16
BALANCING_RATE = 0.05
LOAD_AFTER_THE_CAST = 0.55
"""The share of a capture that is left once its blocks are cast."""


class _Worker:
    """One place in the pool. Its actor does the work, unless it has a process that is ready."""

    def __init__(self, host: Host, number: int, world: WorldData) -> None:
        self._host, self._number, self._world = host, number, world
        self._actor = PerceptionActor.start(host, f"perception worker {number}", world)
        self._unsent: list[BlockChanged] | None = None
        self.process: PerceptionProcess | None = None
        self._reply: pykka.Future[Any] | None = None

    def notice(self, changes: Sequence[BlockChanged]) -> None:
        if self._unsent is not None and len(self._unsent) + len(changes) <= MAX_CHANGES_PER_MESSAGE:
            self._unsent += changes
        else:
            self._unsent = None

    def check_process(self) -> bool:
        """Begin or cease to use a process. Return whether the worker's last pictures are lost by that."""
        running = self._host.processes.running.get(self._number)
        ready = running if running is not None and running.is_ready else None
        if ready is self.process:
            return False
        self.process, self._unsent = ready, None
        if ready is not None:
            ready.take_files()  # Those of the run before a reset, if that stopped in the middle of a tick.
        return True

    def send(self, settings: Settings, jobs: list[CaptureJob], ahead: Sequence[tuple[str, Camera]] = ()) -> None:
        """Only a process casts `ahead`."""
        changes, self._unsent = self._unsent, []
        if self.process is not None:
            self.process.send(self._world, settings, changes, jobs, ahead)
        else:
            self._reply = self._actor.ask(CaptureBatch(settings, changes, jobs), block=False)

    def receive(self, jobs: list[CaptureJob]) -> Iterator[CaptureResult]:
        """Yield the results, or those that came before the process was lost."""
        if self.process is None:
            assert self._reply is not None
            yield from self._host.gather([self._reply])[0]
            return
        try:
            yield from self.process.receive(jobs)
        except ChannelClosedError:
            self.process.is_lost = True


class PerceptionPool:
    """The tick's thread would only wait, so it counts as one of the workers. No result depends on who made it."""

    def __init__(self, host: Host, world: WorldData, renderers: ActorRenderers) -> None:
        self._host, self._world, self._own = host, world, Capturer(renderers)
        self._workers = [_Worker(host, number, world) for number in range(1, host.workers)]
        self._last_worker: dict[str, int] = {}
        self._cast_ahead_by: dict[str, int] = {}
        self._own_load = 0.0
        """What the tick's thread has to do beside its captures, counted in captures."""

    def notice(self, changes: Sequence[BlockChanged]) -> None:
        for worker in self._workers:
            worker.notice(changes)
        self._cast_ahead_by = {}

    @property
    def has_processes(self) -> bool:
        return any(worker.process for worker in self._workers)

    def expect(self, cameras: Sequence[tuple[str, Camera]]) -> None:
        """Let the processes cast the next tick's likely looks while its bodies move. A wrong guess is only wasted."""
        self._check_processes()
        if not self.has_processes:
            return
        loads, shares = self._loads(), defaultdict[int, list[tuple[str, Camera]]](list)
        for actor, camera in cameras[: MAX_JOBS_PER_MESSAGE * self._host.workers]:
            number = min(loads, key=lambda number: loads[number] + (LOAD_AFTER_THE_CAST if number else 1))
            loads[number] += LOAD_AFTER_THE_CAST if number else 1
            if number:
                shares[number].append((actor, camera))
        self._cast_ahead_by = {actor: number for number, share in shares.items() for actor, _ in share}
        for number, share in shares.items():
            self._workers[number - 1].send(self._own.renderers.settings, [], share)

    def forget_pictures(self) -> None:
        self._own, self._last_worker = Capturer(self._own.renderers), {}

    def capture(self, jobs: Sequence[CaptureJob]) -> list[CaptureResult]:
        return list(self.as_they_come(jobs))

    def as_they_come(
        self, jobs: Sequence[CaptureJob], meanwhile: Callable[[], None] | None = None
    ) -> Iterator[CaptureResult]:
        """Yield the results in the order of the jobs, which are each for another actor. Take them all.

        `meanwhile` may be called while processes are at work. It and the caller must leave the world as it is.
        """
        step = MAX_JOBS_PER_MESSAGE * self._host.workers
        for start in range(0, len(jobs), step):
            yield from self._round(jobs[start : start + step], None if start else meanwhile)

    def late_files(self, results: Sequence[CaptureResult]) -> list[LookFiles]:
        """Return the files of this tick's looks that came without them."""
        made: dict[str, LookFiles] = {}
        for process in (worker.process for worker in self._workers if worker.process):
            made |= process.take_files()
        # What a lost process left undone.
        return [made.get(r.actor) or self._own.files(r.actor, r.render, r.pixel_hash) for r in results if r.render]

    def _round(self, jobs: Sequence[CaptureJob], meanwhile: Callable[[], None] | None) -> Iterator[CaptureResult]:
        self._check_processes()
        own, *others = self._shares(jobs)
        busy = [(worker, share) for worker, share in zip(self._workers, others, strict=True) if share]
        if not busy:
            yield from [self._own.capture(job) for job in own]
            return
        start, remote = time.perf_counter(), [worker.process for worker, _ in busy if worker.process]
        for worker, share in busy:
            worker.send(self._own.renderers.settings, share)
        by_actor = {job.actor: self._own.capture(job) for job in own}
        coming: dict[str, Iterator[CaptureResult]] = {}
        for worker, share in busy:
            if worker.process:
                coming |= dict.fromkeys([job.actor for job in share], worker.receive(share))
            else:  # A thread reads the run's own state, so it must be done before the caller goes on.
                by_actor |= {result.actor: result for result in worker.receive(share)}
        if remote and meanwhile:
            meanwhile()
        asked = 0.0
        for job in jobs:
            if job.actor not in by_actor:
                asked = time.perf_counter()
                while job.actor not in by_actor and (result := next(coming[job.actor], None)):
                    by_actor[result.actor] = result
            # What a lost process left undone.
            yield by_actor.get(job.actor) or self._own.capture(job._replace(is_unchanged=False))
        if remote:
            is_last = asked > max(process.finished for process in remote)
            self._own_load = min(max(self._own_load + BALANCING_RATE * (1 if is_last else -1), -1), len(jobs))
        self._host.processes.note_round(len(jobs), time.perf_counter() - start, self._world.grid.pool.nbytes)

    def _check_processes(self) -> None:
        self._host.processes.drop_the_lost()
        for worker in self._workers:
            if worker.check_process():
                self._last_worker, self._cast_ahead_by = {}, {}

    def _loads(self) -> dict[int, float]:
        """Threads beside processes would only take the lock from the tick's, so they get no work then."""
        remote = {number: 0.0 for number, worker in enumerate(self._workers, start=1) if worker.process}
        return {0: self._own_load} | remote if remote else dict.fromkeys(range(self._host.workers), 0.0)

    def _shares(self, jobs: Sequence[CaptureJob]) -> list[list[CaptureJob]]:
        """A view goes to the worker that has its picture or its cast, and any other to the one with the least to do."""
        shares: list[list[CaptureJob]] = [[] for _ in range(self._host.workers)]
        loads, ahead = self._loads(), self._cast_ahead_by
        for job in sorted(jobs, key=lambda job: job.actor not in ahead):
            worker, load = self._last_worker.get(job.actor) if job.is_unchanged else None, LOAD_AFTER_THE_CAST
            if worker is None:
                worker, job = ahead.pop(job.actor, None), job._replace(is_unchanged=False)
            if worker is None:
                worker, load = min(loads, key=loads.__getitem__), 1
            if job.purpose in ("look", "cast"):
                self._last_worker[job.actor] = worker
            shares[worker].append(job)
            loads[worker] += load
        return shares
