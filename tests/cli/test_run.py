"""`tickwright run`, `demo` and `tw.run` without a window. With one, see tests/host/test_processes.py."""

import json
import logging
import signal
import subprocess
import sys

import pytest
from PIL import Image
from support.player_games import write_game

import tickwright as tw
from tickwright.cli import demo, main
from tickwright.host.logs import LogHandler, write_to_terminal
from tickwright.window.launch import import_ui_commands

MOVER = """
class Mover(tw.Script):
    def update(self):
        assert self.time.delta_time == 1 / 60
        self.entity.move(1, 0)

    def on_destroy(self):
        print("x", self.entity.x, "seed", self.game.seed)

def build(scene):
    scene.spawn(tw.Sprite(size=(4, 4), color="#ff0000"), Mover(), position=(10, 40))
"""


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Run the command in this process, with no display. Return its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tickwright.window.display.display_problem", lambda: "there is no display")
    logger, handler = logging.getLogger("tickwright"), LogHandler(write_to_terminal)
    logger.addHandler(handler)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    yield run
    logger.removeHandler(handler)


def test_version_and_help(command):
    status, out, _ = command("--version")
    assert (status, out.split()[0]) == (0, "tickwright")
    status, out, _ = command()
    assert status == 0
    assert all(f"  {name} " in out for name in ("demo", "run", "view"))


def test_headless_runs_600_frames_of_a_sixtieth(command, tmp_path):
    status, out, err = command("run", write_game(tmp_path / "game", MOVER), "--headless")
    assert (status, err) == (0, "")
    assert "ran 600 frames and 600 fixed steps (10.00 s of game time) with no errors" in out
    assert "x 610.0 seed 0" in out


def test_a_screenshot_a_report_and_a_trace(command, tmp_path):
    folder = write_game(tmp_path / "game", MOVER)
    files = ("--screenshot", "last.png", "--report", "report.json", "--trace", "trace.json")
    status, out, err = command("run", folder, "--headless", "--frames", 30, "--seed", 7, *files)
    assert (status, err) == (0, "")
    assert "seed 7" in out
    with Image.open("last.png") as picture:
        assert picture.size == (160, 90)
        assert picture.getpixel((40, 40)) == (255, 0, 0, 255)
    report = json.loads((tmp_path / "report.json").read_text())
    assert report["frames"] == report["markersMs"]["Scripts/Mover"]["count"] == 30
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    assert sum(event["name"] == "Publish" for event in events) == 30


def test_quit_stops_a_headless_run_and_saves_stay_in_memory(command, tmp_path):
    source = """
    def build(scene):
        print("best", scene.game.storage.load("best", "none"))
        scene.game.storage.save("best", 1)
        scene.game.every(0.5, scene.game.quit)
    """
    for _ in range(2):
        status, out, _ = command("run", write_game(tmp_path / "game", source), "--headless")
        assert status == 0
        assert "best none" in out
        assert "ran 30 frames" in out


@pytest.mark.parametrize(
    ("source", "status", "words"),
    [
        ("def build(scene): scene.game.post(lambda: 1 / 0)", 1, "main.py:2: ZeroDivisionError"),
        ("def build(scene): 1 / 0", 1, "Loading the game failed at"),
        ("def build(scene:", 1, "SyntaxError"),
        ("import nothing_like_it", 1, "main.py:2: ModuleNotFoundError"),
        ("def build(scene): scene.spawn(tw.Sprite('art/hero.png'))", 2, "art/hero.png"),
        ("def bulid(scene): pass", 2, "Did you mean 'bulid'?"),
        ("import sys\ndef build(scene): scene.game.post(sys.exit, 7)", 7, ""),
        ("import sys\ndef build(scene): scene.game.post(sys.exit)", 0, ""),
    ],
)
def test_exit_statuses(command, tmp_path, source, status, words):
    result, _, err = command("run", write_game(tmp_path / "game", source), "--headless", "--frames", 3)
    assert result == status
    assert words in err
    assert err.count("error: ") == bool(words)
    assert "Traceback" not in err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("nowhere --headless", "nowhere: there is no such game folder"),
        ("bad --headless", "fixedUpdateRate"),
        ("game", "there is no display. Use --headless"),
        ("game --headless --report missing/r.json", "there is no folder missing"),
        ("game --headless --trace game", "it is a folder"),
        ("game --headless --screenshot a.txt", "ends in .png"),
        ("game --headless --report a.json --trace a.json", "a file of their own"),
    ],
)
def test_a_bad_file_is_one_plain_line(command, tmp_path, arguments, words):
    write_game(tmp_path / "game")
    write_game(tmp_path / "bad", fixedUpdateRate=0)
    status, out, err = command("run", *arguments.split())
    assert (status, out) == (2, "")
    (line,) = err.splitlines()
    assert words in line


@pytest.mark.parametrize(
    "arguments", ["run", "run . --frames 0", "run . --renderer gpuu", "run . --x", "rnu"]
)
def test_a_bad_call_is_status_2(command, arguments):
    status, _, err = command(*arguments.split())
    assert status == 2
    assert "Error: " in err


def test_a_game_that_fails_to_load_leaves_earlier_files_alone(command, tmp_path):
    flags = ("--headless", "--frames", "1", "--report", "r.json", "--trace", "t.json")
    assert command("run", write_game(tmp_path / "good", "def build(scene): pass"), *flags)[0] == 0
    earlier = [(tmp_path / name).read_text() for name in ("r.json", "t.json")]
    folder = write_game(tmp_path / "game", "def build(scene): 1 / 0")
    assert command("run", folder, *flags)[0] == 1
    assert [(tmp_path / name).read_text() for name in ("r.json", "t.json")] == earlier


def test_with_no_display_the_demo_plays_itself_and_saves_a_picture(command, tmp_path, monkeypatch):
    source = """
    class Hero(tw.Script):
        def update(self):
            self.entity.move(self.input.is_down(tw.Key.RIGHT), 0)

    def build(scene):
        scene.spawn(tw.Sprite(size=(2, 2), color="#00ff00"), Hero(), position=(10, 40))
    """
    autoplay = """
    import tickwright as tw

    def autoplay(driver):
        driver.press(tw.Key.RIGHT)
        yield from range(50)
        driver.release(tw.Key.RIGHT)
    """
    monkeypatch.setattr(
        demo, "FOLDER", write_game(tmp_path / "game", source, files={"scripts/autoplay.py": autoplay})
    )
    status, out, _ = command("demo")
    assert status == 0
    assert str(tmp_path / "tickwright-demo.png") in out
    with Image.open("tickwright-demo.png") as picture:
        assert picture.getpixel((60, 40)) == (0, 255, 0, 255)


def test_only_ui_modules_that_define_commands_are_imported_ahead(tmp_path):
    files = {
        "ui/buttons.py": "import tickwright as tw\n@tw.command\ndef resume(game): pass",
        "ui/broken.py": "@command\ndef fails(game): pass",
        "ui/labels.py": "",
    }
    with tw.Game.load(write_game(tmp_path, files=files)) as game:
        import_ui_commands(game.folder)
        assert {"buttons", "broken", "labels"} & set(sys.modules) == {"buttons"}


def test_a_one_file_game_finds_its_art_beside_it(tmp_path):
    Image.new("RGB", (8, 8), "blue").save(tmp_path / "hero.png")
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "tiny.py").write_text(
        "import sys, tickwright as tw\n"
        "def build(scene):\n"
        "    scene.spawn(tw.Sprite('hero.png'), position=(20, 20))\n"
        "    print(scene.game.settings.title, 'PySide6' in sys.modules)\n"
        "settings = tw.Settings(window_width=40, window_height=40, renderer='cpu')\n"
        "tw.run(build, settings, headless=True, frames=2, screenshot='shot.png')\n"
    )
    run = [sys.executable, tmp_path / "tiny.py"]
    done = subprocess.run(run, cwd=tmp_path / "elsewhere", capture_output=True, text=True, check=True)
    assert done.stdout == "tiny False\n"
    with Image.open(tmp_path / "elsewhere" / "shot.png") as picture:
        assert picture.getpixel((20, 20)) == (0, 0, 255, 255)


def test_a_one_file_game_that_fails_exits_with_1():
    with pytest.raises(SystemExit) as stop:
        tw.run(lambda scene: 1 / 0, headless=True)
    assert stop.value.code == 1
    with pytest.raises(TypeError, match=r"tw\.run\(build\)"):
        tw.run(None)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize(
    ("doing", "presses", "in_order"),
    [
        ("self.game.is_paused = True", 1, True),
        ("while True: pass", 1, True),
        ("time.sleep(1000)", 1, False),
        ("time.sleep(1000)", 2, False),
    ],
)
def test_ctrl_c_gives_130(tmp_path, doing, presses, in_order):
    source = f"""
    import time

    class Busy(tw.Script):
        def update(self):
            if self.time.frame_count == 1:
                print("running", flush=True)
            {doing}

        def on_destroy(self):
            print("destroyed")

    def build(scene):
        scene.spawn(Busy())
    """
    run = [sys.executable, "-m", "tickwright", "run", write_game(tmp_path, source), "--headless", "--frames"]
    with subprocess.Popen(
        [*run, str(10**9)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as game:
        try:
            assert game.stdout.readline() == "running\n"
            game.send_signal(signal.SIGINT)
            if presses == 2:
                assert "does not stop" in game.stderr.readline()
                game.send_signal(signal.SIGINT)
            out, err = game.communicate(timeout=30)
        finally:
            game.kill()
    assert game.returncode == 130
    assert ("destroyed" in out) == in_order
    assert ("cannot be ended in order" in err) == (not in_order and presses == 1)
    assert "Traceback" not in err
