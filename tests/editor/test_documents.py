"""Opening, saving, recovery, and game code that misbehaves."""
# ruff: noqa: F811

from support.editor_game import SCENE, editor, open_editor, write_game  # noqa: F401
from support.game_folders import write_folder

import tickwright as tw
from tickwright.editor import inspection


def test_closing_asks_first(editor):
    editor.commands.add("Empty")
    editor.answers.next = ["Cancel"]
    assert not editor.close() and editor.windowTitle() == "Moth - scenes/main.json* - Tickwright"
    editor.answers.next = ["Save"]
    assert editor.close() and '"entity"' in editor.session.store.file.read_text()


def test_a_change_on_disk_is_loaded_or_else_asked_about(editor):
    session, file = editor.session, editor.session.store.file
    file.write_text(SCENE.replace('"name": "rock"', '"name": "boulder"'))
    editor.project.library.refresh()
    assert session.outline.entities["rock"].name == "boulder" and not session.is_dirty
    editor.commands.add("Empty")
    file.write_text("{broken")
    editor.project.library.refresh()
    editor.answers.next = ["Cancel"]
    assert editor.banner.isVisible() and not editor.documents.save() and file.read_text() == "{broken"
    editor.answers.next = ["Overwrite"]
    assert editor.documents.save() and "boulder" in file.read_text()


def test_a_scene_that_cannot_be_read_is_left_alone(open_editor, tmp_path):
    (file := write_game(tmp_path) / "scenes/main.json").write_text('{"entities": [')
    window = open_editor(tmp_path)
    assert window.session.path is None and "scenes/main.json" in window.console.lines[0][0]
    window.answers.next = ["main", "Cancel", "../../out", "OK"]
    assert not window.documents.save() and not window.documents.save()
    assert file.read_text() == '{"entities": ['


def test_a_prefab_made_from_an_entity_loads_in_the_game(editor):
    editor.session.select(["hero"])
    editor.answers.next = [""]
    editor.documents.make_prefab()
    editor.documents.save()
    assert editor.session.document.entities[0].prefab == "prefabs/hero.json"
    with tw.Game.load(editor.session.folder) as game:
        assert game.scene.find("hat").world_position == (100, 40)
    editor.documents.open("prefabs/hero.json")
    editor.commands.add("Light")
    editor.commands.drop(["prefabs/hero.json"])
    (root,) = editor.session.document.entities
    assert [child.name for child in root.children] == ["hat", "light"]


def test_recovered_work_does_not_replace_a_newer_file(editor, open_editor):
    editor.commands.rename("rock", "mine")
    editor.documents.recovery.flush()
    other = open_editor(editor.session.folder)
    assert other.documents.recovery.drafts() == []
    editor.shut_down(keep_unsaved=True)
    editor.session.store.file.write_text(SCENE + "// theirs")
    other.answers.next = ["Recover", "Cancel"]
    other.documents.offer_recovery()
    assert other.session.outline.entities["rock"].name == "mine" and not other.documents.save()


def test_game_code_cannot_take_the_editor_down(open_editor, tmp_path, qtbot):
    player = "import tickwright as tw\nprint('hi')\nclass Player(tw.Script):\n    speed: float = 3.0\n"
    scripts = {"a_hangs": "while True: pass", "b_exits": "import os\nos._exit(3)", "c_fails": "\n1 / 0"}
    scripts |= {"main": "def build(scene): pass", "player": player}
    window = open_editor(
        write_folder(tmp_path, {f"scripts/{name}.py": text for name, text in scripts.items()})
    )
    catalogue = window.project.catalogue
    assert "main:build" in window.viewport.scene_view.hint
    qtbot.waitUntil(lambda: catalogue._importing == "a_hangs", timeout=60_000)
    catalogue.inspection._timer.start(0)
    qtbot.waitUntil(lambda: catalogue.is_ready, timeout=60_000)
    assert list(catalogue.failures) == ["a_hangs", "b_exits", "c_fails"]
    assert catalogue.failures["c_fails"][1:] == ("scripts/c_fails.py", 2) and len(window.problems.issues) == 3

    window.commands.drop(["scripts/player.py"])
    assert window.inspector.cards[0].form.rows["speed"].field.value == 3
    for name in ("a_hangs", "b_exits"):
        (tmp_path / f"scripts/{name}.py").unlink()
    (tmp_path / "scripts/player.py").write_text(player + "    goal: tw.Entity | None = None\n")
    qtbot.waitUntil(lambda: "goal" in window.inspector.cards[0].form.rows, timeout=60_000)


def test_a_folder_with_no_game_yet_has_no_problems(tmp_path):
    assert list(inspection._checked(tmp_path)) == []


def test_problems_shows_what_check_finds(editor, qtbot):
    source = "import time\nimport tickwright as tw\nclass A(tw.Script):\n"
    source += "    def update(self):\n        time.sleep(1)\n"
    write_folder(editor.session.folder, {"scripts/slow.py": source})
    editor.problems.check_folder()
    qtbot.waitUntil(lambda: not editor.problems.inspection.is_running, timeout=60_000)
    assert ("scripts/slow.py", 5) in [(issue.file, issue.line) for issue in editor.problems.issues]
