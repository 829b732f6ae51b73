"""Replaying, seeking and resetting."""

import random
import tempfile
import time

from measuring import alone, seconds

from sightlog import Break, Goto, Place, Run, Simulation, World
from sightlog.engine.run import reader_of
from sightlog.engine.state.fold import state_at


def replay():
    with Simulation.from_scenario("village") as sim:
        sim.step(100)
    with tempfile.TemporaryDirectory() as folder:
        with Simulation.from_scenario("village", folder) as sim:
            ran = seconds(lambda: sim.step(1200))
        with Run(folder) as run:
            folded = min(seconds(lambda: state_at(reader_of(run).log, 1200, use_snapshots=False)) for _ in range(3))
    yield f"1,200 ticks of the village: run {ran:.2f} s, replay {folded:.3f} s: {ran / folded:.0f} times faster"


def _builder(me):
    while True:
        x, z = me.random.randrange(2, 62), me.random.randrange(2, 62)
        yield Goto((x, 4, z))
        if (yield Place("dirt", (x + 1, 4, z))).ok:
            yield Break((x + 1, 4, z))


def _seek():
    with tempfile.TemporaryDirectory() as folder:
        with Simulation(World.flat((64, 32, 64)), folder) as sim:
            for number in range(8):
                sim.spawn(f"builder{number}", _builder, inventory={"dirt": 64})
            sim.step(100_000)
        start = time.perf_counter()
        with Run(folder) as run:
            opening = time.perf_counter() - start
            ticks = [99_999, *random.Random(1).sample(range(100_000), 49)]
            times = sorted(seconds(lambda tick=tick: run.world(tick)) * 1e3 for tick in ticks)
    return times, opening


def seek():
    """The worst seek is one with a full garbage collection, so what other rows have left in memory must not count."""
    times, opening = alone(_seek)
    yield f"50 seeks in 100,000 ticks of 8 NPCs: median {times[25]:.0f} ms, worst {times[-1]:.0f} ms"
    yield f"opening that run: {opening * 1e3:.0f} ms"


def reset():
    times = []
    with Simulation.from_scenario("village") as sim:
        for _ in range(9):
            sim.step(40)
            times.append(seconds(sim.reset) * 1e3)
    yield f"the village back to tick 0: median {sorted(times)[4]:.0f} ms, worst {max(times):.0f} ms"
