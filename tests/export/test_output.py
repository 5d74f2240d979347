"""An export never costs anyone a file, and a bad call is refused before the slow part."""

import os
import shutil
import sys

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.cli import main, standalone
from tickwright.export.layout import MANIFEST
from tickwright.export.output import check_output, files_below, install

GAME = {"scripts/main.py": "def build(scene):\n    pass\n"}


def contents(folder):
    return {name: (folder / name).read_text() for name in files_below(folder) if name != MANIFEST}


@pytest.fixture
def earlier(tmp_path):
    install(
        write_folder(tmp_path / "first", {"game": "1", "_game/old/a": "1", "_game/b": "1"}), tmp_path / "out"
    )
    return tmp_path / "out"


@pytest.fixture
def export(monkeypatch, caplog, capsys):
    """Run the command, which must not get as far as PyInstaller. Gives its status and what it said."""
    monkeypatch.setattr("tickwright.export.frozen.build.freeze", lambda *_: pytest.fail("it began to build"))

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(["export", *map(str, arguments)])
        return ending.value.code, caplog.text + capsys.readouterr().err

    return run


def test_an_earlier_export_is_replaced_and_added_files_are_kept(tmp_path, earlier):
    write_folder(earlier, {"readme.txt": "mine", "_game/mod.txt": "mine"})
    check_output(tmp_path / "game", earlier)
    install(write_folder(tmp_path / "second", {"other": "2", "_game/b": "2"}), earlier)
    assert contents(earlier) == {"other": "2", "_game/b": "2", "readme.txt": "mine", "_game/mod.txt": "mine"}
    assert not (earlier / "_game/old").exists()


@pytest.mark.parametrize(("mine", "new"), [("c", "c"), ("c", "c/d"), ("c/d", "c"), ("C", "c")])
def test_an_added_file_in_the_way_stops_it_with_all_intact(tmp_path, earlier, mine, new):
    before = contents(write_folder(earlier, {mine: "mine"}))
    with pytest.raises(tw.TickwrightError, match="in the way"):
        install(write_folder(tmp_path / "second", {new: "2"}), earlier)
    assert contents(earlier) == before


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
def test_nothing_outside_the_folder_is_removed(tmp_path, earlier):
    outside = write_folder(tmp_path / "outside", {"a": "mine"})
    shutil.rmtree(earlier / "_game/old")
    (earlier / "_game/old").symlink_to(outside)
    (earlier / MANIFEST).write_text('{"files": ["game", "_game/old/a", "../outside/a"]}')
    install(write_folder(tmp_path / "second", {"game": "2"}), earlier)
    assert contents(outside) == {"a": "mine"}


def test_a_full_disk_leaves_the_earlier_export_whole(tmp_path, earlier, monkeypatch):
    def move_half(_source, target):
        write_folder(target, {"game": "half"})
        raise OSError(28, "No space left on device")

    before = contents(earlier)
    monkeypatch.setattr(shutil, "move", move_half)
    with pytest.raises(OSError, match="No space"):
        install(write_folder(tmp_path / "second", {"game": "2"}), earlier)
    assert contents(earlier) == before


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("photos", "no earlier export"),
        ("photos/cat.png", "is a file"),
        ("photos/cat.png/out", "is a file"),
        ("game", "holds the game itself"),
        (".", "holds the game itself"),
        ("game/scripts/out", "part of the game's code"),
    ],
)
def test_a_bad_output_is_refused(tmp_path, export, output, cause):
    write_folder(tmp_path / "game", GAME)
    before = contents(write_folder(tmp_path, {"photos/cat.png": "mine"}))
    status, said = export(tmp_path / "game", "--output", tmp_path / output)
    assert (status, contents(tmp_path)) == (2, before)
    assert cause in said


@pytest.mark.parametrize(
    ("files", "flags", "status", "cause"),
    [
        ({"config/game.json": '{"vSync": 7}'}, [], 2, "vSync"),
        ({}, ["--include", "no_such_module"], 2, "no_such_module"),
        ({}, ["--exclude", "main.py"], 2, "no scripts/main.py in {folder}."),
        ({"scripts/main.py": "import not_installed"}, [], 1, "not_installed is not installed"),
    ],
)
def test_a_game_that_cannot_start_is_not_exported(tmp_path, export, files, flags, status, cause):
    folder = write_folder(tmp_path / "game", GAME | files)
    ended, said = export(folder, "--output", tmp_path / "out", *flags)
    assert ended == status and cause.format(folder=folder) in said
    assert not (tmp_path / "out").exists()


@pytest.mark.skipif(os.name == "nt", reason="a Windows export is not made by PyInstaller")
def test_without_pyinstaller_it_says_what_to_install(tmp_path, export, monkeypatch):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    status, said = export(write_folder(tmp_path / "game", GAME), "--output", tmp_path / "out")
    assert status == 2 and "pip install pyinstaller" in said


def test_the_program_takes_the_players_flags_and_no_folder(tmp_path, capsys):
    def play(*arguments):
        with pytest.raises(SystemExit) as ending:
            standalone.play(write_folder(tmp_path / "game", GAME), list(map(str, arguments)), "night-run")
        return ending.value.code, capsys.readouterr().out

    _, usage = play("--help")
    assert "--record" in usage and "--watch" not in usage and "DIR" not in usage
    status, said = play("--headless", "--frames", 7, "--record", tmp_path / "play.twrec")
    assert status == 0 and "ran 7 frames" in said
    assert play("replay", tmp_path / "play.twrec", "--headless")[0] == 0
    assert play("--frames", "none")[0] == 2
