import importlib
import os
import sys

import pytest
from support.game_folders import write_folder

from tickwright.core.errors import ConfigError
from tickwright.folder.game_folder import GameFolder

MAIN = "class Hero: ...\ndef build(scene): ...\n"


@pytest.fixture
def open_folder(tmp_path):
    opened = []

    def open_folder(files=None, name="game"):
        opened.append(GameFolder(write_folder(tmp_path / name, files or {})))
        return opened[-1]

    yield open_folder
    for folder in opened:
        folder.modules.forget()
        folder.modules._deactivate()
    for folder in opened:
        folder.close()


def test_an_empty_folder_has_defaults_and_its_own_name(open_folder):
    folder = open_folder(name="Café run")
    assert (folder.settings.title, folder.input_profile.actions) == ("Café run", {})


def test_settings_choose_the_title_and_the_input_profile(open_folder):
    files = {"config/game.json": '{title: "T", inputProfile: "k.json"}', "k.json": '{actions: {Go: "G"}}'}
    folder = open_folder(files)
    assert (folder.settings.title, list(folder.input_profile.actions)) == ("T", ["Go"])
    with pytest.raises(ConfigError, match=r"game\.json: inputProfile names .*k\.json"):
        open_folder({"config/game.json": files["config/game.json"]}, "other")


def test_a_missing_folder_or_a_file(tmp_path):
    game = write_folder(tmp_path / "game", {"config/game.json": ""})
    with pytest.raises(ConfigError, match=r"gaem: there is no such game folder\. Did you mean 'game'"):
        GameFolder(tmp_path / "gaem")
    with pytest.raises(ConfigError, match="is a file, not a game folder") as caught:
        GameFolder(game / "config/game.json")
    assert str(caught.value).endswith(str(game))


@pytest.mark.parametrize("name", ["game.json", "config/game.json.txt"])
def test_a_misplaced_settings_file_is_pointed_out(open_folder, caplog, name):
    open_folder({name: "{}"})
    assert "is not read" in caplog.text


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("mian:build", r"no scripts/mian\.py.*Did you mean 'main'"),
        ("main:biuld", r"main\.py has no 'biuld'\. Did you mean 'build'"),
        ("main:LIVES", "not callable"),
        ("main.level:build", r"no scripts/main/level\.py"),
        ("main:", "such as"),
        ("main", '"main:build"'),
        ("main.build", '"main:build"'),
        ("scripts/main.py", '"main:build"'),
        ("scripts/main.py:build", 'Write "main:build"'),
        ("scripts.main:build", 'Write "main:build"'),
        ("os:getcwd", r"no scripts/os\.py"),
        ("scenes/on.json", r"no file .*Did you mean 'one\.json'"),
    ],
)
def test_a_bad_start_scene(open_folder, start, message):
    files = {"scripts/main.py": MAIN + "LIVES = 3", "scenes/one.json": "{}"}
    folder = open_folder(files | {"config/game.json": f'{{startScene: "{start}"}}'})
    with pytest.raises(ConfigError, match=rf"game\.json: startScene.*{message}"):
        folder.start_scene()


def test_a_start_scene_is_a_function_or_a_file(open_folder):
    folder = open_folder({"scripts/main.py": MAIN, "maps/a.tmx": ""})
    assert folder.start_scene().__name__ == "build"
    assert folder.start_scene("maps/a.tmx") == folder.path / "maps/a.tmx"


@pytest.mark.parametrize(
    ("source", "error"),
    [("1 / 0", ZeroDivisionError), ("def (", SyntaxError), ("import mai", ModuleNotFoundError)],
)
def test_the_games_own_import_errors_pass_through(open_folder, source, error):
    with pytest.raises(error):
        open_folder({"scripts/main.py": source}).start_scene()


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["scripts/random.py"], r"random\.py: 'random' is the name of a standard module.*game_random\.py"),
        (["ui/tickwright.py"], "a package that the engine uses"),
        (["scripts/hud.py", "ui/hud.py"], "both the module 'hud'"),
    ],
)
def test_names_that_cannot_work_are_explained(open_folder, names, message):
    with pytest.raises(ConfigError, match=message):
        open_folder(dict.fromkeys(names, ""))


def test_modules_and_packages_import_each_other_by_bare_names(open_folder):
    folder = open_folder(
        {
            "scripts/main.py": MAIN,
            "scripts/foes/__init__.py": "from .bat import Hero",
            "scripts/foes/bat.py": "from levels.one import Hero",
            "scripts/levels/one.py": "from main import Hero",
            "scripts/html/notes.txt": "",
            "ui/hud.py": "from foes import Hero",
        }
    )
    assert folder.resolve("hud:Hero") is folder.resolve("main:Hero") is importlib.import_module("main").Hero
    assert not list(folder.path.rglob("__pycache__"))


def test_two_folders_keep_their_own_modules(open_folder):
    main = "def name():\n    import late\n    return late.NAME"
    folders = [open_folder({"scripts/main.py": main, "ui/late.py": f"NAME = {n!r}"}, n) for n in "ab"]
    first = [folder.resolve("main:name") for folder in folders]
    for _ in range(2):
        for folder, function, name in zip(folders, first, "ab", strict=True):
            folder.activate()
            assert (function(), folder.resolve("main:name")) == (name, function)
    folders[1].close()
    assert importlib.import_module("late").NAME == "a"
    folders[0].close()
    assert "main" not in sys.modules


def test_a_test_that_imports_first_shares_the_classes(open_folder, tmp_path, monkeypatch):
    earlier = open_folder({"scripts/main.py": MAIN}, "earlier")
    earlier.start_scene()
    earlier.close()
    monkeypatch.syspath_prepend(write_folder(tmp_path / "game", {"scripts/main.py": MAIN}) / "scripts")
    main = importlib.import_module("main")
    other = open_folder(name="earlier")
    assert other.resolve("main:Hero") is not main.Hero
    other.close()
    for _ in range(2):
        folder = open_folder()
        assert folder.resolve("main:Hero") is main.Hero
        folder.close()


def test_a_test_that_imports_after_the_game_has_closed_shares_them_too(open_folder):
    folder = open_folder({"scripts/main.py": MAIN})
    hero = folder.resolve("main:Hero")
    folder.close()
    assert importlib.import_module("main").Hero is hero is open_folder().resolve("main:Hero")


def test_changed_files_are_imported_afresh_once_no_game_uses_them(open_folder):
    first = open_folder({"scripts/main.py": "from rules import LIVES", "scripts/rules.py": "LIVES = 1"})
    assert first.resolve("main:LIVES") == 1
    rules = first.path / "scripts/rules.py"
    before = rules.stat()
    rules.write_text("LIVES = 2")
    os.utime(rules, ns=(before.st_atime_ns, before.st_mtime_ns))
    second = open_folder()
    assert second.resolve("main:LIVES") == 1
    first.close()
    second.close()
    assert open_folder().resolve("main:LIVES") == 2


def test_an_import_between_games_sees_changed_files_too(open_folder):
    folder = open_folder({"scripts/main.py": "from rules import Hero", "scripts/rules.py": MAIN})
    old = folder.resolve("main:Hero")
    folder.close()
    (folder.path / "scripts/rules.py").write_text("class Hero: lives = 2")
    new = importlib.import_module("main").Hero
    assert new is not old
    assert open_folder().resolve("main:Hero") is new
