"""Each game has saves of its own, and finds those that it had before."""

import json
import os
import runpy
import shutil
import sys
import types
import unicodedata
import zipfile
from pathlib import Path

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.cli.new import NAMES, template_files, write_new_files
from tickwright.folder.game_folder import GameFolder, read_identity, read_settings
from tickwright.game.game import open_game

REPO = Path(__file__).parents[2]
RELEASED = REPO / "tests" / "released" / "1.0.0"
TITLES = [
    *(
        "🚀",
        "🐱",
        "game",
        "!!!",
        "कील",
        "काल",
        "Aux",
        "aux",
        "CON",
        "nul.txt",
        "com¹",
        "Run",
        "run",
        "RUN",
        "Run.",
    ),
    *("Night Run", "Night-Run", "Night  Run!", "..", "../up", "a/b", "a\\b", "x" * 99 + "1", "x" * 99 + "2"),
    "𠀀" * 256,
]


@pytest.fixture(autouse=True)
def games(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "user")
    return tmp_path / "user" / "games"


@pytest.fixture
def released(games):
    """The user's folder as version 1.0.0 left it. Afterwards it must still hold every byte."""
    with zipfile.ZipFile(RELEASED / "user.zip") as archive:
        files = {games.parent / name: archive.read(name) for name in archive.namelist()}
        if os.name == "nt":
            files = {path: data for path, data in files.items() if "Aux" not in path.parts}
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    yield files
    assert {
        path: path.read_bytes() for folder in {p.parent for p in files} for path in folder.iterdir()
    } == files


def swap(game, name="progress", data=None):
    """Keep saves as the player does. Return what a save held, and put `data` in it if there is any."""
    with game:
        game._runtime.saves.keep()
        earlier = game.storage.load(name)
        if data is not None:
            game.storage.save(name, data)
    return earlier


def named(**settings):
    return tw.Game(tw.Settings(**settings))


def opened(folder):
    return open_game(GameFolder(folder))


def game_in(folder, code="def build(scene): pass", **settings):
    return write_folder(folder, {"scripts/main.py": code, "config/game.json": json.dumps(settings)})


@pytest.fixture
def run_script(monkeypatch):
    """Give `swap` the game that `tw.run` makes of a script, which is written if it is not there."""

    def run(script, data=None, **settings):
        if not script.exists():
            write_folder(script.parent, {script.name: f"def build(scene): pass  # {script.parent.name}"})
        found = []
        monkeypatch.setattr(
            "tickwright.window.player.play", lambda game, *_, **__: found.append(swap(game, data=data))
        )
        monkeypatch.setitem(sys.modules, "script", types.SimpleNamespace(__file__=str(script)))
        tw.run(runpy.run_path(str(script), run_name="script")["build"], tw.Settings(**settings))
        return found[0]

    return run


@pytest.mark.parametrize("setting", ["title", "id"])
def test_no_two_names_share_saves_on_any_disk(games, setting):
    for name in TITLES:
        assert swap(named(**{setting: name}), data=name) is None
    assert [swap(named(**{setting: name})) for name in TITLES] == TITLES
    folders = [folder.name for folder in games.iterdir()]
    assert len({unicodedata.normalize("NFD", name).casefold() for name in folders}) == len(TITLES)
    for name in folders:
        assert not set(name) & set('<>:"/\\|?*. ') and name.lower() not in ("aux", "con", "nul", "com¹")


def test_an_accent_may_be_typed_either_way():
    swap(named(title="Caf\u00e9"), data=1)
    assert swap(named(title="Cafe\u0301")) == 1


def test_two_scripts_of_one_name_or_in_one_folder_have_their_own_saves(tmp_path, run_script):
    scripts = [tmp_path / "a" / "main.py", tmp_path / "b" / "main.py", tmp_path / "a" / "other.py"]
    assert [run_script(script, number) for number, script in enumerate(scripts)] == [None] * 3
    assert [run_script(script) for script in scripts] == [0, 1, 2]
    assert swap(named(title="main")) is None


def test_saves_follow_a_script_that_moves_but_not_its_copy_or_its_successor(tmp_path, run_script):
    first, moved, copy = (tmp_path / name / "main.py" for name in ("first", "moved", "copy"))
    run_script(first, "mine")
    first.write_text(first.read_text() + " and edited")
    assert run_script(first) == "mine"
    first.parent.rename(moved.parent)
    assert run_script(tmp_path / "stranger" / "main.py") is None
    assert run_script(moved) == "mine"
    shutil.copytree(moved.parent, copy.parent)
    assert (run_script(copy, "copy"), run_script(first, "successor"), run_script(moved)) == (
        None,
        None,
        "mine",
    )


def test_untitled_folders_of_one_name_have_their_own_saves_which_follow_them(tmp_path):
    folders = [game_in(tmp_path / name / "game", f"NAME = {name!r}") for name in "ab"]
    assert [swap(opened(folder), data=folder.parent.name) for folder in folders] == [None, None]
    moved = [folder.rename(folder.parent / "renamed") for folder in folders]
    assert [swap(opened(folder)) for folder in reversed(moved)] == ["b", "a"]
    with opened(moved[0]) as game:
        assert game._runtime.saves.identity.folder == read_identity(moved[0]).folder


def test_a_title_is_the_same_game_in_every_folder(tmp_path):
    swap(opened(game_in(tmp_path / "Trial", title="Trial")), data=1)
    assert swap(opened(game_in(tmp_path / "download", title="Trial"))) == 1


def test_a_game_keeps_its_saves_as_it_gains_a_title_then_an_id_and_is_renamed(tmp_path):
    steps = [{}, {"title": "Draft"}, {"title": "Draft", "id": "ours"}, {"title": "Final", "id": "ours"}]
    found = [swap(opened(game_in(tmp_path / "game", **step)), data=n) for n, step in enumerate(steps)]
    assert found == [None, 0, 1, 2]
    assert swap(named(title="Draft")) == 1


def test_a_script_that_gains_an_id_keeps_its_saves_even_if_it_only_loads(tmp_path, run_script):
    run_script(tmp_path / "a" / "main.py", 1)
    assert run_script(tmp_path / "a" / "main.py", id="ours") == 1
    assert run_script(tmp_path / "b" / "other.py", id="ours", title="Renamed") == 1


@pytest.mark.parametrize("template", NAMES)
def test_a_new_game_has_an_id_of_its_own_that_outlives_its_title_and_folder(tmp_path, template):
    folders = [tmp_path / name / "game" for name in "ab"]
    for number, folder in enumerate(folders):
        write_new_files(folder, template_files(template, "game"))
        assert swap(opened(folder), data=number) is None
    moved = folders[0].rename(tmp_path / "moved")
    file = moved / "config" / "game.json"
    file.write_text(file.read_text().replace('"title": "game"', '"title": "Renamed"'))
    assert read_settings(moved).title == "Renamed" and swap(opened(moved)) == 0


@pytest.mark.parametrize("id", ["", "gained-later"])
@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Night Run: Part 2!", "Night-Run-Part-2"),
        ("🚀", "game"),
        ("कील", "क-ल"),
        ("Café", "Café"),
        ("Aux", "Aux"),
    ],
)
def test_the_saves_of_the_release_open_whole(games, released, caplog, id, title, name):
    if (name, os.name) == ("Aux", "nt"):
        pytest.skip("version 1.0.0 could not save it there")
    for save, file in {"progress": "progress.json", "Slot 1": "^Slot 1.json", "aux": "aux~.json"}.items():
        old = json.loads(released[games / name / "saves" / file])
        assert swap(named(title=title, id=id), save, [old]) == old
        assert swap(named(title=title, id=id), save) == [old]
    assert not [record for record in caplog.records if record.levelname != "INFO"]


def test_games_that_shared_a_folder_each_begin_with_its_saves_and_then_part(
    games, released, run_script, tmp_path
):
    old = {name: json.loads(released[games / name / "saves" / "progress.json"]) for name in ("game", "main")}
    assert [swap(named(title=title), data=title) for title in "🚀🐱"] == [old["game"]] * 2
    assert [swap(named(title=title)) for title in "🚀🐱"] == ["🚀", "🐱"]
    assert [run_script(tmp_path / name / "main.py", name) for name in "ab"] == [old["main"]] * 2
    assert [run_script(tmp_path / name / "main.py") for name in "ab"] == ["a", "b"]


def test_a_deleted_save_does_not_come_back_from_the_old_folder(released):
    with named(title="Rockfall") as game:
        game._runtime.saves.keep()
        game.storage.delete("best")
    assert swap(named(title="Rockfall"), "best") is None


def test_earlier_saves_are_read_where_they_are_while_they_cannot_be_copied(released, games, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    best = json.loads(released[games / "Rockfall" / "saves" / "best.json"])
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert swap(named(title="Rockfall"), "best", "lost") == best
    assert swap(named(title="Rockfall"), "best") == best


@pytest.mark.parametrize(
    ("folder", "save"),
    [
        ("src/tickwright/demo/game", "Lamplighter---Tickwright-demo/saves/options.json"),
        ("examples/arcade", "Rockfall/saves/best.json"),
        ("examples/puzzle", "Sunny-Spots/saves/progress.json"),
    ],
)
def test_the_bundled_games_find_their_released_saves(games, released, folder, save):
    assert swap(opened(REPO / folder), Path(save).stem) == json.loads(released[games / save])


def test_the_bundled_games_have_ids_of_their_own():
    folders = [REPO / "src/tickwright/demo/game", *(file.parent for file in REPO.glob("examples/*/config"))]
    assert len({read_settings(folder).id for folder in folders} - {""}) == len(folders) >= 7


def test_the_settings_of_the_release_open_whole(tmp_path, caplog):
    stored = json.loads((RELEASED / "settings.json").read_text())
    assert tw.Settings.load(RELEASED / "settings.json").to_data() == tw.Settings().to_data() | stored
    with zipfile.ZipFile(RELEASED / "games.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith("config/game.json")]
        archive.extractall(tmp_path, names)
    assert len(names) == 9
    for file in (tmp_path / name for name in names):
        written, read = json.loads(file.read_text()), read_settings(file.parents[1]).to_data()
        written.pop("$schema", None)
        assert written.pop("view").items() <= read["view"].items() and written.items() <= read.items()
    assert not caplog.records
