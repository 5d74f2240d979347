"""Editing the rules of a prefab's instance, and of the prefab under it."""
# ruff: noqa: F811

import json

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton
from support.editor_game import open_editor  # noqa: F401
from support.game_folders import write_folder

import tickwright as tw
from tickwright.editor.model import rules


def rule(x, **more):
    return {"sensors": ["Always"], "actuators": [{"type": "Motion", "move": [x, 0]}], **more}


def prefab_text(*given):
    bricks = {"type": "Bricks", "rules": given, "properties": {"lives": 3, "score": 0}}
    root = {"id": "root", "name": "root", "components": [bricks]}
    return json.dumps({"entities": [root | {"children": [root | {"id": "inner", "name": "inner"}]}]})


@pytest.fixture
def editor(open_editor, tmp_path):
    files = {
        "config/game.json": '{"startScene": "scenes/main.json"}',
        "scenes/main.json": '{"entities": [{"id": "it", "prefab": "prefabs/p.json"}]}',
        "prefabs/p.json": prefab_text(rule(1), rule(10)),
    }
    window = open_editor(write_folder(tmp_path, files))
    window.session.select(["it"])
    return window


def motion(editor, number):
    card = editor.bricks.cards[number].bricks["actuators"][0]
    if card.spot not in editor.bricks.opened:
        QTest.mouseClick(card, Qt.MouseButton.LeftButton, pos=QPoint(12, 12))
    return card


def set_move(editor, number, x):
    motion(editor, number).form.rows["move"].field.commit((x, 0))


def choose(card, text):
    (menu,) = [b.menu() for b in card.findChildren(QToolButton) if b.accessibleName() == "More for this rule"]
    menu.aboutToShow.emit()
    next(item for item in menu.actions() if item.text() == text).trigger()


def replace_prefab(editor, *given):
    (editor.session.folder / "prefabs/p.json").write_text(prefab_text(*given))
    editor.project.library.refresh()


def speed_in_the_game(editor, name="root"):
    assert editor.documents.save()
    with tw.Game.load(editor.session.folder) as game:
        entity = game.scene.find(name)
        game.tick(1 / 60)
        before = entity.x
        game.tick(1 / 60)
        return entity.x - before


@pytest.mark.parametrize(("id", "name"), [("it", "root"), ("it/inner", "inner")])
def test_one_value_is_overridden_marked_and_reverted(editor, id, name):
    first = editor.session.document
    editor.session.select([id])
    set_move(editor, 1, 20)
    replace_prefab(editor, rule(100), rule(10), rule(1))
    assert speed_in_the_game(editor, name) == 121
    assert "Always" not in json.dumps(editor.session.store.file.read_text()).replace("Always#", "")
    assert [card.revert.isVisibleTo(card) for card in editor.bricks.cards] == [False, True, False]
    card = motion(editor, 1)
    assert card.name.property("overridden")
    assert [key for key, row in card.form.rows.items() if row.name.property("overridden")] == ["move"]
    for button in (card.form.rows["move"].reset, card.revert, editor.bricks.cards[1].revert):
        button.click()
        assert editor.session.document == first
        editor.session.undo()


def test_an_override_holds_through_any_edit_of_the_prefab_in_the_editor(editor):
    set_move(editor, 1, 20)
    editor.documents.save()
    editor.documents.open("prefabs/p.json")
    editor.session.select(["root"])
    set_move(editor, 1, 11)
    editor.bricks.cards[1].name.commit("Run")
    choose(editor.bricks.cards[1], "Move up")
    choose(editor.bricks.cards[0], "Duplicate rule")
    choose(editor.bricks.cards[2], "Delete rule")
    spot = rules.Spot(0, "actuators")
    editor.bricks.change("Copy", lambda old: rules.rewired(old, spot, spot, copy=True))
    editor.bricks.add_rule()
    editor.documents.save()
    editor.documents.open("scenes/main.json")
    assert speed_in_the_game(editor) == 11 + 20 + 11


def test_added_removed_and_moved_rules_leave_the_instance_with_its_prefab(editor):
    first = editor.session.document
    choose(editor.bricks.cards[1], "Duplicate rule")
    set_move(editor, 2, 1000)
    choose(editor.bricks.cards[2], "Move up")
    choose(editor.bricks.cards[0], "Delete rule")
    replace_prefab(editor, rule(1), rule(10), rule(100))
    assert speed_in_the_game(editor) == 1110
    assert [card.tag.text() for card in editor.bricks.cards] == ["not in the prefab", "", ""]
    while editor.bricks.notes.shown:
        editor.bricks.notes.shown[0].call()
    choose(editor.bricks.cards[3], "Delete rule")
    assert editor.session.document == first


def test_a_change_whose_rule_is_gone_is_shown_and_kept(editor):
    set_move(editor, 1, 20)
    replace_prefab(editor, rule(1))
    set_move(editor, 0, 2)
    assert [note.is_warning for note in editor.bricks.notes.shown] == [True]
    replace_prefab(editor, rule(1), rule(10))
    assert speed_in_the_game(editor) == 22 and not editor.bricks.notes.shown


def test_an_instance_with_its_own_list_says_so_and_can_give_it_up(editor):
    first = editor.session.document
    editor.bricks.edit("Copy", lambda listing: listing.with_fields({"rules": [rule(5)]}))
    set_move(editor, 0, 6)
    assert speed_in_the_game(editor) == 6
    (note,) = editor.bricks.notes.shown
    note.call()
    assert editor.session.document == first


def test_one_property_is_overridden_and_the_prefabs_cannot_be_removed(editor):
    field = editor.bricks.form.rows["properties"].field
    field.rows[0][2].commit(9)
    assert editor.session.document.entities[0].components[0].fields == {"properties": {"lives": 9}}
    field._remove(1)
    assert field.value == {"lives": 9, "score": 0} and "is the prefab's" in editor.console.lines[-1][0]
