"""The tries at one run of a sweep. Each gets the model replies that earlier ones paid for."""

import contextlib
import hashlib
import shutil
from collections.abc import Iterable
from pathlib import Path

from ...minds.client.reply_store import SavedReply, SavedValue, all_saved, carried_over
from ...storage.environment import Environment
from ...storage.folder import unused_folder
from ...storage.rows import Write
from ...storage.salvage import Salvage
from .grid import Point

UNFINISHED_FOLDER = "unfinished"
RUNS_FOLDER = "runs"
MOVED_SUFFIX = ".moved"
"""An empty file among the tries, named after a kept run, says where one of them went."""


def _last_failures(run: Salvage) -> set[bytes]:
    """Return the keys of each actor's failed `Call`s that no model's reply came after.

    They may be why the try failed, so they are made again. An earlier one stands, since paid replies rest on it.
    """
    failures: dict[bytes, list[bytes]] = {}
    for (_, key, _), saved in all_saved(run):  # In the order of each actor's calls.
        since = failures.setdefault(key.partition(b"/")[0], [])
        if isinstance(saved, SavedReply):
            since.clear()
        elif isinstance(saved, SavedValue) and saved.failure:
            since.append(key)
    return {key for keys in failures.values() for key in keys}


def paid_replies(runs: Iterable[Path]) -> list[Write]:
    """A try may have been killed at any moment, so its rows are salvaged and it is not opened."""
    rows: dict[bytes, Write] = {}
    for run in sorted(runs):
        with contextlib.closing(Salvage(run)) as salvage:
            failed = _last_failures(salvage)
            for row in carried_over(salvage):
                if row[1] not in failed:
                    rows.setdefault(row[1], row)
    return list(rows.values())


def holds_paid_replies(run: Path) -> bool:
    """Return whether a run saved anything but the fake model's replies."""
    with contextlib.closing(Salvage(run)) as salvage:
        return any(getattr(getattr(saved, "exchange", None), "api", "") != "fake" for _, saved in all_saved(salvage))


class Attempt:
    """`folder` is where this try is written. Failed tries that hold replies stay beside it until one succeeds."""

    def __init__(self, sweep: Path, point: Point) -> None:
        self._sweep, self._label = sweep, point.label
        self._tries = sweep / UNFINISHED_FOLDER / hashlib.sha256(point.key.encode()).hexdigest()[:16]
        self.folder = unused_folder(self._tries, "try")
        self.kept_folder = sweep / RUNS_FOLDER / point.label

    def earlier_replies(self) -> list[Write]:
        moved = [self._sweep / RUNS_FOLDER / marker.stem for marker in self._tries.glob(f"*{MOVED_SUFFIX}")]
        return paid_replies([*self._tries.glob("try-*"), *moved])

    def save_replies(self, replies: Iterable[Write]) -> None:
        """Store the replies of a try whose run is elsewhere, where later tries look."""
        folder = unused_folder(self._tries, "try-replies")
        folder.mkdir(parents=True, exist_ok=True)
        with contextlib.closing(Environment.open(folder, create=True)) as store:
            store.write_in_batches(replies)

    def keep(self) -> None:
        """Move the run among the finished ones. Until `clear`, a later try still finds its replies."""
        self.kept_folder.parent.mkdir(exist_ok=True)
        target = unused_folder(self.kept_folder.parent, self._label) if self.kept_folder.exists() else self.kept_folder
        (self._tries / f"{target.name}{MOVED_SUFFIX}").touch()
        self.folder = self.folder.rename(target)

    def discard(self) -> None:
        """Remove this try alone."""
        shutil.rmtree(self.folder, ignore_errors=True)
        with contextlib.suppress(OSError):
            self._tries.rmdir()

    def clear(self) -> None:
        shutil.rmtree(self._tries, ignore_errors=True)
