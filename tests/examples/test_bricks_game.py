from pathlib import Path

import jsonschema
import pytest
from support.scene_files import problems_in

import tickwright as tw
from tickwright.files.jsonfile import read_json
from tickwright.logic import Bricks
from tickwright.scene_files.reader import read_scene
from tickwright.scene_files.schema import scene_schema
from tickwright.scene_files.writer import dump_scene
from tickwright.testing import Driver

FOLDER = Path(__file__).parents[2] / "examples" / "bricks"


@pytest.fixture
def game():
    with tw.Game.load(FOLDER) as game:
        yield game


def referee(game):
    return game.scene.find("game").get(Bricks)


def text(game, name):
    return game.scene.find(name).get(tw.Text).text


def steer(driver, way):
    for key, held in ((tw.Key.LEFT, way < -3), (tw.Key.RIGHT, way > 3)):
        (driver.press if held else driver.release)(key)


def play_to_the_end(game, choose_way):
    driver = Driver(game)
    for _ in range(1500):
        if referee(game).state in ("won", "lost"):
            break
        things = list(game.scene.query(tw.RigidBody))
        jellies = [entity.world_position for entity in things if entity.name == "jelly"]
        bombs = [entity.position for entity in things if entity.name == "bomb" and entity.y < 245]
        steer(driver, choose_way(game.scene.find("ship").position, jellies, bombs))
        driver.run(2)
    driver.run(2)
    return driver


def test_it_can_be_won(game):
    def hunt(ship, jellies, bombs):
        for bomb in bombs:
            if bomb.y > 175 and abs(bomb.x - ship.x) < 26:
                return 9 if ship.x > bomb.x else -9
        drift = 0.1 if game.scene.find("fleet").get(Bricks).state == "right" else -0.1
        return min((x + drift * (ship.y - y) - ship.x for x, y in jellies), key=abs, default=0)

    Driver(game).press("Fire")
    play_to_the_end(game, hunt)
    assert (referee(game).state, referee(game).properties["score"]) == ("won", 480)
    assert (text(game, "score"), text(game, "banner")) == ("SCORE 0480", "THE SKY IS CLEAR")


def test_it_can_be_lost_and_restarted(game):
    def catch_bombs(ship, jellies, bombs):
        return max(bombs, key=lambda bomb: bomb.y, default=ship).x - ship.x

    driver = Driver(game)
    driver.press("Fire")
    driver.release("Fire")
    driver = play_to_the_end(game, catch_bombs)
    assert (referee(game).state, text(game, "lives"), text(game, "banner")) == (
        "lost",
        "SHIPS 0",
        "GAME OVER",
    )
    assert game.scene.find("ship") is None

    driver.press(tw.Key.R)
    driver.run(30)
    assert (referee(game).state, referee(game).properties) == ("start", {"score": 0, "lives": 3, "left": 24})
    assert text(game, "banner") == "JELLY TIDE"


def test_it_has_no_code_and_its_files_are_clean_and_as_the_editor_saves_them(game):
    assert not list(FOLDER.rglob("*.py"))
    validator = jsonschema.Draft202012Validator(scene_schema())
    files = [*FOLDER.glob("scenes/*.json"), *FOLDER.glob("prefabs/*.json")]
    assert len(files) == 5
    for file in files:
        document = read_scene(file)
        assert problems_in(document, game) == []
        assert dump_scene(document) == file.read_text(encoding="utf-8")
        validator.validate(read_json(file))
