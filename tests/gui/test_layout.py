"""Where widgets go."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.art import write_image
from support.widgets import buttons, drawn, texts

import tickwright as tw
from tickwright import gui
from tickwright.gui import containers, flow
from tickwright.gui.layout import share
from tickwright.gui.placing import size_of
from tickwright.testing import Driver


def block(width, height, **options):
    return gui.Bar(width=width, height=height, **options)


def test_importing_it_loads_no_qt():
    code = "import sys; from tickwright import gui; assert not {'PySide6', 'wgpu'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("anchor", "place"),
    [
        (None, (590, 335)),
        ("center", (590, 335)),
        ("top_left", (12, 12)),
        ("top", (590, 12)),
        ("right", (1168, 335)),
        ("bottom_right", (1168, 658)),
    ],
)
def test_anchors(ui, anchor, place):
    assert ui.add(block(100, 50, anchor=anchor)).rect == (*place, 100, 50)


def test_fill_offset_and_lengths(ui):
    assert ui.add(gui.Panel(anchor="fill")).rect == (0, 0, 1280, 720)
    assert ui.add(block("50%", "2em", anchor="top_left", offset=(3, 4))).rect == (15, 16, 628, 40)


def test_a_column_stretches_and_a_row_centres(ui):
    wide, free, fixed = block(200, 10), gui.Bar(height=20), block(50, 30)
    column = ui.add(gui.Column(wide, free, fixed, gap=5, padding=10, anchor="top_left"))
    assert column.rect == (12, 12, 220, 90)
    assert [wide.rect, free.rect, fixed.rect] == [(22, 22, 200, 10), (22, 37, 200, 20), (97, 62, 50, 30)]
    ui.add(gui.Row(wide, fixed, gap=5, anchor="top_left"))
    assert [wide.rect, fixed.rect] == [(12, 22, 200, 10), (217, 12, 50, 30)]
    assert column.children == (free,)


@pytest.mark.parametrize(
    ("justify", "lefts"), [("start", [0, 10]), ("center", [40, 50]), ("end", [80, 90]), ("spread", [0, 90])]
)
def test_justify(ui, justify, lefts):
    row = ui.add(gui.Row(block(10, 10), block(10, 10), width=100, gap=0, justify=justify))
    assert [child.rect.x - row.rect.x for child in row.children] == lefts


def test_grow_shares_the_spare_room(ui):
    row = ui.add(gui.Row(block(10, 1), block(10, 1, grow=1), block(10, 1, grow=3), width=110, gap=0))
    assert [child.rect.width for child in row.children] == [10, 30, 70]


def test_a_grid_lines_cells_up(ui):
    cells = [block(10, 10), block(30, 20), block(40, 10), block(30, 10), block(40, 4)]
    assert ui.add(gui.Grid(*cells, columns=2, gap=2, anchor="top_left")).rect == (12, 12, 72, 38)
    assert [cell.rect[:2] for cell in cells] == [(27, 17), (54, 12), (12, 34), (54, 34), (12, 46)]


def test_an_anchored_child_is_pinned_over_its_parent(ui):
    slot = ui.add(gui.Button(width=60, height=60))
    count = slot.add(block(10, 10, anchor="bottom_right"))
    assert (count.rect.right, count.rect.bottom) == (slot.rect.right, slot.rect.bottom)


def test_layout_follows_every_change(ui):
    label, below = gui.Label("a"), block(1, 10)
    column = ui.add(gui.Column(gui.Row(gui.Column(label)), below, anchor="top_left", gap=0))
    line, narrow = label.rect.height, column.rect.width
    label.text = "a much longer text\nof two lines"
    assert column.rect.width > 5 * narrow and below.rect.y == pytest.approx(12 + 2 * line, abs=1)
    label.visible = False
    assert below.rect.y == 12 and label.rect == (0, 0, 0, 0)
    label.visible = True
    label.remove()
    assert (column.rect.height, label.parent, column.parent) == (10, None, None)


def test_text_wraps_in_the_room_that_a_row_leaves(game, ui, driver):
    write_image("face.png", (100, 50))
    label = gui.Label("word " * 60)
    panel = ui.add(gui.Panel(gui.Row(gui.Picture("face.png"), label), width=400))
    driver.run(1)
    assert label.rect.right <= panel.rect.right - 20 and label.rect.height > 100
    assert panel.rect.height == label.rect.height + 40
    assert drawn(game)[0].style.wrap == label.rect.width


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99)), min_size=1, max_size=6), st.integers(0, 300)
)
def test_sharing_fills_the_room_and_respects_the_least(parts, room):
    wanted, least = [max(part) for part in parts], [min(part) for part in parts]
    lengths = share(room, wanted, least, [0] * len(parts))
    assert all(low <= length <= high for low, length, high in zip(least, lengths, wanted, strict=True))
    assert sum(lengths) == pytest.approx(min(max(room, sum(least)), sum(wanted)))


@pytest.mark.parametrize("size", [(320, 180), (1280, 720), (3840, 2160)])
def test_widgets_scale_with_the_view(size):
    with tw.Game(tw.Settings(view=tw.View(*size))) as game:
        clicked, driver = [], Driver(game)
        menu = game.scene.gui.add(gui.Panel(gui.Label("Paused"), *buttons("abcde", clicked)))
        rect = menu.rect
        assert rect.center == pytest.approx((size[0] / 2, size[1] / 2), abs=1)
        assert 0.3 < rect.height / size[1] < 0.7
        for window in ((640, 360, 1), (1000, 1000, 1.5)):
            driver.resize(*window)
            driver.click_on("e")
            driver.run(1)
            assert menu.rect == rect
        assert clicked == ["e", "e"]


def test_with_no_view_widgets_follow_the_window(ui, driver):
    button = ui.add(gui.Button("Play"))
    driver.resize(3840, 2160)
    driver.run(1)
    assert button.rect.center == pytest.approx((1920, 1080), abs=1) and button.rect.height == 120


def test_right_to_left(game, ui, driver, caplog):
    first, label = block(10, 10), gui.Label("שלום", width=300, align="start")
    row = ui.add(gui.Row(first, label))
    driver.run(1)
    assert first.rect.x == row.rect.x and drawn(game)[0].x > label.rect.center.x
    ui.theme.right_to_left = True
    assert first.rect.right == row.rect.right


def test_a_long_list_draws_only_the_rows_in_view(game, ui, driver):
    rows = ui.add(gui.Scroll(gui.Column(*(gui.Label(f"row {n}") for n in range(400))), height=100))
    rows.position = 1e6
    driver.run(1)
    assert "row 399" in texts(game) and len(texts(game)) < 8
    assert rows.children[0].children[-1].rect.bottom == rows.rect.bottom


def test_a_list_shrinks_to_keep_its_panel_on_the_screen(ui):
    panel = ui.add(
        gui.Panel(gui.Label("Title"), gui.Scroll(*buttons(map(str, range(40)))), *buttons(["back"]))
    )
    assert (panel.rect.y, panel.rect.bottom) == (12, 708)
    assert ui.find("back").rect == pytest.approx((panel.rect.x + 20, 648, panel.rect.width - 40, 40))


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (lambda: gui.Label(anchor="centre"), ValueError, "Did you mean 'center'"),
        (lambda: gui.Button("a", on_clik=print), TypeError, "Did you mean 'on_click'"),
        (lambda: gui.Button("a", on_click="quit"), TypeError, "is a function"),
        (lambda: gui.Label(width="wide"), ValueError, "12em"),
        (lambda: gui.Column([gui.Label()]), TypeError, "Unpack a list"),
        (lambda: gui.Grid(columns=0), ValueError, "Grid.columns"),
        (lambda: gui.Slider(1, 0), ValueError, "minimum comes first"),
        (lambda: gui.Slider(format="{value}"), ValueError, "formats one number"),
        (lambda: gui.Choice("ab"), TypeError, "a list of values"),
        (lambda: gui.Choice(["a"], "b"), ValueError, "not among the options"),
        (lambda: setattr(gui.Label(), "colour", "red"), AttributeError, "Did you mean 'color'"),
        (lambda: setattr(gui.Label(), "rect", (0, 0, 1, 1)), AttributeError, "read-only"),
        (lambda: gui.Theme(accent="red"), TypeError, "accent_color"),
        (lambda: gui.Button().focus(), RuntimeError, "before it is added"),
    ],
)
def test_mistakes_are_named(make, error, words):
    with pytest.raises(error, match=words):
        make()


def test_a_widget_cannot_hold_itself_or_nest_without_end():
    inner = gui.Column()
    outer = gui.Column(inner)
    with pytest.raises(ValueError, match="inside itself"):
        inner.add(outer)
    with pytest.raises(ValueError, match="at most 50 deep"):
        for _ in range(60):
            outer = gui.Column(outer)


def test_a_subclass_can_change_defaults(ui):
    class Wide(gui.Button):
        width = 300

    button = ui.add(Wide("a"))
    assert button.rect.width == 300
    button.width = 200
    assert button.rect.width == 200


def test_a_change_to_a_long_list_looks_at_few_rows(ui, driver, monkeypatch):
    rows = ui.add(gui.Scroll(*(gui.Label(f"Row {number}") for number in range(1000)), height=100))
    driver.run(1)
    pitch, asked = rows.children[1].rect.y - rows.rect.y, set()
    for module in (containers, flow):
        monkeypatch.setattr(module, "size_of", lambda row, limit: asked.add(row) or size_of(row, limit))
    last = rows.add(gui.Label("Row"))
    rows.add(gui.Label("Row"), 500)
    rows.children[0].remove()
    rows.children[700].visible = False
    driver.run(1)
    assert last.rect.y - rows.rect.y == 999 * pitch and len(asked) < 20
