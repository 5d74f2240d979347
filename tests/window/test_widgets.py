"""A menu in a real window: keys, the mouse, dead keys and the system's clipboard, and then its replay."""

import re
import shutil
import sys

import pytest
from support.game_folders import write_folder
from support.x11 import desktop, x11  # noqa: F401

pytestmark = [pytest.mark.window, pytest.mark.skipif(not shutil.which("setxkbmap"), reason="needs setxkbmap")]

GAME = """
    from tickwright import gui

    def build(scene):
        field = gui.TextField(on_submit=lambda text: print("sent", ascii(text)))
        scene.gui.add(gui.Column(field, gui.Button("Down", lambda: print("sent by key"))))
        scene.gui.add(gui.Button("Corner", lambda: print("sent by mouse"), anchor="top_left"))
        print("built")
"""
OTHER_PROGRAM = """
from PySide6.QtGui import QGuiApplication
application = QGuiApplication([])
clipboard = application.clipboard()
clipboard.setText("from\\noutside")
clipboard.dataChanged.connect(lambda: print("holds", ascii(clipboard.text()), flush=True))
print("copied", flush=True)
application.exec()
"""
CIRCUMFLEX = 34


def test_a_play_with_typing_and_pasting_replays_exactly(desktop, tmp_path):  # noqa: F811
    settings = '{title: "Menu", renderer: "cpu", windowWidth: 640, windowHeight: 360}'
    folder = write_folder(tmp_path / "game", {"scripts/main.py": GAME, "config/game.json": settings})
    other = desktop.launch(sys.executable, "-c", OTHER_PROGRAM)
    desktop.xdotool("key", "Shift_L")  # the first fake key gives the server the fake keyboard's layout
    desktop.run("setxkbmap", "fr")
    try:
        program = desktop.tickwright("run", folder, "--mute", "--record", tmp_path / "play.twrec")
        window = desktop.window("Menu", program)
        other.wait_for_output("copied")
        window.wait_for_color((255, 200, 87))
        window.tap("Return")
        program.wait_for_output("sent ''")
        window.tap("h", str(CIRCUMFLEX), "e", "space", "ctrl+v", "Return")
        program.wait_for_output(re.escape(r"sent 'h\xea from outside'"))
        window.tap("ctrl+shift+Left", "ctrl+x")
        other.wait_for_output("holds 'outside'")
        window.tap("Down", "space")
        window.click(30, 20)
        program.wait_for_output("sent by key\n(?s:.*)sent by mouse")
        window.close()
        assert program.wait() == 0
    finally:
        desktop.run("setxkbmap", "us")
    replay = desktop.tickwright("replay", folder, tmp_path / "play.twrec", "--headless")
    assert replay.wait() == 0, replay.output
    assert re.findall("sent.*", replay.output) == re.findall("sent.*", program.output)
