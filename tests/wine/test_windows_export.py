"""Windows exports, played under Wine. `./dev wine` sets that up and runs them."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from support.exports import export, write_game
from support.game_folders import write_folder
from support.plugins import site  # noqa: F401
from support.x11 import desktop, find_color, wait_until, x11  # noqa: F401

from tickwright.cli.demo import FOLDER as DEMO
from tickwright.export.windows.executables import Executable
from tickwright.window.icon import icon_file

pytestmark = [
    pytest.mark.skipif(not os.environ.get("TICKWRIGHT_WINE_TESTS"), reason="run by './dev wine'"),
    pytest.mark.window,
    pytest.mark.timeout(900),
]

ROOT = Path(__file__).parents[2]
WINE = ROOT / "tools/wine/wine"
PICTURES = ROOT / "build/wine"
OF_WINDOWS = """
    advapi32 authz bcrypt bcryptprimitives combase comdlg32 crypt32 d3d9 d3d11 d3d12 d3dcompiler_47 dwmapi
    dwrite dxgi gdi32 imm32 iphlpapi kernel32 mpr netapi32 ntdll ole32 oleaut32 opengl32 propsys rpcrt4
    setupapi shell32 shlwapi uiautomationcore user32 userenv usp10 uxtheme version winmm ws2_32 wtsapi32
""".split()
"""Libraries that a clean Windows 10 has."""


@pytest.fixture
def windows(desktop, tmp_path):  # noqa: F811
    """Starts programs for a new player, whose sound card is a file. Wine's server ends with the test."""
    (tmp_path / "alsa.conf").write_text(
        f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{tmp_path}/sound.raw" }}'
    )
    prefix = Path(os.environ["WINEPREFIX"])
    data = next(prefix.glob("drive_c/users/*/AppData/Local")) / "tickwright"
    shutil.rmtree(data, ignore_errors=True)

    def start(*command, **variables):
        variables |= {"QT_QPA_PLATFORM": "windows", "ALSA_CONFIG_PATH": str(tmp_path / "alsa.conf")}
        return desktop.launch(
            "env", "-u", "WIN_PD_OVERRIDE_LOCAL_APPDATA", WINE, *command, cwd="/tmp", env=variables
        )

    start.data = data
    yield start
    subprocess.run([WINE, "--server", "--kill"], check=False)
    subprocess.run([WINE, "--server", "--wait"], check=False)


def keep_picture(window, name):
    PICTURES.mkdir(parents=True, exist_ok=True)
    window.save(PICTURES / f"{name}.png")


def games_processes(program):
    commands = (Path(f"/proc/{pid}/cmdline") for pid in program.family())
    return [
        text for file in commands if file.exists() and b"tickwright-player" in (text := file.read_bytes())
    ]


def test_the_demo_plays_saves_and_ends_and_its_recording_verifies_here(windows, desktop, tmp_path):  # noqa: F811
    export(DEMO, tmp_path / "demo.zip", "--target", "windows")
    assert (tmp_path / "demo.zip").stat().st_size <= 60e6
    zipfile.ZipFile(tmp_path / "demo.zip").extractall(tmp_path / "Zoé's 游戏 & more")
    [exe] = tmp_path.glob("Zo*/*/*.exe")
    image = exe.read_bytes()
    assert image[int.from_bytes(image[0x3C:0x40], "little") + 92] == 2  # the subsystem that opens no console
    assert icon_file(DEMO, 256) in image
    binaries = [file for file in exe.parent.rglob("*") if file.suffix in (".exe", ".dll", ".pyd")]
    linked = {name for file in binaries for name in Executable(file.read_bytes()).libraries()}
    linked -= {*(file.name.lower() for file in binaries), *(f"{name}.dll" for name in OF_WINDOWS)}
    assert [name for name in linked if not name.startswith("api-ms-win-")] == []

    def hood(picture):
        found = find_color(picture[340:430, 240:700], (224, 79, 69), tolerance=1)
        return found and found[0]

    program = windows(exe, "--record", f"Z:{tmp_path}/play.twrec")
    window = desktop.window("Lamplighter", program)
    start = window.wait_for(hood, "the hero")
    window.press("Right")
    window.wait_for(lambda picture: (hood(picture) or 0) > start + 20, "the hero to run")
    window.tap("space")
    window.release("Right")
    keep_picture(window, "demo")
    window.tap("Escape")
    window.wait_for(lambda picture: picture[104, 768].max() < 200, "the pause menu")
    window.tap("Down", "Return", "Left", "Left")
    window.wait_until(
        lambda: any(
            json.loads(f.read_bytes())["data"]["music"] == 0.8 for f in windows.data.rglob("options.json")
        ),
        "the volume to be saved",
    )
    keep_picture(window, "settings")
    with open(tmp_path / "sound.raw", "rb") as sound:
        window.wait_until(lambda: np.frombuffer(sound.read(1 << 24), np.uint8).any(), "sound")
    window.close()
    assert program.wait() == 0, program.output
    wait_until(lambda: not games_processes(program), "the game's processes to end")
    [log] = windows.data.glob("games/*/log.txt")
    assert (log.parent / "saves").is_dir() and "error" not in log.read_text("utf-8")

    replay = [sys.executable, "-m", "tickwright", "replay", DEMO, tmp_path / "play.twrec", "--headless"]
    done = subprocess.run(replay, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "all match the recording" in done.stdout


def test_libraries_workers_overlays_and_a_failure(windows, desktop, tmp_path, site):  # noqa: F811
    folder = write_game(tmp_path / "Été au lac")
    write_folder(folder, {"scripts/compiled.py": "import rpds"})
    (folder / "scripts/main.py").write_text(
        "import compiled\n" + (folder / "scripts/main.py").read_text("utf-8")
    )
    export(folder, tmp_path / "out", "--target", "windows")
    exe = (tmp_path / "out").rename(tmp_path / "chez Zoé") / "été-au-lac.exe"
    assert {"Python", "numpy", "sortedcontainers", "rpds-py"} <= set(os.listdir(exe.parent / "licenses"))

    program = windows(exe, "--renderer", "gpu", PYTHONHOME="C:\\elsewhere", PYTHONPATH="C:\\elsewhere")
    window = desktop.window("au lac", program)
    for color in ((255, 0, 0), (0, 255, 0), (0x6B, 0xE5, 0x85)):
        window.wait_for_color(color)
    program.wait_for_output(r"play 1 True \[1, 2, 3\] 1\S* prairie")
    program.wait_for_output(r"SDL from .*_internal")
    assert "CPU renderer" not in program.output
    window.tap("x")
    program.wait_for_output(r"Probe\.update.* failed at .*_game\\scripts\\main\.py:\d+")
    program.wait_for_output(r'été-au-lac\.exe" replay')
    window.tap("Escape")
    window.wait_until(lambda: desktop.windows("au lac") not in ([], [window.id]), "the dialog")
    dialog = desktop.window("au lac", program)
    dialog.wait_for(lambda picture: picture.std() > 10, "its text")
    keep_picture(dialog, "failure")
    dialog.tap("Return")
    assert program.wait() == 1
    [log] = windows.data.glob("games/*/log.txt")
    assert "JSONDecodeError" in log.read_text("utf-8")

    program = windows(exe, "--single-process")
    program.wait_for_output("play 2 True")
    [launcher] = (pid for pid in program.family() if b"pythonw" in Path(f"/proc/{pid}/cmdline").read_bytes())
    os.kill(launcher, 9)
    wait_until(lambda: not games_processes(program), "the game to end with its launcher")
    assert "JSONDecodeError" in log.with_name("log-previous.txt").read_text("utf-8")

    (exe.parent / "_internal/Lib/site-packages/numpy").rename(tmp_path / "quarantined")
    assert windows(exe, "--headless").wait() == 1
    assert "No module named 'numpy'" in log.read_text("utf-8")
