"""Real windows, real keys."""

import json
import os
import signal

import pytest
from support.editor_window import RealEditor
from support.game_folders import write_folder
from support.x11 import desktop, x11  # noqa: F401

FILES = {
    "config/game.json": '{"title": "Painted", "renderer": "cpu", "overlays": ["hud:Hud"]}',
    "scripts/main.py": """
        import tickwright as tw
        class Paint(tw.Script):
            color: str = "#ff0000"
            def update(self):
                if self.input.was_pressed(tw.MouseButton.LEFT): self.color = "#00ff00"
                if self.input.was_pressed(tw.Key.L):
                    (self.game.folder / "stuck").touch()
                    sum(range(10**15))  # holds the interpreter
            def draw(self, frame):
                frame.rect((100, 100, 60, 60), self.color)
        def build(scene): scene.spawn(Paint())
        """,
    "ui/hud.py": """
        from PySide6.QtWidgets import QLabel
        from tickwright.ui import Overlay
        class Hud(Overlay):
            def __init__(self):
                super().__init__()
                QLabel(self, styleSheet="background: #ffff00").setGeometry(200, 100, 40, 40)
        """,
}


def edit(file, old, new):
    file.with_suffix(".tmp").write_text(file.read_text().replace(old, new))
    file.with_suffix(".tmp").replace(file)


@pytest.mark.parametrize("flags", [(), ("--single-process",)])
def test_run_watch_reloads_scripts_and_overlays_and_shows_an_error(desktop, tmp_path, flags):  # noqa: F811
    folder = write_folder(tmp_path, FILES)
    program = desktop.tickwright("run", folder, "--watch", "--mute", *flags)
    window = desktop.window("Painted", program)
    window.wait_for_color((255, 0, 0))
    edit(folder / "scripts/main.py", '"#ff0000"', '"#0000ff" +')
    program.wait_for_output(r"main.py:4: SyntaxError")
    window.wait_for_color((255, 107, 129))
    window.wait_for_color((255, 0, 0))
    edit(folder / "scripts/main.py", '" +', '"')
    window.wait_for_color((0, 0, 255))
    edit(folder / "ui/hud.py", "#ffff00", "#ff00ff")
    window.wait_for_color((255, 0, 255))
    window.close()
    assert program.wait() == 0


def test_the_game_gets_the_mouse_and_dies_with_the_editor(desktop, tmp_path):  # noqa: F811
    folder = write_folder(tmp_path / "game", FILES)
    program = desktop.tickwright("edit", folder, env={"TMPDIR": str(tmp_path)})
    window = desktop.window("Painted", program)
    window.tap("F5")
    window = desktop.window("Painted", program)
    left, top, _, _ = window.wait_for_color((255, 0, 0))
    window.wait_for_color((255, 255, 0))
    window.click(left + 5, top + 5)
    window.wait_for_color((0, 255, 0))
    window.tap("l")
    window.wait_until((folder / "stuck").exists)
    os.kill(program.pid, signal.SIGKILL)
    program.wait_until_all_gone()


@pytest.mark.soak
def test_a_live_value_is_dragged_and_kept_with_the_real_pointer(desktop, tmp_path):  # noqa: F811
    red = {"type": "Sprite", "color": "#ff0000"}
    files = {
        "config/game.json": '{"title": "Tuned", "renderer": "cpu", "startScene": "scenes/main.json"}',
        "scenes/main.json": json.dumps(
            {"entities": [{"name": "box", "position": [80, 80], "components": [red]}]}
        ),
    }
    folder = write_folder(tmp_path / "game", files)
    editor = RealEditor(desktop, folder, "Tuned", tmp_path / "notes")
    editor.click("Play")
    editor.find("●  Playing")
    editor.click("Pause")
    editor.find("●  Paused")
    left, top, _, _ = editor.window.wait_for_color((255, 0, 0))
    editor.window.click(left + 10, top + 10)
    editor.find("Changes here last only for this play.")
    x, y = editor.find("position")
    editor.drag((x - 35, y), (x + 85, y))
    editor.window.wait_until(lambda: editor.window.wait_for_color((255, 0, 0))[0] > left + 50)
    assert "*" not in editor.window.title
    editor.click("Keep this value in the scene")
    editor.wait_for_title("*")
    editor.window.tap("ctrl+s")
    editor.window.wait_until(lambda: "140" in (folder / "scenes/main.json").read_text())
