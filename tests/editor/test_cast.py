"""Presets with rules make a game that plays, and their bricks are filled in from lists."""
# ruff: noqa: F811

import json

import pytest
from support.art import sheet_data, write_sheet
from support.editor_game import open_editor  # noqa: F401
from support.game_folders import write_folder

import tickwright as tw
from tickwright.analyzer import check_folder
from tickwright.core.vec2 import Vec2
from tickwright.editor.bricks.symbols import groups_of
from tickwright.editor.look.chooser import Chooser, entries_of
from tickwright.editor.look.icons import pixmap
from tickwright.editor.model.commands import Commands
from tickwright.editor.model.project import Project
from tickwright.editor.model.rules import FAMILIES
from tickwright.scene_files.types import engine_types
from tickwright.testing import Driver

ACTIONS = {
    "Fire": {"bindings": [{"type": "key", "key": "X"}]},
    "jump": {"bindings": [{"type": "key", "key": "J"}]},
    "Steer": {"bindings": [{"type": "vector", "up": "W", "down": "S", "left": "A", "right": "D"}]},
}


def make_game(folder, actions, height=540):
    floor = {"position": [0, 8], "components": [{"type": "BoxCollider", "width": 2000, "height": 16}]}
    files = {
        "config/game.json": {"startScene": "scenes/main.json", "view": {"width": 960, "height": height}},
        "config/input.json": {"actions": actions},
        "scenes/main.json": {"entities": [floor]},
        "scenes/end.json": {"entities": []},
    }
    return write_folder(folder, {name: json.dumps(data) for name, data in files.items()})


def place(folder, scene, *presets):
    project = Project(folder)
    try:
        project.session.open(scene)
        for preset, x in presets:
            Commands(project).add(preset, None, Vec2(x, -6))
        project.session.save()
    finally:
        project.close()


@pytest.mark.parametrize(
    ("actions", "right", "jump", "height"), [(ACTIONS, "D", "J", 180), ({}, "Right", "Space", 540)]
)
def test_presets_alone_make_a_platformer_that_is_lost_and_won(qapp, tmp_path, actions, right, jump, height):
    folder = make_game(tmp_path, actions, height)
    if actions:
        write_sheet(sheet_data(), folder / "art")
    cast = (
        ("Platformer hero", 0),
        ("Coin", 40),
        ("Coin", 70),
        ("Enemy", 200),
        ("Spikes", -60),
        ("Door", 330),
        ("Score", 0),
    )
    place(folder, "scenes/main.json", *cast)
    place(folder, "scenes/end.json", ("Win screen", 0))
    assert check_folder(folder) == []
    with tw.Game.load(folder) as game:
        driver = Driver(game)

        def until_it_starts_again():
            hero = game.scene.find("hero")
            driver.run_until(lambda: game.scene.find("hero") not in (hero, None), 400)
            driver.run(20)

        driver.press(right)
        game.scene.find("enemy").get(tw.Walker).facing = "left"
        until_it_starts_again()
        driver.release(right)
        assert game.properties["score"] >= 2 and game.scene.find("hero").has(tw.Animator) == bool(actions)
        game.scene.find("hero").position = game.scene.find("spikes").position
        until_it_starts_again()
        hero, enemy = game.scene.find("hero"), game.scene.find("enemy")
        driver.press(jump)
        driver.run_until(lambda: hero.get(tw.Walker).doing == "fall", 60)
        hero.teleport(enemy.x + 4, enemy.y - 30)
        driver.run_until(lambda: not enemy.is_alive, 60)
        driver.run(30)
        assert hero.is_alive
        hero.position = game.scene.find("door").position
        driver.run_until(lambda: game.scene.find("ending"), 60)
        driver.run(40)
        assert f"Score {game.properties['score']}" in game.scene.find("ending").get(tw.gui.Label).text
        driver.tap("Enter")
        driver.run_until(lambda: game.scene.find("hero"), 60)
        assert game.properties == {"score": 0}


@pytest.mark.parametrize(("actions", "up"), [(ACTIONS, "W"), ({}, "Up")])
def test_a_hero_seen_from_above(qapp, tmp_path, actions, up):
    folder = make_game(tmp_path, actions)
    place(folder, "scenes/main.json", ("Top-down hero", 0))
    assert check_folder(folder) == []
    with tw.Game.load(folder) as game:
        driver = Driver(game)
        driver.press(up)
        driver.run(30)
        assert game.scene.find("hero").position == pytest.approx((0, -14 - 192 * 0.45))


def test_an_enemy_of_a_hero_seen_from_above_does_not_fall_and_turns_at_walls(qapp, tmp_path):
    folder = make_game(tmp_path, {})
    place(folder, "scenes/end.json", ("Top-down hero", 0), ("Wall", 150), ("Enemy", 50))
    (folder / "config/game.json").write_text('{"startScene": "scenes/end.json"}')
    assert check_folder(folder) == []
    with tw.Game.load(folder) as game:
        hero, enemy = game.scene.find("hero"), game.scene.find("enemy")
        driver = Driver(game)
        driver.run_until(lambda: enemy.get(tw.Walker).facing == "left", 60)
        driver.run_until(lambda: hero.get(tw.logic.Bricks).state == "hurt", 120)
        assert enemy.y == -6


def pick(button, text):
    """Choose from a button's list, and return all that it offered."""
    button.menu().aboutToShow.emit()
    if listings := button.menu().findChildren(Chooser):
        entries = listings[-1].entries
    else:
        entries = list(entries_of(button.menu()))
    next(entry for entry in entries if entry.text == text).call()
    return [entry.text for entry in entries]


def test_bricks_are_filled_in_from_lists(open_editor, tmp_path):
    folder = make_game(tmp_path, ACTIONS)
    write_sheet(sheet_data(), folder / "art")
    place(folder, "scenes/end.json", ("Score", 0))
    editor = open_editor(folder)
    editor.commands.add("Platformer hero")
    editor.bricks.add_rule()

    def fill(brick, field, name):
        pick(editor.bricks.cards[-1].adders["actuators"], brick)
        card = editor.bricks.cards[-1].bricks["actuators"][-1]
        offered = pick(card.form.rows[field].field.button, name)
        assert not card.mistake.text()
        return offered, card.summary.text()

    assert fill("Walk", "action", "Steer") == (list(ACTIONS), "Steer")
    assert fill("Animation", "animation", "walk") == (["idle", "walk"], "walk")
    assert fill("AddToProperty", "property", "score") == (["player", "score"], "score")
    assert fill("Scene", "path", "scenes/end.json")[1] == "replace  ·  path scenes/end.json"
    assert fill("Teleport", "to", "hero")[1] == "to hero"
    editor.commands.rename(editor.session.current, "knight")
    assert editor.bricks.cards[-1].bricks["actuators"][-1].summary.text() == "to knight"
    for family in ("sensors", "actuators"):
        icons = {name: icon for group in groups_of(family).values() for name, icon in group.items()}
        assert icons.keys() == engine_types(FAMILIES[family]).keys()
        assert all(not pixmap(icon).isNull() for icon in icons.values())


def test_presets_count_in_the_projects_own_score(qapp, tmp_path):
    folder = make_game(tmp_path, {})
    write_folder(
        folder,
        {"prefabs/purse.json": '{"entities": [{"components": [{"type": "Bricks", "kept": {"coins": 7}}]}]}'},
    )
    place(folder, "scenes/main.json", ("Platformer hero", 0), ("Coin", 0), ("Score", 0))
    assert check_folder(folder) == []
    with tw.Game.load(folder) as game:
        Driver(game).run(5)
        assert game.scene.find("score").get(tw.gui.Label).text == "Coins 8"
