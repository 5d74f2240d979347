import json

import pytest
from support.game_folders import write_folder

from tickwright.editor.play.mode import PlayMode
from tickwright.editor.play.play import PlayPhase
from tickwright.editor.window import EditorWindow

WALKER = """
import ctypes, os, threading
import tickwright as tw

class Walker(tw.Script):
    pace: float = 1.0
    luck: float = 0.0
    def on_start(self):
        print("started at", self.pace)
        self.game.storage.save("best", 1)
    def fixed_update(self):
        self.entity.move(self.pace, 5 * self.input.is_down(tw.Key.S))
        self.luck = self.random.random()
    def update(self):
        pressed = self.input.was_pressed
        if pressed(tw.Key.P): self.scene.spawn_prefab("prefabs/coin.json")
        if pressed(tw.Key.E): raise ValueError("oops")
        if pressed(tw.Key.Q): self.game.quit()
        if pressed(tw.Key.X): os._exit(7)
        if pressed(tw.Key.V): ctypes.string_at(0)
        while pressed(tw.Key.L): pass
"""
RULE = {
    "sensors": [{"type": "Keyboard", "key": "S"}],
    "actuators": [{"type": "AddToProperty", "property": "n"}],
}
PARTS = [{"type": "walker:Walker"}, {"type": "Bricks", "properties": {"n": 0}, "rules": [RULE]}]
SETTINGS = {"title": "Walk", "startScene": "scenes/main.json", "renderer": "cpu", "maxFramesPerSecond": 30}


class Playing:
    """An editor's window, with a note of all that play mode shows in it."""

    def __init__(self, folder, qtbot):
        self.folder, self.qtbot = folder, qtbot
        self.window = window = EditorWindow(folder)
        self.lines, self.values, self.activity = [], None, None
        window.console.write = lambda text, level="info": self.lines.append((level, text))
        window.show_live_values = lambda id, values=None: setattr(self, "values", values)
        window.show_activity = lambda id, rules=(): setattr(self, "activity", rules)
        window.session.select(["w"])
        self.mode = PlayMode(window)
        self.mode.mute_action.setChecked(True)
        window.resize(900, 600)
        window.show()

    def wait(self, condition):
        try:
            self.qtbot.waitUntil(lambda: bool(condition()), timeout=60_000)
        except self.qtbot.TimeoutError:
            pytest.fail(f"timed out; the console has {self.lines}")

    def start(self, frame=3):
        self.mode.play_action.trigger()
        self.run_to(frame)

    def run_to(self, frame):
        self.wait(lambda: self.mode.play.phase is PlayPhase.RUNNING and self.mode.play.status.frame >= frame)

    def pause(self):
        """Pause, and return the status."""
        self.mode.pause_action.trigger()
        self.wait(lambda: self.mode.play.status.state_hash)
        return self.mode.play.status

    def step(self):
        before = self.mode.play.status
        self.mode.step_action.trigger()
        self.run_to(before.frame + 1)
        self.wait(lambda: self.mode.play.status.step != before.step)  # an edit's own frame may come first
        return self.mode.play.status

    def rewind(self, frame):
        self.mode.rewind(frame)
        self.run_to(0)
        return self.mode.play.status

    def tap(self, key):
        self.qtbot.keyClick(self.mode.panel.view, key)

    def said(self, words, level=None):
        return [text for at, text in self.lines if words in text and level in (at, None)]

    def edit(self, name, old, new):
        file = self.folder / name
        file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def walk(tmp_path):
    files = {
        "config/game.json": SETTINGS,
        "scenes/main.json": {"entities": [{"id": "w", "name": "walker", "components": PARTS}]},
        "prefabs/coin.json": {"entities": [{"name": "coin", "position": [1, 1]}]},
    }
    texts = {name: json.dumps(data) for name, data in files.items()}
    return write_folder(tmp_path / "walk", {**texts, "scripts/walker.py": WALKER})


@pytest.fixture
def playing(walk, qtbot):
    made = Playing(walk, qtbot)
    yield made
    made.window.shut_down()
    made.window.deleteLater()
