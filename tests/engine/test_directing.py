"""Inputs that direct a scene, listeners, triggers, respawning, the world's edge and trades."""

import pytest

from sightlog import Attack, Break, Goto, Look, Run, SightlogError, Simulation, Trade, Wait, World
from sightlog.eventlog import snapshots
from sightlog.testkit import CheckedSimulation

SMALL = {"vision": {"width": 48, "height": 27}}
FLAT = "ticks = 200\n[world]\nflat = [16, 10, 16]\n[vision]\nwidth = 48\nheight = 27\n"


def idle(me):
    while True:
        yield Wait(5)


def pacing(me):
    while True:
        yield Goto((12, 4, 8))
        yield Goto((2, 4, 8))


def test_every_input_is_logged_and_verifies(make_sim, tmp_path):
    sim = make_sim(None, tmp_path / "run")
    sim.spawn("ada", idle, at=(2.5, 4, 2.5))
    sim.teleport("ada", (9.5, 4, 9.5), yaw=90)
    sim.give("ada", "Minecraft:Bread", 70)
    sim.take("ada", "bread", 5)
    sim.hurt("ada", 9)
    sim.summon("pig", (4.5, 4, 4.5))
    sim.set_hour("midnight")
    sim.set_state("score", {"ada": 1})
    sim.log("quest:begun", {"by": "ada"})
    sim.step()
    ada, pig = sim.entities()
    assert (ada.name, ada.kind, ada.position, ada.yaw, ada.health) == ("ada", "npc", (9.5, 4, 9.5), 90, 11)
    assert sim.actor("ada").inventory == {"bread": 65}
    sim.heal("ada", 4)
    sim.take(ada, "bread", 1000)
    sim.hurt(pig, 3)
    sim.heal(pig.id)
    sim.teleport(pig, (12.5, 7, 3.5))
    sim.step(15)
    assert [each.health for each in sim.entities()] == [15, 10]
    assert sim.entities()[1].cell[1] == 4 and not sim.actor("ada").inventory
    sim.despawn(pig)
    sim.heal(pig)
    sim.step()
    with Run(sim.path) as run:
        assert [each.kind for each in run.entities()] == ["npc"] and len(run.entities(5)) == 2
        assert run.state() == sim.state == {"score": {"ada": 1}} and run.state(0) == {}
        assert [event.data for event in run.events(kind="quest:begun")] == [{"by": "ada"}]
        assert [event.tick for event in run.events(kind="daylight_changed")] == [1]
        assert run.verify().ok


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda sim: sim.teleport("adda", (1, 4, 1)), "Did you mean 'ada'"),
        (lambda sim: sim.teleport("ada", (99, 4, 1)), "outside the world"),
        (lambda sim: sim.give("ada", "bred"), "Did you mean 'bread'"),
        (lambda sim: sim.give("ada", "bread", -1), "whole number"),
        (lambda sim: sim.despawn(77), "no body 77"),
        (lambda sim: sim.set_hour(25), "0 to 24"),
        (lambda sim: sim.set_state("x", object()), "JSON"),
        (lambda sim: sim.log("alarm"), "prefix"),
        (lambda sim: sim.on("dyed", print), "Did you mean 'died'"),
        (lambda sim: sim.on("died", lambda: None), "takes the event"),
    ],
)
def test_bad_input_is_refused_at_once(sightlog_sim, call, words):
    sightlog_sim.spawn("ada", at=(2.5, 4, 2.5))
    with pytest.raises(SightlogError, match=words):
        call(sightlog_sim)


def test_a_teleport_ends_a_walk(sightlog_sim):
    sightlog_sim.spawn("ada", at=(2.5, 4, 2.5))
    walk = sightlog_sim.act("ada", Goto((12, 4, 2)))
    sightlog_sim.step(5)
    sightlog_sim.teleport("ada", (3.5, 4, 12.5))
    sightlog_sim.step(5)
    assert walk.answer.reason == "interrupted" and sightlog_sim.actor("ada").cell == (3, 4, 12)


def test_a_despawned_actor_is_not_perceived_and_perceives_nothing(make_sim):
    sim = make_sim(settings={"perception": {"observe_seconds": 0.25}})
    sim.spawn("ada", at=(8.5, 4, 5.5))
    sim.spawn("bo", pacing, at=(8.5, 4, 8.5), inventory={"bread": 2})
    sim.step(3)
    sim.despawn("bo")
    sim.step()
    where = sim.actor("bo").position
    sim.set_block((9, 4, 9), "stone")
    assert not [event for event in sim.step(30) if getattr(event, "actor", "") == "bo"]
    assert not sim.perform("ada", Look()).entities and not sim.perform("ada", Attack("bo")).ok
    assert [each.name for each in sim.entities()] == ["ada"]
    assert not sim.actor("bo").present and sim.actor("bo").position == where
    sim.respawn("bo", at=(8.5, 4, 12.5))
    sim.step(10)
    assert sim.actor("bo").present and sim.actor("bo").inventory == {"bread": 2} and sim.actor("bo").cell != (8, 4, 12)


@pytest.mark.parametrize(("table", "back"), [({}, [2]), ({"respawn_ticks": 20}, [22]), ({"respawn": False}, [])])
def test_respawning_can_be_delayed_or_turned_off(make_sim, table, back):
    sim = make_sim(settings={"bodies": table})
    sim.spawn("thief", pacing, at=(8.5, 4, 8.5), inventory={"diamond": 1})
    sim.step()
    sim.hurt("thief", 20)
    events = list(sim.step(40))
    assert [event.tick for event in events if event.kind == "respawned"] == back
    answers = [(event.tick, event.answer.reason) for event in events if event.kind == "answered"]
    assert answers[:1] == [(tick, "died") for tick in back]
    assert [each.kind for each in sim.entities()] == ["npc"] * len(back) + ["item"]


def test_a_dead_player_is_refused_and_does_not_hang(make_sim):
    sim = make_sim(settings={"bodies": {"respawn": False}})
    sim.spawn("ada", at=(8.5, 4, 8.5))
    sim.hurt("ada", 99)
    assert sim.perform("ada", Look()).reason == "absent"
    sim.respawn("ada")
    assert sim.perform("ada", Look()).ok


@pytest.mark.parametrize(("edge", "falls"), [("wall", False), ("open", True)])
def test_nobody_is_knocked_off_the_edge(make_sim, edge, falls):
    sim = make_sim(settings={"bodies": {"edge": edge}} if falls else {})
    sim.spawn("ada", at=(2.5, 4, 8.5))
    sim.spawn("bo", at=(0.5, 4, 8.5))
    sim.act("ada", Attack("bo"))
    sim.step(30)
    assert (sim.actor("bo").position[1] < 0) == falls


def test_a_listener_gets_each_event_after_its_tick_and_can_direct(make_sim):
    sim, seen = make_sim(), []

    def on_damage(event):
        seen.append((event.tick, sim.tick, event.amount))
        sim.heal(event.actor)
        sim.stop("hurt")

    remove = sim.on("damaged", on_damage)
    sim.spawn("ada", at=(8.5, 9, 8.5))
    sim.step(100)
    ((tick, then, amount),) = seen
    assert tick == then == sim.tick - 1 and amount == 2
    assert sim.stop_reason == "hurt" and sim.actor("ada").health == 20
    remove()
    sim.hurt("ada", 5)
    sim.step(20)
    assert len(seen) == 1 and sim.stop_reason is None and sim.tick == tick + 21


def test_a_listener_that_raises_leaves_the_run_able_to_go_on():
    with Simulation(World.flat((8, 8, 8))) as sim:
        sim.on("actor_spawned", lambda event: sim.step())
        sim.spawn("ada")
        with pytest.raises(SightlogError, match="cannot step"):
            sim.step(5)
        sim.step(2)
        assert sim.tick == 3


TRIGGERS = f"""{FLAT}
[[npc]]
name = "thief"
mind = "{__name__}:pacing"
at = [2.5, 4, 8.5]

[[trigger]]
name = "toll"
enters = [[6, 4, 0], [7, 6, 15]]
give = {{item = "emerald"}}
then = [{{tell = {{text = "Halt!"}}}}, {{hurt = {{amount = 7}}}}]

[[trigger]]
on = "Damaged"
where = {{source = "HARM"}}
times = 1
spawn = {{name = "guard", mind = "{__name__}:idle", at = [1.5, 4, 1.5]}}
set_block = {{pos = [3, 4, 3], state = "redstone_lamp"}}

[[trigger]]
on = "block_changed"
where = {{new = "redstone_lamp"}}
set_state = {{lamp = true}}

[[trigger]]
on = "died"
who = "thief"
stop = "caught"
"""


def test_triggers_fire_on_entering_and_on_events_also_after_a_fork(tmp_path):
    (tmp_path / "s.toml").write_text(TRIGGERS)
    with CheckedSimulation.from_scenario(tmp_path / "s.toml", tmp_path / "run") as sim:
        sim.step(200)
        assert sim.stop_reason == "caught" and sim.tick < 200 and sim.state == {"lamp": True}
        assert [each.name for each in sim.entities() if each.name] == ["thief", "guard"]
    with Run(tmp_path / "run") as run:
        fired = list(run.events(kind="triggered"))
        assert [event.name for event in fired] == ["toll", "trigger2", "trigger3", "toll", "toll", "trigger4"]
        assert run.why(fired[1].seq)[1].kind == "damaged" and run.verify(minds=True).ok
        for tick in (fired[0].tick - 1, fired[0].tick, fired[1].tick, fired[-1].tick - 1):
            with run.fork(tick=tick) as branch:
                branch.step(200)
                assert branch.digest == run.digest


@pytest.mark.parametrize("where", ['"action.type" = "dig"', 'action = {type = "dig"}', '"action.type" = "break"'])
def test_a_trigger_takes_either_name_of_an_action(tmp_path, where):
    (tmp_path / "s.toml").write_text(f'{FLAT}[[trigger]]\non = "chose"\nwhere = {{{where}}}\nstop = "dug"')
    with Simulation.from_scenario(tmp_path / "s.toml") as sim:
        sim.spawn("ada", at=(2.5, 4, 2.5))
        sim.act("ada", Break((2, 3, 3)))
        sim.step(5)
        assert sim.stop_reason == "dug"


@pytest.mark.parametrize("kind", ["damaged", "died", "body_removed"])
def test_a_trigger_knows_the_kind_of_a_mob_that_has_died(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(snapshots, "SNAPSHOT_EVERY_TICKS", 3)
    (tmp_path / "s.toml").write_text(f'{FLAT}[[trigger]]\non = "{kind}"\nwho = "Pig"\nstop = true')
    with Simulation.from_scenario(tmp_path / "s.toml", tmp_path / "run") as sim:
        sim.summon("cow", (4.5, 4, 4.5))
        sim.summon("pig", (8.5, 4, 8.5))
        sim.step()
        for body in sim.entities():
            sim.hurt(body.id, 99)
            sim.step()
    with Simulation.resume(tmp_path / "run") as sim:
        sim.step(5)
        assert sim.tick == 4 and sim.stop_reason is not None
    with Run(tmp_path / "run") as run:
        assert [event.entity for event in run.events(kind="died")] == ["cow", "pig"]


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("stop = true", "either an event"),
        ('on = "moved"\nwho = "pig"', "would never fire"),
        ('on = "dyed"', "Did you mean 'died'"),
        ('on = "died"\nwhere = {actr = "x"}', "Did you mean 'actor'"),
        ('on = "noticed"\nwhere = {"notice.knd" = "x"}', "noticed.notice has no field 'knd'.*'kind'"),
        ('on = "chose"\nwhere = {action = {typ = "dig"}}', "chose.action has no field 'typ'"),
        ('on = "run_started"', "timeline"),
        ('on = "died"\nwho = "nobody"', "no actor or kind"),
        ('on = "died"\nspawn = {name = "x"}', "times = 1"),
        ("enters = [[90, 0, 0], [99, 9, 9]]", "outside the world"),
    ],
)
def test_a_bad_trigger_is_named(tmp_path, table, words):
    (tmp_path / "s.toml").write_text(f"{FLAT}[[trigger]]\n{table}")
    with pytest.raises(SightlogError, match=rf"trigger\[0\].*{words}"):
        Simulation.from_scenario(tmp_path / "s.toml")


@pytest.fixture
def market(sightlog_sim):
    sightlog_sim.spawn("ada", at=(8.5, 4, 6.5), inventory={"emerald": 3})
    sightlog_sim.spawn("bo", at=(8.5, 4, 8.5), yaw=180, inventory={"bread": 5})
    sightlog_sim.spawn("cy", at=(9.5, 4, 8.5), yaw=180, inventory={"bread": 5})
    return sightlog_sim


def goods(sim):
    return [dict(sim.actor(name).inventory) for name in ("ada", "bo", "cy")]


def test_a_trade_ends_for_both_in_one_tick(market):
    offer = market.act("ada", Trade("bo", {"emerald": 2}, {"bread": 5}))
    (notice,) = [each for each in market.perform("bo", Wait(3)).notices if each.kind == "offer"]
    market.act("cy", Trade("ada", **notice.data))
    assert market.perform("bo", Trade(notice.source, **notice.data)).items == {"emerald": 2}
    assert offer.answer.items == {"bread": 5}
    assert goods(market) == [{"emerald": 1, "bread": 5}, {"emerald": 2}, {"bread": 5}]


@pytest.mark.parametrize(
    "mishap",
    [
        lambda sim: sim.take("ada", "emerald", 2),
        lambda sim: sim.take("bo", "bread"),
        lambda sim: sim.teleport("ada", (1.5, 4, 1.5)),
        lambda sim: sim.despawn("ada"),
        lambda sim: sim.act("ada", Wait(1)),
        lambda sim: sim.act("ada", Trade("bo", {"emerald": 1}, {"bread": 5}, ticks=3)),
        lambda sim: sim.give("ada", "dirt", 35 * 64),
    ],
)
def test_a_trade_that_one_side_cannot_keep_moves_nothing(market, mishap):
    market.act("ada", Trade("bo", {"emerald": 2}, {"bread": 5}))
    market.step(2)
    mishap(market)
    assert not market.perform("bo", Trade("ada", {"bread": 5}, {"emerald": 2}, ticks=5)).ok
    ada, bo, _ = goods(market)
    assert "bread" not in ada and "emerald" not in bo
