"""What a brush stroke costs the editor on a large map, and whether a game in play mode keeps time meanwhile.

The real editor runs in a window on a private Xvfb. A stroke is all that it does: the pointer's events, the
history, a picture after each move, and the copy for recovery, which is here written after every stroke.
"""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks import editor
from benchmarks.harness import ROOT, Row

sys.path.append(str(ROOT / "tests"))
from support import tiled, x11
from support.game_folders import write_folder

SMALL, LARGE = 50, 1000
MOVES = 20


def run(quick: bool) -> list[Row]:
    if not x11.available():
        return []
    with tempfile.TemporaryDirectory() as scratch, x11.Desktop(1600, 1000) as desktop:
        for side in (SMALL, LARGE):
            _write_game(Path(scratch, str(side)), side)
        env = {f"XDG_{name}_HOME": scratch for name in ("DATA", "STATE", "CONFIG")}
        command = (sys.executable, "-m", "benchmarks.painting", scratch, 2 if quick else 8)
        program = desktop.launch(*command, cwd=ROOT, env=env)
        if program.wait(180) != 0:
            raise RuntimeError(f"the editor failed:\n{program.output}")
        small, large = json.loads(Path(scratch, "costs.txt").read_text())
        burden = f"the editor painting a {LARGE:,}x{LARGE:,} map"
        name = f"A brush stroke over {MOVES} cells of a {LARGE:,}x{LARGE:,} map"
        return [
            Row(name, large * 1000, "ms", small * 1000, f"a {SMALL}x{SMALL} map", at_most=1.5),
            *editor.timing_rows(Path(scratch, str(LARGE)), burden, "strokes"),
        ]


def _write_game(folder: Path, side: int) -> None:
    """The map is full, and has solid platforms. Both maps begin with the same cells."""
    cells = np.random.default_rng(1).integers(1, 4, (LARGE, LARGE))[:side, :side]
    cells[::6, np.arange(side) % 12 < 8] = 4
    tileset = tiled.tileset(tiled.tile(3, tiled.properties(solid=True)), tilewidth=16, tileheight=16)
    tiled.write_sheet(folder / "tiles.png", 16, 16)
    size = {"size": (side, side), "tilewidth": 16, "tileheight": 16}
    tiled.write_map(folder, tiled.layer(cells.tolist()), tilesets=tileset, **size)
    write_folder(folder, editor.timed_game(map="level.tmx"))


def _paint(scratch: Path, rounds: int) -> None:
    from support.painting import Hand

    from tickwright import Vec2
    from tickwright.editor.look import theme
    from tickwright.editor.window import EditorWindow
    from tickwright.window.app import application

    app = application()
    theme.apply_to(app)
    hands = []
    for side in (SMALL, LARGE):
        window = EditorWindow(scratch / str(side))
        window.show()
        hands.append(hand := Hand(window))
        app.processEvents()
        hand.view.look(Vec2(400, 400), 2)  # where either map fills the view

    def stroke(hand: Hand) -> float:
        steps, start = len(hand.session.history.done), time.process_time()
        hand.pick((steps // 5 % 2, 1))
        hand.drag(*((15 + n, 23 + steps % 5) for n in range(MOVES)), draws=True)
        hand.window.documents.recovery.flush()
        if len(hand.session.history.done) != steps + 1:
            raise RuntimeError(f"the stroke has painted nothing: {hand.said}")
        return time.process_time() - start

    costs: list[list[float]] = [[], []]
    for _ in range(rounds + 1):
        for hand, own in zip(hands, costs, strict=True):
            hand.window.raise_()
            app.processEvents()
            own.append(stroke(hand))
    (scratch / "costs.txt").write_text(json.dumps([statistics.mean(own[1:]) for own in costs]))
    hands[0].window.shut_down()

    def burden(_mode: object) -> None:
        hands[1].window.show_panel(hands[1].window.viewport)
        hands[1].window.show_panel(hands[1].panel)
        stroke(hands[1])

    editor.play_under(hands[1].window, burden, rounds)


if __name__ == "__main__":
    _paint(Path(sys.argv[1]), int(sys.argv[2]))
