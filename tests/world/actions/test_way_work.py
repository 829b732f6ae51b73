"""Goto with `dig` and `bridge`, and Collect."""

import pytest
from acting import QUIET, context, held, lawn, name_at

from sightlog import Collect, Goto, Run, SightlogError, Simulation
from sightlog.core.vocabulary import offered_actions, script_arguments

either = pytest.mark.parametrize("knows", ["nothing", "everything"])
PICKAXE = {"diamond_pickaxe": 1, "diamond_shovel": 1}
HILL = {((0, 4, 12), (31, 19, 24)): "stone"}


def count(sim, block):
    return sim.world.counts().get(f"minecraft:{block}", 0)


@either
def test_it_tunnels_only_when_it_may(knows):
    with context(lawn(blocks=HILL), inventory=PICKAXE, knows=knows) as sim:
        assert sim.perform("ada", Goto((8, 4, 28))).reason == "no_path"
        assert sim.perform("ada", Goto((8, 4, 28), dig=True)).ok
        assert 26 <= sum(held(sim).values()) - len(PICKAXE) <= 34


@either
def test_it_digs_stairs_that_lead_back_up(knows):
    rock = {((0, 1, 0), (31, 19, 31)): "stone"}
    with context(lawn((32, 26, 32), rock), at=(8.5, 20, 8.5), inventory=PICKAXE, knows=knows) as sim:
        assert sim.perform("ada", Goto((20, 8, 10), dig=True)).ok and sim.actor("ada").cell == (20, 8, 10)
        assert sim.perform("ada", Goto((4, 20, 4))).ok and sim.actor("ada").health == 20


@either
def test_it_digs_its_way_up_and_straight_down(knows):
    rock = {((0, 1, 0), (31, 19, 31)): "stone", ((8, 4, 8), (8, 5, 8)): "air"}
    with context(lawn((32, 26, 32), rock), inventory=PICKAXE, knows=knows) as sim:
        assert sim.perform("ada", Goto((9, 20, 9), dig=True)).ok
        assert sim.perform("ada", Goto((25, 20, 25))).ok and sim.perform("ada", Goto((25, 5, 25), dig=True)).ok
        assert sim.actor("ada").health == 20


@either
def test_it_bridges_and_pillars_with_what_it_carries(knows):
    blocks = {((0, 3, 12), (31, 3, 19)): "lava", ((8, 4, 26), (9, 11, 27)): "stone"}
    with context(lawn(blocks=blocks), inventory={"tuff": 40, "gold_block": 30, "sand": 30}, knows=knows) as sim:
        assert sim.perform("ada", Goto((8, 12, 26), bridge=True)).ok and sim.actor("ada").health == 20
        assert 10 <= count(sim, "tuff") == 40 - held(sim)["tuff"] and held(sim)["gold_block"] == 30
    with context(lawn(blocks=blocks), knows=knows) as sim:
        assert "no blocks" in sim.perform("ada", Goto((8, 12, 26), bridge=True)).message


@either
@pytest.mark.parametrize("danger", ["lava", "water", "gravel"])
def test_it_tunnels_past_a_pocket_unharmed(danger, knows):
    pocket = {((6, 6 if danger == "gravel" else 4, 16), (10, 8, 18)): danger}
    with context(lawn(blocks=HILL | pocket), inventory=PICKAXE, knows=knows) as sim:
        before = count(sim, danger)
        assert sim.perform("ada", Goto((8, 4, 28), dig=True)).ok
        sim.step(40)
        assert sim.actor("ada").health == 20 and (danger == "gravel" or count(sim, danger) == before)


def test_a_digger_that_breaks_into_a_flooded_cave_keeps_out_of_it():
    rock = {((0, 1, 0), (31, 19, 31)): "stone", ((4, 8, 4), (16, 14, 12)): "water"}
    with context(lawn((32, 26, 32), rock), at=(8.5, 20, 8.5), inventory=PICKAXE) as sim:
        assert sim.perform("ada", Goto((22, 10, 8), dig=True, bridge=True)).ok
        assert sim.perform("ada", Goto((8, 20, 14), dig=True, bridge=True)).ok and sim.actor("ada").health == 20


def test_it_spares_chests_and_needs_the_permission():
    chests = {
        ((0, 4, 12), (31, 19, 12)): "bedrock",
        ((8, 4, 12), (8, 5, 12)): "barrel",
        ((0, 1, 12), (31, 3, 12)): "bedrock",
    }
    with context(lawn(blocks=chests), knows="everything") as sim:
        assert not sim.perform("ada", Goto((8, 4, 28), dig=True)).ok and name_at(sim, (8, 4, 12)) == "barrel"
    with context(lawn(), permissions=("vision",)) as sim:
        for action in (Goto((8, 4, 28), dig=True), Collect("dirt")):
            assert sim.perform("ada", action).reason == "not_permitted"


@either
def test_collect_gathers_so_many_and_says_when_there_are_no_more(knows):
    trees = {((3, 4, 3), (3, 6, 3)): "oak_log", ((55, 4, 50), (55, 6, 50)): "birch_log"}
    with context(lawn((64, 12, 64), trees), knows=knows) as sim:
        assert sim.perform("ada", Collect("oak_log", 2)).items == {"oak_log": 2}
        answer = sim.perform("ada", Collect("log", 5))
        assert (answer.reason, answer.items) == ("not_found", {"oak_log": 1, "birch_log": 3})
        assert "4 of 5" in answer.message


def test_collect_that_is_cut_short_says_what_it_got():
    with context(lawn(blocks={((8, 4, 10), (8, 6, 10)): "oak_log"})) as sim:
        answer = sim.perform("ada", Collect("log", 3, deadline_ticks=100))
        assert (answer.reason, answer.items) == ("deadline", {"oak_log": 1})


def test_collect_takes_an_item_for_the_blocks_that_drop_it():
    ores = {(8, 4, 12): "iron_ore", (9, 4, 12): "deepslate_iron_ore", ((12, 4, 8), (12, 4, 10)): "stone"}
    with context(lawn(blocks=ores), inventory={"wooden_pickaxe": 1}) as sim:
        assert "stone_pickaxe" in sim.perform("ada", Collect("iron_ore")).message
        assert sim.perform("ada", Collect("cobblestone", 3)).items == {"cobblestone": 3}
        sim.give("ada", "stone_pickaxe", 1)
        assert sim.perform("ada", Collect("raw_iron", 2)).items == {"raw_iron": 2}
        reasons = [sim.perform("ada", Collect(name)).reason for name in ("stome", "bread", "bedrock")]
        assert reasons == ["unknown_block", "not_a_block", "unbreakable"]
    with pytest.raises(SightlogError, match="count"):
        Collect("stone", 0)


def test_collect_does_not_know_of_buried_ore_and_digs_for_what_it_knows():
    buried = HILL | {(8, 6, 18): "diamond_ore"}
    answers = []
    for blocks in (HILL, buried):
        with context(lawn(blocks=blocks), inventory=PICKAXE) as sim:
            answers.append((sim.perform("ada", Collect("diamond_ore", dig=True)), sim.tick))
    assert answers[0] == answers[1] and answers[0][0].reason == "not_found"
    with context(lawn(blocks=buried), inventory=PICKAXE, knows="everything") as sim:
        assert sim.perform("ada", Collect("diamond_ore", dig=True)).items == {"diamond": 1}


def test_collect_leaves_a_block_that_holds_back_lava():
    with context(lawn(blocks={((7, 4, 12), (9, 4, 14)): "oak_planks", (8, 4, 13): "lava"})) as sim:
        assert not sim.perform("ada", Collect("oak_planks", 8)).ok
        assert sim.actor("ada").health == 20 and count(sim, "lava") == 1


def test_work_is_replayed_and_verified(tmp_path):
    def worker(me):
        yield Collect("stone", 5)
        yield Goto((8, 4, 28), dig=True)
        yield Goto((8, 9, 28), bridge=True)

    with Simulation(lawn(blocks=HILL), tmp_path / "run", settings=QUIET) as sim:
        sim.spawn("ada", worker, at=(8.5, 4, 8.5), inventory=PICKAXE)
        sim.step(600)
        assert sim.actor("ada").cell == (8, 9, 28)
    with Run(tmp_path / "run") as run:
        assert run.verify().ok


def test_models_are_offered_them():
    tools = offered_actions()
    assert {"dig", "bridge"} <= tools["go_to"].schema["properties"].keys()
    assert tools["collect"].schema["required"] == ["block"]
    assert Collect(**script_arguments(Collect, {"block": "Oak Log", "count": 3})) == Collect("oak_log", 3)


@pytest.mark.parametrize("climbers", [["ada"], ["bo"], ["ada", "bo"]])
def test_it_pillars_elsewhere_if_someone_stands_in_the_same_spot(climbers):
    with context(lawn(), inventory={"dirt": 30}) as sim:
        sim.spawn("bo", at=(8.5, 4, 8.5), inventory={"dirt": 30})
        sim.step()
        climbs = [sim.act(name, Goto((8, 10, 8), bridge=True, within=2)) for name in climbers]
        sim.step(200)
        assert all(climb.done and climb.answer.ok for climb in climbs)
