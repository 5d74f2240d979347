"""Futures of a game after a restore. `python -m support.states FILE` gives some in a new process."""

import contextlib
import json
import random
import sys
import zlib
from pathlib import Path

from support.traces import ARROWS, PLAYS, sample

import tickwright as tw
from tickwright.testing import Driver

KEYS = (*ARROWS, "Space", "E")


def through_json(state):
    return tw.GameState.from_data(json.loads(json.dumps(state.to_data())))


def as_it_is(state):
    return state


def let_go(driver):
    """Input is no part of a state, so futures are compared from a frame in which nothing is held."""
    driver.focus(False)
    driver.focus(True)
    for _ in range(2):
        driver.settle()
        driver.run(1)


def future(driver, seed, frames=60, *, drawn=False):
    """Play at random, and return the hash after each frame, then where things are, and then the picture."""
    chance, hashes = random.Random(seed), [driver.game.state_hash()]
    for frame in range(frames):
        for key in KEYS if frame % 10 == 0 else ():
            (driver.press if chance.random() < 0.4 else driver.release)(key)
        driver.settle()
        driver.run(1)
        hashes.append(driver.game.state_hash())
    let_go(driver)
    picture = zlib.crc32(driver.screenshot().tobytes()) if drawn else None
    return {"hashes": hashes, "things": json.loads(json.dumps(sample(driver.game))), "picture": picture}


def future_from(name, data, seed, frames):
    with contextlib.closing(PLAYS[name][0]()) as game:
        game.restore(tw.GameState.from_data(data))
        return future(Driver(game), seed, frames)


if __name__ == "__main__":
    jobs = json.loads(Path(sys.argv[1]).read_text("utf-8"))
    print(json.dumps([future_from(*job) for job in jobs]))
