"""A game finds its own files by relative paths, wherever it was started. The user's paths stay the user's."""

import os
import subprocess
import sys

import pytest
from support.game_folders import write_folder

MAIN = """
import os
import tickwright as tw

def read():
    with open("levels.txt") as file:
        return file.read()

print("imported", read())

def read_and_import():
    import users_library
    return read()

class Reader(tw.Script):
    def on_start(self):
        self.start_routine(self.work())

    async def work(self):
        print("thread", await tw.in_thread(read))
        print("process", await tw.in_process(read_and_import))
        self.game.quit()

    def on_destroy(self):
        print("destroyed", read())

def build(scene):
    scene.spawn(Reader())
"""
EVERYWHERE = ["imported", "thread", "process", "destroyed"]
SMALL = '{"windowWidth": 64, "windowHeight": 64, "renderer": "cpu"}'


@pytest.fixture
def python(tmp_path):
    """Runs Python in a folder beside the game, which has a levels.txt of its own."""
    write_folder(
        tmp_path / "game", {"scripts/main.py": MAIN, "levels.txt": "right", "config/game.json": SMALL}
    )
    write_folder(tmp_path / "here", {"levels.txt": "wrong", "lib/users_library.py": ""})

    def run(*arguments):
        env = os.environ | {"PYTHONPATH": os.pathsep.join(["lib", *sys.path[1:]])}
        done = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path / "here", env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert "wrong" not in done.stdout
        return done.stdout

    return run


def test_run_and_replay(python, tmp_path):
    flags = "--frames 4000000 --record a.twrec --report r.json --screenshot s.png"
    output = python("-m", "tickwright", "run", "../game", "--headless", *flags.split())
    assert all(f"{where} right" in output for where in EVERYWHERE)
    for flags in (["--gif", "c.gif", "--to", "0.1"], ["--headless", "--update"]):
        assert "destroyed right" in python("-m", "tickwright", "replay", "../game", "a.twrec", *flags)
    made = {"a.twrec", "r.json", "s.png", "c.gif"}
    assert made <= set(os.listdir(tmp_path / "here")) and not made & set(os.listdir(tmp_path / "game"))


def test_a_game_in_one_file(python, tmp_path):
    script = MAIN.replace('print("imported", read())', "") + (
        "before = os.getcwd()\n"
        "tw.run(build, tw.Settings(renderer='cpu'), headless=True, frames=10**9, screenshot='s.png')\n"
        "assert os.getcwd() == before"
    )
    (tmp_path / "game" / "one.py").write_text(script)
    output = python("../game/one.py")
    assert all(f"{where} right" in output for where in EVERYWHERE[1:])
    assert (tmp_path / "here" / "s.png").exists()


def test_the_game_of_the_pytest_plugin(python, tmp_path):
    tests = "def test_in(game): assert open('levels.txt').read() == 'right'\n"
    tests += "def test_after(): assert open('levels.txt').read() != 'right'\n"
    write_folder(tmp_path / "game", {"tests/test_it.py": tests})
    assert "imported right" in python("-m", "pytest", "-s", "-p", "no:cacheprovider", "../game/tests")
