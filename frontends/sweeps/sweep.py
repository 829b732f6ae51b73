"""A sweep from start to end."""

import contextlib
import hashlib
import logging
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from ...core.errors import SightlogError
from ...storage.project import remember
from . import file_bundle
from .grid import Point
from .job import MAX_RETURNED_BYTES, Job, Result
from .plan import Plan
from .pools import on_cluster, on_processes
from .results import TABLE_FILE, Row, SweepResults
from .retries import UNFINISHED_FOLDER, Attempt, holds_paid_replies

SWEEPS_FOLDER = Path("sweeps")
TABLE_EVERY_SECONDS = 5.0


class Sweep:
    def __init__(self, plan: Plan, out: Path | None = None) -> None:
        self.plan = plan
        if out is None:
            # The same command finds its folder again, and a changed scenario gets a new one.
            out = SWEEPS_FOLDER / f"{plan.name}-{hashlib.sha256(msgspec.json.encode(plan.manifest)).hexdigest()[:8]}"
        is_table = out.suffix.lower() == ".csv"
        self.results = SweepResults(out.with_suffix(".sweep"), out) if is_table else SweepResults(out, out / TABLE_FILE)
        self.skipped = 0
        self._conditions = {key: order for order, key in enumerate(dict.fromkeys(p.condition for p in plan.points))}

    def _jobs(
        self, todo: Sequence[Point], keep: bool, remote: bool, attempts: dict[int, Attempt]
    ) -> Iterator[tuple[int, Job]]:
        plan = self.plan
        names = file_bundle.absolute_names(plan.named)
        remember(plan.scenario.parent)
        for number, point in enumerate(todo):
            attempt = attempts[number] = Attempt(self.results.folder, point)
            job = Job(
                str(plan.scenario),
                plan.overrides(point),
                str(attempt.folder),
                keep,
                attempt.earlier_replies(),
                typed=plan.typed(point),
                homes=(str(plan.scenario.parent), str(attempt.kept_folder.resolve())),
            )
            if remote:
                scenario, token = file_bundle.path_in_bundle(plan.scenario), secrets.token_hex(8)
                tables = file_bundle.scenario_tables(plan.scenario, job.overrides)
                job = job._replace(scenario=scenario, overrides=tables, names=names, token=token)
            yield number, job

    def _row(self, point: Point, result: Result) -> Row:
        return Row(*point, result.figures, result.error, order=self._conditions[point.condition])

    def _without_run(self, point: Point, result: Result, attempt: Attempt, keep: bool) -> Result:
        """A run that stayed on its worker fails its row only if it was asked for."""
        if result.replies:
            attempt.save_replies(result.replies)
        where = f"The run is over {MAX_RETURNED_BYTES >> 30} GiB, too large to send, and was left at {result.left_at}."
        if not (keep or result.error):
            logging.getLogger("sightlog").warning("%s: %s", point.label, where)
            return result
        advice = "Copy it from there. With --set vision.keep=digest, runs store no pictures."
        return result._replace(error=f"{result.error} {where} {advice}".strip())

    def _record(self, point: Point, result: Result, attempt: Attempt, keep: bool) -> Row:
        if result.left_at:
            result = self._without_run(point, result, attempt, keep)
        row = self._row(point, result)
        if result.run:
            file_bundle.unzip(result.run, attempt.folder)
        # Replies were paid for, so a run that holds any is kept unasked. That includes one whose process died.
        if attempt.folder.exists() and (keep or holds_paid_replies(attempt.folder)):
            if not result.error:
                attempt.keep()
            row.run = attempt.folder.relative_to(self.results.folder).as_posix()
        self.results.add(row)
        if not result.error:
            attempt.clear()
        elif not row.run:
            attempt.discard()
        return row

    def _runnable(self, points: Sequence[Point], ended: Callable[[Row], None]) -> list[Point]:
        """A point that cannot be run gets its failed row at once."""
        sound = []
        for point in points:
            try:
                self.plan.overrides(point)
            except SightlogError as error:
                self.results.add(row := self._row(point, Result({}, str(error))))
                ended(row)
            else:
                sound.append(point)
        return sound

    def run(self, *, processes: int, scheduler: str | None, keep: bool, ended: Callable[[Row], None]) -> None:
        """Make the runs that are not finished. `ended` is given each new row."""
        with self.results.opened(self.plan.manifest):
            unfinished = [point for point in self.plan.points if not self.results.is_finished(point, keep)]
            self.skipped = len(self.plan.points) - len(unfinished)
            if not (todo := self._runnable(unfinished, ended)):
                return
            attempts: dict[int, Attempt] = {}
            jobs, written = self._jobs(todo, keep, scheduler is not None, attempts), time.monotonic()
            finished = (
                on_processes(jobs, processes)
                if scheduler is None
                else on_cluster(jobs, scheduler, file_bundle.pack(self.plan.files))
            )
            with contextlib.closing(finished):
                for number, result in finished:
                    ended(self._record(todo[number], result, attempts.pop(number), keep))
                    if time.monotonic() - written > TABLE_EVERY_SECONDS:
                        self.results.write_table()
                        written = time.monotonic()
            with contextlib.suppress(OSError):
                (self.results.folder / UNFINISHED_FOLDER).rmdir()

    def rows(self) -> list[Row]:
        return [self.results.rows[point.key] for point in self.plan.points if point.key in self.results.rows]
