"""What goes into an export and what stays out, with no build made."""

import os
import sys
from pathlib import Path

import numpy
import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.export.frozen import trim
from tickwright.export.frozen.recipe import make_recipe
from tickwright.export.game_files import copy_game, list_game_files
from tickwright.export.imports import Import, find_imports
from tickwright.export.layout import MANIFEST, program_name
from tickwright.export.licenses import find_parts, write_licenses
from tickwright.folder.game_folder import read_identity, read_settings


def shipped(folder, *exclude):
    return list(map(str, list_game_files(folder, folder / "out", exclude).shipped))


def imports_of(folder, files):
    return find_imports(write_folder(folder, files), list_game_files(folder, folder / "out").shipped)


@pytest.mark.parametrize(
    ("title", "name"),
    [("Night Run!", "night-run"), ("E\u0301té/2", "été-2"), ("???", "game"), ("_game", "game")]
    + [("Licenses", "licenses-game"), ("CON", "con-game"), ("x" * 256, "x" * 50)],
)
def test_the_program_is_named_after_the_title(title, name):
    assert program_name(title) == name


def test_only_the_games_own_files_are_shipped(tmp_path):
    kept = ["art/tests/tube.png", "config/game.json", "scripts/main.py", "scripts/test_chamber.py"]
    left = ["tests/test_game.py", "test_it.py", "conftest.py", "pytest.ini", ".git/HEAD", ".env", "out/x"]
    left += ["scripts/__pycache__/main.pyc", "venv/pyvenv.cfg", "venv/x.py", f"old/{MANIFEST}", "old/game"]
    write_folder(tmp_path, dict.fromkeys(kept + left, ""))
    assert shipped(tmp_path) == kept


def test_exclude_takes_names_and_paths_and_warns_of_a_miss(tmp_path, caplog):
    write_folder(tmp_path, dict.fromkeys(["art/a.png", "art/a.psd", "art/raw/b.png", "raw/c.png"], ""))
    assert shipped(tmp_path, "*.psd", "./art/raw/", "*.xcf") == ["art/a.png", "raw/c.png"]
    assert [record.args[:2] for record in caplog.records] == [("--exclude", "*.xcf")]


@pytest.mark.parametrize("settings", ["", '"title": "Night Run",', '"id": "night-run-1",'])
def test_a_build_keeps_the_games_title_and_its_saves_wherever_it_lies(tmp_path, settings):
    folder = write_folder(tmp_path / "Night Run", {"config/game.json": f'{{{settings} "windowWidth": 320}}'})
    copy_game(list_game_files(folder, tmp_path / "out"), tmp_path / "_game")
    moved = (tmp_path / "_game").rename(tmp_path / "elsewhere")
    assert (read_settings(moved).title, read_settings(moved).window_width) == ("Night Run", 320)
    assert read_identity(moved).folder == read_identity(folder).folder


def test_imports_are_found_wherever_they_stand(tmp_path):
    main = """
        import csv, hud, foes.bat
        from typing import TYPE_CHECKING
        from . import nothing
        if TYPE_CHECKING:
            import mypy
        try:
            import ujson
        except ImportError:
            pass
        def later():
            from xml.dom import minidom
            importlib.import_module("sqlite3")
    """
    files = {
        "scripts/main.py": main,
        "scripts/foes/bat.py": "import attrs",
        "tests/test_a.py": "import pytest",
    }
    found = imports_of(tmp_path, files | {"ui/hud.py": "from PySide6 import QtSvg"})
    assert {wanted.statement for wanted in found} == {
        *("import csv", "import attrs", "import ujson", "import sqlite3", "from xml.dom import minidom"),
        *("from typing import TYPE_CHECKING", "from PySide6 import QtSvg"),
    }
    assert [wanted.module for wanted in found if wanted.is_optional] == ["ujson"]


def test_bad_syntax_names_the_file_and_line(tmp_path):
    with pytest.raises(tw.TickwrightError, match=r"late\.py:2"):
        imports_of(tmp_path, {"scripts/late.py": "x = 1\ndef (:\n"})


def test_the_authors_tools_and_other_installed_packages_stay_out():
    recipe = make_recipe([Import("tickwright"), Import("numpy")])
    assert {"tickwright.editor", "tickwright.analyzer", "pytest", "mypy", "readline"} <= set(recipe.excluded)
    assert not {"numpy", "PySide6", "pymunk", "wgpu", "sdl2", "miniaudio", "cffi"} & set(recipe.excluded)
    assert {"tickwright.window.child", "tickwright.routines.process_worker"} <= set(recipe.modules)
    assert not [name for name in recipe.modules if "editor" in name or "templates" in name]


def test_what_the_game_imports_comes_in_with_what_that_needs():
    asked = {"jsonschema", "referencing", "rpds", "rich", "tkinter", "tickwright.analyzer"}
    assert asked <= set(make_recipe([]).excluded)
    recipe = make_recipe([Import("jsonschema"), Import("tickwright", ("analyzer",))], include=["rich.table"])
    assert not asked & set(recipe.excluded)
    assert {"jsonschema", "jsonschema_specifications", "rich"} <= set(recipe.with_data)
    assert not {"numpy", "PySide6", "pytest"} & set(recipe.with_data)


def test_unused_parts_of_qt_and_sdl_are_trimmed():
    plugins = "PySide6/Qt/plugins/"
    kept = [
        plugins + "platforms/libqxcb.so",
        "PySide6/plugins/platforms/qwindows.dll",
        "sdl2dll/dll/SDL2.dll",
    ]
    kept += [plugins + "platforms/libqoffscreen.so", "sdl2dll/dll/libSDL2-2.0.so", "a-1.dist-info/METADATA"]
    gone = [plugins + "platforms/libqvnc.so", "PySide6/Qt/translations/qt_de.qm", "sdl2dll/dll/SDL2_ttf.dll"]
    gone += ["a-1.dist-info/direct_url.json"]
    assert [place for place, _, _ in trim.without_unused([(p, p, "DATA") for p in kept + gone])] == kept


def test_libraries_that_nothing_needs_or_that_the_desktop_brings_are_dropped():
    qt = "PySide6/Qt/lib/"
    links = {
        "PySide6/QtGui.so": [qt + "libQt6Gui.so.6", "libstdc++.so.6"],
        qt + "libQt6Gui.so.6": ["libdbus-1.so.3", "libxcb-cursor.so.0"],
        "libdbus-1.so.3": ["libsystemd.so.0"],
    }
    kept = ["PySide6/QtGui.so", qt + "libQt6Gui.so.6", "libxcb-cursor.so.0", "libpython3.so", "wgpu/libw.so"]
    gone = ["libstdc++.so.6", "libdbus-1.so.3", "libsystemd.so.0", qt + "libQt6Quick.so.6"]
    entries = [(p, p, "EXTENSION" if p.endswith("QtGui.so") else "BINARY") for p in kept + gone]
    left = trim.without_orphans(entries, lambda file: [Path(name).name for name in links.get(file, [])])
    assert [place for place, _, _ in left] == kept


@pytest.mark.skipif(os.name == "nt", reason="a Windows export is not made by PyInstaller")
def test_each_bundled_file_gets_its_owners_licence(tmp_path):
    import PySide6.QtCore

    stray = write_folder(tmp_path, {"stray/__init__.py": ""}) / "stray/__init__.py"
    parts = find_parts([*(Path(m.__file__) for m in (numpy, PySide6.QtCore, os, tw)), stray])
    write_licenses(parts, "Night Run", tmp_path / "licenses")

    def text(pattern):
        return next((tmp_path / "licenses").glob(pattern)).read_text("utf-8")

    names = [part.name.lower().replace("-", "_") for part in parts]
    assert names == ["numpy", "pyinstaller", "pyside6_essentials", "python", "stray", "tickwright"]
    assert [part.name for part in parts if not part.texts] == ["stray"]
    assert "NumPy Developers" in text("numpy/LICENSE.txt")
    assert "PYTHON SOFTWARE FOUNDATION" in text("Python/LICENSE.txt")
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in text("*/LGPL-3.0.txt")
    assert "GNU GENERAL PUBLIC LICENSE" in text("*/GPL-3.0.txt")
    assert PySide6.__version__ in text("*/Qt.txt")
    assert "(no text found)" in text("README.txt") and sys.version.split()[0] in text("README.txt")
