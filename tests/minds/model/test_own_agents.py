"""`Chat`, `Call` and `Together` in a script of the user's own."""

import json
import signal
import subprocess
import sys
import threading
from dataclasses import dataclass

import numpy as np
import pytest
from manual import BLOCK, ROOT
from model_server import HANG, PATIENCE, Raw, call, chat, logged
from PIL import Image

from sightlog import Call, Chat, Look, Run, SightlogError, Simulation, Together, Wait, World, action_tools, carry_out


def start(server, mind, path=None, **model):
    settings = {"model": {"base_url": server.url, "name": "test", "takes_images": True, **model}}
    sim = Simulation(World.flat((16, 8, 16)), path, settings=settings | {"vision": {"width": 32, "height": 18}})
    sim.spawn("ada", mind, at=(8.5, 4, 4.5))
    return sim


def answers_to(server, *actions, path=None, **model):
    answers = []

    def mind(me):
        for action in actions:
            answers.append((yield action))

    with start(server, mind, path, **model) as sim:
        sim.step(len(actions) + 1)
    return answers


@dataclass
class Mood:
    word: str
    strength: int


def test_a_chat_sends_the_callers_own_messages_and_shows_in_the_log(server, cli, tmp_path):
    server.default = chat("<think>Hm.</think>It is <b>red</b>.")
    messages = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Colour?"}]
    asked = Chat(messages, images=[Image.new("RGB", (600, 300), "red")], model="other")
    (reply,) = answers_to(server, asked, path=tmp_path / "run", max_edge=100)
    (seen,) = server.calls
    assert (reply.text, reply.calls, reply.data) == ("It is <b>red</b>.", (), None)
    assert (seen.system, seen.text, seen.body["model"], "tools" in seen.body) == (
        "Be brief.",
        "Colour?",
        "other",
        False,
    )
    shown = cli("log", "run", "--prompt", logged(tmp_path / "run", "model_replied")[0].seq).out
    assert all(words in shown for words in ("Be brief.", "100x50", "derived", "600x300", "It is <b>red</b>."))


def test_a_reply_must_fit_its_schema(server):
    server.script += [chat('Here:\n```json\n{"word": "glad", "strength": 3}\n```'), chat('{"word": "glad"}')]
    good, bad = answers_to(server, *[Chat("How are you?", schema=Mood)] * 2)
    assert good.data == {"word": "glad", "strength": 3}
    assert (bad.reason, bad.data) == ("malformed_reply", None) and "strength" in bad.message
    assert server.calls[0].body["response_format"]["json_schema"]["schema"]["required"] == ["word", "strength"]


@pytest.mark.parametrize("api", ["openai", "anthropic"])
def test_a_conversation_goes_on_with_results_and_signed_reasoning(server, api):
    def mind(me):
        view, messages = (yield Look()), [{"role": "user", "content": "Greet."}]
        reply = yield Chat(messages, tools=action_tools(me, ["say"]))
        outcomes = yield from carry_out(me, view, reply.calls)
        yield Chat([*messages, reply.as_message(), *(outcome.as_message() for outcome in outcomes)])

    server.script += [call("say", text="Hello"), chat("Done.")]
    with start(server, mind, api=api) as sim:
        assert [event.text for event in sim.step(6) if event.kind == "said"] == ["Hello"]
    _, said, result = server.calls[1].body["messages"]
    if api == "anthropic":
        assert [block["type"] for block in said["content"]] == ["thinking", "tool_use"]
        assert result["content"][0]["tool_use_id"] == said["content"][1]["id"]
    else:
        assert result["tool_call_id"] == said["tool_calls"][0]["id"] and "is done" in result["content"]


def test_a_calls_value_is_data_and_its_arguments_and_errors_stay_out_of_the_run(server, tmp_path):
    def leak(key):
        raise ValueError(key)

    async def feel():
        return Mood("sad", 1)

    calls = Call(np.arange, 3), Call(feel), Call(object), Call(leak, key="hunter2-hunter2")
    array, table, strange, failed = answers_to(server, *calls, path=tmp_path)
    assert (array.value, table.value) == ([0, 1, 2], {"word": "sad", "strength": 1})
    assert (strange.reason, failed.reason) == ("bad_value", "call_failed")
    with Run(tmp_path) as run:
        assert "hunter2" not in repr(list(run.events())) and run.verify().ok


def test_a_call_that_could_not_be_sent_is_a_refusal_and_the_run_still_shows(server, cli, tmp_path):
    server.default = chat("Black.")
    chats = [Chat("What?", images=[image]) for image in (tmp_path / "lost.png", np.zeros((8, 8, 3), np.uint8))]
    lost, dark, _ = answers_to(server, *chats, Call(float, "inf"), path=tmp_path / "run")
    assert (lost.ok, dark.text, len(server.calls)) == (False, "Black.", 1)
    assert "never sent" in cli("log", "run", "--prompt", logged(tmp_path / "run", "model_replied")[0].seq).out
    assert "Chat('What?')" in cli("log", "run").out and "Infinity" not in cli("log", "run", "--json").out
    assert cli("view", "run", "--html", "run.html").code == 0


def test_a_fake_function_answers_in_place_of_the_fake_model(server):
    (reply,) = answers_to(server, Chat("Hi", fake=lambda messages: messages[0]["content"] * 2), base_url="", name="")
    assert reply.text == "HiHi"
    with pytest.raises(SightlogError, match="ZeroDivisionError"):
        answers_to(server, Chat("Hi", fake=lambda _: 1 / 0), base_url="", name="")


def test_calls_made_together_overlap_and_answer_in_order(server):
    meeting = threading.Barrier(3, timeout=PATIENCE)
    server.default = lambda seen: (meeting.wait(), chat(seen.text.upper()))[1]
    (answers,) = answers_to(server, Together(Chat("a"), Call(lambda: meeting.wait() >= 0), Chat("b")))
    first, second, third = answers
    assert (first.text, second.value, third.text) == ("A", True, "B")


def test_a_budget_counts_functions_and_nothing_is_run_twice(server, tmp_path):
    runs = []

    def mind(me):
        yield Together(*(Call(runs.append, number) for number in range(3)))

    with start(server, mind, tmp_path, max_calls=2) as sim, pytest.raises(SightlogError, match="max_calls"):
        sim.step(3)
    with Simulation.resume(tmp_path, minds={"ada": mind}, settings={"model": {"max_calls": 3}}) as sim:
        sim.step(3)
    assert sorted(runs) == [0, 1, 2]


def test_closing_waits_for_a_slow_reply_and_a_resume_does_not_pay_again(server, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("sightlog.engine.systems.models.dispatcher.QUIET_CLOSING_SECONDS", 0)
    arrived, waiting, replies = threading.Event(), threading.Event(), []
    monkeypatch.setattr(caplog.handler, "emit", lambda record: "Waiting" in record.getMessage() and waiting.set())
    server.default = lambda _: (arrived.set(), waiting.wait(PATIENCE), chat("At last."))[2]

    def mind(me):
        replies.append((yield Chat("Think.")).text)

    with start(server, mind, tmp_path, think_ticks=10) as sim:
        sim.step(3)
        assert arrived.wait(PATIENCE)
    assert waiting.is_set()
    with Simulation.resume(tmp_path, minds={"ada": mind}) as sim:
        sim.step(12)
    assert (replies, len(server.calls)) == (["At last."], 1)


def test_a_temporary_run_does_not_wait_for_a_reply(server):
    arrived, answered = threading.Event(), threading.Event()
    server.default = lambda _: (arrived.set(), server._closing.wait(PATIENCE), answered.set(), HANG)[3]

    def mind(me):
        yield Chat("Think.")

    with start(server, mind, think_ticks=10) as sim:
        sim.step(3)
        assert arrived.wait(PATIENCE)
    assert not answered.is_set()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Chat([]), "list of messages"),
        (lambda: Chat([{"role": "bot", "content": "Hi"}]), "role"),
        (lambda: Chat("Hi", images=[None]), "observation"),
        (lambda: Chat("Hi", tools=[Wait]), "action_tools"),
        (lambda: Chat("Hi", schema=threading.Thread), "schema"),
        (lambda: Chat("Hi", model={"max_calls": 1}), "whole run"),
        (lambda: Chat([{"role": "user", "content": [{"type": "image_url", "image_url": "a.png"}]}]), "links"),
        (lambda: Call("embed"), "needs a function"),
        (lambda: Together([Chat("Hi")]), "each as one argument"),
    ],
)
def test_a_mistake_is_named_where_it_is_made(make, words):
    with pytest.raises(SightlogError, match=words):
        make()


def test_the_manuals_agent_survives_a_kill_and_a_fork_without_paying_twice(server, cli, tmp_path):
    page = (ROOT / "docs" / "agents.md").read_text(encoding="utf-8")
    for _, name, text in BLOCK.findall(page)[:2]:
        (tmp_path / name).write_text(text, encoding="utf-8")
    reached = threading.Event()

    def answer(seen):
        insight = chat(json.dumps({"insights": ["Turning finds nothing."]}))
        return call("turn", degrees=40) if "tools" in seen.body else insight

    server.default, url = answer, ("--set", f"model.base_url={server.url}")
    run = ["run", "diarist.toml", "--ticks", "40", *url, "--out"]
    whole = json.loads(cli(*run, "whole", "--json").out)
    prompts = [seen.data for seen in server.calls]
    assert b"Turning finds nothing." in prompts[-1] and whole["failed_minds"] == []
    server.calls.clear()
    server.script += [*[answer] * 4, lambda _: (reached.set(), HANG)[1]]
    with subprocess.Popen([sys.executable, "-m", "sightlog", *run, "killed"], cwd=tmp_path) as process:
        assert reached.wait(10 * PATIENCE)
        process.send_signal(signal.SIGKILL)
    assert json.loads(cli("resume", "killed", *url, "--json").out)["digest"] == whole["digest"]
    assert [seen.data for seen in server.calls] == [*prompts[:5], *prompts[4:]]
    server.default = Raw({"error": "No call is needed."}, 400)
    assert json.loads(cli("fork", "killed", "--tick", 12, "--out", "fork", "--json").out)["digest"] == whole["digest"]


def brightness(views):
    return float(views["now"].color.mean())


def test_a_fork_calls_again_if_only_the_pixels_of_an_observation_differ(tmp_path):
    def mind(me):
        yield Wait(2)
        yield Call(brightness, {"now": (yield Look())})

    with Simulation(World.flat((8, 8, 8)), tmp_path / "run", settings={"vision": {"width": 16, "height": 9}}) as sim:
        sim.spawn("ada", mind, at=(4.5, 4, 2.5))
        sim.spawn("bo", at=(4.5, 4, 4.5))
        (first,) = [event.value for event in sim.step(6) if event.kind == "function_returned"]
    dressed = {"vision": {"skins": {"bo": {"shirt": "white"}}}}
    with Run(tmp_path / "run") as run, run.fork(tick=1, settings=dressed, minds={"ada": mind}) as branch:
        (second,) = [event.value for event in branch.step(5) if event.kind == "function_returned"]
    assert first != second
