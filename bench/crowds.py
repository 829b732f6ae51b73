"""Many NPCs, and how time and memory grow with the work."""

import functools
import inspect
import random
import tempfile
import time
from pathlib import Path

from measuring import alone, beside_release, heap_megabytes, medians, peak_megabytes, seconds

from sightlog import Goto, Look, Simulation, Wait, World

WARM_UP_TICKS = 200
"""By then the worker processes have started."""
BLIND = {"perception": {"observe_seconds": 0}}
KNOWING = {"knows": "everything"} if "knows" in inspect.signature(Simulation.spawn).parameters else {}
"""In release 0.1 every walker does."""


def _crowd(workers, count=128):
    """Return ticks a second, looks a game second, the peak memory, and the bytes of disk for a look."""
    options = {"workers": workers, "settings": {"npc": {"count": count}} if count != 128 else None}
    with tempfile.TemporaryDirectory() as folder, Simulation.from_scenario("crowd", folder, **options) as sim:
        sim.step(WARM_UP_TICKS)
        stored, start = _disk(folder), time.perf_counter()
        steps = [sim.step(20) for _ in range(20)]
        took, looks = time.perf_counter() - start, sum(event.kind == "observed" for step in steps for event in step)
        return 400 / took, looks / 20, peak_megabytes(), (_disk(folder) - stored) / looks


def _disk(folder):
    return Path(folder, "data.mdb").stat().st_blocks * 512


def _share_of_the_ticks_thread():
    """On one worker, all but the captures is work that no further core could take."""
    from sightlog.perception.look.capture import Capturer

    capture, spent = Capturer.capture, []

    def timed(capturer, job):
        start = time.thread_time()
        result = capture(capturer, job)
        spent.append(time.thread_time() - start)
        return result

    with tempfile.TemporaryDirectory() as folder, Simulation.from_scenario("crowd", folder, workers=1) as sim:
        sim.step(WARM_UP_TICKS)
        Capturer.capture, start, own = timed, time.process_time(), time.thread_time()
        sim.step(300)
        return (time.thread_time() - own - sum(spent)) / (time.process_time() - start)


def crowd():
    cases = [(workers, release) for release in (False, True) for workers in (2, 1)]
    runs = medians(*(functools.partial(alone, _crowd, workers, release=release) for workers, release in cases))
    for name, (two, one) in (("128 NPCs", runs[:2]), ("0.1", runs[2:])):
        rate, looks, megabytes, disk = two
        yield (
            f"{name}: {rate:.1f} ticks a second, {looks:.0f} looks a game second, {megabytes:.0f} MB, "
            f"{disk / 1000:.1f} KB of disk a look; 2 workers give {rate / one[0]:.2f} times 1"
        )
    yield f"looks a second: {runs[0][0] * runs[0][1] / runs[2][0] / runs[2][1]:.2f} times 0.1"
    yield f"only the tick's thread can do {alone(_share_of_the_ticks_thread):.0%} of all CPU"
    for name, (rate, _, megabytes, _) in zip(("256 NPCs", "0.1"), beside_release(_crowd, 2, 256), strict=True):
        yield f"{name}: {rate:.1f} ticks a second, {megabytes:.0f} MB"


def _resume(folder):
    start = time.perf_counter()
    with Simulation.resume(folder) as sim:
        sim.step()
        return time.perf_counter() - start


def resume():
    with tempfile.TemporaryDirectory() as folder:
        with Simulation.from_scenario("crowd", folder) as sim:
            ran = seconds(lambda: sim.step(6000))
        took, megabytes = alone(_resume, folder), _disk(folder) / 1e6
    yield f"6,000 ticks run in {ran:.0f} s, take {megabytes:.0f} MB, and resume in {took:.1f} s: {took / ran:.3f}"


def _walkers(count, ticks, edge, seeing=False):
    """Return agent-ticks a second, the heap after a tenth of the ticks and after all, the peak memory and the disk.

    Those who are `seeing` walk by their own maps among lamps, pay attention, and look before each walk.
    """

    def walker(me):
        x, _, z = me.cell
        yield Wait(me.random.randint(1, 100))
        while True:
            if seeing:
                yield Look()
            yield Goto((x + me.random.randint(-24, 24), 4, z + me.random.randint(-24, 24)))

    world, knows = World.flat((edge, 64, edge)), {} if seeing else KNOWING
    for x in range(2, 250, 12):
        for z in range(2, 250, 12):
            world.fill((x, 4, z), (x + 1, 6, z + 1), "glowstone" if seeing else "stone")
    with tempfile.TemporaryDirectory() as folder, Simulation(world, folder, settings=None if seeing else BLIND) as sim:
        for number in range(count):
            sim.spawn(f"walker{number}", walker, at=(30.5 + number % 32 * 6, 4, 30.5 + number // 32 * 6), **knows)
        sim.step(110)
        took, heaps, stored = 0.0, [], _disk(folder)
        for _ in range(10):
            took += seconds(lambda: sim.step(ticks // 10))
            heaps.append(heap_megabytes())
        disk = (_disk(folder) - stored) / count / ticks
        return count * ticks / took, (heaps[0], heaps[-1]), peak_megabytes(), disk


def walkers():
    runs = beside_release(_walkers, 1000, 400, 256)
    for name, (rate, _, megabytes, _) in zip(("1,000 NPCs without vision", "0.1"), runs, strict=True):
        yield f"{name}: {rate:,.0f} agent-ticks a second, {megabytes:.0f} MB"


def _scattered_edits(ticks):
    """Return the megabytes of a run that sets 20 blocks a tick, anywhere in a wide world."""
    chance = random.Random(0)
    with tempfile.TemporaryDirectory() as folder, Simulation(World.empty((1024, 128, 1024)), folder) as sim:
        for _ in range(ticks):
            for _ in range(20):
                sim.set_block((chance.randrange(1024), chance.randrange(128), chance.randrange(1024)), "stone")
            sim.step()
        return _disk(folder) / 1e6


def growth():
    cases = {"100 NPCs, 400 ticks, 256x64x256": (100, 400, 256)}
    cases |= {"10 times the NPCs": (1000, 400, 256), "the ticks": (100, 4000, 256), "the volume": (100, 400, 810)}
    for name, case in cases.items():
        rate, _, megabytes, disk = alone(_walkers, *case, True)
        yield f"{name}: {1e6 / rate:.0f} µs and {disk:.0f} bytes of disk an agent-tick, {megabytes:.0f} MB"
    _, (early, late), peak, _ = alone(_walkers, 4, 50_000, 256, True)
    yield f"50,000 ticks of 4 NPCs: heap {early:.0f} MB after a tenth, {late:.0f} MB at the end; peak {peak:.0f} MB"
    for name, release in (("scattered edits", False), ("0.1", True)):
        short, long = (alone(_scattered_edits, ticks, release=release) for ticks in (1000, 10_000))
        yield f"{name}: {short:.1f} MB of disk for 1,000 ticks, and {long / short:.1f} times that for 10,000"
