"""The editor in a real window, worked with real keys and clicks."""

import json
import os
import signal
import subprocess
import sys

import pytest
from support.editor_game import write_game
from support.editor_window import RealEditor
from support.x11 import desktop, x11  # noqa: F401

from tickwright.editor.model.places import state_folder


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Moth").mkdir()
    return tmp_path / "Moth"


def add_sprite(editor):
    editor.click("Add an entity")
    editor.click("menu Sprite")
    editor.wait_for_title("*")


@pytest.mark.window
def test_a_scene_is_built_wired_saved_played_stopped_and_undone(desktop, folder, tmp_path):  # noqa: F811
    editor = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    window, file = editor.window, folder / "scenes/main.json"
    add_sprite(editor)
    editor.click("tab Bricks")
    for name in ("Add a rule", "Add to the sensors", "menu Always", "Add to the actuators", "menu Teleport"):
        editor.click(name)
    editor.click("x")
    window.type("100\n")
    window.tap("ctrl+s")
    editor.find("Path in the game folder:" + " " * 50)
    desktop.window("Save as").tap("Return")
    editor.wait_for_title("scenes/main.json - ")
    saved = file.read_bytes()
    (entity,) = json.loads(saved)["entities"]
    assert entity["components"][1]["rules"] == [
        {
            "sensors": [{"type": "Always"}],
            "controller": {"type": "And"},
            "actuators": [{"type": "Teleport", "x": 100}],
        }
    ]

    window.focus()
    window.tap("F5")
    editor.find(f"now 100, {entity['position'][1]}")
    window.tap("F8")
    editor.find("SceneView")
    window.wait_until(
        lambda: not any(name.startswith("now ") for name in editor.places()), "live values to go"
    )
    assert file.read_bytes() == saved and "*" not in window.title
    assert json.loads((folder / "config/game.json").read_text()) == {"startScene": "scenes/main.json"}

    window.tap(*["ctrl+z"] * 5, "ctrl+s")
    window.wait_until(lambda: json.loads(file.read_bytes())["entities"] == [], "the empty scene")
    window.tap(*["ctrl+shift+z"] * 5, "ctrl+s")
    window.wait_until(lambda: file.read_bytes() == saved, "the scene as it was")
    window.close()
    assert editor.program.wait() == 0
    assert "Traceback" not in editor.program.output
    editor.program.wait_until_all_gone()


@pytest.mark.window
def test_work_survives_kill_9(desktop, folder, tmp_path):  # noqa: F811
    editor = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    add_sprite(editor)
    editor.window.wait_until(lambda: list(state_folder(folder.resolve()).glob("unsaved-*.json")), "the copy")
    os.kill(editor.program.pid, signal.SIGKILL)
    editor.program.wait()
    editor.program.wait_until_all_gone()
    desktop.reset()

    again = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    again.click("Recover")
    again.find("row sprite")
    again.wait_for_title("New scene*")
    again.window.close()
    again.click("Discard")
    assert again.program.wait() == 0
    assert not list(state_folder(folder.resolve()).iterdir()) and not list(folder.iterdir())


@pytest.mark.parametrize(("name", "cause"), [("gone", "no such game folder"), (".", "no display")])
def test_what_is_missing_gets_one_plain_message(tmp_path, name, cause):
    if cause == "no display" and sys.platform != "linux":
        pytest.skip("only Linux can lack a display")
    env = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "tickwright", "edit", tmp_path / name]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert done.returncode == 2 and cause in done.stderr and len(done.stderr.splitlines()) == 1


@pytest.mark.soak
@pytest.mark.window
def test_tabs_and_files_are_worked_by_hand_and_outlive_kill_9(desktop, folder, tmp_path):  # noqa: F811
    write_game(folder)
    editor = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    window = editor.window
    add_sprite(editor)
    editor.click("row prefabs")
    window.tap("Return")
    editor.click("row lamp")
    window.tap("Return")
    editor.wait_for_title("prefabs/lamp.json")
    add_sprite(editor)
    editor.find("tab lamp*")
    window.tap("ctrl+Tab")
    editor.wait_for_title("scenes/main.json*")
    editor.click("Up one folder (Backspace)")
    editor.drag(editor.find("row prefabs"), editor.find("row art"))
    window.wait_until((folder / "art/prefabs/lamp.json").exists, "the folder to move")
    editor.click("row lamp")
    editor.find("Apply")
    os.kill(editor.program.pid, signal.SIGKILL)
    editor.program.wait()
    editor.program.wait_until_all_gone()
    desktop.reset()

    again = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    again.click("Recover")
    again.find("tab main*")
    again.find("tab lamp*")
    again.window.close()
    again.click("Save all")
    assert again.program.wait() == 0 and "Traceback" not in again.program.output
    assert all('"sprite"' in (folder / p).read_text() for p in ("scenes/main.json", "art/prefabs/lamp.json"))
