"""A worker in another process gives what the tick's own thread gives, and may be lost at any time."""

import mmap
import os
import subprocess
import sys
import weakref
from pathlib import Path

import msgspec
import numpy as np
import pytest

from sightlog import Goto, Look, Run, Simulation, Turn, World
from sightlog.actors import perception_pool, perception_process, worker_processes
from sightlog.actors.channel import Channel, ChannelClosedError
from sightlog.actors.perception_process import PerceptionProcess
from sightlog.engine.simulation import live_run_of

SETTINGS = {
    "vision": {"width": 24, "height": 14, "skins": {"a2": {"shirt": "red"}}},
    "clock": {"hour": "18:40", "running": True, "day_ticks": 400},
    "perception": {
        "observe_seconds": 0.25,
        "fog": [{"at": [0, 0, 0], "to": [3, 9, 3], "applies_to": ["a1"]}],
        "secrets": [{"block": "glowstone", "disguise": "hay_block", "known_to": ["a3"]}],
    },
}
BLOCKS = ("stone", "glowstone", "water", "oak_stairs[facing=east]", "air", "mod:thing")


@pytest.fixture
def processes(monkeypatch):
    """Each starts at the first chance, and is waited for."""
    started = []

    def start():
        started.append(process := PerceptionProcess())
        process.starting.join()
        return process

    monkeypatch.setattr(worker_processes, "PerceptionProcess", start)
    monkeypatch.setattr(worker_processes, "SECONDS_BEFORE_PROCESSES", 0)
    monkeypatch.setattr(worker_processes, "_of_all_simulations", weakref.WeakSet())
    return started


def play(path, workers, at_step=lambda step: None, **vision):
    """Return the digest, and all that minds and policies were shown."""
    shown = {}

    def watcher(me):
        while True:
            view = yield Look()
            if view.ok:
                arrays = [array.tobytes() for array in (view.color, view.depth, view.labels, view.object_ids)]
                shown[me.name, view.tick] = arrays, view.as_json(), view.map_text()
            yield me.random.choice([Turn(by=0), Turn(by=70), Goto((8, 4, 8), deadline_ticks=3)])

    world, chance = World.flat((16, 10, 16)), np.random.default_rng(0)
    world.set((8, 4, 11), "oak_sign", nbt={"Text1": "Keep out"})
    settings = SETTINGS | {"vision": SETTINGS["vision"] | vision}
    with Simulation(world, path, settings=settings, workers=workers) as sim:
        for number in range(6):
            sim.spawn(f"a{number}", watcher)
        for step in range(18):
            at_step(step)
            for _ in range(step % 3):
                sim.set_block(tuple(chance.integers((0, 4, 0), (16, 7, 16)).tolist()), BLOCKS[step % len(BLOCKS)])
            sim.step(2)
            pictures = live_run_of(sim).loop.sight.pictures(["a0", "a1", "a2"])
            shown[step] = [(picture.frame.pixel_hash(), picture.figure_bounds) for picture in pictures]
        return sim.digest, shown


@pytest.mark.parametrize("vision", [{}, {"rays_per_tick": 900, "style": "plain"}])
def test_a_process_changes_nothing(processes, tmp_path, vision):
    alone = play(tmp_path / "alone", 1, **vision)
    assert not processes and (vision or "Keep out" in repr(alone))
    assert play(tmp_path / "shared", 2, **vision) == alone
    (process,) = processes
    assert process.finished and not process.is_lost and process._process.poll() is not None
    with Run(tmp_path / "shared") as run, Run(tmp_path / "alone") as other:
        assert list(run.events(kind="observed")) == list(other.events(kind="observed"))


def test_a_lost_process_is_replaced_and_one_that_falls_behind_gets_the_world_again(processes, monkeypatch):
    monkeypatch.setattr(perception_pool, "MAX_CHANGES_PER_MESSAGE", 1)
    assert play(None, 2, lambda step: step == 6 and processes[0]._process.kill()) == play(None, 1)
    assert [process.is_lost for process in processes] == [True, False] and processes[1].finished


def test_the_pictures_that_a_lost_process_owed_are_stored(processes, monkeypatch, tmp_path, cli):
    class Cut:
        def decode(self, data):
            monkeypatch.setattr(perception_process, "_files", decoder)
            raise ChannelClosedError

    decoder = perception_process._files
    monkeypatch.setattr(perception_process, "_files", Cut())
    assert play(tmp_path / "shared", 2) == play(tmp_path / "alone", 1) and len(processes) == 2
    with Run(tmp_path / "shared") as run, Run(tmp_path / "alone") as other:
        assert list(run.events(kind="observed")) == list(other.events(kind="observed"))
    assert cli("check", tmp_path / "shared").code == 0


def watch(sim):
    def watcher(me):
        while True:
            yield Turn(by=70)
            yield Look()

    for number in range(4):
        sim.spawn(f"a{number}", watcher)
    sim.set_block((8, 4, 8), "gold_block")
    sim.step(10)
    return sim.digest


def test_a_process_goes_on_after_a_reset_with_the_world_as_it_began(processes):
    with Simulation(World.flat((16, 10, 16)), settings=SETTINGS, workers=2) as sim:
        first = watch(sim)
        sim.set_block((9, 4, 8), "glowstone")
        sim.step(4)
        (process,) = processes
        finished = process.finished
        sim.reset()
        assert watch(sim) == first
        assert processes == [process] and process.finished > finished
    assert process._process.poll() is not None


def test_the_pictures_of_a_tick_that_never_ended_are_not_given_to_the_run_after_a_reset():
    class Process:
        is_ready, is_lost, unread = True, False, 0
        files = {"ada": "a picture of the run before"}

        def take_files(self):
            files, self.files = self.files, {}
            return files

    with Simulation(World.flat((16, 10, 16)), settings=SETTINGS, workers=2) as sim:
        live, process = live_run_of(sim), Process()
        live.host.processes.running[1] = process
        live.loop.sight._pool.expect([])
        del live.host.processes.running[1]
    assert not process.files


def test_simulations_in_one_program_share_the_allowance_of_processes(processes):
    world = World.flat((16, 10, 16))
    with Simulation(world, workers=2) as one, Simulation(world, workers=2) as other:
        assert watch(one) == watch(other) and len(processes) == 1


def test_without_a_python_to_start_the_threads_go_on(processes, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/nowhere/python")
    assert play(None, 2)[0] == play(None, 1)[0]


def test_a_process_ends_with_its_input(tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit('the working folder was imported from')")
    process = PerceptionProcess()
    *command, own_file = process._process.args
    process.close()
    (shared := tmp_path / "shared").touch()
    ended = subprocess.run([*command, shared], stdin=subprocess.DEVNULL, capture_output=True, cwd=tmp_path, timeout=300)
    assert (ended.returncode, ended.stderr) == (0, b"") and ended.stdout
    assert not shared.exists() and not Path(own_file).exists()


def test_messages_that_do_not_fit_the_shared_memory_go_through_the_pipe():
    (outlet, inlet), shared = os.pipe(), mmap.mmap(-1, 100)
    with open(outlet, "rb") as outlet, open(inlet, "wb") as inlet:
        writer, reader, messages = Channel(inlet, shared), Channel(outlet, shared), ["a" * 60, "b" * 60, "c"]
        for _ in range(2):
            writer.rewind()
            for message in messages:
                writer.write(message)
            assert [msgspec.msgpack.decode(reader.read()) for _ in messages] == messages
            assert b"c" in shared[:] and b"b" not in shared[:]
        inlet.close()
        with pytest.raises(ChannelClosedError):
            reader.read()
