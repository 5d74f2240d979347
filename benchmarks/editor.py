"""Whether a game in play mode keeps time while the editor rebuilds a tree of 3,000 rows over and over.

The real editor runs in a window on a private Xvfb. The game notes the time of each of its frames.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

from benchmarks.harness import ROOT, Row

sys.path.append(str(ROOT / "tests"))
from support import x11
from support.game_folders import write_folder

INTERVAL = 1 / 60
ROWS = 3000
_SCRIPT = """
import json, time
import tickwright as tw

frames = []

class Stopwatch(tw.Script):
    def fixed_update(self):
        self.entity.rotation += 3

    def update(self):
        frames.append((time.time(), self.time.step_count))

    def on_destroy(self):
        (self.game.folder / "frames.txt").write_text(json.dumps(frames))
"""


def run(quick: bool) -> list[Row]:
    if not x11.available():
        return []
    with tempfile.TemporaryDirectory() as scratch, x11.Desktop(1600, 1000) as desktop:
        folder = write_folder(Path(scratch, "game"), timed_game())
        env = {f"XDG_{name}_HOME": scratch for name in ("DATA", "STATE", "CONFIG")}
        command = (sys.executable, "-m", "benchmarks.editor", folder, 2 if quick else 10)
        program = desktop.launch(*command, cwd=ROOT, env=env)
        if program.wait(120) != 0:
            raise RuntimeError(f"the editor failed:\n{program.output}")
        return timing_rows(folder, f"the editor rebuilding a tree of {ROWS:,} rows", "rebuilds")


def timed_game(**settings: str) -> dict[str, str]:
    """Return the files of a game that notes the time of each frame. `settings` are its scene's."""
    parts = [{"type": "Sprite", "size": [80, 80]}, {"type": "stopwatch:Stopwatch"}]
    return {
        "config/game.json": json.dumps({"title": "Busy editor", "startScene": "scenes/main.json"}),
        "scenes/main.json": json.dumps(
            {"entities": [{"position": [200, 150], "components": parts}], **settings}
        ),
        "scripts/stopwatch.py": _SCRIPT,
    }


def timing_rows(folder: Path, burden: str, deeds: str) -> list[Row]:
    """Read what `play_under` and the game have left."""
    start, end, count = json.loads((folder / "burden.txt").read_text())
    frames = json.loads((folder / "frames.txt").read_text())
    pairs = [(one, two) for one, two in pairwise(frames) if two[0] > start and one[0] < end]
    (first, first_step), (last, last_step) = pairs[0][0], pairs[-1][1]
    gap = max(two[0] - one[0] for one, two in pairs) / INTERVAL
    note = f"{count} {deeds} in {end - start:.1f} s"
    return [
        Row(f"Play mode, longest gap between frames, {burden}", gap, "intervals", at_most=2.5, note=note),
        Row(f"Play mode, steps a second, {burden}", (last_step - first_step) / (last - first), "steps/s"),
    ]


def _edit(folder: Path, seconds: float) -> None:
    """Be the editor: play, and meanwhile replace the document with one of two large ones, without rest."""
    from PySide6.QtWidgets import QTreeView

    from tickwright.editor.look import theme
    from tickwright.editor.window import EditorWindow
    from tickwright.scene_files.reader import scene_from_data
    from tickwright.window.app import application

    app = application()
    theme.apply_to(app)
    window = EditorWindow(folder)
    window.show()
    tree = window.tree.findChild(QTreeView)
    documents = [
        scene_from_data({"entities": [{"id": f"{word}{n}", "name": f"{word} {n}"} for n in range(ROWS)]})
        for word in ("tree", "rock")
    ]

    def rebuild(mode: Any) -> None:
        documents.reverse()
        window.session.start(documents[0])
        window.show_panel(mode.panel)
        app.processEvents()
        if tree.model().rowCount() != ROWS or not tree.isVisible():
            raise RuntimeError(f"the tree shows {tree.model().rowCount()} rows")

    play_under(window, rebuild, seconds)


def play_under(window: Any, burden: Callable[[Any], None], seconds: float) -> None:
    """Play the window's game, call `burden` with the play mode over and over, and close the window."""
    from PySide6.QtCore import QEventLoop

    from tickwright.editor.play.mode import PlayMode
    from tickwright.window.app import application

    app, mode = application(), PlayMode(window)
    mode.mute_action.setChecked(True)

    def play_for(frames: int) -> None:
        status = mode.play.status
        last = frames + (status.frame if status else 0)
        while mode.play.status is None or mode.play.status.frame < last:
            app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    mode.start()
    play_for(90)
    start, count = time.time(), 0
    while time.time() - start < seconds:
        burden(mode)
        count += 1
    end = time.time()
    play_for(30)
    (window.session.folder / "burden.txt").write_text(json.dumps([start, end, count]))
    play = mode.play
    mode.stop()
    loop = QEventLoop()
    play.gone.connect(loop.quit)
    loop.exec()
    window.shut_down()


if __name__ == "__main__":
    _edit(Path(sys.argv[1]), float(sys.argv[2]))
