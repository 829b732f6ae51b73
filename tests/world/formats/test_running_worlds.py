"""What a saved world was in the middle of, and the version of the game that it is saved as."""

import nbtlib
import numpy as np
import pytest
from acting import actor_table
from circuits import change_ticks, items, of_kind, start
from world_files import chunk, region, section, sponge, write, xyz

from sightlog import MobSpec, Run, Simulation, World
from sightlog.core.geometry import DEGREE
from sightlog.world.world import data_of

AT = (1, 0, 1)


def stack(slot, item, count):
    return {"Slot": nbtlib.Byte(slot), "id": f"minecraft:{item}", "count": count}


def one_block(tmp_path, state, *, nbt=None, **more):
    cells = np.zeros((16, 16, 16), int)
    cells[AT] = 1
    saved = chunk(0, 0, [section(0, ("air", state), cells)], entities=nbt and {AT: nbt}) | more
    (tmp_path / "r.0.0.mca").write_bytes(region([saved]))
    return World.load(tmp_path / "r.0.0.mca")


def test_a_chunks_pending_ticks_run_when_they_were_due(tmp_path):
    due = [xyz(AT) | {"i": "minecraft:redstone_lamp", "t": 3, "p": 0}]
    with Simulation(one_block(tmp_path, "redstone_lamp[lit=true]", block_ticks=due)) as sim:
        assert change_ticks(sim.step(10), AT) == [3]
    due = [xyz(AT) | {"i": "minecraft:water", "t": 2, "p": 0}]
    with Simulation(one_block(tmp_path, "water[level=0]", fluid_ticks=due)) as sim:
        assert change_ticks(sim.step(4), (1, -1, 1)) == [2]


@pytest.mark.parametrize("keys", [("BurnTime", "CookTime"), ("lit_time_remaining", "cooking_time_spent")])
def test_a_furnace_goes_on_with_its_fuel_and_its_progress(tmp_path, keys):
    nbt = {"id": "minecraft:furnace", "Items": [stack(0, "raw_iron", 2)]} | dict(zip(keys, (30, 190), strict=True))
    with Simulation(one_block(tmp_path, "furnace[lit=true]", nbt=nbt)) as sim:
        events = sim.step(40)
        assert [event.tick for event in of_kind(events, "slot_changed")] == [10, 10]
        assert (change_ticks(events, AT), items(sim, AT)) == ([30], [("raw_iron", 1), ("iron_ingot", 1)])


def test_a_furnace_that_goes_out_loses_two_ticks_of_progress_in_each():
    blocks = {(5, 4, 5): ("furnace", ("raw_iron", 1), ("stick", 1)), (4, 4, 5): ("hopper[facing=east]", ("coal", 1))}
    with start(blocks | {(3, 4, 5): "redstone_block"}) as sim:
        events = list(sim.step(110))
        sim.set_block((3, 4, 5), "air")
        events += sim.step(200)
        lit, out, lit_again = change_ticks(events, (5, 4, 5))
        cooked = out - lit - 2 * (lit_again - out)
        assert 0 < cooked < 100
        assert of_kind(events, "slot_changed")[-1].tick == lit_again + 199 - cooked


def test_a_simulation_and_its_run_have_the_same_world_while_timers_run():
    blocks = {(5, 4, 5): ("furnace", ("raw_iron", 1)), (4, 4, 5): ("hopper[facing=east]", ("coal", 3))}
    with start(blocks) as sim:
        sim.step(12)
        with Run(sim.path) as run:
            assert run.world() == sim.world
            assert [run.world().nbt(cell) for cell in blocks] == [sim.world.nbt(cell) for cell in blocks]
        assert sim.world.nbt((4, 4, 5))["TransferCooldown"] > 0


@pytest.mark.parametrize("saved_at", [3, 7, 104])
def test_a_world_that_is_saved_while_it_runs_goes_on_as_the_run_does(tmp_path, saved_at):
    def changes(sim):
        first, events = sim.tick, sim.step(220)
        return [(e.tick - first, e.pos, e.kind) for e in events if e.kind in ("block_changed", "slot_changed")]

    blocks = {(2, 4, 2): "observer[facing=east]", (3, 4, 2): "observer[facing=west]", (15, 4, 15): "water"}
    blocks |= {(5, 4, 5): ("furnace", ("raw_iron", 2), ("stick", 3)), (2, 5, 5): ("hopper", ("coal", 30))}
    with start(blocks | {(2, 4, 5): "barrel"}) as sim:
        sim.step(saved_at)
        sim.world.save(tmp_path / "running.schem")
        expected = changes(sim)
    with Simulation(World.load(tmp_path / "running.schem")) as sim:
        assert changes(sim) == expected


def test_a_running_clock_goes_on_from_the_time_of_saving(tmp_path):
    with start({}, settings={"clock": {"running": True}}) as sim:
        sim.step(50)
        sim.world.save(tmp_path / "a.schem")
    assert data_of(World.load(tmp_path / "a.schem")).extras.time_of_day == 6050


def test_mobs_and_items_come_alive_and_the_rest_is_counted_and_kept(tmp_path, caplog):
    def entity(kind, x, **data):
        return {"Id": f"minecraft:{kind}", "Pos": [x, 1.0, 0.5], "Data": data}

    entities = [
        entity("pig", 0.5, Health=nbtlib.Float(4)),
        entity("item", 1.5, Item={"id": "minecraft:coal", "count": 3}),
    ]
    entities += [entity("painting", 2.5), entity("painting", 3.5)]
    file = write(tmp_path / "a.schem", sponge(np.zeros((4, 1, 1), int), ["minecraft:stone"], Entities=entities))
    with Simulation(World.load(file), tmp_path / "run") as sim:
        sim.step()
        sim.world.save(tmp_path / "b.schem")
    assert "painting (2)" in caplog.text
    saved = nbtlib.load(tmp_path / "b.schem")["Schematic"]["Entities"]
    assert [
        (entry["Id"][10:], entry["Data"].get("Health"), entry["Data"].get("Item", {}).get("count")) for entry in saved
    ] == [
        *[("painting", None, None)] * 2,
        ("pig", 4, None),
        ("item", None, 3),
    ]


@pytest.mark.parametrize(
    ("saved", "facing"),
    [([-450.0, 20.0], [270, 20]), ([45.0, 200.0], [45, 90]), ([np.nan, 5.0], [0, 5]), ([1.0], [0, 0])],
)
def test_a_mob_keeps_its_facing(tmp_path, saved, facing):
    pig = {"Id": "minecraft:pig", "Pos": [0.5, 1.0, 0.5], "Data": {"Rotation": saved}}
    file = write(tmp_path / "a.schem", sponge(np.zeros((1, 1, 1), int), ["minecraft:stone"], Entities=[pig]))
    with Simulation(World.load(file), seed=1) as sim:
        sim.step()
        [body] = actor_table(sim).of_kind("pig")
        assert [body.yaw / DEGREE, body.pitch / DEGREE] == facing
        sim.step(200)
        sim.world.save(tmp_path / "b.schem")
    [entry] = nbtlib.load(tmp_path / "b.schem")["Schematic"]["Entities"]
    assert entry["Data"]["Rotation"] == pytest.approx([body.yaw / DEGREE, 0]) != facing


@pytest.mark.parametrize(("version", "grass"), [(2586, "grass"), (3700, "short_grass")])
def test_an_old_world_is_saved_under_its_own_version(tmp_path, version, grass):
    sign = {"id": "minecraft:sign", "Text1": '{"text":"Keep out"}'}
    palette = ["minecraft:oak_sign", f"minecraft:{grass}"]
    old = sponge(np.array([[[0, 1]]]), palette, entities={(0, 0, 0): sign}, DataVersion=version)
    world = World.load(write(tmp_path / "old.schem", old))
    with Simulation(world) as sim:
        sim.step()
        sim.world.save(tmp_path / "new.schem")
    saved = nbtlib.load(tmp_path / "new.schem")["Schematic"]
    assert saved["DataVersion"] == version
    assert f"minecraft:{grass}" in saved["Blocks"]["Palette"]
    assert World.load(tmp_path / "new.schem") == world


def test_a_games_own_mob_comes_alive_again_in_that_game_and_is_kept_by_any_other(tmp_path, caplog):
    boar, world = MobSpec("keep:boar", like="pig", health=30), World.flat((8, 8, 8))
    for number, (rules, alive) in enumerate([([boar], 1), ([], 0), ([boar], 1)]):
        caplog.clear()
        with Simulation(world, rules=rules) as sim:
            if not number:
                sim.summon("keep:boar", (4.5, 4, 4.5))
            sim.step()
            assert [(body.kind, body.health) for body in sim.entities()] == [("keep:boar", 30)] * alive
            assert ("keep:boar (1)" in caplog.text) != alive
            sim.world.save(tmp_path / f"{number}.schem")
        world = World.load(tmp_path / f"{number}.schem")
        assert len(data_of(world).extras.entities) == 1


def test_riders_are_counted_among_what_is_left_out(tmp_path, caplog):
    jockey = {"id": "minecraft:chicken", "Passengers": [{"id": "minecraft:zombie"}]}
    cart = {"Id": "minecraft:minecart", "Pos": [0.5, 1.0, 0.5], "Data": {"Passengers": [jockey]}}
    file = write(tmp_path / "a.schem", sponge(np.zeros((1, 1, 1), int), ["minecraft:stone"], Entities=[cart]))
    with Simulation(World.load(file)):
        assert "minecart (1), riding chicken (1), riding zombie (1)" in caplog.text
