"""Tickwright's pytest plugin. It lies outside the engine, which other projects' tests must not load."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from tickwright import Game
    from tickwright.testing import Driver

_SUFFIX = ".twrec"
_MAGIC = b"\x89TWREC\r\n"
_NO_GAME = "Keep it inside the game's folder, or name that folder as tickwright_game in pytest's settings."


class RecordingWarning(UserWarning):
    """A recording was cut short, lacks something, or was made with other versions."""


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("tickwright").addoption(
        "--update-pictures",
        action="store_true",
        help="Replace reference pictures that are missing or differ.",
    )
    parser.addini("tickwright_game", "The game folder of tests and recordings that do not lie inside one.")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "tickwright(folder=None, seed=0): what the `game` fixture loads")
    config.addinivalue_line("markers", "recording: replays a Tickwright recording")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix == _SUFFIX or (file_path.parent.name == "recordings" and _has_magic(file_path)):
        return RecordingFile.from_parent(parent, path=file_path)
    return None


def _has_magic(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_MAGIC)) == _MAGIC
    except OSError:
        return False


def _folder_around(path: Path, config: pytest.Config) -> Path | None:
    for folder in path.parents:
        if (folder / "config" / "game.json").is_file() or (folder / "scripts" / "main.py").is_file():
            return folder
    named: str = config.getini("tickwright_game")
    return (config.inipath.parent if config.inipath else config.rootpath) / named if named else None


class RecordingFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        item = RecordingItem.from_parent(self, name="replay")
        item.add_marker("recording")
        yield item


class RecordingItem(pytest.Item):
    """Replays in a process of its own, as the recorded game began with freshly imported modules."""

    def runtest(self) -> None:
        folder = _folder_around(self.path, self.config)
        if folder is None:
            pytest.fail(f"{self.path} belongs to no game. {_NO_GAME}", pytrace=False)
        done = subprocess.run(
            [sys.executable, "-P", "-m", "tickwright", "replay", str(folder), str(self.path), "--headless"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
        )
        if done.returncode:
            watch = f"To watch it: tickwright replay {folder} {self.path}"
            pytest.fail(f"{done.stdout}{done.stderr}{watch}", pytrace=False)
        self.add_report_section("call", "stdout", done.stdout)
        for caution in re.findall(r"^warning: (.*)", done.stderr, re.MULTILINE):
            warnings.warn_explicit(caution, RecordingWarning, str(self.path), 0)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"replay of {self.path.name}"


def _marked(request: pytest.FixtureRequest) -> dict[str, Any]:
    """Return the marks' options. A test's own win over its module's."""
    options: dict[str, Any] = {}
    for mark in request.node.iter_markers("tickwright"):
        if len(mark.args) > 1 or not set(mark.kwargs) <= {"folder", "seed"}:
            pytest.fail("pytest.mark.tickwright takes a folder and seed=", pytrace=False)
        options = dict(zip(["folder"], mark.args, strict=False)) | dict(mark.kwargs) | options
    return options


@pytest.fixture
def game_folder(request: pytest.FixtureRequest) -> Path | None:
    """The folder that `game` loads: the marked one, or the one around the test, or `tickwright_game`."""
    marked = _marked(request)
    if "folder" in marked:
        return None if marked["folder"] is None else request.path.parent / marked["folder"]
    return _folder_around(request.path, request.config)


@pytest.fixture
def game(request: pytest.FixtureRequest, game_folder: Path | None) -> Iterator[Game]:
    """A Tickwright game with its start scene built, or an empty one if there is no `game_folder`.

    As in the player, the game's folder is the working directory until the game is closed.
    """
    from tickwright import Game
    from tickwright.folder.game_folder import find_folder
    from tickwright.folder.workdir import working_in

    seed = _marked(request).get("seed", 0)
    folder = None if game_folder is None else find_folder(game_folder)
    with (
        working_in(folder or Path()),
        Game(seed=seed) if folder is None else Game.load(folder, seed=seed) as made,
    ):
        yield made


@pytest.fixture
def driver(game: Game) -> Driver:
    """A `tickwright.testing.Driver` for `game`."""
    from tickwright.testing import Driver

    return Driver(game)


@pytest.fixture
def assert_picture(request: pytest.FixtureRequest) -> Callable[..., None]:
    """`assert_picture(driver.screenshot(), "title")` compares with pictures/title.png beside the test."""
    from tickwright.testing import assert_same_picture

    def compare(picture: ArrayLike, name: str, *, tolerance: int = 4, share: float = 0.0) -> None:
        __tracebackhide__ = True
        reference = request.path.parent / "pictures" / f"{name.removesuffix('.png')}.png"
        update = request.config.getoption("update_pictures")
        assert_same_picture(picture, reference, tolerance=tolerance, share=share, update=update)

    return compare
