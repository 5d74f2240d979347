from collections import deque
from pathlib import Path

import pytest

import tickwright as tw
from tickwright.testing import Driver

FOLDER = Path(__file__).parents[2] / "examples" / "puzzle"


@pytest.fixture
def driver():
    with tw.Game.load(FOLDER) as game:
        driver = Driver(game)
        driver.run(2)
        yield driver


def puzzle(driver):
    from main import Puzzle

    return driver.game.scene.get(Puzzle)


def tap(driver, *actions):
    for action in actions:
        driver.tap(action)
        driver.run(1)


def shortest_solution(board):
    from rules import MOVES

    queue, seen = deque([(board, ())]), set()
    while queue:
        board, moves = queue.popleft()
        if board.is_solved:
            return moves
        for move in MOVES:
            if (after := board.after(move)) and (key := (after.hedgehog, frozenset(after.pots))) not in seen:
                seen.add(key)
                queue.append((after, (*moves, move)))
    raise AssertionError("the level cannot be solved")


def test_every_garden_is_solved_at_par_and_the_game_starts_again(driver):
    from levels import LEVELS
    from main import Ending

    for level in LEVELS:
        assert puzzle(driver).level == level
        tap(driver, *shortest_solution(puzzle(driver).board))
        driver.run(6, fps=10)
        assert {pot.get(tw.Animator).animation for pot in puzzle(driver).garden.pots} == {"bloom"}
        tap(driver, "Next")
        driver.run(8, fps=10)
    assert driver.game.scene.get(Ending).scores == [level.par for level in LEVELS]
    tap(driver, "Next")
    driver.run(8, fps=10)
    assert (puzzle(driver).level, puzzle(driver).progress.moves) == (LEVELS[0], [])


def test_a_new_game_resumes_the_save_and_can_undo_it(driver):
    tap(driver, "Right", "Right", "Up", "Up")  # the last is into the hedge
    with tw.Game.load(FOLDER) as game:
        game.storage.save("progress", driver.game.storage.load("progress"))
        game.scenes.replace(game.scene, "main:build")
        later = Driver(game)
        later.run(2)
        garden = puzzle(later).garden
        assert (garden.hedgehog.position, garden.pots[0].position) == ((64, 16), (80, 32))
        tap(later, "Undo", "Undo")
        later.run(3)
        assert 64 < garden.pots[0].x < 80
        later.run(10)
        assert (garden.hedgehog.position, garden.pots[0].position) == ((48, 32), (64, 32))
        tap(later, "Restart")
        assert game.storage.load("progress")["moves"] == []


def test_a_held_undo_goes_back_through_every_move(driver):
    start = puzzle(driver).board
    tap(driver, "Right", *["Up", "Down"] * 20)
    assert len(puzzle(driver).history) == 41 and puzzle(driver).board != start
    driver.press("Undo")
    driver.run(10, fps=8)
    assert 25 < len(puzzle(driver).progress.moves) == len(puzzle(driver).history) < 35
    driver.run(40, fps=8)
    assert puzzle(driver).board == start and driver.game.storage.load("progress")["moves"] == []
    assert [thing.position for thing in puzzle(driver).garden.things] == [(32, 32), (48, 32), (48, 48)]
    driver.release("Undo")
    tap(driver, "Down")
    assert puzzle(driver).progress.moves == ["Down"]


def test_a_held_key_walks_on(driver):
    driver.press("Right")
    driver.run(60)
    assert puzzle(driver).progress.moves == ["Right"] * 3


@pytest.mark.parametrize(
    ("saved", "moves"),
    [
        ("nonsense", []),
        ({"level": 99, "moves": [], "scores": []}, []),
        ({"level": 0, "moves": ["Up", "Up", "Left"], "scores": []}, ["Up"]),
        ({"level": 0, "moves": ["Down", [7]], "scores": []}, ["Down"]),
    ],
)
def test_a_save_that_does_not_fit_keeps_what_it_can(driver, saved, moves):
    driver.game.storage.save("progress", saved)
    driver.game.scenes.replace(driver.game.scene, "main:build")
    driver.run(2)
    assert (puzzle(driver).progress.level, puzzle(driver).progress.moves) == (0, moves)
