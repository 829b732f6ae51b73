"""A perception worker in a process of its own, out of reach of the interpreter's lock.

It keeps a copy of the world, which the changes in its messages keep up to date. It is started as a module, so a user's
script needs no main guard, and it ends when its input does, so it never outlives its parent.
"""

import contextlib
import gc
import mmap
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from ..core.settings import Settings
from ..eventlog.events.blocks import BlockChanged
from ..eventlog.events.sight import Camera, Figure
from ..perception.actor_map.state import blank_map
from ..perception.look.capture import CaptureJob, Capturer, CaptureResult
from ..perception.look.state import ActorSight
from ..perception.render.actor_renderers import ActorRenderers
from ..perception.render.stored_frames import LookFiles
from ..world.blocks.world_data import WorldData
from . import capture_bytes
from .capture_bytes import PackedBatch, PackedResult
from .channel import Channel, ChannelClosedError

PIPE_BYTES = 1 << 20
"""So that sending a batch seldom waits. Only Linux heeds it."""
SHARED_BYTES = 32 << 20
"""Room for the results of a full batch at the default size. Only what is used takes memory."""
OBJECTS_PER_COLLECTION = 50_000
_results, _files = msgspec.msgpack.Decoder(PackedResult), msgspec.msgpack.Decoder(dict[str, LookFiles])


def _mapped(path: Path) -> mmap.mmap:
    with path.open("r+b") as file:
        file.truncate(SHARED_BYTES)
        return mmap.mmap(file.fileno(), SHARED_BYTES)


class PerceptionProcess:
    """The parent's end. It takes a second or two until it `is_ready`. Jobs that are sent must be received."""

    def __init__(self) -> None:
        self._states_sent = self.unread = 0
        self._settings: Settings | None = None
        self.is_ready = self.is_lost = self._owes_files = False
        self._files: dict[str, LookFiles] = {}
        self.finished = 0.0
        """When it was done with the last batch, by `time.perf_counter`, which all processes share."""
        handle, name = tempfile.mkstemp(prefix="sightlog-worker-")
        os.close(handle)
        # With -P, nothing in the working folder can pass for a module.
        command, pipe, self._file = [sys.executable, "-P", "-m", __name__, name], subprocess.PIPE, Path(name)
        try:
            shared = _mapped(self._file)
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, pipesize=PIPE_BYTES
            )
        except OSError:
            self._file.unlink()
            raise
        assert self._process.stdin and self._process.stdout
        self._requests, self._replies = Channel(self._process.stdin), Channel(self._process.stdout, shared)
        self.starting = threading.Thread(target=self._await_greeting, name="sightlog-starting", daemon=True)
        self.starting.start()

    def _await_greeting(self) -> None:
        """Another copy of sightlog, which an altered `sys.path` can lead to, might draw other pixels."""
        with contextlib.suppress(ChannelClosedError):
            self.is_ready = msgspec.msgpack.decode(self._replies.read()) == os.fsencode(os.path.realpath(__file__))
        self.is_lost = not self.is_ready

    def send(
        self,
        world: WorldData,
        settings: Settings,
        changes: Sequence[BlockChanged] | None,
        jobs: Sequence[CaptureJob],
        ahead: Sequence[tuple[str, Camera]] = (),
    ) -> None:
        """`changes` are those since the last batch. With `None`, the world is sent whole."""
        self._read_files()  # The next results will take their place.
        if changes is None:
            self._states_sent, self._settings = 0, None
        states = world.palette.states
        batch = PackedBatch(
            capture_bytes.pack_world(world) if changes is None else None,
            [state.text for state in states[self._states_sent :]],
            [(change.pos, change.old, change.new) for change in changes or ()],
            None if settings is self._settings else (settings.vision, settings.perception),
            list(ahead),
            [capture_bytes.pack_job(job) for job in jobs],
        )
        self._states_sent, self._settings = len(states), settings
        self.unread += len(jobs) + 1  # A message that is cut short spoils the pipe too.
        with contextlib.suppress(OSError):  # `receive` finds out.
            self._requests.write(batch)
        self.unread, self._owes_files = self.unread - 1, any(map(capture_bytes.has_files, jobs))

    def receive(self, jobs: Sequence[CaptureJob]) -> Iterator[CaptureResult]:
        for job in jobs:
            packed = _results.decode(self._replies.read())
            self.finished, self.unread = packed.finished, self.unread - 1
            yield capture_bytes.unpack_result(job, packed)

    def _read_files(self) -> None:
        if self._owes_files and not self.unread:
            self._owes_files, self.unread = False, 1
            with contextlib.suppress(ChannelClosedError):
                self._files |= _files.decode(self._replies.read())
                self.unread = 0

    def take_files(self) -> dict[str, LookFiles]:
        """Return by actor the files of the looks that were received. Those of a lost process are missing."""
        self._read_files()
        files, self._files = self._files, {}
        return files

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self.starting.join()
        self._replies.close()
        self._file.unlink(missing_ok=True)
        with contextlib.suppress(OSError):
            self._requests.close()


class _Replica:
    def take_in(self, batch: PackedBatch) -> None:
        if batch.world is not None:
            self._world, self._state_count = capture_bytes.unpack_world(batch.world), 0
            self.blank_map = blank_map(self._world.palette)
        world = self._world
        for text in batch.states:
            if world.palette.stored(text).id != self._state_count:
                raise RuntimeError(f"The state {text} has another number here than in the run.")
            self._state_count += 1
        for pos, _, new in batch.changes:
            world.grid.set(pos, world.palette.stored(new).id)
        if batch.settings is not None:
            settings = Settings(vision=batch.settings[0], perception=batch.settings[1])
            self.capturer = Capturer(ActorRenderers(world, settings, quiet=True))
        else:
            self.capturer.renderers.notice([BlockChanged(*change) for change in batch.changes])
        if batch.changes or batch.ahead:
            self.capturer.cast_ahead(batch.ahead)


def _warm_up() -> None:
    """Load the kernels now, while the parent is not waiting."""
    world, camera = WorldData((4, 4, 4)), Camera((64_000, 64_000, 1000), 0, 0, 7000, 8, 8, 8, sky=0)
    near = tuple(Figure(body, "pig", (64_000, 48_000, 64_000 * body), 28_800, 28_800, 0) for body in (1, 2))
    job = CaptureJob("look", "", 0, camera, near, ActorSight(), blank_map(world.palette), 0, wants_files=True)
    Capturer(ActorRenderers(world, Settings())).capture(job)


def _serve(requests: Channel, replies: Channel) -> None:
    """Any error ends the process. The parent then does the captures itself, and so meets the error too."""
    _warm_up()
    replies.write(os.fsencode(os.path.realpath(__file__)))
    replica, batches = _Replica(), msgspec.msgpack.Decoder(PackedBatch)
    while True:
        batch, looks = batches.decode(requests.read()), []
        replies.rewind()
        replica.take_in(batch)
        for packed in batch.jobs:
            job = capture_bytes.unpack_job(packed, replica.blank_map)
            result = replica.capturer.capture(job._replace(wants_files=False))
            if capture_bytes.has_files(job) and result.render:
                looks.append((job.actor, result.render, result.pixel_hash))
            replies.write(capture_bytes.pack_result(job, result, time.perf_counter()))
        # Only the log needs these, so they are made while the parent's minds choose.
        if looks:
            replies.write({look[0]: replica.capturer.files(*look) for look in looks})


def _main(shared_file: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which may finish its tick first.
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    replies, sys.stdout = Channel(sys.stdout.buffer, _mapped(shared_file)), sys.stderr
    # Both ends have it mapped now, and a parent that is killed could not delete it.
    with contextlib.suppress(OSError):
        shared_file.unlink()
    with contextlib.suppress(ChannelClosedError):
        _serve(Channel(sys.stdin.buffer), replies)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
