from pathlib import Path

import pytest
from support.x11 import desktop, x11  # noqa: F401

import tickwright as tw
from tickwright.testing import Driver

FOLDER = Path(__file__).parents[2] / "examples" / "village"
# Routes, in cells of the map.
EAST, WEST = [(14, 11), (24, 11), (24, 10), (33, 10), (34, 7)], [(33, 10), (24, 10), (24, 11), (14, 11)]


class Player:
    def __init__(self, game):
        self.game, self.driver = game, Driver(game)
        self.driver.run(2)

    @property
    def line(self):
        return self.game.scene.gui.find("line")

    @property
    def choice(self):
        return (focused := self.game.scene.gui.focused) and focused.text

    @property
    def goal(self):
        return self.game.scene.gui.find("goal").text

    def tap(self, action):
        self.driver.tap(action)
        self.driver.run(1)

    def walk(self, *cells):
        hero = self.game.scene.find("hero")
        for cell in cells:
            target, deadline = tw.Vec2(*cell) * 16 + (8, 8), self.game.time.total_time + 6
            while (way := target - hero.position).length > 4:
                assert self.game.time.total_time < deadline, f"stuck at {hero.position} on the way to {cell}"
                self.driver.press("Walk", [round(part) for part in way.normalized()])
                self.driver.run(1, fps=15)
                self.driver.release("Walk")
        self.driver.run(1)

    def listen(self, *answers):
        """Page through a conversation, and return all that was said."""
        said, answers = [], list(answers)
        while self.line:
            said.append(self.line.text)
            self.tap("Talk")
            assert not self.line.is_revealing
            while self.choice and self.choice != answers[0]:
                self.tap(tw.Key.DOWN)
            answers = answers[bool(self.choice) :]
            self.tap("Talk")
        assert not answers
        return " ".join(said)

    def talk(self, *answers):
        self.tap("Talk")
        return self.listen(*answers)


@pytest.fixture
def player():
    with tw.Game.load(FOLDER) as game:
        player = Player(game)
        assert "harvest feast" in player.listen()
        yield player


def test_the_quest_from_start_to_end(player):
    player.walk((10, 11), (12, 11))
    assert "no names" in player.talk("Who took it?", "I will.")
    player.walk(*EAST)
    assert "collector" in player.talk("Thief!")
    player.walk(*WEST, (8, 11), (7, 7))
    assert "three red mushrooms" in player.talk()
    assert player.goal.endswith("0 of 3")

    player.walk((8, 11), *EAST[:3], (29, 10), (29, 4), (29, 9), (29, 14), (31, 14), (35, 15), (33, 13))
    assert player.goal.endswith("3 of 3")
    player.walk(*WEST, (8, 11), (7, 7))
    assert "mushroom pie" in player.talk()
    player.walk((8, 11), *EAST)
    assert "preen" in player.talk("Come to the feast.")

    player.walk(*WEST, (10, 11), (10, 10))
    player.tap("Talk")
    player.driver.run_until(lambda: player.line, fps=12)
    assert player.game.scene.ambient_light.hex == "#6a62a8"
    assert "guest of honour" in player.listen("Play again")
    player.driver.run(15, fps=12)
    assert "Elder Wren" in player.goal and "harvest feast" in player.line.text


def test_a_click_chooses_and_nobody_walks_while_talking(player):
    player.walk((10, 11), (12, 11))
    place = player.game.scene.find("hero").position
    player.driver.press("Walk", (-1, 0))
    for _ in range(4):
        player.tap("Talk")
    assert player.choice == "I will."
    assert player.game.scene.find("hero").position.distance_to(place) < 2
    player.driver.click_on("Not now.")
    player.driver.run(2)
    assert not player.line and "Elder Wren" in player.goal


def test_w_s_and_e_choose_too(player):
    player.walk((10, 11), (12, 11))
    for key in "EEEESSW":
        player.tap(tw.Place[key])
    assert player.choice == "Who took it?"
    player.tap(tw.Place.E)
    assert "no names" in player.line.text


def test_the_sign_reads_from_the_map_and_the_river_blocks(player):
    player.walk((10, 11), (17, 11), (18, 10))
    assert "lend the crow" in player.talk()
    player.walk((19, 13))
    player.driver.press("Walk", (1, 0))
    player.driver.run(20, fps=15)
    assert player.game.scene.find("hero").x == pytest.approx(21 * 16 - 4, abs=0.2)


@pytest.mark.window
def test_the_dialogue_box_shows_and_closes_in_a_real_window(desktop):  # noqa: F811
    program = desktop.tickwright("run", FOLDER, "--mute", "--renderer", "cpu")
    window = desktop.window("Mossbrook", program)

    def has_box(picture):
        return tuple(picture[660, 900]) == (0xFB, 0xEF, 0xD0)

    window.wait_for(has_box, "the box")
    window.wait_until(lambda: window.tap("space") or not has_box(window.screenshot()), "no box")
    window.close()
    assert program.wait() == 0, program.output
