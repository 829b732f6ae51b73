"""What the built-in mind tells a model, what it lets it do, and how users change it."""

import inspect
import io
import json

import pytest
from model_server import ModelServer, call, kitchen, logged
from PIL import Image

import sightlog
from sightlog import Look, Run, Say, SightlogError, Simulation, Wait, World, describe
from sightlog.core.actions import ACTIONS
from sightlog.minds.ready import model as model_module

TURN = call("turn", degrees=50)


def start(server, world, inventory=None, at=(8.5, 4, 4.5)):
    sim = Simulation(world, settings={"model": {"base_url": server.url, "picture_width": 96}})
    sim.spawn("ada", "model", at=at, inventory=inventory)
    return sim


def tool_names(seen):
    return [tool["function"]["name"] for tool in seen.body["tools"]]


def test_every_action_of_a_script_is_offered(server):
    with kitchen(server) as sim:
        sim.add_blueprint("hut", World.flat((1, 5, 1)))
        sim.step(4)
    exported = [kind for kind in ACTIONS.values() if kind.__name__ in dir(sightlog)]
    bodily = {kind for kind in exported if not kind.__module__.endswith((".model", ".custom"))}
    assert {sightlog.core.vocabulary.action_named(name) for name in tool_names(server.calls[0])} >= bodily


def test_a_copy_of_the_mind_sends_the_same_requests(server, tmp_path):
    (copy := tmp_path / "mine.py").write_text(inspect.getsource(model_module), encoding="utf-8")
    server.default = TURN
    for mind in ("model", f"{copy}:model"):
        with Simulation(World.flat((8, 8, 8)), settings={"model": {"base_url": server.url}}) as sim:
            sim.spawn("ada", mind)
            sim.step(8)
    assert len(server.calls) == 4 and [seen.data for seen in server.calls[:2]] == [s.data for s in server.calls[2:]]
    assert Image.open(io.BytesIO(server.calls[0].images[0])).size == (640, 360)


def test_settings_replace_the_prompt_and_choose_the_history_and_the_actions(server):
    server.default = TURN
    settings = {"system_prompt": "Be {name}. {Braces} stay.", "history": 0, "actions": ["Turn", "goto"]}
    with kitchen(server, npc={"instructions": "Spin."}, **settings) as sim:
        sim.step(16)
    last = server.calls[-1]
    assert last.system == "Be ada. {Braces} stay.\n\nYour instructions:\nSpin."
    assert tool_names(last) == ["turn", "go_to"] and last.text.count("turn(") == 1


def test_a_mistyped_action_is_refused_before_the_run(server):
    with pytest.raises(SightlogError, match="go_to"):
        kitchen(server, actions=["go_too"])
    with pytest.raises(SightlogError, match="go_to"):
        kitchen(server, npc={"model": {"actions": ["go_too"]}})


def test_a_fork_changes_one_npcs_instructions_and_model(server, tmp_path):
    server.default, other = TURN, ModelServer()
    with kitchen(server, tmp_path / "run", npc={"instructions": "Spin.", "model": {"history": 3}}) as sim:
        sim.spawn("bo", "model", at=(2.5, 4, 2.5), instructions="Idle.")
        sim.step(8)
    server.calls.clear()
    changes = {"Instructions": "Rest.", "model": {"name": "large", "base_url": other.url}}
    settings = {"model": {"base_url": server.url}, "npc": {"Ada": changes}}
    try:
        with Run(tmp_path / "run") as run, run.fork(tmp_path / "fork", settings=settings) as sim:
            sim.step(4)
        with Simulation.resume(tmp_path / "fork", settings=settings) as sim:
            sim.step(1)
    finally:
        other.close()
    ((ada,), (bo,)) = other.calls, server.calls
    assert (ada.actor, ada.body["model"], bo.actor, bo.body["model"]) == ("ada", "large", "bo", "test")
    assert ada.system.endswith("Rest.") and bo.system.endswith("Idle.") and "turn(" in ada.text
    assert [event.model.get("history") for event in logged(tmp_path / "fork", "briefed") if event.tick > 8] == [3]
    with Run(tmp_path / "fork") as run:
        assert run.verify(minds=True).ok
        for npc, words in [({"adda": {"instructions": "Hi"}}, "ada"), ({"ada": {"yaw": 3}}, "only"), (3, "table")]:
            with pytest.raises(SightlogError, match=words):
                run.fork(settings={"npc": npc})


@pytest.mark.parametrize(
    ("urgent", "first", "is_dug"),
    [(False, [], True), (True, [], False), (False, call("wake_on", notices=["speech"]), False)],
)
def test_speech_waits_for_the_work_unless_it_is_urgent_or_was_asked_for(server, urgent, first, is_dug):
    def talker(me):
        yield Wait(12)
        yield Say("Hey!", urgent=urgent)

    world = World.flat((16, 8, 16))
    world.set((8, 4, 5), "oak_log")
    server.script += [first + call("dig", target="f1")]
    with start(server, world) as sim:
        sim.spawn("bo", talker, at=(4.5, 4, 4.5))
        sim.step(80)
        assert ("oak_log" in sim.actor("ada").inventory) == is_dug
    assert 'said: "Hey!"' in server.calls[1].text


@pytest.mark.parametrize("delay", [1, 6], ids=["while it thinks", "while it works"])
def test_a_model_does_not_begin_a_wait_with_speech_unread(server, delay):
    def talker(me):
        yield Wait(delay + 1)
        yield Say("Hey!")

    server.script += [call("move", distance=2) + call("wait", seconds=600)]
    with kitchen(server) as sim:
        sim.spawn("bo", talker, at=(4.5, 4, 4.5))
        sim.step(30)
    assert "Hey!" not in server.calls[0].text and "Hey!" in server.calls[1].text


def test_cells_follow_the_body_down_a_shaft_and_along_a_tunnel(server):
    world = World.flat((16, 16, 16))
    world.fill((0, 1, 0), (15, 7, 15), "dirt")
    step = call("dig", target="f1u1") + call("dig", target="f1") + call("go_to", target="f1")
    world.set((9, 5, 5), "iron_ore")
    server.script += [call("dig", target="d1") * 3 + step * 2]
    with start(server, world, {"iron_shovel": 1}, at=(8.5, 8, 4.5)) as sim:
        sim.step(130)
        assert sim.actor("ada").cell == (8, 5, 6)
    view = server.calls[1].view
    assert (view["self"]["height"], view["self"]["standing_on"]) == (5, "dirt")
    assert view["ores"] == {"iron_ore": "1 north, 1 east"} and "These 3 lines happened 2 times" in server.calls[1].text
    assert view["columns"]["here"] == "dirt air air dirt" and view["columns"]["l1"].split()[1:3] == ["dirt", "dirt"]


def test_the_next_look_is_forward_after_digging_but_where_the_model_turned_after_a_turn(server):
    server.script += [call("dig", target="l1d1"), call("turn", direction="left", pitch=80), call("say", text="Hm.")]
    with start(server, World.flat((16, 8, 16)), {"iron_shovel": 1}) as sim:
        sim.step(30)
    poses = [(seen.view["self"]["facing"], seen.view["self"]["pitch"]) for seen in server.calls[1:4]]
    assert poses == [("south", 0), ("east", 80), ("east", 80)]


def test_a_success_function_can_read_a_place_that_has_just_gone_stale(cli, tmp_path):
    (tmp_path / "s.py").write_text("def gone(sim):\n    return any(p.stale_by for p in sim.actor('ada').places)")
    (tmp_path / "s.toml").write_text(
        'success = "s.py:gone"\nstop_on_success = true\nworld = {flat = [8, 8, 8]}\n'
        'npc = [{name = "ada", mind = "model", at = [4.5, 4, 1.5], model = {picture_width = 64}}]\n'
        'timeline = [{tick = 1, set_block = {pos = [4, 4, 5], state = "chest"}},'
        ' {tick = 4, set_block = {pos = [4, 4, 5], state = "air"}}]'
    )
    assert json.loads(cli("run", "s.toml", "--json").out)["ticks"] == 4


def test_names_find_one_block_after_another_and_shown_ids_outlast_them(server):
    world = World.flat((20, 8, 16))
    world.fill((6, 4, 6), (8, 5, 6), "hay_block")
    world.set((15, 4, 11), "gold_block")
    server.script += [lambda seen: call("dig", target="Hay Block") * 6 + call("go_to", target=seen.id_of("gold_block"))]
    with start(server, world) as sim:
        sim.step(200)
        assert sim.actor("ada").inventory == {"hay_block": 6} and sim.actor("ada").cell[0] >= 12


def test_a_model_uses_a_bucket_and_goes_to_someone_by_name(server):
    server.script += [call("use", target="f2", item="water_bucket") + call("go_to", target="r2d2")]
    with start(server, World.flat((24, 8, 24)), {"water_bucket": 1}) as sim:
        sim.spawn("r2d2", at=(14.5, 4, 14.5))
        sim.step(120)
        assert sim.actor("ada").inventory == {"bucket": 1} and sim.actor("ada").cell[2] >= 12


def test_a_place_has_its_direction_and_is_not_listed_as_good_once_it_is_gone(server):
    server.script += [
        call("remember", name="plan", note="Smelt.")
        + call("remember", name="oven", target="furnace")
        + call("wait", seconds=0.5)
    ]
    with kitchen(server) as sim:
        sim.step(8)
        sim.set_block((8, 4, 12), "air")
        sim.step(30)
    (line,) = [line for line in server.calls[1].text.splitlines() if line.startswith("- Place")]
    assert "8 south" in line and "NO LONGER THERE" in line and "Smelt." in server.calls[1].text


def test_greenery_does_not_crowd_out_a_small_thing():
    world = World.flat((32, 12, 32))
    for x in range(4, 30, 3):
        for z in (10, 14, 18):
            world.set((x, 4 + z // 4, z), "oak_leaves[persistent=true]")
    world.set((16, 4, 24), "diamond_ore")
    with Simulation(world) as sim:
        sim.spawn("ada", at=(16.5, 4, 2.5))
        view = sim.perform("ada", Look(width=640))
    named = [each["block"] for each in json.loads(describe(view).rpartition("\n")[2])["objects"]]
    assert sum(seen.name == "oak_leaves" for seen in view.objects) > 8
    assert sorted(named) == ["diamond_ore", "grass_block", "oak_leaves"]
    left, top, right, bottom = view.find("diamond_ore").bounds
    drawn = view.annotated().crop((left, top, right, bottom))
    plain = Image.fromarray(view.color[top:bottom, left:right])
    assert sum(a == b for a, b in zip(drawn.tobytes(), plain.tobytes(), strict=True)) > 0.85 * len(plain.tobytes())
