"""Painting in a real window, with the real pointer and keys."""

import pytest
from support import tiled
from support.editor_window import RealEditor
from support.painting import saved_gids, write_scene
from support.x11 import desktop, x11  # noqa: F401

from tickwright.editor.model.places import state_folder


@pytest.mark.soak
@pytest.mark.window
def test_a_painted_map_outlives_a_kill(desktop, tmp_path):  # noqa: F811
    folder = write_scene(tmp_path / "Moth")
    tiled.write_sheet(folder / "tiles.png", 16, 16)
    editor = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    for name in ("tab Tiles", "New map", "Create"):
        editor.click(name)
    editor.find("Tile palette")
    x, y = editor.find("SceneView")
    editor.window.focus()
    editor.drag((x - 60, y), (x + 60, y))
    editor.window.tap("r")  # which is the scene's key for scaling too
    editor.drag((x - 60, y + 30), (x + 60, y + 80))
    editor.click("Add a layer")
    drafts = state_folder(folder)
    editor.program.wait_until(
        lambda: any("Layer 2" in f.read_text() for f in drafts.glob("*.json")), "a copy"
    )
    editor.program.kill()
    assert not (folder / "maps").exists()

    editor = RealEditor(desktop, folder, "Moth", tmp_path / "widgets.json")
    editor.click("Recover")
    editor.wait_for_title("*")
    editor.window.focus()
    editor.window.tap("ctrl+s")
    editor.program.wait_until((folder / "maps/main.tmx").exists, "the map")
    counts = [sum(row) for row in saved_gids(folder / "maps/main.tmx") if any(row)]
    assert len(counts) >= 3 and len(set(counts)) == 1 and counts[0] >= 5
