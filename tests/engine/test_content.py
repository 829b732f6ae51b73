"""Users' own items, recipes, mobs, actions, events and state, and what their rules can do."""

import subprocess
import sys

import pytest

import sightlog
from sightlog import (
    Attack,
    BlockSpec,
    Craft,
    Custom,
    CustomAction,
    Eat,
    GameRule,
    Goto,
    ItemSpec,
    Look,
    MobRule,
    MobSpec,
    RecipeSpec,
    Rule,
    Run,
    SightlogError,
    Simulation,
    Target,
    Use,
    Wait,
    World,
    refusal,
)

KEY = ItemSpec("test:key", color=(250, 200, 0), stack=1)
GOLEM = MobSpec("test:golem", color=(255, 0, 255), height=2.5, health=9, damage=5, drops={"test:key": 2})


class Lock(Rule):
    block = BlockSpec("test:lock")

    def used(self, cell):
        if cell.item != "test:key":
            return refusal("locked", "It needs a key.")
        cell.entity.take("test:key")
        cell.game.log("test:unlocked", {"with": cell.item}, actor=cell.entity, at=cell.pos)
        cell.game.sound("A clank", cell.pos)
        cell.set("air")
        return "It swings open."


class Spikes(Rule):
    block = BlockSpec("test:spikes", solid=False)

    def touched(self, cell):
        cell.entity.hurt(3, "spikes")


class Pad(Rule):
    block = BlockSpec("test:pad", solid=False)

    def touched(self, cell):
        cell.entity.teleport((2.5, 4, 13.5))
        cell.entity.give("test:key")
        cell.game.summon("test:golem", (13.5, 4, 1.5))


class Pickpocket(CustomAction):
    """Steal an item from someone in reach."""

    target: Target
    item: str
    width: int = 1
    aims_at = "body"
    duration = 5

    def perform(self, game, me, target):
        if not target.take(self.item, self.width, to=me):
            return refusal("empty_pocket", "They have none.")
        return {"stole": self.item}


class Zap(CustomAction):
    """Turn a block to glass."""

    target: Target
    aims_at = "block"
    reach = 9

    def perform(self, game, me, target):
        target.set("glass")


class Hound(MobRule):
    mob = MobSpec("test:hound", like="pig", speed=4)

    def tick(self, game, mob):
        for prey in [each for each in game.entities(mob, 16) if each.name and mob.sees(each)][:1]:
            mob.strike(prey, 30) if mob.distance_to(prey) < 1.5 else mob.walk_toward(prey)


class Score(GameRule):
    def started(self, game):
        game.state["deaths"] = {}

    def happened(self, game, event):
        if event.kind == "died" and event.actor:
            game.state["deaths"] = game.state["deaths"] | {event.actor: game.tick}
            game.stop(f"{event.actor} died")


RULES = [KEY, GOLEM, RecipeSpec("test:key", {"iron_ingot": 2}), Lock, Spikes, Pad, Pickpocket, Zap, Hound, Score]


@pytest.fixture
def sim(make_sim, tmp_path):
    made = make_sim(None, tmp_path / "run", rules=RULES)
    made.spawn("ada", at=(8.5, 4, 5.5), inventory={"iron_ingot": 3}, permissions=["vision"])
    made.spawn("bo", at=(10.5, 4, 6.5), inventory={"emerald": 3})
    return made


def test_a_key_is_crafted_and_opens_a_lock(sim):
    sim.set_block((8, 4, 7), "test:lock")
    assert sim.perform("ada", Use((8, 4, 7))).reason == "locked"
    assert sim.perform("ada", Craft("test:key")).ok
    assert "1 iron_ingot more" in sim.perform("ada", Craft("test:key")).message
    assert sim.perform("ada", Use((8, 4, 7), "test:key")).message == "It swings open."
    assert sim.actor("ada").inventory == {"iron_ingot": 1} and sim.world.block((8, 4, 7)) == "minecraft:air"
    assert any(notice.text.startswith("A clank, about") for notice in sim.perform("bo", Wait()).notices)
    with Run(sim.path) as run:
        (event,) = run.events(kind="test:unlocked", actor="ada", box=((8, 4, 7), (8, 4, 7)))
        assert run.why(event.seq)[1].kind == "chose"


def test_items_feed_strike_and_stack_as_their_spec_says(make_sim):
    sim = make_sim(rules=[KEY, ItemSpec("test:pie", food=7), ItemSpec("test:maul", damage=10)])
    sim.spawn("ada", at=(8.5, 4, 5.5), inventory={"test:pie": 1, "test:maul": 1})
    sim.summon("pig", (8.5, 4, 7.5))
    sim.hurt("ada", 10)
    sim.give("ada", "test:key", 40)
    assert sim.perform("ada", Attack(sim.perform("ada", Look()).find_entity("pig"))).ok and sim.tick == 2
    assert sim.perform("ada", Eat()).ok
    assert sim.actor("ada").health == 17 and sim.actor("ada").inventory["test:key"] == 34


def test_a_trap_is_told_of_each_body(sim):
    sim.set_block((4, 4, 4), "test:spikes")
    for name in ("ada", "bo"):
        sim.teleport(name, (4.5, 4, 4.5))
    assert [(event.actor, event.source) for event in sim.step() if event.kind == "damaged"] == [
        ("ada", "spikes"),
        ("bo", "spikes"),
    ]


def test_a_pad_moves_gives_and_summons_once(sim):
    sim.set_block((8, 4, 8), "test:pad")
    assert sim.perform("ada", Goto((8, 4, 8))).reason == "interrupted"
    assert sim.actor("ada").cell == (2, 4, 13) and sim.actor("ada").inventory["test:key"] == 1
    assert [each.kind for each in sim.entities()].count("test:golem") == 1


def test_a_custom_mob_is_seen_hunts_and_drops(sim):
    sim.despawn("bo")
    sim.summon("test:golem", (8.5, 4, 10.5))
    view = sim.perform("ada", Look())
    golem = view.find_entity("test:golem")
    assert golem.box[4] - golem.box[1] == 2.5 and "test:golem" in str(view.as_data()["hazards"])
    red, green, blue = view.color.astype(int).reshape(-1, 3).T
    assert ((red > green + 80) & (blue > green + 80)).any()
    assert {event.amount for event in sim.step(70) if event.kind == "damaged"} == {5}
    sim.hurt(sim.entities()[1], 9)
    sim.step()
    assert [(each.item, each.count) for each in sim.entities()[1:]] == [("test:key", 2)]


def test_a_scripted_mob_and_a_game_rule(sim):
    sim.summon("test:hound", (10.5, 4, 12.5))
    sim.step(100)
    assert sim.stop_reason == "bo died" and sim.state == {"deaths": {"bo": sim.tick}}


def test_a_game_rule_hears_of_every_death_in_its_tick(sim):
    sim.teleport("ada", (3.5, 40, 3.5))
    died = [event.tick for event in sim.step(100) if event.kind == "died"]
    assert died == [sim.state["deaths"]["ada"]]


def test_a_custom_action_keeps_to_reach_and_sight(sim):
    answer = sim.perform("ada", Pickpocket("bo", "emerald", 2))
    assert answer.data == {"stole": "emerald"} and sim.tick == 5 and sim.actor("ada").inventory["emerald"] == 2
    assert sim.perform("ada", Custom("Pickpocket", "bo", {"item": "bread"})).reason == "empty_pocket"
    assert sim.perform("ada", Pickpocket("bo", 7)).reason == "bad_argument"
    assert sim.perform("ada", Custom("pickpoket")).reason == "unknown_action"
    assert sim.perform("ada", Zap((8, 3, 12))).ok and sim.world.block((8, 3, 12)) == "minecraft:glass"
    assert sim.perform("ada", Zap((0, 3, 15))).reason == "out_of_reach"
    theft = sim.act("ada", Pickpocket("bo", "emerald"))
    sim.step(3)
    sim.teleport("bo", (8.5, 4, 13.5))
    sim.step(3)
    assert theft.answer.reason == "out_of_reach" and sim.actor("bo").inventory == {"emerald": 1}


def test_a_model_is_offered_a_custom_action_and_can_call_it(sim):
    offered = {}

    def mind(me):
        offered.update({tool.name: tool for tool in sightlog.action_tools(me)})
        view = yield Look()
        call = sightlog.core.actions.model.ToolCall("pickpocket", '{"target": "bo", "item": "emerald", "width": 3}')
        yield from sightlog.carry_out(me, view, [call])

    sim.spawn("cy", mind, at=(10.5, 4, 4.5))
    sim.step(15)
    assert offered["pickpocket"].signature() == "pickpocket(target: string, item: string, width?: integer)"
    assert offered["pickpocket"].description == "Steal an item from someone in reach."
    assert sim.actor("cy").inventory == {"emerald": 3}


def test_two_runs_in_one_process_share_no_content(sim, make_sim):
    other = make_sim(rules=[MobSpec("test:golem", like="pig", health=3)])
    other.spawn("ada", at=(2.5, 4, 2.5))
    for each in (sim, other):
        each.summon("test:golem", (4.5, 4, 12.5))
        each.step()
    assert [each.entities()[-1].health for each in (sim, other)] == [9, 3]
    assert other.perform("ada", Pickpocket("bo", "emerald")).reason == "unknown_action"
    with pytest.raises(SightlogError, match="no item"):
        other.give("ada", "test:key")


def test_a_run_opens_and_shows_without_its_code(sim):
    sim.summon("test:golem", (8.5, 4, 9.5))
    sim.perform("ada", Pickpocket("bo", "emerald"))
    script = """
import sys, sightlog
from sightlog.eventlog.describe import describe
with sightlog.Run(sys.argv[1]) as run:
    print(*map(describe, run.events(kind="chose")), dict(run.state()), [each.kind for each in run.entities()])
assert not [name for name in sys.modules if "test_content" in name]
"""
    shown = subprocess.run([sys.executable, "-c", script, sim.path], capture_output=True, text=True, check=True).stdout
    assert "Pickpocket(target='bo', item='emerald', width=1)" in shown and "test:golem" in shown and "deaths" in shown
    with Run(sim.path) as run:
        assert run.look("ada", tick=1).find_entity("test:golem") and run.verify(minds=True).ok
        with pytest.raises(SightlogError, match="runs none of a"):
            run.verify(rules=[KEY])
        with pytest.raises(SightlogError, match="other actions"):
            run.fork(rules=[rule for rule in RULES if rule is not Zap])
        with run.fork() as branch:
            assert branch.perform("ada", Craft("test:key")).ok


def test_content_that_is_only_data_needs_no_code_at_all(tmp_path):
    (tmp_path / "s.toml").write_text("""
world = {flat = [16, 10, 16]}
item = [{Name = "Mine:Gem"}]
recipe = [{item = "mine:gem", ingredients = {dirt = 2}}]
mob = [{name = "mine:boar", like = "Pig", drops = {"mine:gem" = 1}}]
npc = [{name = "ada", inventory = {dirt = 2}}]
timeline = [{tick = 1, summon = {entity = "mine:boar", at = [3, 4, 3]}, act = {name = "ada", action = {type = "craft", item = "mine:gem"}}}]
""")  # noqa: E501
    with Simulation.from_scenario(tmp_path / "s.toml", tmp_path / "run") as sim:
        sim.step(5)
    with Simulation.resume(tmp_path / "run") as sim:
        sim.step(60)
        assert sim.actor("ada").inventory == {"mine:gem": 1}
    with Run(tmp_path / "run") as run:
        assert run.verify().ok


class Look_(CustomAction, tag="look"):
    def perform(self, game, me, target): ...


class Aimless(CustomAction):
    target: Target

    def perform(self, game, me, target): ...


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ([ItemSpec("bread")], "has a bread already"),
        ([ItemSpec("a key")], "cannot name an item"),
        ([ItemSpec("test:x", food="much")], "food"),
        ([KEY, MobSpec("test:key")], "Two of"),
        ([RecipeSpec("test:key", {"dirt": 1})], "no item 'test:key'"),
        ([MobSpec("test:x", like="zombi")], "Did you mean 'zombie'"),
        ([MobSpec("test:x", width=9)], "width"),
        ([MobRule], "needs `mob`"),
        ([Look_], "already"),
        ([Aimless], "aims_at"),
        ([Score()], "uncalled"),
    ],
)
def test_bad_content_is_refused_before_the_run(rules, words):
    with pytest.raises(SightlogError, match=words):
        Simulation(World.flat((8, 8, 8)), rules=rules)


@pytest.mark.parametrize("assigns", [False, True])
def test_a_change_to_a_copy_that_is_not_assigned_back_gets_one_warning(assigns, caplog):
    class Tally(Rule):
        blocks = "gold_block"

        def used(self, cell):
            cell.game.state.setdefault("users", [])
            users, data = cell.game.state["users"], cell.nbt
            users.append("ada")
            data["uses"] = len(users)
            if assigns:
                cell.game.state["users"], cell.nbt = list(users), data

    world = World.flat((8, 8, 8))
    world.set((4, 4, 4), "gold_block")
    with Simulation(world, rules=[Tally]) as sim:
        for _ in range(2):
            sim.use_block((4, 4, 4))
            sim.step()
        assert sim.state["users"] == ["ada", "ada"] * assigns
    assert [caplog.text.count(f"read from {name}") for name in ("game.state", "cell.nbt")] == [not assigns] * 2


class Counting(GameRule):
    ticks = 0

    def tick(self, game):
        self.ticks += 1


class Echo(GameRule):
    def happened(self, game, event):
        game.log("test:echo")


class Broken(GameRule):
    def tick(self, game):
        game.entity("nobody").hurt(1)


@pytest.mark.parametrize(
    ("rule", "words"),
    [(Counting, "keeps state in self.ticks"), (Echo, "without end"), (Broken, r"Broken.tick failed.*test_content.py")],
)
def test_a_faulty_rule_stops_the_run_by_name(rule, words, monkeypatch):
    monkeypatch.setattr("sightlog.world.rules.game_rules.MAX_EVENTS_OF_RULES", 50)
    with Simulation(World.flat((8, 8, 8)), rules=[rule]) as sim, pytest.raises(SightlogError, match=words):
        sim.spawn("ada")
        sim.step()


def test_an_items_spec_counts_on_the_ground_and_in_a_chest_and_its_name_does_not(make_sim):
    sim = make_sim(rules=[KEY, ItemSpec("test:toy_sword"), ItemSpec("test:fog_soup", food=1)])
    sim.spawn("ada", at=(8.5, 4, 5.5), inventory={"test:key": 27, "test:toy_sword": 1, "test:fog_soup": 1})
    sim.spawn("bo", at=(10.5, 4, 6.5))
    sim.summon("test:key", (2.5, 4, 2.5))
    sim.summon("test:key", (2.5, 4, 2.5))
    sim.set_block((8, 4, 7), "chest")
    sim.set_block((8, 4, 8), "comparator[facing=north]")
    sim.set_block((8, 4, 9), "redstone_wire")
    assert sim.perform("ada", sightlog.Put((8, 4, 7), "test:key", 27)).ok
    assert sim.perform("ada", Eat()).ok
    sim.perform("ada", sightlog.Turn(toward=(10, 5, 6)))
    sim.perform("ada", Attack("bo", deadline_ticks=8))
    assert (sim.actor("bo").health, dict(sim.actor("ada").inventory)) == (19, {"test:toy_sword": 1})
    sim.step(45)
    assert [body.count for body in sim.entities() if body.item] == [1, 1]
    assert "power=15" in sim.world.block((8, 4, 9))


def test_a_bad_argument_of_a_custom_action_is_a_refusal(sim):
    sim.perform("ada", sightlog.Turn(toward=(10, 5, 6)))
    answer = sim.perform("ada", Pickpocket("bo", "key"))
    assert (answer.reason, answer.message) == ("bad_argument", "There is no item 'key'. Did you mean 'test:key'?")


def test_a_misspelt_hook_is_warned_of_and_a_helper_is_not(make_sim, caplog):
    class Bell(Rule):
        block = BlockSpec("test:bell")

        def neighbour_changed(self, cell, source):
            self.change(cell)

        def change(self, cell):
            pass

    make_sim(rules=[Bell])
    assert caplog.messages == ["sightlog never calls Bell.neighbour_changed. Did you mean 'neighbor_changed'?"]


def test_a_change_to_a_default_of_the_state_gets_the_warning_too(caplog):
    class Lists(GameRule):
        def started(self, game):
            game.state.setdefault("users", []).append("ada")

    with Simulation(World.flat((8, 8, 8)), rules=[Lists]) as sim:
        sim.step(2)
        assert sim.state == {"users": []} and "the change is lost" in caplog.text


def test_any_argument_of_an_action_can_be_something_seen():
    class Point(CustomAction):
        at: Target

        def perform(self, game, me, target):
            return f"E{self.at.id}"

    with Simulation(World.flat((8, 8, 8)), rules=[Point], settings={"vision": {"width": 16, "height": 9}}) as sim:
        sim.spawn("ada", at=(4.5, 4, 2.5))
        sim.spawn("bo", at=(4.5, 4, 4.5))
        assert sim.perform("ada", Point(sim.perform("ada", Look()).entities[0])).message == "E1"
