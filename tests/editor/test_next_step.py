"""After each step of making a level, the editor shows what the next one needs."""

import json

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractSlider
from support.editor_game import open_editor  # noqa: F401
from support.game_folders import write_folder
from support.linked_game import no_inspection  # noqa: F401

from tickwright.editor.model import rules
from tickwright.fields.frozen import freeze

SPOT = rules.Spot(0, "actuators")
RULE = {"sensors": ["Always"], "actuators": [{"type": "Motion", "move": [1, 0]}]}
LEVEL = [
    {"id": "hero", "name": "hero", "components": [{"type": "Bricks", "rules": [RULE] * 6}]},
    {"id": "hud", "prefab": "prefabs/hud.json"},
    {"id": "group", "name": "group", "children": [{"id": "part", "name": "part"}]},
]
GAME = {
    "config/game.json": '{"startScene": "scenes/level-1.json"}',
    "scenes/level-1.json": json.dumps({"entities": LEVEL}),
    "prefabs/hud.json": '{"entities": [{"id": "hud", "children": [{"id": "score"}]}]}',
}


@pytest.fixture
def window(open_editor, no_inspection, tmp_path):  # noqa: F811
    write_folder(tmp_path / "game", GAME)
    return open_editor(tmp_path / "game")


def test_a_selection_shows_its_fields_and_what_is_added_scrolls_into_view(window, qtbot):
    def is_in_view(widget):
        view = window.bricks.area.viewport()
        return widget.isVisible() and view.rect().contains(widget.mapTo(view, QPoint(1, widget.height() - 1)))

    window.show_panel(window.tiles)
    window.session.select(["hero"])
    assert window.inspector.isVisible()
    window.show_panel(window.bricks)
    window.bricks.add_rule()
    card = window.bricks.cards[6]
    qtbot.waitUntil(lambda: is_in_view(card.adders["sensors"]))
    note = window.bricks.cards[0].bricks["actuators"][0].mistake
    note.setText("A\nlayout\nthat\nis\nlate")
    with qtbot.waitSignal((bar := window.bricks.area.verticalScrollBar()).rangeChanged):
        note.show()
    qtbot.waitUntil(lambda: is_in_view(card))

    bar.triggerAction(QAbstractSlider.SliderAction.SliderToMinimum)
    with qtbot.waitSignal(bar.rangeChanged):
        note.hide()
    qtbot.wait(10)
    assert bar.value() == 0


def test_a_rule_keeps_its_bricks_in_place_when_one_gets_a_mistake(window, qtbot):
    window.session.select(["hero"])
    window.show_panel(window.bricks)
    window.bricks.change("Jump", lambda old: rules.spliced(old, SPOT, 1, freeze({"type": "Jump"})))
    qtbot.wait(20)
    window.bricks.change("Set", lambda old: rules.with_field(old, SPOT, "height", -5))
    bricks = [each for (each,) in window.bricks.cards[0].bricks.values()]
    qtbot.waitUntil(lambda: bricks[2].height() > 50)
    assert window.bricks.isVisible() and all(each.height() >= 30 for each in bricks)


def test_a_second_level_gets_a_free_name_and_a_short_notice(window):
    first, tree = window.session.tab, window.tree
    window.documents.new_scene()
    window.answers.next = [""]
    window.documents.make_start_scene()
    assert window.session.settings.start_scene == "scenes/level-2.json"
    window.session.undo()
    assert window.notice.text() == "Restored config/game.json."
    window.documents.show(first)
    assert [tree.view.isExpanded(tree.rows.index_of(id)) for id in ("hud", "group")] == [False, True]
