"""Saves as a player meets them: in a real window, from the command and from `tw.run`."""

import sys

import pytest
from support.game_folders import write_folder
from support.player_games import write_game
from support.x11 import desktop, x11  # noqa: F401

pytestmark = pytest.mark.window

SCRIPT = """
import pathlib
import tickwright as tw

def build(scene):
    names = scene.game.storage.load("names", {})
    print("loaded", names)
    scene.game.storage.save("names", names | {1: pathlib.Path(__file__).parent.name})

tw.run(build, tw.Settings(renderer="cpu", window_width=160, window_height=90), frames=1, mute=True)
"""

FULL_DISK = """
import resource

async def save(game):
    resource.setrlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))
    try:
        await game.storage.save("world", "x" * 2**21)
    except tw.SaveError as error:
        print("heard in frame", game.time.frame_count, error)
    game.quit()

def build(scene):
    scene.start_routine(save(scene.game))
"""


def test_two_scripts_called_main_keep_their_own_saves(desktop, tmp_path):  # noqa: F811
    for name, loaded in (("a", {}), ("b", {}), ("a", {1: "a"})):
        script = write_folder(tmp_path / name, {"main.py": SCRIPT}) / "main.py"
        program = desktop.launch(sys.executable, script, env={"XDG_DATA_HOME": str(tmp_path / "user")})
        assert program.wait() == 0 and f"loaded {loaded}" in program.output


def test_a_save_to_a_full_disk_is_heard_replayed_and_fails_the_run(desktop, tmp_path):  # noqa: F811
    folder, file = write_game(tmp_path / "game", FULL_DISK), tmp_path / "play.twrec"
    env = {"XDG_DATA_HOME": str(tmp_path / "user")}
    played = desktop.tickwright("run", folder, "--mute", "--record", file, env=env)
    assert played.wait() == 1
    heard = played.wait_for_output("^heard in frame .*File too large$")[0]
    replayed = desktop.tickwright("replay", folder, file, "--headless", env=env)
    assert replayed.wait() == 1 and heard in replayed.output and "diverge" not in replayed.output.lower()
