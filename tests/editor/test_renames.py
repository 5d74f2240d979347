"""Renaming, moving, deleting and applying mend what they must, and undo gives every byte back."""
# ruff: noqa: F811

import errno
import json
import os
import sys
import time
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.linked_game import (  # noqa: F401
    COIN,
    FILES,
    MAIN,
    contents,
    no_inspection,
    open_project,
    paint,
    project,
    tiles_in,
    write_linked_game,
)

import tickwright as tw
from tickwright.editor.model import edits, parts, rules, starters
from tickwright.editor.model.config_files import ConfigFile
from tickwright.editor.model.game_settings import with_settings
from tickwright.editor.model.input_actions import InputActions
from tickwright.editor.model.mending import disk, overrides
from tickwright.editor.model.mending.paths import PathMender
from tickwright.editor.model.new_script import make_script
from tickwright.editor.model.parts import Slot
from tickwright.editor.model.places import state_folder
from tickwright.editor.model.rule_list import RuleList
from tickwright.editor.model.session import EditSession
from tickwright.testing import Driver


def sign_of(folder):
    with tw.Game.load(folder) as game:
        Driver(game).run(4)
        return game.scene.find("sign").get(tw.Text).text


def set_amount(outline):
    spot = rules.Spot(0, "actuators")
    return RuleList(outline, "coin").changed(lambda old: rules.with_field(old, spot, "amount", 7))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("art/leaf.png", "pictures/a & é's.png"),
        ("art", "stuff/art"),
        ("art/bat.json", "bat.json"),
        ("maps/cave.tmj", "levels/1/cave.tmj"),
        ("maps/t.tsx", "art/t.tsx"),
        ("maps", "levels"),
        ("prefabs/coin.json", "prefabs/loot/gold.json"),
        ("scenes", "rooms"),
    ],
)
def test_the_game_still_plays_after_a_move(project, old, new):
    session, folder, first = project.session, project.folder, contents(project.folder)
    assert project.renames.move({old: new}), project.said
    assert not (folder / old).exists() and not session.is_dirty
    assert sign_of(folder) == "hero. 01 {hero.x}"
    assert "// the player" in session.store.file.read_text(encoding="utf-8")
    last = contents(folder)
    session.undo()
    assert contents(folder) == first and not session.is_dirty and session.path == "scenes/main.json"
    session.redo()
    assert contents(folder) == last


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_only_the_paths_change_and_the_rest_is_listed(project, encoding):
    def saved(text):
        return text.replace("\n", "\r\n").encode(encoding)

    (file := project.folder / "prefabs/coin.json").write_bytes(saved(COIN))
    project.renames.move({"art/leaf.png": "art/fern.png"})
    assert file.read_bytes() == saved(COIN.replace("./art/leaf", "art/fern"))
    assert project.session.store.file.read_text() == MAIN.replace("leaf", "fern", 1)
    script = (project.folder / "scripts/tools.py").read_text(encoding="utf-8")
    assert script == FILES["scripts/tools.py"].replace("leaf", "fern")
    assert "scripts/tools.py:2" in project.said[-1] and "scripts/tools.py:1" not in project.said[-1]


def test_modules_levels_and_properties_follow(tmp_path):
    moves = {"scripts/a.py": "scripts/b/c.py", "art/x.png": "x.png", "glow.wgsl": "fx/glow.wgsl"}
    mend = PathMender(tmp_path, moves, ["scripts/a.py"]).text
    assert mend("config/game.json", "other", '{"startScene": "a:go"}') == '{"startScene": "b.c:go"}'
    assert mend("m/w/1.ldtkl", "map", '{"bgRelPath": "../art/x.png"}') == '{"bgRelPath": "../x.png"}'
    old = '<map><property type="file" value="../art/x.png"/><property value="glow.wgsl"/></map>'
    assert mend("m/a.tmx", "map", old) == old.replace("art/", "").replace("glow", "fx/glow")


def test_an_entitys_new_name_reaches_bricks_and_prefabs_and_keeps_overrides(project):
    session, folder = project.session, project.folder
    session.edit("Set", set_amount)
    session.save()
    first = contents(folder)
    assert project.renames.rename_entities(["hero"], "knight") and not session.is_dirty
    assert sign_of(folder) == "hero. 07 {hero.x}"
    text = session.store.file.read_text()
    assert "knight.score >= 0 and name != 'hero.x'" in text and '"name": "hero"' in text
    assert (folder / "prefabs/coin.json").read_text().startswith(COIN[:120])
    assert "scripts/tools.py:3" in project.said[-1]
    session.undo()
    assert contents(folder) == first


def test_entities_that_are_renamed_together_are_each_mended(project):
    session, first = project.session, contents(project.folder)
    assert project.renames.rename_entities(["coin/glow", "hero"], "knight")
    assert '"target": "knight"' in (project.folder / "prefabs/coin.json").read_text()
    assert [session.outline.entities[id].name for id in ("hero", "coin/glow")] == ["knight"] * 2
    session.undo()
    assert contents(project.folder) == first


def test_a_name_that_still_means_something_is_left(project):
    session, folder = project.session, project.folder
    (folder / "scenes/two.json").write_text(MAIN)
    project.renames.rename_entities(["hero"], "big knight")
    assert (folder / "prefabs/coin.json").read_text() == COIN
    assert "scenes/two.json has one too" in project.said[-1] and "cannot name" in project.said[-1]
    session.undo()
    session.edit("Add", partial(edits.add, entities=[starters.new_entity("Empty", "hero")]))
    before = session.document
    project.renames.rename_entities(["hero"], "knight")
    assert session.document == before.with_changes("hero", name="knight")


def test_unsaved_work_is_mended_and_stays_unsaved(project):
    session, folder = project.session, project.folder
    paint(session, 0, 0, 1)
    session.open("prefabs/coin.json")
    session.edit("Turn", partial(edits.change, changes={"glow": {"rotation": 5.0}}))
    project.renames.move({"art/leaf.png": "leaf.png", "maps/cave.tmj": "cave.tmj"})
    assert session.document.entities[0].components[0].fields["image"] == "leaf.png"
    assert "rotation" not in session.store.file.read_text()
    assert tiles_in((folder / "cave.tmj").read_bytes()) == [0, 0, 0, 0]
    session.open("scenes/main.json")
    paint(session, 1, 0, 2)
    session.save()
    assert tiles_in((folder / "cave.tmj").read_bytes()) == [1, 2, 0, 0] and sign_of(folder)
    session.open("prefabs/coin.json")
    session.undo()
    assert "scenes/main.json first" in project.said[-1] and (folder / "leaf.png").exists()


@pytest.mark.parametrize(
    "new", ["art/bat.json", "../out.png", "/a.png", "aux.png", "a?.png", "art/bat.json/a"]
)
def test_a_bad_name_changes_nothing(project, new):
    first = contents(project.folder)
    assert not project.renames.move({"art/leaf.png": new})
    assert contents(project.folder) == first and project.said and not project.session.history.done


def test_a_full_disk_changes_nothing(project, monkeypatch):
    first, write = contents(project.folder), disk.overwrite

    def failing(file, data, **options):
        if file.name == "tools.py":
            raise OSError(errno.ENOSPC, "No space left")
        write(file, data, **options)

    monkeypatch.setattr(disk, "overwrite", failing)
    assert not project.renames.move({"art": "new/art"}) and "No space left" in project.said[-1]
    assert contents(project.folder) == first and not project.session.is_dirty


@pytest.mark.parametrize("is_another_disk", [False, True])
def test_import_and_delete_lose_nothing(project, tmp_path, monkeypatch, is_another_disk):
    session, folder, rename = project.session, project.folder, Path.rename

    def across(source, target):
        if source.is_relative_to(folder) != target.is_relative_to(folder):
            raise OSError(errno.EXDEV, "Another disk")
        return rename(source, target)

    if is_another_disk:
        monkeypatch.setattr(Path, "rename", across)
    first = contents(folder)
    (tmp_path / "leaf.png").write_bytes(b"theirs")
    assert project.renames.bring_in([tmp_path / "leaf.png"], "art") == ["art/leaf_2.png"]
    assert project.renames.delete(["art", "art/leaf.png"]) and "maps/t.tsx still uses" in project.said[-1]
    (folder / "art").write_text("new")
    session.undo()
    assert (folder / "art").read_text() == "new" and "cannot be undone" in project.said[-1]
    (folder / "art").unlink()
    session.undo()
    assert contents(folder) == first | {"art/leaf_2.png": b"theirs"}
    session.undo()
    assert contents(folder) == first and (tmp_path / "leaf.png").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have only the user's real trash")
def test_what_was_deleted_a_month_ago_goes_to_the_trash(project, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    leaf, kept = (project.folder / "art/leaf.png").read_bytes(), state_folder(project.folder)
    assert project.renames.delete(["art/leaf.png"]) and project.renames.delete(["scripts"])
    for name, days in ("art", 31), ("scripts", 29):
        then = time.time() - days * 24 * 3600
        os.utime(next(kept.glob(f"deleted/*/{name}")).parent, (then, then))
    EditSession(project.folder)
    assert (tmp_path / "Trash/files/art/leaf.png").read_bytes() == leaf
    assert [each.name for place in kept.glob("deleted/*") for each in place.iterdir()] == ["scripts"]


def test_undo_leaves_another_programs_work(project):
    project.renames.move({"art/leaf.png": "leaf.png"})
    (project.folder / "prefabs/coin.json").write_text("{}")
    before = contents(project.folder)
    project.session.undo()
    assert contents(project.folder) == before and "prefabs/coin.json has been changed" in project.said[-1]


def test_overrides_are_reverted_or_applied(project):
    session, folder = project.session, project.folder
    plain, first = session.document, contents(folder)
    session.edit("Set", set_amount)
    session.edit(
        "Set", partial(parts.set_fields, ids=["coin/glow"], slot=Slot("Light"), values={"radius": 30})
    )
    assert overrides.reverted(session.outline, "coin") == plain
    assert project.renames.apply("coin/glow"), project.said
    assert session.document == plain and sign_of(folder) == "hero. 07 {hero.x}"
    mended = COIN.replace('"target": "hero"', '"target": "hero", "amount": 7').replace("9", "30")
    assert (folder / "prefabs/coin.json").read_text() == mended
    session.undo()
    assert contents(folder) == first and session.outline.written["coin"].overrides


def test_a_link_out_of_an_instance_stays_an_override(project):
    session = project.session
    links = {"inner": {"entity": "coin/glow"}, "outer": {"entity": "hero"}}
    session.edit("Set", partial(parts.set_fields, ids=["coin"], slot=Slot("Sprite"), values=links))
    shown = session.outline.entities["coin"]
    project.renames.apply("coin")
    assert session.outline.entities["coin"] == shown
    assert session.document.find("coin").components[0].fields == {"outer": {"entity": "hero"}}
    assert json.dumps({"entity": "glow"}) in (project.folder / "prefabs/coin.json").read_text()


@pytest.mark.parametrize("later", ["move", "script"])
def test_a_new_script_waits_for_what_another_tab_has_done_with_it(project, later):
    session = project.session
    assert project.renames.delete(["scripts"])
    first = contents(project.folder)
    make_script(project, "Bat", attach=False)
    session.open("prefabs/coin.json")
    if later == "move":
        assert project.renames.move({"scripts/bat.py": "bat.py"})
    else:
        make_script(project, "Owl", attach=False)
    for path in ("scenes/main.json", "prefabs/coin.json", "scenes/main.json"):
        session.open(path)
        session.undo()
    assert "prefabs/coin.json since" in "".join(project.said) and contents(project.folder) == first


def set_title(session, title):
    file = ConfigFile(session.folder, "config/game.json")
    file.write(session, "Set title", file.changed(partial(with_settings, values={("title",): title})))


def rename_an_action(project, name):
    for old in list(InputActions(project).actions)[-1:]:
        InputActions(project).rename(old, name)


def any_step(draw, project, number):
    session, renames = project.session, project.renames
    session.switch(draw(st.sampled_from(session.tabs)))
    id = draw(st.sampled_from(list(session.outline.entities)))
    path = draw(st.sampled_from(sorted(p for p in contents(project.folder) if not p.startswith("config"))))
    home, _, name = path.rpartition("/")
    steps = [
        partial(session.edit, "Turn", partial(edits.change, changes={id: {"rotation": number + 1.0}})),
        partial(renames.rename_entities, [id], f"name{number}"),
        partial(renames.move, {path: f"{home}/{number}{name}".lstrip("/")}),
        partial(renames.move, {path: f"to{number}/{path}"}),
        partial(renames.new_folder, f"new{number}"),
        partial(renames.apply, id),
        partial(set_title, session, f"Game {number}"),
        partial(InputActions(project).add, f"Act{number}"),
        partial(rename_an_action, project, f"Do{number}"),
        partial(make_script, project, f"Script{number}", attach=True),
        session.save,
        session.undo,
        session.redo,
    ]
    if "map" in session.document.settings:
        steps += [partial(paint, session, number % 2, draw(st.integers(0, 1)), number % 4 + 1)] * 2
    draw(st.sampled_from(steps))()


def undo_everything(folder, data, length):
    project = open_project(write_linked_game(folder))
    try:
        session, first = project.session, contents(folder)
        session.open("scenes/other.json")
        session.open("prefabs/coin.json")
        for number in range(data.draw(st.integers(length // 2, length))):
            any_step(data.draw, project, number)
        for tab in session.tabs * length:
            if tab.history.done:
                session.switch(tab)
                session.undo()
        assert not any(tab.history.done for tab in session.tabs), project.said[-3:]
        for tab in session.tabs:
            session.switch(tab)
            session.save()
        assert contents(folder) == first
    finally:
        project.close()


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_any_steps_in_any_tabs_undone_give_the_first_files_back(qapp, no_inspection, tmp_path_factory, data):
    undo_everything(tmp_path_factory.mktemp("game"), data, 12)


@pytest.mark.soak
@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_many_steps_undone_give_the_first_files_back(qapp, no_inspection, tmp_path_factory, data):
    undo_everything(tmp_path_factory.mktemp("game"), data, 24)
