"""Arranging files in folders as people have them: with links, twins, read-only files and other encodings."""
# ruff: noqa: F811

import json
import os
import re

import pytest
from PIL import Image
from support.editor_game import open_editor  # noqa: F401
from support.game_folders import write_folder
from support.linked_game import (  # noqa: F401
    FILES,
    MAIN,
    contents,
    no_inspection,
    project,
    write_linked_game,
)

from tickwright.core.errors import ConfigError
from tickwright.editor.model import edits
from tickwright.editor.model.config_files import write_step
from tickwright.export.layout import MANIFEST

needs_links = pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege")


def nudge(session):
    session.edit("Move", lambda outline: edits.change(outline, {"coin": {"position": (3, 4)}}))


def test_a_name_that_would_break_the_game_somewhere_is_refused(project):
    first = contents(project.folder)
    for old, new, cause in [
        ("art/bat.json", "art/Leaf.PNG", "art/leaf.png exists"),
        ("maps/t.tsx", "ART/t.tsx", "art exists"),
        ("prefabs", "build", "does not look into it"),
        ("scripts/tools.py", "scripts/random.py", "would hide a standard module"),
    ]:
        assert not project.renames.move({old: new}) and cause in project.said.pop()
    assert contents(project.folder) == first
    assert project.renames.move({"art/leaf.png": "art/Leaf.png"})


@pytest.mark.parametrize("place", ["art/build", "things", pytest.param("linked", marks=needs_links)])
def test_prefabs_are_mended_wherever_they_lie(project, tmp_path, place):
    if place == "linked":
        (tmp_path / "shared").mkdir()
        (tmp_path / "shared/loop").symlink_to(".")
        (project.folder / place).symlink_to("../shared")
    assert project.renames.move({"prefabs/coin.json": f"{place}/coin.json"})
    assert project.renames.move({"art/leaf.png": "art/fern.png"})
    assert project.renames.rename_entities(["hero"], "ann")
    assert project.library.paths("scene", "prefab").count(f"{place}/coin.json") == 1
    assert len(project.library.paths("scene", "prefab")) == 3
    text = (project.folder / place / "coin.json").read_text()
    assert '"art/fern.png"' in text and text.count('"ann"') == 2


def test_an_export_in_the_games_folder_is_not_mended(project):
    write_folder(project.folder, {f"out/{MANIFEST}": "{}", "out/game/scenes/main.json": MAIN})
    assert project.renames.move({"art/leaf.png": "art/fern.png"})
    assert (project.folder / "out/game/scenes/main.json").read_text() == MAIN


def test_a_sheet_in_utf16_and_an_overlay_are_mended(project):
    (sheet := project.folder / "art/bat.json").write_bytes(FILES["art/bat.json"].encode("utf-16"))
    write_folder(project.folder, {"ui/hud.py": "", "config/game.json": '{"overlays": ["hud:Hud"]}'})
    assert project.renames.move({"art/leaf.png": "art/fern.png", "ui/hud.py": "ui/bar.py"})
    assert json.loads(sheet.read_bytes())["meta"]["image"] == "fern.png"
    assert project.session.settings.overlays == ("bar:Hud",)


@needs_links
def test_a_link_leads_to_its_file_whichever_end_moves(project, tmp_path):
    folder, session = project.folder, project.session
    (tmp_path / "far.png").write_bytes(b"far")
    (folder / "art/far.png").symlink_to("../../far.png")
    (folder / "maps/near.png").symlink_to("../art/leaf.png")
    first = contents(folder)
    assert project.renames.move({"art": "deep/art"})
    assert (folder / "deep/art/far.png").read_bytes() == b"far"
    assert os.readlink(folder / "maps/near.png") == "../deep/art/leaf.png"
    last = contents(folder)
    session.undo()
    assert contents(folder) == first and os.readlink(folder / "art/far.png") == "../../far.png"
    session.redo()
    assert contents(folder) == last
    assert project.renames.delete(["deep/art/leaf.png"]) and "maps/near.png still uses it" in project.said[-1]


def test_a_read_only_file_is_never_written(project):
    folder, session, first = project.folder, project.session, contents(project.folder)
    for path in ("scenes/main.json", "config/game.json"):
        (folder / path).chmod(0o444)
    assert not project.renames.move({"art/leaf.png": "art/fern.png"})
    assert project.said[-1].endswith("main.json: it is read-only.")
    with pytest.raises(ConfigError, match="read-only"):
        write_step(session, "Set", "config/game.json", b"{}")
    nudge(session)
    with pytest.raises(PermissionError, match="read-only"):
        session.save()
    assert contents(folder) == first and session.is_dirty


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_a_scene_keeps_its_line_ends_and_its_encoding(project, encoding):
    session, file = project.session, project.session.store.file
    nudge(session)
    session.save()
    plain = file.read_text()
    file.write_bytes(MAIN.replace("\n", "\r\n").replace("[50, 0]", "[51, 0]").encode(encoding))
    session.reload()
    session.edit("Move", lambda outline: edits.change(outline, {"coin": {"position": (5, 6)}}))
    session.save()
    assert file.read_bytes() == plain.replace("[3, 4]", "[5, 6]").replace("\n", "\r\n").encode(encoding)


def test_an_imported_sheet_keeps_its_own_image_and_edits_outlive_undo(project, tmp_path):
    pack = write_folder(tmp_path / "pack", {"BAT.json": FILES["art/bat.json"], ".notes.txt": "mine"})
    Image.new("RGB", (8, 8), "red").save(pack / "leaf.png")
    (pack / ".notes.txt").chmod(0o444)
    sources = [pack / name for name in ("BAT.json", "leaf.png", ".notes.txt")]
    assert project.renames.bring_in(sources, "art/") == ["art/BAT_2.json", "art/leaf_2.png", "art/_notes.txt"]
    assert json.loads((project.folder / "art/BAT_2.json").read_bytes())["meta"]["image"] == "leaf_2.png"
    write_step(project.session, "Edit", "art/_notes.txt", b"more")
    project.session.undo()
    (project.folder / "art/leaf_2.png").write_bytes(b"repainted")
    project.session.undo()
    assert "leaf_2.png has been changed since" in project.said[-1]
    assert (project.folder / "art/leaf_2.png").read_bytes() == b"repainted"


@needs_links
def test_an_imported_folder_has_what_its_links_led_to(project, tmp_path):
    write_folder(tmp_path, {"pack/a.txt": "a", "b.txt": "b"})
    for name, target in {"b.txt": "../b.txt", "loop": ".", "broken": "nowhere"}.items():
        (tmp_path / "pack" / name).symlink_to(target)
    assert project.renames.bring_in([tmp_path / "pack"], "") == ["pack"]
    assert contents(project.folder / "pack") == {"a.txt": b"a", "b.txt": b"b"}


def test_deleting_tells_of_imports_and_of_what_the_engine_looks_for(project):
    write_folder(project.folder, {"scripts/main.py": "import tools\n"})
    assert project.renames.delete(["scripts/tools.py"])
    assert project.said.pop() == "scripts/main.py:1: this may still use it."
    assert project.renames.delete(["config"])
    assert project.said.pop() == "The engine looks for config by that name."
    assert project.renames.move({"scripts/main.py": "scripts/start.py"})
    assert project.said.pop() == "The engine looks for scripts/main.py by that name."


@pytest.mark.parametrize(("coding", "name"), [("latin-1", "é"), ("shift_jis", "葉")])
def test_a_script_is_mended_in_the_encoding_that_it_declares(project, coding, name):
    text = f"# coding: {coding}\nLEAF = 'art/leaf.png'\n"
    (script := project.folder / "scripts/tools.py").write_bytes(text.encode(coding))
    assert project.renames.move({"art/leaf.png": f"art/{name}.png"})
    assert script.read_bytes() == text.replace("leaf", name).encode(coding)


def test_a_name_that_another_entity_has_is_told_of_if_bricks_use_it(project):
    assert project.renames.rename_entities(["sign"], "coin") and not project.said
    assert project.renames.rename_entities(["hero"], "coin")
    assert "Another entity is named 'coin' too" in project.said[-1]


def test_apply_leaves_only_what_the_prefab_cannot_hold(project):
    lost = {"target": "lost", "components": [{"type": "Light", "radius": 77}]}
    link = {"type": "tools:Chaser", "goal": {"entity": "hero"}}
    coin = {"id": "coin", "prefab": "prefabs/coin.json", "components": [link], "overrides": [lost]}
    changed = coin | {"components": [{"type": "Sprite", "layer": 2}, link]}
    (file := project.session.store.file).write_text(json.dumps({"entities": [{"id": "hero"}, changed]}))
    project.session.reload()
    assert project.renames.apply("coin")
    assert json.loads(file.read_text())["entities"][1] == coin


def test_apply_keeps_a_change_to_a_rule_that_the_prefab_has_lost(project):
    lost = {"type": "Bricks", "rule_changes": [{"change": "Spin", "set": {"name": "Whirl"}}]}
    coin = {"id": "coin", "prefab": "prefabs/coin.json", "components": [{"type": "Sprite", "layer": 2}, lost]}
    (file := project.session.store.file).write_text(json.dumps({"entities": [coin]}))
    project.session.reload()
    assert project.renames.apply("coin")
    assert json.loads(file.read_text())["entities"] == [coin | {"components": [lost]}]


@pytest.mark.parametrize("command", ["apply", "revert"])
def test_apply_and_revert_mend_the_bricks_that_name_what_they_rename(project, command):
    def scene(name, **coin):
        bricks = {"type": "Bricks", "rules": [{"actuators": [{"type": "Destroy", "target": name}]}]}
        coin |= {"id": "coin", "prefab": "prefabs/coin.json"}
        return json.dumps({"entities": [coin, {"id": "switch", "components": [bricks]}]})

    def targets():
        texts = ((project.folder / f"scenes/{name}.json").read_text() for name in ("main", "other"))
        return [re.search(r'"target": "(\w+)"', text.partition("switch")[2])[1] for text in texts]

    renamed = scene("halo", overrides=[{"target": "glow", "name": "halo"}])
    write_folder(project.folder, {"scenes/main.json": renamed, "scenes/other.json": scene("glow")})
    project.session.reload()
    assert getattr(project.renames, command)("coin")
    project.session.save()
    assert targets() == ["halo" if command == "apply" else "glow"] * 2
    project.session.undo()
    project.session.save()
    assert targets() == ["halo", "glow"]


def test_a_fault_of_many_instances_is_one_problem(open_editor, tmp_path, monkeypatch):
    monkeypatch.setattr("tickwright.editor.model.inspection_process.InspectionProcess.start", lambda *_: None)
    coins = [{"id": f"c{number}", "prefab": "prefabs/coin.json"} for number in range(3)]
    folder = write_linked_game(tmp_path / "game")
    write_folder(folder, {"scenes/main.json": json.dumps({"entities": coins})})
    (folder / "art/leaf.png").rename(folder / "art/gone.png")
    window = open_editor(folder)
    window.viewport.scene_view.preview.sync()
    (issue,) = (each for each in window.problems._gathered() if each.entity)
    assert issue.entity == "c0" and "'coin' and 2 more" in issue.message and "leaf.png" in issue.message


def test_names_as_they_are_typed_and_shown(open_editor, tmp_path, monkeypatch):
    for name in ("TICKWRIGHT_EDITOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("tickwright.editor.model.inspection_process.InspectionProcess.start", lambda *_: None)
    folder = write_linked_game(tmp_path / "game")
    write_folder(folder, {"config/game.json": "{}", "scripts/main.py": "def build(scene): ..."})
    window = open_editor(folder)
    assets, answers = window.assets, window.answers

    window.show_source(folder / "scripts/tools.py")
    (script,) = window.documents.sources.windows.values()
    script.text.appendPlainText("MINE = 1")
    assets.open("art/")
    assets.view.setCurrentIndex(assets.files.index(assets.files.paths.index("art/leaf.png")))
    answers.next = ["bat", "bat v1.2"]
    assets.rename()
    assert [assets.files.index(at).data() for at in range(2)] == ["bat.json", "bat.png"]
    assets.rename()
    assert assets.files.paths == ["art/bat v1.2.png", "art/bat.json"]
    write_folder(folder, {"prefabs/bat.json": '{"entities": []}'})
    window.project.library.refresh()
    assets.filter.setText("bat.json")
    assert {assets.files.index(at).data() for at in range(2)} == {"art/bat.json", "prefabs/bat.json"}
    assets.filter.clear()
    assert script.is_unsaved and script.save()
    saved = (folder / "scripts/tools.py").read_text(encoding="utf-8")
    assert saved == FILES["scripts/tools.py"].replace("leaf", "bat v1.2") + "\nMINE = 1"

    window.documents.new_scene()
    assert "main:build in scripts/main.py builds it" in window.viewport.scene_view.hint
    for name in ("Main", "what?"):
        answers.next = [name, "OK"]
        assert not window.documents.save()
    assert sorted(os.listdir(folder / "scenes")) == ["main.json", "other.json"]
