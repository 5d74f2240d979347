"""A small game for the editor's tests, and fixtures that open it off screen."""

import pytest
from PIL import Image
from shiboken6 import delete
from support.game_folders import write_folder

SCENE = """// Typed by hand.
{"entities": [
  {"id": "hero", "name": "hero", "position": [100.0, 100], "mood": "kept",
   "components": [{"type": "Sprite", "size": [40, 40], "color": "red"}],
   "children": [{"id": "hat", "name": "hat", "position": [0, -60]}]},
  {"id": "rock", "name": "rock", "position": [300, 100], "rotation": 90, "scale": 2,
   "components": [{"type": "Sprite", "size": [20, 20], "color": "blue"}, {"type": "Gizmo", "teeth": 3}]},
  {"id": "lamp", "prefab": "prefabs/lamp.json", "position": [200, 200]},
],}
"""
LAMP = """{"entities": [{"id": "post", "name": "lamp", "components": [{"type": "Sprite", "size": [4, 40]}],
  "children": [{"id": "bulb", "name": "bulb", "components": [{"type": "Light", "radius": 90}]}]}]}"""
SETTINGS = '{\n  // mine\n  "title": "Moth", "startScene": "scenes/main.json"\n}'


def write_game(path):
    write_folder(path, {"config/game.json": SETTINGS, "scenes/main.json": SCENE, "prefabs/lamp.json": LAMP})
    (path / "art").mkdir()
    Image.new("RGB", (8, 8), "#00ff00").save(path / "art/leaf.png")
    return path


class Answers:
    """Stands for the user in dialogs. A question that was not expected fails the test."""

    def __init__(self):
        self.next, self.asked = [], []

    def choose(self, text, *answers):
        self.asked.append(text)
        assert self.next and self.next[0] in answers, text
        return self.next.pop(0)

    def name(self, title, suggestion):
        return self.next.pop(0) or suggestion


@pytest.fixture
def open_editor(qtbot):
    from tickwright.editor.window import EditorWindow

    windows = []

    def open_editor(folder):
        windows.append(window := EditorWindow(folder))
        window.problems._folder_timer.setInterval(10**8)
        window.answers = window.documents.dialogs = Answers()
        window.workspace.open_by_hand(window.bricks)
        window.resize(1300, 850)
        window.show()
        qtbot.waitExposed(window)
        return window

    yield open_editor
    for window in windows:
        window.shut_down()
        delete(window)


@pytest.fixture
def editor(open_editor, tmp_path):
    return open_editor(write_game(tmp_path))
