import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import tickwright as tw
from tickwright.analyzer import check_folder
from tickwright.cli import main
from tickwright.cli.new import NAMES, TEMPLATES
from tickwright.testing import Driver


def new(*arguments):
    with pytest.raises(SystemExit) as ending:
        main(["new", *map(str, arguments)])
    return ending.value.code


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(scope="module", params=NAMES)
def made(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "Été au lac"
    assert new(folder, "--template", request.param) == 0
    return folder


def test_a_new_game_plays_under_its_folders_name_without_a_warning(made, caplog):
    with tw.Game.load(made) as game:
        driver = Driver(game)
        driver.run(30)
        driver.tap(tw.Key.ESCAPE)
        driver.run(5)
        assert game.settings.title == "Été au lac"
        assert game.time.step_count == 31
        if game.is_paused:  # a game with a menu quits from there
            driver.click_on("quit" if game.scene.gui.find("quit") else "Quit")
            driver.run(1)
        assert game.is_quitting
    assert caplog.records == []


def test_its_own_tests_pass_from_any_directory(made, tmp_path):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "pytest_tickwright", made]
    env = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_check_finds_nothing(made):
    assert check_folder(made) == []


def test_no_placeholder_is_left(made):
    assert [path for path, data in contents(made).items() if data and b"GAME_" in data] == []


@pytest.mark.soak
def test_the_art_and_sounds_are_what_the_generator_makes(tmp_path):
    command = [sys.executable, "-m", "tools.template_assets", "--into", tmp_path]
    subprocess.run(command, cwd=Path(__file__).parents[2], check=True)
    made = {file.relative_to(tmp_path) for file in tmp_path.rglob("*.*")}
    kept = (file for kind in ("art/**/*.*", "sounds/*", "maps/*.tsx") for file in TEMPLATES.glob(f"*/{kind}"))
    assert made == {file.relative_to(TEMPLATES) for file in kept}
    for name in made:
        if name.suffix == ".png":
            assert np.array_equal(Image.open(tmp_path / name), Image.open(TEMPLATES / name)), name
        elif name.suffix != ".wav":
            assert (tmp_path / name).read_text() == (TEMPLATES / name).read_text(), name


@pytest.mark.soak
def test_it_passes_strict_mypy(made, tmp_path_factory):
    cache = tmp_path_factory.getbasetemp() / "mypy"
    command = [sys.executable, "-m", "mypy", "--strict", "--cache-dir", cache, "."]
    done = subprocess.run(command, cwd=made, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_it_says_what_to_do_next(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert new("my game") == 0
    said = capsys.readouterr().out
    assert "minimal" in said and "tickwright edit ." in said
    assert ('cd "my game"' if os.name == "nt" else "cd 'my game'") in said


def test_the_present_folder_will_do_and_keeps_what_it_has(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name in ("README.md", ".gitignore", "notes.txt"):
        Path(name).write_text("mine")
    assert new(".") == 0
    assert {Path(name).read_text() for name in ("README.md", ".gitignore", "notes.txt")} == {"mine"}
    assert tw.Settings.load("config/game.json").title == tmp_path.name
    assert "cd " not in capsys.readouterr().out


@pytest.mark.parametrize("name", ["tests/test_game.py", "config/game.json", "scripts", "scripts/player.py/x"])
def test_nothing_is_written_if_anything_is_in_the_way(tmp_path, name, caplog, capsys):
    (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    assert new(tmp_path) == 2
    assert contents(tmp_path) == before
    assert str(tmp_path / name.removesuffix("/x")) in caplog.text + capsys.readouterr().err


def test_a_failure_half_way_leaves_nothing(tmp_path, monkeypatch):
    real_open = Path.open

    def open_until_the_disk_is_full(path, mode="r", *args, **kwargs):
        if mode == "xb" and path.name == "test_game.py":
            raise OSError(28, "No space left on device", str(path))
        return real_open(path, mode, *args, **kwargs)

    monkeypatch.setattr(Path, "open", open_until_the_disk_is_full)
    assert new(tmp_path / "a" / "b") == 2
    assert contents(tmp_path) == {}


def test_an_unknown_template_suggests_the_nearest(tmp_path, caplog, capsys):
    assert new(tmp_path / "game", "--template", "platfomer") == 2
    assert "Did you mean 'platformer'?" in caplog.text + capsys.readouterr().err
    assert contents(tmp_path) == {}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names")
@pytest.mark.parametrize("template", NAMES)
def test_a_name_that_needs_escaping_is_the_title(tmp_path, template):
    folder = tmp_path / 'say "hi" {now}'
    assert new(folder, "-t", template) == 0
    with tw.Game.load(folder) as game:
        Driver(game).run(2)
        assert game.settings.title == folder.name
