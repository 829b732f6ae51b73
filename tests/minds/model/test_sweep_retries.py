"""A sweep's run that is tried again does not pay again."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest
from model_server import call

from sightlog import Run, SightlogError
from sightlog.frontends.sweeps import job, sweep


@pytest.fixture
def command(server, tmp_path):
    server.default = call("turn", degrees=10)
    (tmp_path / "a.toml").write_text(
        f"ticks = 14\nworld.flat = [8, 8, 8]\nvision = {{ width = 16, height = 9 }}\nmodel.base_url = '{server.url}'\n"
        "npc = [{ name = 'ada', mind = 'model' }]"
    )
    return "sweep", "a.toml", "--json"


def in_this_process(monkeypatch, work=job.run_from_bundle):
    monkeypatch.setattr(sweep, "on_processes", lambda jobs, _: ((n, job.run_here(each)) for n, each in jobs))
    monkeypatch.setattr(sweep, "on_cluster", lambda jobs, _, parcel: ((n, work(each, parcel)) for n, each in jobs))
    monkeypatch.setattr("sightlog.frontends.cli.commands.sweep.require_extra", lambda *_: None)


@pytest.mark.parametrize("options", [(), ("--keep-runs",), ("--scheduler", "stand-in")])
def test_after_a_spent_budget(cli, server, command, monkeypatch, options):
    in_this_process(monkeypatch)
    assert cli(*command, *options, "--set", "model.max_calls=2").code == 1 and len(server.calls) == 2
    [row] = json.loads(cli(*command, *options).out)["rows"]
    assert (row["status"], row["model_calls"], bool(row["run"])) == ("ok", len(server.calls), True)
    assert len(server.calls) > 2 and not list(Path("sweeps").glob("*/unfinished"))
    with Run(row["run"]) as run:
        assert len(list(run.events(kind="model_replied"))) == len(server.calls)


def test_after_a_worker_died_on_the_same_machine(cli, server, command, monkeypatch, tmp_path):
    def twice(each, parcel):
        with monkeypatch.context() as dying:
            dying.setattr(shutil, "rmtree", lambda *_, **__: None)
            job.run_from_bundle(each, parcel)
        return job.run_from_bundle(each, parcel)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    in_this_process(monkeypatch, twice)
    [row] = json.loads(cli(*command, "--scheduler", "stand-in").out)["rows"]
    assert row["model_calls"] == len(server.calls) > 2


def test_after_a_stop_between_keeping_a_run_and_recording_it(cli, server, command, monkeypatch):
    def disk_full(*_):
        raise SightlogError("The disk is full.")

    in_this_process(monkeypatch)
    with monkeypatch.context() as failing:
        failing.setattr(sweep.SweepResults, "add", disk_full)
        assert cli(*command, "--keep-runs").code
    [row] = json.loads(cli(*command, "--keep-runs").out)["rows"]
    assert row["model_calls"] == len(server.calls) > 2


def test_after_a_run_on_a_cluster_ended_in_an_unforeseen_error(cli, server, command, monkeypatch):
    in_this_process(monkeypatch)
    with monkeypatch.context() as failing:
        failing.setattr(job, "measures", lambda _: 1 / 0)
        assert cli(*command, "--scheduler", "stand-in").code == 1
    [row] = json.loads(cli(*command, "--scheduler", "stand-in").out)["rows"]
    assert row["model_calls"] == len(server.calls) > 2


OUTAGE = """
import os
from sightlog import Call, Chat

def embed(text):
    return os.environ["TEST_SERVICE"]

def mind(me):
    first = yield Call(embed, "a")
    yield Chat(f"It gave {first.reason}.")
    assert (yield Call(embed, "b")).ok
"""


def test_a_call_that_failed_the_run_is_made_again(cli, server, command, monkeypatch, tmp_path):
    (tmp_path / "outage.py").write_text(OUTAGE)
    in_this_process(monkeypatch)
    command = (*command, "--set", "npc.mind=outage.py:mind")
    assert cli(*command).code == 1
    monkeypatch.setenv("TEST_SERVICE", "up")
    assert cli(*command).code == 0 and len(server.calls) == 1


def test_a_run_too_large_to_send_stays_on_its_worker(cli, server, command, monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(job, "MAX_RETURNED_BYTES", 1 << 16)
    in_this_process(monkeypatch)
    command = (*command, "--scheduler", "stand-in", "--set", "model.picture_width=32")
    [row] = json.loads(cli(*command, "--keep-runs").out)["rows"]
    [left] = tmp_path.glob("sightlog-*/run")
    assert "too large to send" in row["error"] and str(left) in row["error"] and not row["run"]
    with Run(left) as run:
        assert len(list(run.events(kind="model_replied"))) == row["model_calls"] == len(server.calls) > 2
    shutil.rmtree(left)
    [row] = json.loads(cli(*command).out)["rows"]
    assert (row["status"], row["model_calls"]) == ("ok", len(server.calls)) and "was left at" in caplog.text
