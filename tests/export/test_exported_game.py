"""One real export, moved and then played with an empty environment."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support.game_folders import write_folder
from support.plugins import site  # noqa: F401
from support.x11 import desktop, x11  # noqa: F401

from tickwright.cli.demo import FOLDER as DEMO
from tickwright.export.output import files_below

pytestmark = pytest.mark.timeout(900)

GAME = {
    "config/game.json": """
        {"windowWidth": 320, "windowHeight": 200, "overlays": ["hud:Hud"], "plugins": ["tickwright_health"]}
    """,
    # No code imports the plug-in. Its bar, in #6be585, shows only if its brick and its subsystem have run.
    "prefabs/crate.json": """{"entities": [{"position": [40, 100], "components": [
        {"type": "tickwright_health:Health", "hurt_sound": "sounds/pièce.wav"},
        {"type": "Bricks", "rules": [{"sensors": "Always", "actuators": "tickwright_health:Hurt"}]}
    ]}]}""",
    "scripts/main.py": """
        import json
        import os

        import sortedcontainers

        import tickwright as tw

        def work(numbers):
            import colorsys

            return os.getpid(), list(sortedcontainers.SortedList(numbers)), colorsys.rgb_to_hsv(1, 0, 0)[2]

        class Probe(tw.Script):
            def on_start(self):
                self.start_routine(self.report())

            async def report(self):
                plays = self.game.storage.load("plays", 0) + 1
                self.game.storage.save("plays", plays)
                self.game.audio.play("sounds/pièce.wav")
                pid, numbers, value = await tw.in_process(work, [3, 1, 2])
                self.game.locale = "fr"
                level = self.game.translate(open("levels.txt").read())
                tw.Text("[i]อากาศดีมาก", markup=True, weight=700, wrap=9).measure()  # These need data files.
                print("play", plays, pid != os.getpid(), numbers, value, level, flush=True)

            def update(self):
                if self.input.was_pressed(tw.Key.X):
                    json.loads("{")
                if self.input.was_pressed(tw.Key.ESCAPE):
                    self.game.quit()

        def build(scene):
            scene.spawn_prefab("prefabs/crate.json")
            scene.spawn(tw.Sprite(color="#ff0000"), tw.BoxCollider(32, 32), position=(160, 100))
            scene.spawn(tw.Text("Été"), tw.RigidBody(), tw.CircleCollider(8), Probe(), position=(160, 40))
    """,
    "ui/hud.py": """
        from PySide6.QtWidgets import QLabel

        from tickwright.devices.gamepads import start_sdl
        from tickwright.ui import Overlay

        class Hud(Overlay):
            def __init__(self):
                super().__init__()
                QLabel("Overlay", self).setStyleSheet("background: #00ff00")
                print("SDL from", start_sdl().get_dll_file(), flush=True)
    """,
    "tests/test_secret.py": "import pytest",
    "levels.txt": "meadow",
    "locale/fr.po": 'msgid "meadow"\nmsgstr "prairie"',
    "prod.env": "",
}


def export(folder, output):
    command = [sys.executable, "-m", "tickwright", "export", folder, "--output", output]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert (done.returncode, done.stderr) == (0, "")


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
    assert [name for name in files if not (out / name).exists()] == []
    if sys.platform == "linux" and Path.home() in Path(sys.base_prefix).parents:
        home = os.fsencode(sys.base_prefix)
        assert [name for name in files if home in (out / name).read_bytes()] == []
    owners = {path.name.lower() for path in (out / "licenses").iterdir()}
    assert {"python", "tickwright", "numpy", "pymunk", "wgpu", "sortedcontainers", "shiboken6"} <= owners


@pytest.fixture
def exported(tmp_path, site):  # noqa: F811
    folder = write_folder(tmp_path / "Été au lac", GAME)
    (folder / "sounds").mkdir()
    sound = Path(__file__).parents[2] / "docs/sample/sounds/coin.wav"
    (folder / "sounds/pièce.wav").write_bytes(sound.read_bytes())
    export(folder, folder / "mon jeu")
    out = (folder / "mon jeu").rename(tmp_path / "chez Zoé")
    folder.rename(tmp_path / "source")
    return out


@pytest.mark.skipif(sys.platform == "linux", reason="the test with a window covers this")
def test_an_export_runs_headless(exported, tmp_path):
    check_contents(exported)
    command = [exported / "été-au-lac", "--headless", "--screenshot", tmp_path / "last.png"]
    subprocess.run(command, env=os.environ | {"PATH": ""}, check=True)
    assert Image.open(tmp_path / "last.png").getpixel((160, 100))[:3] == (255, 0, 0)


@pytest.mark.window
def test_an_export_is_the_whole_player(desktop, exported, tmp_path):  # noqa: F811
    check_contents(exported)
    command = bare(exported / "été-au-lac", tmp_path, desktop)

    for play, flags in enumerate([("--renderer", "gpu"), ("--renderer", "cpu", "--single-process")], 1):
        program = desktop.launch(*command, *flags, cwd="/")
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
    export(DEMO, tmp_path / "first")
    [file] = (tmp_path / "first").rename(tmp_path / "moved").glob("lamplighter*")
    program = desktop.launch(*bare(file, tmp_path, desktop), cwd="/")
    window = desktop.window("Lamplighter", program)
    window.wait_for(lambda picture: len(set(map(bytes, picture[::8, ::8].reshape(-1, 3)))) > 100)
    window.close()
    assert program.wait() == 0, program.output
