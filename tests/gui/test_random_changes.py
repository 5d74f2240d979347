"""Whatever is changed, and in whatever order, what is remembered equals what is worked out afresh."""

import random

import pytest

import tickwright as tw
from tickwright import Key, gui
from tickwright.frame.compare import are_equal
from tickwright.gui.subsystem import tree_of

TEXTS = ["", "a", "some words", "a text that is long enough to wrap in a narrow place " * 2]
FIELDS = {
    "visible": [True, True, False],
    "enabled": [True, True, False],
    "modal": [False, False, False, True],
    "anchor": [None, None, None, "top_left", "bottom", "fill"],
    "autofocus": [None, True],
    "width": [None, None, 0, 90, "40%"],
    "height": [None, None, 0, 70],
    "grow": [0, 1],
    "offset": [(0, 0), (7, -3)],
    "opacity": [1, 0.5],
    "name": ["", "a", "b"],
    "theme": [None, gui.Theme(font_size="0.5em"), gui.Theme(right_to_left=True)],
    "text": TEXTS,
    "label": TEXTS,
    "align": ["start", "center", "end"],
    "gap": [None, 0, 30],
    "position": [0, 50, 1e6],
}
KINDS = [gui.Column, gui.Row, gui.Grid, gui.Panel, gui.Scroll] * 2
KINDS += [
    gui.Label,
    gui.Bar,
    gui.Picture,
    gui.Toggle,
    gui.Slider,
    gui.Choice,
    gui.TextField,
    *[gui.Button] * 3,
]
KEYS = [Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT, Key.TAB, Key.PAGE_DOWN, Key.ENTER, Key.ESCAPE]


def change(dice, ui, driver, widgets):
    widget, roll = dice.choice(widgets), dice.random()
    holders = [each for each in widgets if isinstance(each, tuple(KINDS[:5]))]
    if roll < 0.25:
        new = dice.choice(KINDS)()
        if hasattr(new, "on_click"):
            new.on_click = dice.choice(widgets).remove
        widgets.append(dice.choice([ui, *holders, *holders]).add(new))
    elif roll < 0.28:
        widget.remove()
    elif roll < 0.33:
        (dice.choice(holders) if not widget.children and widget not in holders else ui).add(widget)
    elif roll < 0.7:
        name = dice.choice([name for name in FIELDS if hasattr(widget, name)])
        setattr(widget, name, dice.choice(FIELDS[name]))
    elif roll < 0.75 and widget.rect.width:
        widget.focus()
    elif roll < 0.85:
        driver.move_pointer(*widget.rect.center)
        dice.choice((driver.press, driver.release, driver.tap))(tw.MouseButton.LEFT)
        driver.scroll(y=dice.choice((-1, 1)))
    else:
        driver.tap(dice.choice(KEYS))


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.soak) for n in range(6, 200))]
)
def test_nothing_goes_stale(ui, driver, seed):
    dice, tree = random.Random(seed), tree_of(ui)
    widgets = [ui.add(gui.Panel())]
    for _ in range(80):
        for _ in range(dice.randrange(1, 6)):
            change(dice, ui, driver, widgets)
        driver.run(1)
        kept, rects, focused = tree.groups, [widget.rect for widget in widgets], ui.focused
        assert focused is None or (focused.rect != (0, 0, 0, 0) and focused.enabled)
        if dice.random() < 0.3:
            tree.restyle()
            assert [widget.rect for widget in widgets] == rects
            assert are_equal(tree.paint(), kept) and ui.focused is focused
