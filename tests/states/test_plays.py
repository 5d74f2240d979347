"""The demo and the examples, captured at random frames."""

import contextlib
import json
import random
import subprocess
import sys
from pathlib import Path

import pytest
from support.states import future, let_go, through_json
from support.traces import PLAYS

import tickwright as tw
from tickwright.routines.routine import Routine
from tickwright.testing import Driver


def check_plays(tmp_path, names, seed, captures, longest, frames):
    chance, jobs, futures = random.Random(seed), [], []
    for name in names:
        make, player, length = PLAYS[name]
        with contextlib.closing(make()) as game:
            driver = Driver(game)
            for _ in range(captures):
                moves = player(driver)
                for _ in range(chance.randrange(min(length // captures, longest))):
                    driver.settle()
                    next(moves)
                    driver.run(1)
                let_go(driver)
                state, is_exact, inputs = game.capture(), goes_on_as_it_would(game), chance.random()
                followed = future(driver, inputs, frames)
                game.restore(state)
                is_exact &= goes_on_as_it_would(game)  # Delve's on_restore starts its pause menu's routine
                restored = future(driver, inputs, frames)
                assert restored == followed or not is_exact, name
                for again in (state, through_json(state)):
                    game.restore(again)
                    assert future(driver, inputs, frames) == restored, name
                jobs.append((name, state.to_data(), inputs, frames))
                futures.append(restored)
    (tmp_path / "jobs.json").write_text(json.dumps(jobs), "utf-8")
    command = [sys.executable, "-m", "support.states", tmp_path / "jobs.json"]
    output = subprocess.run(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, check=True).stdout
    for job, elsewhere, here in zip(jobs, json.loads(output), futures, strict=True):
        assert elsewhere == here, job[0]


def goes_on_as_it_would(game):
    """Tell whether the game has no routine, and no dynamic body, which might touch another."""
    runtime = game._runtime
    owners = [runtime.owner, *(each for scene in runtime.scenes.runners for each in scene.owners())]
    bodies = (each.get(tw.RigidBody) for scene in game.scenes for each in scene.query(tw.RigidBody))
    has_routines = any(isinstance(task, Routine) for owner in owners for task in owner.held)
    return not has_routines and not any(body.kind == "dynamic" for body in bodies)


def test_a_game_has_the_same_future_in_place_and_in_a_new_process(tmp_path):
    check_plays(tmp_path, ("demo", "arcade"), seed=1, captures=1, longest=60, frames=8)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(2, 4))
def test_every_game_at_many_frames(tmp_path, seed):
    check_plays(tmp_path, PLAYS, seed, captures=4, longest=700, frames=90)
