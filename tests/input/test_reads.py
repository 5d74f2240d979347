"""What game code has read of the keyboard."""

import pytest

from tickwright.input import Binding, Input, Key, MouseButton, Place
from tickwright.input.events import KeyChanged, MovedKeyChanged, PointerMoved, TextTyped
from tickwright.input.input import reads_of
from tickwright.input.profile import InputProfile


@pytest.fixture
def input():
    input = Input(InputProfile(), tuple, tuple)
    input.define("Move", Binding.vector("PlaceW", "PlaceS", "PlaceA", "PlaceD"))
    input.define("Run", Binding.axis("A", "D"))
    input.define("Choose", Binding.axis("Up", "Down"))
    input.define("Paste", "Ctrl+V")
    return input


def test_a_key_is_covered_once_it_is_bound_or_asked_for(input):
    reads = reads_of(input)
    for event in (
        MovedKeyChanged(Key.Z, True, Place.W),
        KeyChanged(Key.RIGHT_CTRL, True),
        PointerMoved(1, 2),
    ):
        assert reads.covers(event, 1)
    asks = {Key.P: input.is_down, Key.Q: input.was_pressed, Key.R: input.was_released}
    for key, ask in asks.items():
        count = reads.count
        assert not reads.covers(KeyChanged(key, True), 1)
        ask(key)
        assert reads.covers(KeyChanged(key, True), 1) and reads.count > count


@pytest.mark.parametrize(("name", "event"), [("text", TextTyped("p")), ("pressed", KeyChanged(Key.P, True))])
def test_text_and_presses_are_covered_in_the_frames_over_which_they_were_read(input, name, event):
    for _ in range(3):
        input._begin_frame([event, KeyChanged(Key.P, False)], False)
        if reads_of(input).presses.frame == 1:
            input._presses.begin_step()
    input._presses.begin_step()
    assert len(getattr(input, name)) == 2
    assert [reads_of(input).covers(event, frame) for frame in (1, 2, 3)] == [False, True, True]


@pytest.mark.parametrize(
    ("ask", "is_typing"),
    [
        (lambda input: input.text, True),
        (lambda input: (input.text, input.was_pressed(Key.R), input.is_down("Paste")), True),
        (lambda input: (input.text, input.axis("Choose"), input.is_down(MouseButton.LEFT)), True),
        (lambda input: input.pressed, False),
        (lambda input: (input.text, input.vector("Move")), False),
        (lambda input: (input.text, input.axis("Run")), False),
        (lambda input: (input.text, input.is_down(Key.W)), False),
    ],
)
def test_a_game_is_typed_into_while_it_reads_text_and_does_not_steer_by_letters(input, ask, is_typing):
    reads = reads_of(input)
    ask(input)
    assert [reads.is_typing(seconds) for seconds in (0, 0.05, 5)] == [is_typing, is_typing, False]
    assert input.text == ""
    assert reads.is_typing(5.2)
