"""Steps of reinforcement learning, beside release 0.1 and ViZDoom."""

import importlib.util
import os
import random
import tempfile
from pathlib import Path

from measuring import alone, beside_release, seconds

import sightlog

AGENTS, STEPS = 8, 1500
WARM_UP_STEPS = 1000
"""By then the worker processes have started. They stay through resets."""
SCENARIO = f"""
ticks = 10_000
world.terrain = [96, 48, 96]
vision = {{ width = 64, height = 64 }}
npc = [{{ name = "agent", count = {AGENTS} }}]
"""


def _agent_steps():
    (scenario := Path(tempfile.mkdtemp(), "meadow.toml")).write_text(SCENARIO)
    env = sightlog.parallel_env(scenario)
    env.reset(seed=1)
    for number, agent in enumerate(env.agents):
        env.action_space(agent).seed(number)
    plan = [{agent: env.action_space(agent).sample() for agent in env.agents} for _ in range(WARM_UP_STEPS + STEPS)]

    def play(steps):
        for actions in steps:
            env.step(actions)

    play(plan[:WARM_UP_STEPS])
    took = seconds(lambda: play(plan[WARM_UP_STEPS:]))
    env.close()
    return AGENTS * STEPS / took


def _doom_frames():
    import vizdoom

    os.chdir(tempfile.mkdtemp())  # It writes its settings into the working folder.
    game, chance = vizdoom.DoomGame(), random.Random(0)
    game.load_config(f"{vizdoom.scenarios_path}/my_way_home.cfg")
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_window_visible(False)
    game.init()

    def step():
        if game.is_episode_finished():
            game.new_episode()
        game.get_state()
        game.make_action([chance.random() < 0.5 for _ in range(game.get_available_buttons_size())])

    took = seconds(lambda: [step() for _ in range(AGENTS * STEPS)])
    game.close()
    return AGENTS * STEPS / took


def pettingzoo():
    now, then = beside_release(_agent_steps)
    yield f"8 agents at 64x64: {now:,.0f} agent-steps a second; 0.1 {then:,.0f}: {now / then:.2f} times"
    if importlib.util.find_spec("vizdoom"):
        yield f"ViZDoom, one agent at 160x120: {alone(_doom_frames):,.0f} frames a second"
