"""Recording small games in this process, and replaying them."""

import contextlib
import textwrap

import msgspec
import pytest
from support.game_folders import write_folder

from tickwright.cli.app import main
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import open_game
from tickwright.recording.encoder import Encoder, encode_header
from tickwright.recording.model import FULL
from tickwright.recording.reader import read_recording
from tickwright.recording.recorder import Recorder
from tickwright.recording.replay import Replay, open_recorded
from tickwright.recording.writer import RecordingWriter
from tickwright.testing import Driver

PRELUDE = "import os, random, threading\nimport numpy as np\nimport tickwright as tw\n"


def make_game(tmp_path, code, files=None):
    """Write a game whose main.py is `code` after three lines of imports."""
    return write_folder(
        tmp_path / "game", {"scripts/main.py": PRELUDE + textwrap.dedent(code), **(files or {})}
    )


@contextlib.contextmanager
def recording(folder, *, seed=0, saves=None, writer=None, coverage=FULL, **options):
    """Yield a Driver for the game, recorded into play.twrec beside its folder."""
    opened = GameFolder(folder)
    opened.modules.forget()
    with open_game(opened, seed=seed) as game:
        if saves is not None:
            game._runtime.saves.use_folder(saves)
        recorder = Recorder(
            game, writer or RecordingWriter(file_of(folder), at_once=True), coverage=coverage, **options
        )
        try:
            game._runtime.build_start()
            yield Driver(game)
        finally:
            recorder.close()


@pytest.fixture
def command(capsys, caplog):
    """Runs the command line in this process, and returns its status and all that it said."""

    def run(*arguments):
        caplog.clear()
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return ended.value.code, "".join(capsys.readouterr()) + "\n".join(caplog.messages)

    return run


def file_of(folder):
    return folder.parent / "play.twrec"


@contextlib.contextmanager
def started(folder, recording):
    with open_recorded(folder, recording) as game:
        replay = Replay(game, recording)
        replay.start()
        yield replay


def replaying(folder, path=None):
    """Return a started replay, with the game's modules imported afresh."""
    with contextlib.closing(GameFolder(folder)) as opened:
        opened.modules.forget()
    return started(folder, read_recording(path or file_of(folder)))


def age(path):
    """Make a recording one from another engine, whose hashes differ from frame 3 on."""
    played, encoder = read_recording(path), Encoder()
    header = msgspec.structs.replace(played.header, versions={"tickwright": "1.0.0"})
    frames = [*played.frames[:3], *(frame._replace(sums=(1, 2, 3, 4)) for frame in played.frames[3:])]
    path.write_bytes(
        encode_header(header) + b"".join(map(encoder.frame, frames)) + encoder.ending(played.ending)
    )


def main_of(game):
    return game._runtime.folder.modules.load("main")
