"""LDtk projects and made maps in `check`, export, the viewer and the editor's assets."""

import json

import pytest
from PIL import Image
from support import aseprite, tiled
from support.checking import expect_code
from support.game_folders import write_folder
from support.ldtk import entities, entity, int_grid, level, tile, tiles, write_project

import tickwright as tw
from tickwright.analyzer import check_folder
from tickwright.cli.map_viewer import viewer_of
from tickwright.cli.view import view
from tickwright.editor.model.library import scan
from tickwright.export.game_files import copy_game, list_game_files
from tickwright.export.needs import find_obstacles
from tickwright.testing import Driver

LEVELS = (
    level("One", tiles(tile(0, 0, 1))),
    level("Two", int_grid([[1] * 4] * 3), entities(entity("Spidre", "a"))),
)


@pytest.fixture
def folder(tmp_path):
    folder = write_folder(tmp_path / "game", {"scripts/main.py": "def build(scene): ..."})
    path = write_project(folder / "maps", *LEVELS, apart=True, sheet={"relPath": "art/atlas.aseprite"})
    for name in ("atlas", "sketch"):
        aseprite.write(folder / f"maps/art/{name}.aseprite", (16, 16), *[[]] * (1 + (name == "sketch")))
    write_folder(folder, {"maps/world/backups/2026/world.ldtk": path.read_text()})
    return folder


def test_check_follows_levels_and_tilesets_in_code(folder):
    code = """
        def build(scene):
            scene.load_map("maps/world.ldtk#Two")
            scene.load_map("maps/world.ldtk#Tow")  #! TW505
            scene.load_map("maps/world.ldtk", level="Six")  #! TW505
            scene.create_map([[0]], tileset="maps/art/none.png", tile_size=8)  #! TW505
            scene.create_map([[0]], "set.tsx")
            scene.spawn(tw.Animator("maps/art/sketch.aseprite", "run"))  #! TW509
    """
    findings = expect_code(
        folder, code, {"set.tsx": tiled.tileset(image="gone.png").replace("\n", "<!--! TW505 -->\n", 1)}
    )
    assert any("Did you mean 'Two'" in each.message for each in findings)


def test_check_reads_every_level(folder):
    write_folder(folder, {"scripts/foes.py": "import tickwright as tw\nclass Spider(tw.Script): ..."})
    (folder / "maps/art/atlas.aseprite").unlink()
    lines = (folder / "maps/world.ldtk").read_text().split("\n")
    missing, slip = sorted(check_folder(folder), key=lambda each: each.code)
    assert (missing.code, slip.code) == ("TW505", "TW510") and "atlas.aseprite" in lines[missing.line - 1]
    (folder / "maps/world/One.ldtkl").unlink()
    (folder / "maps/world/Two.ldtkl").write_text("{\n[")
    assert {(each.path.name, each.code) for each in check_folder(folder)} == {
        ("world.ldtk", "TW505"),
        ("Two.ldtkl", "TW507"),
    }


def test_export_ships_what_the_levels_need(folder, tmp_path):
    files = list_game_files(folder, None)
    assert sorted(map(str, files.left_out)) == ["maps/art/sketch.aseprite", "maps/world/backups"]
    copy_game(files, tmp_path / "a")
    assert find_obstacles(files, tmp_path / "a") == []
    files = list_game_files(folder, None, exclude=["Two.ldtkl"])
    copy_game(files, tmp_path / "b")
    assert "Two.ldtkl is needed" in find_obstacles(files, tmp_path / "b")[0]


def test_a_level_is_a_start_scene_or_the_map_of_a_scene_file(folder):
    write_folder(folder, {"scenes/a.json": json.dumps({"map": "maps/world.ldtk#Two", "entities": []})})
    for start in ("maps/world.ldtk#Two", "scenes/a.json"):
        write_folder(folder, {"config/game.json": json.dumps({"startScene": start})})
        assert check_folder(folder) == []
        with tw.Game.load(folder) as game:
            game.tick(0.02)
            assert game.scene.find("Spidre")


def test_the_editor_lists_projects_and_aseprite_files(folder):
    kinds = {
        path.rpartition("/")[2]: each.kind for path, each in scan(folder, {}).items() if "backups" not in path
    }
    assert [kinds[name] for name in ("world.ldtk", "One.ldtkl", "atlas.aseprite", "sketch.aseprite")] == [
        "map",
        "map",
        "image",
        "sheet",
    ]


def test_the_viewer_shows_a_named_level_and_turns_to_others(folder, tmp_path):
    view(folder / "maps/world.ldtk", level="Two", screenshot=tmp_path / "two.png")
    assert Image.open(tmp_path / "two.png").getcolors() == [(32 * 24, (128, 64, 0, 255))]
    with viewer_of(folder / "maps/world.ldtk") as game:
        driver = Driver(game)
        driver.tap(tw.Key.PAGE_UP)
        driver.run(2)
        assert [each.level.name for each in game.scene.maps] == ["Two"]
