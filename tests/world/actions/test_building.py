import pytest
from acting import QUIET, actor_table, contents, context, held, lawn, name_at, stock

from sightlog import Build, Run, SightlogError, Simulation, World

AT = (12, 4, 12)


def tower(height=3):
    plan = World.empty((3, height, 3), origin=(-5, 7, 2))
    plan.fill((-5, 7, 2), (-3, 6 + height, 4), "stone")
    return plan


def stones(sim):
    return sim.world.counts().get("minecraft:stone", 0)


def test_build_raises_a_solid_blueprint_and_accounts_for_it():
    with context(lawn(), inventory={"stone": 30}, at=(13.5, 4, 13.5)) as sim:
        answer = sim.perform("ada", Build(tower(), AT))
        assert (answer.ok, answer.placed, answer.total, stones(sim), held(sim)) == (True, 27, 27, 27, {"stone": 3})
        again = sim.perform("ada", Build(tower(), AT))
        assert (again.ok, again.placed, again.standing) == (True, 0, 27)


def test_build_says_what_is_missing_and_goes_on_from_a_chest():
    stock(world := lawn(), (4, 4, 4), {"stone": 17})
    with context(world, inventory={"stone": 10}) as sim:
        answer = sim.perform("ada", Build(tower(), AT))
        assert (answer.reason, answer.placed, answer.missing) == ("missing_item", 10, {"stone": 17})
        assert sim.perform("ada", Build(tower(), AT, supply=(4, 4, 4))).ok
        assert (stones(sim), held(sim), contents(sim, (4, 4, 4))) == (27, {}, {})


def test_build_ends_when_a_block_or_a_body_stays_in_the_way():
    with context(lawn(blocks={AT: "gold_block"}), inventory={"stone": 9}) as sim:
        sim.spawn("bob", at=(14.5, 4, 14.5))
        answer = sim.perform("ada", Build(tower(1), AT))
        assert (answer.reason, answer.placed, name_at(sim, AT)) == ("unfinished", 7, "gold_block")
        assert sim.perform("ada", Build(tower(1), AT, clear=True)).placed == 1 and name_at(sim, AT) == "stone"


def test_a_named_blueprint_is_built_and_a_wrong_one_refused():
    with context(lawn(), inventory={"stone": 9}) as sim:
        sim.add_blueprint("plinth", tower(1))
        assert "'plinth'" in sim.perform("ada", Build("plimth", AT)).message
        assert sim.perform("ada", Build("plinth", (31, 4, 31))).reason == "outside_world"
        assert sim.perform("ada", Build([((0, 0, 0), "stome")], AT)).reason == "unknown_block"
        assert sim.perform("ada", Build("plinth", AT)).ok and stones(sim) == 9


def test_a_huge_blueprint_is_refused():
    with pytest.raises(SightlogError, match="at most"):
        Build(World.flat((100, 8, 100)), AT)


def spire(height):
    """A hollow tower with an overhanging roof."""
    plan = World.empty((7, height, 7))
    plan.fill((1, 0, 1), (5, height - 2, 5), "oak_planks")
    plan.fill((2, 0, 2), (4, height - 2, 4), "air")
    plan.fill((3, 0, 1), (3, 1, 1), "air")
    plan.fill((0, height - 1, 0), (6, height - 1, 6), "oak_slab")
    return plan


@pytest.mark.parametrize("spare", [{"dirt": 30}, {"scaffolding": 30}, {}], ids=["dirt", "scaffolding", "borrowed"])
def test_build_puts_up_scaffolding_and_takes_it_down(spare):
    plan, world = spire(12), lawn((24, 20, 24))
    blocks = {name.removeprefix("minecraft:"): count for name, count in plan.counts().items()}
    with context(world, inventory=blocks | spare | {"diamond_axe": 1}) as sim:
        assert sim.perform("ada", Build(plan, AT)).ok
        assert sum(sim.world.counts().values()) == sum(world.counts().values()) + sum(blocks.values())
        assert all(sim.world.counts()[name] == count for name, count in plan.counts().items())
        assert (held(sim), sim.actor("ada").cell[1], sim.actor("ada").health) == (spare | {"diamond_axe": 1}, 4, 20)


COLUMN = [((0, y, 0), "stone") for y in range(14)]


def cut_short_aloft(sim):
    while sim.actor("ada").cell[1] < 11:
        assert sim.perform("ada", Build(COLUMN, AT, deadline_ticks=23)).reason == "deadline"
    return [(x, y, z) for x in range(8, 17) for y in range(4, 16) for z in range(8, 17) if is_spare(sim, (x, y, z))]


def is_spare(sim, cell):
    return name_at(sim, cell) not in ("air", "stone")


@pytest.mark.parametrize("spare", ["dirt", "scaffolding"])
@pytest.mark.parametrize("leaves", [False, True])
def test_a_later_build_takes_down_the_scaffolding_of_one_that_was_cut_short(spare, leaves):
    with context(lawn(), inventory={"stone": 14, spare: 24}) as sim:
        left = cut_short_aloft(sim)
        if leaves:
            sim.teleport("ada", (3.5, 4, 3.5))
        assert len(left) > 5 and sim.perform("ada", Build(COLUMN, AT)).ok
        assert (held(sim), sim.actor("ada").cell[1], sim.actor("ada").health) == ({spare: 24}, 4, 20)
        assert not actor_table(sim).left_builds["ada"]


def test_a_later_build_leaves_what_has_taken_the_place_of_its_scaffolding():
    with context(lawn(), inventory={"stone": 14, "dirt": 24}) as sim:
        left = cut_short_aloft(sim)
        sim.teleport("ada", (3.5, 4, 3.5))
        sim.set_block(left[0], "oak_planks")
        answer = sim.perform("ada", Build(COLUMN, AT))
        assert answer.ok and "scaffolding" not in answer.message
        assert [cell for cell in left if is_spare(sim, cell)] == left[:1]


def test_builds_with_a_deadline_shorter_than_the_way_to_the_supply_get_on():
    stock(world := lawn(), (5, 4, 5), {"stone": 14, "dirt": 40})
    with context(world) as sim:
        while not sim.perform("ada", Build(COLUMN, AT, supply=(5, 4, 5), deadline_ticks=17)).ok:
            assert sim.tick < 1000
        assert stones(sim) == 14


def test_a_builder_looks_anew_after_a_break():
    with context(lawn(), inventory={"stone": 28}, at=(10.5, 4, 10.5)) as sim:
        sim.perform("ada", Build(tower(), AT, deadline_ticks=20))
        placed = next(cell for cell in ((12, 4, 13), (13, 4, 12), AT) if name_at(sim, cell) == "stone")
        sim.set_block(placed, "air")
        sim.step(60)
        assert sim.perform("ada", Build(tower(), AT)).ok and stones(sim) == 27


def test_a_build_that_is_taken_up_shares_nothing_that_a_snapshot_would_part():
    with context(lawn(), inventory={"stone": 14, "dirt": 24}) as sim:
        for _ in range(12):
            sim.perform("ada", Build(COLUMN, AT, deadline_ticks=17))
            assert not any(task.site for task in actor_table(sim).paused.values())


def test_a_builder_that_is_walled_in_gets_out_to_put_back_what_it_borrowed():
    cells = [(x, y, z) for x in range(3) for y in range(7) for z in range(3) if (x, z) != (1, 1)]
    shaft = [(cell, "oak_planks") for cell in cells]
    with context(lawn(), inventory={"oak_planks": len(cells), "diamond_axe": 1}) as sim:
        sim.act("ada", Build(shaft, AT))
        sim.step(5)
        site = actor_table(sim).actors["ada"].task.site
        while len(site.standing) < len(cells) or site.trail:
            assert sim.tick < 2000
            sim.step()
        for x, y, z in (cells[number] for number in site.lent):
            if 1 in (x, z):
                sim.set_block((AT[0] + x, AT[1] + y, AT[2] + z), "oak_planks")
        sim.teleport("ada", (13.5, 4, 13.5))
        sim.step()
        assert sim.perform("ada", Build(shaft, AT)).ok
        assert sim.world.counts()["minecraft:oak_planks"] == len(cells)


def column(height):
    plan = World.empty((1, height, 1))
    plan.fill((0, 0, 0), (0, height - 1, 0), "stone")
    return plan


def test_a_later_build_does_not_go_on_with_a_blueprint_whose_name_was_given_to_another():
    with context(lawn(), inventory={"stone": 14, "dirt": 24}) as sim:
        sim.add_blueprint("column", column(14))
        while sim.actor("ada").cell[1] < 9:
            sim.perform("ada", Build("column", AT, deadline_ticks=23))
        sim.add_blueprint("column", column(3))
        answer = sim.perform("ada", Build("column", AT))
        assert (answer.ok, answer.total, held(sim)["dirt"], sim.actor("ada").cell[1]) == (True, 3, 24, 4)


def test_a_build_keeps_its_blueprint_when_the_name_is_given_to_another(tmp_path):
    with Simulation(lawn(), tmp_path / "a", settings=QUIET) as sim:
        sim.add_blueprint("column", column(5))
        sim.spawn("ada", at=(8.5, 4, 8.5), inventory={"stone": 5})
        sim.step()
        sim.act("ada", Build("column", AT))
        sim.step(5)
        sim.add_blueprint("column", column(2))
        sim.step(94)
        assert stones(sim) == 5
    with Run(tmp_path / "a") as run, run.fork(tmp_path / "b", tick=8) as branch:
        branch.step(92)
        assert branch.digest == run.digest


def test_a_builder_goes_back_for_scaffolding_that_another_hid_on_its_way_down():
    wall, kit = [((x, y, 0), "oak_planks") for x in range(5) for y in range(11)], {"oak_planks": 80, "diamond_axe": 1}
    with context(lawn(), inventory=kit) as sim:
        sim.spawn("bo", at=(9.5, 4, 8.5), inventory=kit)
        builds = [sim.act(name, Build(wall, AT)) for name in ("ada", "bo")]
        sim.step(600)
        assert [build.answer.message for build in builds] == ["All 55 blocks are in place."] * 2
        assert sim.world.counts()["minecraft:oak_planks"] == 55


def test_build_props_up_a_block_in_mid_air_and_says_when_it_has_nothing_to_stand_on():
    with context(lawn(), inventory={"glass": 2, "dirt": 2}) as sim:
        answer = sim.perform("ada", Build([((0, 2, 0), "glass"), ((0, 14, 0), "glass")], AT))
        assert (answer.standing, held(sim)) == (1, {"glass": 1, "dirt": 2}) and "scaffolding" in answer.message


def test_a_climb_that_is_resumed_goes_as_one_that_is_not(tmp_path):
    def builder(me):
        yield Build([((0, y, 0), "stone") for y in range(12)], AT)

    def start(name):
        sim = Simulation(lawn(), tmp_path / name, settings=QUIET)
        sim.spawn("ada", builder, at=(8.5, 4, 8.5), inventory={"stone": 12, "dirt": 30})
        return sim

    with start("whole") as whole, start("cut") as cut:
        whole.step(400)
        cut.step(60)
        digest = whole.digest
        assert (stones(whole), held(whole)) == (12, {"dirt": 30})
    for ticks in (25, 25, 25, 25, 240):
        with Simulation.resume(tmp_path / "cut", minds={"ada": builder}) as cut:
            cut.step(ticks)
            resumed = cut.digest
    assert resumed == digest
