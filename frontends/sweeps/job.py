"""One run of a sweep, as a worker carries it out."""

import contextlib
import os
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...core.errors import SightlogError
from ...core.versions import RELEASE
from ...engine.history.measures import describe_log, measures
from ...engine.run import Run, reader_of
from ...engine.scenarios.load import Scenario
from ...engine.simulation import start_simulation
from ...engine.summary import Judge
from ...engine.user_code.loader import describe
from ...eventlog.events.minds import MindFailed
from ...storage.rows import Write
from .file_bundle import relocated, unzip, zipped
from .retries import holds_paid_replies, paid_replies

MAX_RETURNED_BYTES = 4 << 30
# Standard output belongs to the whole process, so a worker with many threads takes runs in turn.
_one_at_a_time = threading.Lock()


class Job(NamedTuple):
    """`scenario` is a path: the client's own, or one inside the bundle, where `names` gives the moved values.

    The run is written in `out`. A remote one is sent back if it is to be kept, or holds paid replies.
    """

    scenario: str
    overrides: dict[str, Any]
    out: str
    keep: bool = False
    replies: Sequence[Write] = ()
    names: dict[str, str] | None = None
    token: str = ""
    """Marks this job's scratch folders, so that a worker finds the replies that a dead one on its machine got."""
    version: str = RELEASE
    typed: dict[str, Any] | None = None
    """What the user gave on the command line, where `overrides` holds the whole scenario."""
    homes: tuple[str, str] | None = None
    """The client's folders of the scenario and of the run, if that is kept."""


class Result(NamedTuple):
    """`figures` is empty if the run never started. `run` is its folder, zipped.

    A run that is too large to send stays on the worker: `left_at` says where, and only its `replies` come back.
    """

    figures: dict[str, Any]
    error: str = ""
    run: bytes | None = None
    left_at: str = ""
    replies: Sequence[Write] = ()


def _mind_failure(run: Run) -> str:
    first = next(run.events(kind="mind_failed"))
    assert isinstance(first, MindFailed)
    return f"The mind of {first.actor} raised, at tick {first.tick}, {first.traceback.strip().splitlines()[-1]:.300}"


def _simulate(scenario: Scenario, job: Job) -> Result:
    out = Path(job.out)
    began, spec, error = time.perf_counter(), scenario.spec(out), ""
    spec.rows += job.replies
    if job.homes is not None:
        spec.code.loader.project.noted_as = Path(job.homes[0]), Path(job.homes[1])
    with start_simulation(spec, out, workers=1) as simulation:
        try:
            judge = Judge(simulation)
            judge.advance(scenario.file.ticks)
            judge.note_outcome()
        except SightlogError as failure:
            error = str(failure)
            if failure.code in ("max_calls", "max_tokens_total"):
                error += ". In a sweep, add that to the same command."
        with Run(simulation.path) as run:
            figures = measures(describe_log(reader_of(run).log))
            error = error or (_mind_failure(run) if figures["failed_minds"] else "")
    return Result(figures | {"seconds": round(time.perf_counter() - began, 3)}, error)


def run_here(job: Job) -> Result:
    """Run on this process's own disk."""
    try:
        scenario = Scenario(job.scenario, job.overrides)
        if job.typed is not None:
            scenario.typed = job.typed
        with _one_at_a_time, contextlib.redirect_stdout(sys.stderr):
            return _simulate(scenario, job)
    except Exception as error:
        return Result({}, str(error) if isinstance(error, SightlogError) else describe(error))


def _left_on_worker(result: Result, run: Path, lasting: Path) -> Result:
    run.rename(lasting)
    replies = paid_replies([lasting])
    fit = sum(len(value) for _, _, value in replies) <= MAX_RETURNED_BYTES
    return result._replace(left_at=f"{socket.gethostname()}:{lasting}", replies=replies if fit else ())


def run_from_bundle(job: Job, bundle: bytes) -> Result:
    """Run from a bundle's files alone."""
    if job.version != RELEASE:
        return Result({}, f"The worker has sightlog {RELEASE}, and the client {job.version}. Install one on both.")
    prefix = f"sightlog-{job.token}-"
    replies = [*job.replies, *paid_replies(Path(tempfile.gettempdir()).glob(f"{prefix}*/run"))]
    with tempfile.TemporaryDirectory(prefix=prefix) as scratch:
        root, out = Path(scratch).resolve() / "files", Path(scratch) / "run"
        unzip(bundle, root)
        overrides = relocated(job.overrides, job.names or {}, root)
        result = run_here(
            job._replace(scenario=str(root / job.scenario), overrides=overrides, out=str(out), replies=replies)
        )
        result = result._replace(error=result.error.replace(str(root), ""))
        if not ((result.figures and job.keep) or (out.exists() and holds_paid_replies(out))):
            return result
        files = {os.path.relpath(file, out): file for file in out.rglob("*") if file.is_file()}
        if sum(file.stat().st_size for file in files.values()) > MAX_RETURNED_BYTES:
            return _left_on_worker(result, out, Path(tempfile.mkdtemp(prefix=prefix)) / out.name)
        return result._replace(run=zipped(files))
