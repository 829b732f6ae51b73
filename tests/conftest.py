import gc
import os
from pathlib import Path
from typing import NamedTuple

import hypothesis
import pytest

# Property tests are seeded and quick; HYPOTHESIS_PROFILE=thorough explores further.
QUIET = {"deadline": None, "database": None, "suppress_health_check": list(hypothesis.HealthCheck)}
hypothesis.settings.register_profile("quick", max_examples=40, derandomize=True, **QUIET)
hypothesis.settings.register_profile("thorough", max_examples=1000, **QUIET)
hypothesis.settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))

# With numba, pandas and every test loaded, Python's own pace of garbage collection takes a seventh of the suite's time.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def own_state_folder(tmp_path_factory):
    """Runs note their projects in the user's state folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def corpus():
    """The folder of real files with known answers. Once SIGHTLOG_CORPUS is set, its tests cannot skip."""
    if "SIGHTLOG_CORPUS" not in os.environ:
        pytest.skip("SIGHTLOG_CORPUS is not set")
    folder = Path(os.environ["SIGHTLOG_CORPUS"]).resolve()
    assert (folder / "worlds").is_dir(), f"{folder} is not the corpus"
    return folder


class Result(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command line in this process, in a temporary folder."""
    from sightlog.frontends.cli.app import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stop:
            code = stop.code or 0
        return Result(code, *capsys.readouterr())

    return run
