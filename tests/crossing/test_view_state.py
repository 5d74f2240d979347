"""`game.ui`, ViewState and commands where there is no UI. With one, see tests/host/test_link.py."""

import numpy as np
import pytest
from support.crossing_types import Bag, Frozen, Loose, Lost, Score, Slim, Suit, Won, add, fail

import tickwright as tw


def test_a_post_runs_at_once_and_its_error_is_logged(game, caplog):
    seen = []
    game.ui.post(lambda *args: seen.append(args), 1, game)
    game.ui.post(fail)
    assert seen == [(1, game)]
    assert "on purpose" in caplog.text
    with pytest.raises(TypeError, match="takes a function"):
        game.ui.post(None)


def test_a_handler_is_told_of_changes_only(game):
    state, seen = tw.ViewState(game.ui, Score(0)), []
    subscription = state.subscribe(seen.append)
    for points in (0, 1, 1, 2):
        state.publish(Score(points))
    subscription.cancel()
    subscription.cancel()
    state.publish(Score(3))
    assert seen == [Score(1), Score(2)]
    assert state.value == game._runtime.ui.snapshot(Score) == Score(3)


def test_another_kind_of_named_tuple_is_a_change(game):
    state = tw.ViewState(game.ui, Lost(3))
    state.publish(Won(3))
    assert type(state.value) is Won


def test_a_failing_handler_does_not_stop_the_others(game, caplog):
    state, seen = tw.ViewState(game.ui, 0), []
    state.subscribe(fail)
    state.subscribe(seen.append)
    state.publish(1)
    assert seen == [1]
    assert len(caplog.records) == 1


def test_a_handler_that_publishes_leaves_the_others_with_the_newest(game):
    state, seen = tw.ViewState(game.ui, 0), []
    state.subscribe(lambda value: state.publish(min(value, 10)))
    state.subscribe(seen.append)
    state.publish(99)
    assert seen == [10]


@pytest.mark.parametrize(
    "snapshot",
    [None, 1.5, "a", b"a", Suit.SPADES, (1, (2,)), frozenset({1}), Slim(1), Frozen(Won(1)), np.int64(3)],
    ids=repr,
)
def test_what_cannot_change_is_a_snapshot(game, snapshot):
    assert tw.ViewState(game.ui, snapshot).value is snapshot


@pytest.mark.parametrize(
    ("snapshot", "words"),
    [
        ([], "this list can"),
        ({}, "this dict can"),
        (set(), "this set can"),
        (bytearray(), "this bytearray can"),
        (np.zeros(2), "this ndarray can"),
        (object(), "this object can"),
        (Bag(1), "frozen=True"),
        (Loose(1), "frozen=True"),
        (Score((1, [2])), r"list at Score.points\[1\]"),
        (Won(Frozen({})), "dict at Won.level.value"),
    ],
    ids=range(10),
)
def test_what_can_change_in_place_is_refused(game, snapshot, words):
    with pytest.raises(TypeError, match=words):
        tw.ViewState(game.ui, snapshot)
    state = tw.ViewState(game.ui, 0)
    with pytest.raises(TypeError, match=words):
        state.publish(snapshot)
    assert state.value == 0


def test_a_view_state_wants_the_ui_not_the_game(game):
    with pytest.raises(TypeError, match=r"game\.ui"):
        tw.ViewState(game, 0)


def test_a_command_stays_an_ordinary_function(game):
    assert add(game, 1, 2) == (3, True)


async def waits(game):
    pass


@pytest.mark.parametrize("function", [lambda game: 0, Bag.__post_init__, Bag, waits])
def test_only_a_plain_module_level_function_is_a_command(function):
    with pytest.raises(TypeError, match="cannot be a command"):
        tw.command(function)


def test_a_misspelled_attribute_is_an_error(game):
    with pytest.raises(AttributeError, match="Did you mean 'title'"):
        game.ui.titel = "Level 2"
    with pytest.raises(AttributeError, match="read-only"):
        tw.ViewState[int](game.ui, 1).value = 2
