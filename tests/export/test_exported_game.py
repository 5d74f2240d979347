"""One real export, moved and then played with an empty environment."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support.exports import export, write_game
from support.plugins import site  # noqa: F401
from support.x11 import desktop, x11  # noqa: F401

from tickwright.cli.demo import FOLDER as DEMO
from tickwright.export.output import files_below

pytestmark = pytest.mark.timeout(900)


def bare(program, home, desktop):  # noqa: F811
    """The command that runs a program with no Python on the path, and hardly any environment."""
    mark = 'TICKWRIGHT_TEST_PROGRAM="$TICKWRIGHT_TEST_PROGRAM" DBUS_SESSION_BUS_ADDRESS=disabled:'
    return "sh", "-c", f'exec env -i {mark} "$@"', "sh", f"HOME={home}", f"DISPLAY={desktop.name}", program


def check_contents(out):
    from PyInstaller.archive.readers import pkg_archive_contents

    modules = set(pkg_archive_contents(out / "été-au-lac"))
    assert {"tickwright.window.child", "sortedcontainers", "colorsys", "tickwright_health"} <= modules
    tools = ("tickwright.editor", "tickwright.analyzer", "tickwright.demo", "pytest", "PyInstaller")
    assert [name for name in modules if name.startswith(tools)] == []
    files = list(files_below(out))
    unwanted = (
        "test_secret",
        "prod.env",
        "Qt6Qml",
        "Qt6Quick",
        "Qt6Pdf",
        "translations",
        "readline",
        "direct_url",
    )
    assert [name for name in files if any(word in name for word in unwanted)] == []
    assert [name for name in files if (out / name).is_symlink()] == []
    if sys.platform == "linux" and Path.home() in Path(sys.base_prefix).parents:
        home = os.fsencode(sys.base_prefix)
        assert [name for name in files if home in (out / name).read_bytes()] == []
    owners = {path.name.lower() for path in (out / "licenses").iterdir()}
    assert {"python", "tickwright", "numpy", "pymunk", "wgpu", "sortedcontainers", "shiboken6"} <= owners


@pytest.fixture
def exported(tmp_path, site):  # noqa: F811
    folder = write_game(tmp_path / "Été au lac")
    export(folder, folder / "mon jeu")
    out = (folder / "mon jeu").rename(tmp_path / "chez Zoé")
    folder.rename(tmp_path / "source")
    return out


@pytest.mark.skipif(sys.platform == "linux", reason="the test with a window covers this")
def test_an_export_runs_headless(exported, tmp_path):
    [program] = exported.glob("été-au-lac*")
    command = [program, "--headless", "--screenshot", tmp_path / "last.png"]
    subprocess.run(command, env=os.environ | {"PATH": ""}, check=True)
    assert Image.open(tmp_path / "last.png").getpixel((160, 100))[:3] == (255, 0, 0)


@pytest.mark.window
def test_an_export_is_the_whole_player(desktop, exported, tmp_path):  # noqa: F811
    check_contents(exported)
    command = bare(exported / "été-au-lac", tmp_path, desktop)

    for play, flags in enumerate([("--renderer", "gpu"), ("--renderer", "cpu", "--single-process")], 1):
        surface = f"TICKWRIGHT_SURFACE={'opengl' if play == 1 else 'plain'}"
        program = desktop.launch(*command[:-1], surface, command[-1], *flags, cwd="/")
        window = desktop.window("au lac", program)
        window.wait_for_color((255, 0, 0))
        window.wait_for_color((0, 255, 0))
        window.wait_for_color((0x6B, 0xE5, 0x85))
        program.wait_for_output(rf"play {play} True \[1, 2, 3\] 1\S* prairie")
        program.wait_for_output("SDL from .*/_internal/")
        assert (window.pid == program.pid) == ("--single-process" in flags)
        assert "error" not in program.output
        if play == 2:
            window.tap("x")
            program.wait_for_output(r"Probe\.update.* failed at .*_game/scripts/main\.py:\d+")
        window.tap("Escape")
        assert program.wait() == (1 if play == 2 else 0), program.output
        program.wait_until_all_gone()

    assert [json.loads(file.read_bytes())["data"] for file in tmp_path.glob(".local/**/plays.json")] == [2]
    [recording] = tmp_path.glob(".local/**/*.twrec")
    for player in (
        command + ("replay",),
        (sys.executable, "-m", "tickwright", "replay", tmp_path / "source"),
    ):
        replay = desktop.launch(*player, recording, "--headless")
        assert replay.wait() == 1
        assert "JSONDecodeError" in replay.output and "diverge" not in replay.output


@pytest.mark.soak
@pytest.mark.window
def test_the_exported_demo_plays(desktop, tmp_path):  # noqa: F811
    export(DEMO, tmp_path / "demo.zip")
    assert (tmp_path / "demo.zip").stat().st_size <= 60e6
    subprocess.run(["unzip", "-q", "demo.zip"], cwd=tmp_path, check=True)
    [file] = tmp_path.glob("lamplighter*/lamplighter*")
    program = desktop.launch(*bare(file, tmp_path, desktop), cwd="/")
    window = desktop.window("Lamplighter", program)
    window.wait_for(lambda picture: len(set(map(bytes, picture[::8, ::8].reshape(-1, 3)))) > 100)
    window.close()
    assert program.wait() == 0, program.output
