import itertools
import math
import random

import pytest
from acting import context, lawn, trail

from sightlog import Follow, Goto, Look, Simulation, Turn, Wait, Walk, World
from sightlog.world.movement.physics import Motion

WALL = {((0, 4, 12), (31, 7, 12)): "stone"}


def door(kind, facing="south"):
    halves = {(8, 4, 12): "lower", (8, 5, 12): "upper"}
    return {cell: f"{kind}_door[half={half},facing={facing}]" for cell, half in halves.items()}


def test_goto_enters_a_free_cell_at_the_games_pace():
    with context(lawn()) as sim:
        answer, steps = trail(sim, Goto((28, 4, 8)))
        assert answer.ok and steps[-1] == (28.5, 4, 8.5)
        assert 3.8 < 20 / (len(steps) / 20) <= 4.32


def test_goto_stops_beside_a_block_and_faces_it():
    with context(lawn(blocks={(20, 4, 8): "furnace"})) as sim:
        assert sim.perform("ada", Goto((20, 4, 8))).ok
        ada = sim.actor("ada")
        assert (ada.position, ada.yaw) == ((18.5, 4, 8.5), 270) and ada.pitch > 0
        assert sim.perform("ada", Goto((2, 4, 8), within=6)).ok and sim.actor("ada").cell == (8, 4, 8)


@pytest.mark.parametrize(
    "way", [door("oak"), door("oak", "north"), {(8, 4, 12): "oak_fence_gate", (8, 5, 12): "air"}], ids=str
)
def test_goto_opens_doors_and_gates(way):
    with context(lawn(blocks=WALL | way)) as sim:
        assert sim.perform("ada", Goto((12, 4, 20))).ok
        assert "open=true" in sim.world.block((8, 4, 12))


def test_an_iron_door_is_a_wall():
    with context(lawn(blocks=WALL | door("iron"))) as sim:
        assert sim.perform("ada", Goto((12, 4, 20))).reason == "no_path"


@pytest.mark.parametrize("top", ["ladder[facing=north]", "oak_trapdoor[half=top]", "oak_trapdoor[half=bottom]"])
def test_goto_climbs_a_ladder_and_comes_down_it(top):
    tower = {((10, 4, 11), (14, 11, 14)): "stone", ((10, 11, 8), (14, 11, 10)): "stone"}
    ladder = {((12, 4, 10), (12, 10, 10)): "ladder[facing=north]", (12, 11, 10): top}
    with context(lawn(blocks=tower | ladder)) as sim:
        assert sim.perform("ada", Goto((13, 12, 13))).ok
        if "open=true" in sim.world.block((12, 11, 10)):
            sim.use_block((12, 11, 10))
        assert sim.perform("ada", Goto((4, 4, 4))).ok
        assert sim.actor("ada").health == 20


def test_a_climber_that_is_stopped_holds_on_and_can_go_on():
    tower = {((12, 4, 11), (12, 13, 11)): "stone", ((12, 4, 10), (12, 13, 10)): "ladder[facing=north]"}
    with context(lawn(blocks=tower)) as sim:
        assert sim.perform("ada", Goto((12, 14, 11), deadline_ticks=70)).reason == "deadline"
        stopped = sim.actor("ada").position
        sim.step(20)
        assert sim.actor("ada").position == stopped and 6 < stopped[1] < 13
        assert sim.perform("ada", Goto((12, 14, 11))).ok


def test_goto_swims_a_river_more_slowly_than_it_walks():
    with context(lawn(blocks={((0, 1, 12), (31, 3, 20)): "water"})) as sim:
        answer, steps = trail(sim, Goto((8, 4, 24)))
        assert answer.ok and min(y for _, y, _ in steps) == 3
        assert len(steps) > 16 * 5 + 30


def test_goto_goes_round_lava_and_refuses_to_cross_it():
    moat = {((0, 3, 12), (31, 3, 15)): "lava"}
    with context(lawn(blocks=moat | {((20, 3, 12), (20, 3, 15)): "stone"})) as sim:
        answer, steps = trail(sim, Goto((8, 4, 20)))
        assert answer.ok and max(x for x, _, _ in steps) == 20.5 and sim.actor("ada").health == 20
    with context(lawn(blocks=moat)) as sim:
        assert sim.perform("ada", Goto((8, 4, 20))).reason == "no_path"


@pytest.mark.parametrize(
    ("height", "ground", "reason", "health"),
    [(3, "stone", "done", 20), (6, "stone", "done", 17), (14, "stone", "no_path", 20), (14, "water", "done", 20)],
)
@pytest.mark.parametrize("knows", ["nothing", "everything"])
def test_goto_takes_a_drop_that_it_can_afford(height, ground, reason, health, knows):
    blocks = {((5, 3, 5), (11, 3, 11)): ground, ((7, 3, 7), (9, 3 + height, 9)): "stone"}
    with context(lawn((32, 24, 32), blocks), at=(8.5, 4 + height, 8.5), knows=knows) as sim:
        assert (sim.perform("ada", Goto((20, 4, 20))).reason, sim.actor("ada").health) == (reason, health)


def test_goto_sets_out_from_the_very_edge_of_a_cliff():
    with context(lawn(blocks={((0, 4, 0), (9, 12, 9)): "stone"}), at=(10.2, 13, 8.5)) as sim:
        assert sim.perform("ada", Goto((2, 13, 2))).ok


def test_goto_plans_again_when_the_way_is_walled_off():
    with context(lawn()) as sim:
        handle = sim.act("ada", Goto((8, 4, 28)))
        sim.step(10)
        for x, y in itertools.product(range(2, 15), (4, 5)):
            sim.set_block((x, y, 16), "stone")
        events = sim.step(300)
        assert handle.answer.ok and sum(event.kind == "route_planned" for event in events) == 1


def test_goto_ends_when_the_goal_is_sealed_on_the_way():
    with context(lawn(blocks=WALL | {((8, 4, 12), (8, 5, 12)): "air"}), at=(8.5, 4, 2.5)) as sim:
        handle = sim.act("ada", Goto((8, 4, 28)))
        sim.step(10)
        sim.set_block((8, 5, 12), "stone")
        sim.step(600)
        assert handle.answer.reason == "no_path"


def journey(policy, removed, name=None):
    with context(lawn(blocks={(8, 4, 26): "furnace"}), settings={"memory": {"invalidation": policy}}) as sim:
        furnace = sim.perform("ada", Look()).find("furnace")
        if removed:
            sim.set_block((8, 4, 26), "air")
        return trail(sim, Goto(name or furnace))


def test_a_walker_that_is_told_that_its_target_is_stale_stops_at_once():
    answer, steps = journey("immediate", removed=True)
    assert answer.reason == "target_changed" and len(steps) == 2


@pytest.mark.parametrize("name", [None, "furnace"])
def test_a_walker_that_is_not_told_learns_that_its_target_has_gone_when_it_gets_there(name):
    (kept, walk), (gone, same_walk) = journey("witnessed", False, name), journey("witnessed", True, name)
    assert (kept.reason, gone.reason) == ("done", "target_changed") and walk == same_walk


def test_walk_finds_the_ground_and_says_when_it_is_blocked():
    with context(lawn(blocks={((0, 4, 12), (31, 4, 31)): "stone", ((0, 5, 24), (31, 8, 24)): "stone"})) as sim:
        assert sim.perform("ada", Walk(10)).ok and sim.actor("ada").cell == (8, 5, 18)
        assert sim.perform("ada", Walk(12)).reason == "blocked" and sim.actor("ada").cell == (8, 5, 23)
        assert sim.perform("ada", Walk(5, yaw=90)).ok and sim.actor("ada").cell == (3, 5, 23)


def test_follow_keeps_up_with_a_walker():
    with context(lawn()) as sim:
        sim.spawn("bob", at=(8.5, 4, 12.5))
        bob = sim.perform("ada", Look()).entities[0]
        sim.act("bob", Goto((28, 4, 28)))
        assert sim.perform("ada", Follow(bob, ticks=160)).ok
        assert math.dist(sim.actor("ada").position, sim.actor("bob").position) <= 2.5


def test_nobody_is_followed_through_a_wall():
    with context(lawn(blocks=WALL | {((30, 4, 12), (30, 5, 12)): "air"})) as sim:
        sim.spawn("bob", at=(8.5, 4, 14.5))
        hidden, absent = (sim.perform("ada", Follow(name)) for name in ("bob", "nobody"))
        assert hidden == absent and hidden.reason == "not_in_sight"


def test_a_hidden_actor_is_not_followed():
    with context(lawn(), settings={"perception": {"hidden": [{"name": "bob"}]}}) as sim:
        sim.spawn("bob", at=(8.5, 4, 10.5))
        assert sim.perform("ada", Follow("bob")) == sim.perform("ada", Follow("nobody"))


def test_goto_an_entity_that_left_unseen_leads_to_where_it_was():
    with context(lawn((64, 8, 64))) as sim:
        sim.spawn("bob", at=(8.5, 4, 16.5))
        bob = sim.perform("ada", Look()).entities[0]
        sim.perform("bob", Goto((60, 4, 60)))
        assert sim.perform("ada", Goto(bob)).reason == "lost"
        assert math.dist(sim.actor("ada").position, (8.5, 4, 16.5)) < 2


def test_turn_and_wait():
    with context(lawn()) as sim:
        sim.perform("ada", Turn(yaw=350, pitch=20))
        sim.perform("ada", Turn(by=20))
        assert (sim.actor("ada").yaw, sim.actor("ada").pitch) == (10, 20)
        assert len(trail(sim, Wait(7))[1]) == 7


def _digest_of_walkers(seed):
    def walker(me):
        while True:
            options = me.random.choice([{}, {}, {"sneak": True}, {"deadline_ticks": 7}, {"interrupt_on": ("damage",)}])
            yield Goto((me.random.randrange(16), 4, me.random.randrange(16)), **options)

    chance, blocks = random.Random(seed), ["stone", "air", "water", "cobweb", "oak_slab", "oak_door", "soul_sand"]
    with Simulation(World.flat((16, 12, 16)), seed=seed, settings={"perception": {"observe_seconds": 0}}) as sim:
        for number in range(8):
            sim.spawn(f"walker{number}", walker, at=(2 * number, 4, 8), knows=chance.choice(["everything", "nothing"]))
        for _ in range(40):
            sim.set_block((chance.randrange(16), chance.choice([3, 4]), chance.randrange(16)), chance.choice(blocks))
            sim.step(3)
            sim.hurt(f"walker{chance.randrange(8)}", 4)
        return sim.digest


@pytest.mark.parametrize("seed", range(4))
def test_the_short_way_along_a_plain_leg_changes_nothing(seed, monkeypatch):
    quick = _digest_of_walkers(seed)
    monkeypatch.setattr(Motion, "goes_on", lambda *_: False)
    assert _digest_of_walkers(seed) == quick
