"""The demo's web export in Chromium: its size, its first picture and its tick. Run `./dev web` first."""

import importlib.util
import json
import shutil
import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import tickwright as tw
from benchmarks.harness import ROOT, Local, Row, race
from tickwright.cli.demo import FOLDER
from tickwright.export.build import export_game
from tickwright.export.targets import Target
from tickwright.export.web import parts
from tickwright.export.web.packs import write_folder, zipped
from tickwright.testing import Driver

_BARE_PAGE = """<script>new Worker("bare.js", {type: "module"})</script>"""
_BARE_WORKER = """
import { loadPyodide } from "./pyodide.js";
import createPyodideModule from "./pyodide.asm.js";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const python = await loadPyodide({ createPyodideModule });
python.unpackArchive(await wheel, "wheel");
python.runPython("import numpy");
postMessage(["shown"]);
"""
# The benchmark's copy of the demo says what its own profiler measured of the last frames.
_REPORTER = """
import tickwright as tw


class Reporter(tw.Script):
    def update(self):
        if self.input.was_pressed(tw.Key.F2):
            print(sum(frame.duration for frame in list(self.game.profiler.frames)[-FRAMES - 1 : -1]) / FRAMES)
"""
_FRAMES = 60


class InBrowser:
    def __init__(self, tab) -> None:
        self._tab = tab

    def run(self, frames: int) -> list[float]:
        self._tab.step(frames + 1)
        with self._tab.page.expect_console_message(lambda line: line.type == "log") as said:
            self._tab.keyboard.press("F2")
            self._tab.step()
        return [float(said.value.text)]


def write_bare_pyodide(folder: Path) -> None:
    """Pyodide as it is published, with the same NumPy."""
    files = {name.replace(".mjs", ".js"): content for name, content in parts.pyodide().items()}
    numpy = {
        path: content for path, content in parts.engine_wheels()["numpy"].items() if "/tests/" not in path
    }
    files |= {"index.html": _BARE_PAGE.encode(), "bare.js": _BARE_WORKER.encode(), "numpy.whl": zipped(numpy)}
    write_folder(files, folder)


def measure(game: Path, site: Path, bare: Path, rounds: int) -> Iterator[Row]:
    sys.path.insert(0, str(ROOT / "tests"))
    from support.browser import chromium, tab_of

    def start(browser, folder: Path) -> float:
        with tab_of(browser, folder, held=False) as tab:
            tab.page.goto(tab.address)
            return tab.page.wait_for_function("heard.shown", polling=100).json_value() / 1000

    with chromium("WebGPU") as browser:
        pairs = [(start(browser, site), start(browser, bare)) for _ in range(rounds)]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        note = "from the page's address, on loopback, with an empty cache"
        yield Row("First picture", ours, "s", theirs, "bare Pyodide imports NumPy", at_most=2, note=note)

        with tab_of(browser, site) as tab, tw.Game.load(game) as desktop:
            driver = Driver(desktop)
            driver.resize(480, 270)
            driver.press(tw.Key.RIGHT)
            tab.load().keyboard.down("ArrowRight")

            def tick() -> None:
                desktop.tick(1 / 60)

            times = race(
                InBrowser(tab), Local(tick, list), rounds=3 * rounds, frames=_FRAMES, warm_up=_FRAMES
            )
        yield Row("Tick", times[0], "ms", times[1], "desktop", at_most=3, note="with the flight recorder")


def run(quick: bool) -> Iterator[Row]:
    if not importlib.util.find_spec("playwright"):
        print("The web's benchmark is left out. './dev web setup' installs what it needs.", file=sys.stderr)
        return
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        game = shutil.copytree(FOLDER, work / "game")
        (game / "scripts/reporter.py").write_text(_REPORTER.replace("FRAMES", str(_FRAMES)))
        level = json.loads((file := game / "scenes/wood.json").read_text())
        level["entities"].append({"components": [{"type": "reporter:Reporter"}]})
        file.write_text(json.dumps(level))
        export_game(game, work / "site", target=Target.WEB, zipped=True, say=lambda line: None)
        yield Row("The demo's export, zipped", (work / "site.zip").stat().st_size / 1e6, "MB", at_most=15)
        write_bare_pyodide(work / "bare")
        yield from measure(game, work / "site", work / "bare", 1 if quick else 3)
