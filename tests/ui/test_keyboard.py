import pytest
from PySide6.QtCore import Qt

from tickwright.input.keys import Key
from tickwright.ui.keyboard import Keyboard, Stroke

K = Qt.Key


@pytest.mark.parametrize(
    ("platform", "stroke", "key"),
    [
        ("linux", Stroke(K.Key_A, 38), Key.A),
        ("linux", Stroke(K.Key_Backtab, 23, shifted=True), Key.TAB),
        ("linux", Stroke(K.Key_Exclam, 10, shifted=True), Key.D1),
        ("linux", Stroke(K.Key_Question, 61, shifted=True), Key.SLASH),
        ("linux", Stroke(K.Key_Equal, 21), Key.PLUS),
        ("linux", Stroke(K.Key_Shift, 50), Key.LEFT_SHIFT),
        ("linux", Stroke(K.Key_Shift, 62), Key.RIGHT_SHIFT),
        ("linux", Stroke(K.Key_Control, 105), Key.RIGHT_CTRL),
        ("linux", Stroke(K.Key_Meta, 64, shifted=True), Key.LEFT_ALT),  # X11 calls Shift+Alt "Meta"
        ("linux", Stroke(K.Key_Control, 66), Key.LEFT_CTRL),  # Caps Lock made into Ctrl
        ("linux", Stroke(K.Key_4, 83, keypad=True), Key.NUMPAD_4),
        ("linux", Stroke(K.Key_Left, 83, keypad=True), Key.NUMPAD_4),
        ("linux", Stroke(K.Key_Plus, 86, keypad=True), Key.NUMPAD_ADD),
        ("linux", Stroke(K.Key_Enter, 104, keypad=True), Key.NUMPAD_ENTER),
        ("linux", Stroke(K.Key_Z, 25), Key.Z),  # French: the letter on the key
        ("linux", Stroke(K.Key_Ampersand, 10), Key.D1),  # French: digits need Shift
        ("linux", Stroke(K.Key_Minus, 15), Key.D6),
        ("linux", Stroke(ord("Ц"), 25), Key.W),  # Russian: the place
        ("linux", Stroke(K.Key_Odiaeresis, 47), Key.SEMICOLON),
        ("linux", Stroke(K.Key_VolumeUp, 123), None),
        ("win32", Stroke(K.Key_Control, 0xE01D), Key.RIGHT_CTRL),
        ("win32", Stroke(K.Key_At, 3, shifted=True), Key.D2),
        ("darwin", Stroke(K.Key_Control, 55), Key.LEFT_META),  # Qt calls Command "Control"
        ("darwin", Stroke(K.Key_Left, 123, keypad=True), Key.LEFT),
        ("darwin", Stroke(ord("Ф"), 0), Key.A),
        ("linux", Stroke(K.Key_Exclam, shifted=True), Key.D1),  # made up, with no place
    ],
)
def test_names(platform, stroke, key):
    assert Keyboard(platform).name(stroke) is key


def test_every_key_that_qt_can_report_has_a_stroke():
    keyboard = Keyboard("linux")
    strokes = [Stroke(symbol.value, keypad=keypad) for symbol in K for keypad in (False, True)]
    strokes += [Stroke(K.Key_Shift, code) for code in range(140)]
    either_side = {Key.SHIFT, Key.CTRL, Key.ALT, Key.META}
    assert set(Key) - {keyboard.name(stroke) for stroke in strokes} == either_side


def test_a_key_goes_up_under_its_first_name_when_the_layout_changes():
    keyboard = Keyboard("linux")
    assert keyboard.press(Stroke(K.Key_Z, 25)) is Key.Z
    assert keyboard.press(Stroke(K.Key_Z, 25)) is None
    assert keyboard.release(Stroke(K.Key_W, 25)) is Key.Z
    assert keyboard.release(Stroke(K.Key_W, 25)) is None


def test_shift_does_not_rename_a_punctuation_key():
    german = Keyboard("linux")
    assert german.name(Stroke(K.Key_Plus, 35)) is Key.PLUS
    assert german.name(Stroke(K.Key_Asterisk, 35, shifted=True)) is Key.PLUS
