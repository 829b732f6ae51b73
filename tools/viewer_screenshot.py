"""Make the README's picture of the viewer: python tools/viewer_screenshot.py [FILE]

It needs Playwright and a `chromium` on the PATH, and looks best with the fonts Inter and JetBrains Mono.
The run is `village` with two more NPCs: a smith, and a thief who takes the furnace while the smith is away.
"""

import io
import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

import sightlog
from sightlog import Break, Goto, Look, Remember, Say, SetGoal, Turn, Wait
from sightlog.frontends.viewer.serve import viewing

FURNACE = (46, 20, 45)
ERRAND = (52, 20, 66)
TICKS_BEFORE_NOTICING = 2
PAN_PIXELS = 130
"""It brings the furnace and the thief onto the map."""
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def smith(me):
    yield SetGoal("iron_pickaxe")
    view = yield Look()
    yield Remember("my furnace", view.find("furnace"))
    yield Goto(ERRAND)
    yield Turn(yaw=0)
    yield Wait(120)
    if not (yield Goto("my furnace")).ok:
        yield Say("Who took my furnace?")


def thief(me):
    yield Wait(110)
    yield Goto(FURNACE)
    yield Break(FURNACE)
    yield Goto((39, 20, 48))


def write_run(path: Path) -> None:
    settings = {"memory": {"invalidation": "witnessed"}}
    with sightlog.Simulation.from_scenario("village", path, settings=settings) as simulation:
        simulation.spawn("smith", smith, at=(46.5, 20, 48.5), yaw=180, inventory={"raw_iron": 3, "stick": 2, "coal": 1})
        simulation.spawn("thief", thief, at=(41.5, 20, 47.5), inventory={"diamond_pickaxe": 1})
        simulation.step(600)


def photograph(url: str) -> Image.Image:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1440, "height": 868}, device_scale_factor=1.25)
        page.goto(url)
        for part in ("#color[src]", "#why li", "#events .event", "body[data-tick]"):
            page.wait_for_selector(part, timeout=300_000)
        page.mouse.move(300, 400)
        page.mouse.wheel(0, -1)
        page.mouse.move(300, 250)
        page.mouse.down()
        page.mouse.move(330, 250 + PAN_PIXELS, steps=4)
        page.mouse.up()
        page.mouse.move(0, 0)
        page.wait_for_selector("#under-pointer", state="hidden")
        return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def main(out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_run(Path(folder, "village"))
        with sightlog.Run(Path(folder, "village")) as run, viewing(run) as addresses:
            refusal = next(event for event in run.events(actor="smith", kind="answered") if not event.answer.ok)
            tick = refusal.tick - TICKS_BEFORE_NOTICING
            picture = photograph(f"{addresses.lasting}#actor=smith&event={refusal.seq}&tick={tick}")
    out.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=3).save(out, optimize=True)
    print(f"Wrote {out} ({out.stat().st_size // 1000} kB).")


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "docs/images/viewer.png"))
