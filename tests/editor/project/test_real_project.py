"""The Project menu in a real window, with real keys and clicks."""

import json
import os
import signal

import pytest
from support.editor_game import write_game
from support.editor_window import RealEditor
from support.x11 import desktop, wait_until, x11  # noqa: F401

from tickwright.editor.model.places import state_folder
from tickwright.folder.game_folder import read_input_profile, read_settings


@pytest.mark.window
@pytest.mark.soak
def test_settings_a_binding_a_script_and_an_export_that_is_killed(desktop, tmp_path, monkeypatch):  # noqa: F811
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    for name in ("TICKWRIGHT_EDITOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    folder = write_game(tmp_path / "game")
    (folder / "scenes/main.json").write_text('{"entities": []}')
    editor = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    wait = editor.program.wait_until

    def opened(keys, title):
        editor.window.focus()
        editor.window.tap(keys)
        return desktop.window(title)

    def enter(text):
        editor.window.type(text)
        editor.window.tap("Return")

    def bound():
        actions = read_input_profile(folder, read_settings(folder)).actions
        return {name: [*map(str, action.bindings)] for name, action in actions.items()}

    editor.find("SceneView")
    window = opened("ctrl+comma", "Project settings")
    editor.click("tab Window")
    editor.click("Window width", 1)
    enter("800\t450")
    wait(lambda: (read_settings(folder).window_width, read_settings(folder).window_height) == (800, 450))
    window.tap("ctrl+z")
    wait(lambda: read_settings(folder).window_height == 720)
    assert read_settings(folder).window_width == 800
    window.tap("Escape")

    window = opened("ctrl+k", "Input bindings")
    editor.click("New action")
    enter("Jump")
    for keys in ("j", "Escape", "ctrl+z"):
        editor.click("Press to bind")
        editor.find("Press here")
        desktop.window("Press to bind").tap(keys)
        wait(lambda: "Press here" not in editor.places())
    window.focus()
    editor.click("Choose from a list")
    editor.find("Search")
    enter("pad start")
    wait(lambda: bound() == {"Jump": ["PlaceJ", "Escape", "Ctrl+Z", "GamepadStart"]})
    editor.click("Close")

    opened("ctrl+alt+n", "New script")
    enter("Bat")
    window = desktop.window("scripts/bat.py")
    window.tap("End", "Return")
    window.type("wings: int = 2")
    window.tap("ctrl+s")
    wait(lambda: "\n    wings: int = 2\n" in (folder / "scripts/bat.py").read_text())
    window.tap("Return")
    window.type("legs: int = 6")
    drafts = state_folder(folder) / "texts"
    wait(
        lambda: any("legs: int = 6" in json.loads(each.read_text())["text"] for each in drafts.glob("*.json"))
    )

    opened("ctrl+e", "Export")
    editor.click("Start the export")
    editor.click("Export without them")
    wait(lambda: any(name.startswith("Trying") for name in editor.places()))
    assert list(scratch.glob("tickwright-export-*"))
    os.kill(editor.window.pid, signal.SIGKILL)
    editor.program.wait()
    editor.program.wait_until_all_gone()
    wait_until(lambda: not list(scratch.glob("tickwright-export-*")))
    assert not (folder / "dist").exists() and "Traceback" not in editor.program.output

    editor = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    editor.click("Recover")
    desktop.window("scripts/bat.py").tap("ctrl+s")
    wait_until(lambda: "\n    legs: int = 6\n" in (folder / "scripts/bat.py").read_text())
