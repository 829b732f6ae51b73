"""A fork reuses the saved result of a `Call` or a tool only while its code is the same."""

import pytest
from model_server import call, logged

SCRIPT = """
from pathlib import Path
from sightlog import Call, Wait

SCALE = 2

def scaled(number):
    return number * SCALE

def rate(extra: int = 1):
    with Path("calls").open("a") as calls:
        calls.write("x")
    return [scaled(number) + extra for number in [10]][0]

def rater(me):
    yield Wait(1)
    yield Call(rate)
"""


@pytest.mark.parametrize("mind", ["rating.py:rater", "model"])
@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        ("[10]", "[20]", 41),
        ("= 2", "= 3", 31),
        ("number *", "number +", 13),
        ("= 1", "= 5", 25),
        ("\n\n", "\n#\n\n", 21),
    ],
)
def test_a_fork_runs_a_function_again_if_it_was_edited(mind, old, new, value, cli, server, tmp_path):
    server.script.append(call("rate"))
    server.default, url = call("wait", seconds=9), ("--set", f"model.base_url={server.url}")
    (tmp_path / "rating.py").write_text(SCRIPT)
    (tmp_path / "a.toml").write_text(
        "ticks = 8\nworld.flat = [8, 8, 8]\nmodel = { tools = ['rating.py:rate'], picture_width = 64 }\n"
        f"npc = [{{ name = 'ada', mind = '{mind}' }}]"
    )
    assert cli("run", "a.toml", "--out", "first", *url).code == 0
    (tmp_path / "rating.py").write_text(SCRIPT.replace(old, new))
    assert cli("verify", "first", "--minds").code == 0
    assert cli("fork", "first", "--tick", 1, "--out", "second", *url).code == 0
    results = [event.value for event in logged(tmp_path / "second", "function_returned")]
    results += [int(event.text) for event in logged(tmp_path / "second", "tool_returned")]
    assert results == [value]
    assert (tmp_path / "calls").read_text() == ("x" if value == 21 else "xx")
