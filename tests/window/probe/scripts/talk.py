import os
import time
from typing import NamedTuple

import tickwright as tw


class Steps(NamedTuple):
    count: int


class MenuOpen(NamedTuple):
    is_open: bool


def say(*words):
    """One write a line, so that the two processes do not mix their words."""
    os.write(1, (" ".join(map(str, words)) + "\n").encode())


@tw.command
def note(game, text):
    say("note", text, game.is_game_thread)
    return len(text)


def freeze(release):
    say("frozen")
    while not os.path.exists(release):
        time.sleep(0.01)
    say("thawed")
