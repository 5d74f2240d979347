"""Plays that give the same bits with the processor's newer instructions switched off."""

import decimal
import math
import os
import random
import subprocess
import sys
from decimal import Decimal
from itertools import islice

import numpy as np
import pytest
from pymunk.space import SolverMode
from support import traces
from support.recordings import recording

import tickwright as tw
from tickwright.physics.bodies.steady import steady_bias, steady_damping
from tickwright.physics.space import physics_of
from tickwright.recording import arithmetic
from tickwright.recording.objects import _wide_hash
from tickwright.recording.reader import read_recording
from tickwright.recording.writer import RecordingWriter
from tickwright.world.entity import world_of

OLD_PROCESSOR = {
    "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX512F",
    "NPY_DISABLE_CPU_FEATURES": " ".join(np.show_config("dicts")["SIMD Extensions"].get("found", ())),
    "OPENBLAS_CORETYPE": "Nehalem",
}


def on_an_old_processor(*arguments):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], env=os.environ | OLD_PROCESSOR, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def other_bits():
    """Without this difference, the tests that stand on it could not fail."""
    there = on_an_old_processor("-c", "from tickwright.recording.arithmetic import digests; print(digests())")
    if not {"math.sin", "math.cos"} <= set(arithmetic.differing(there)):
        pytest.skip("the C library cannot be made to compute otherwise here, which takes glibc and FMA")


@pytest.mark.parametrize(("name", "frames"), [("demo", 1200), ("delve", 720)])
def test_a_recording_verifies_without_fma_avx2_and_avx512(other_bits, tmp_path, name, frames):
    folder = traces.DEMO if name == "demo" else traces.EXAMPLES / name
    file = tmp_path / "play.twrec"
    with recording(folder, seed=7, writer=RecordingWriter(file, at_once=True)) as driver:
        for _ in islice(traces.PLAYS[name][1](driver), frames):
            driver.settle()
            driver.run(1)
    said = on_an_old_processor("-m", "tickwright", "replay", folder, file, "--headless")
    assert read_recording(file).length >= frames and "all match the recording" in said


WORKOUT = """
import zlib, numpy as np, tickwright as tw
from tickwright.logic.expression import _FUNCTIONS
with tw.Game(seed=3) as game:
    scene, numbers = game.scene, []
    chance = scene.random
    for _ in range(3000):
        point, t = tw.Vec2(chance.gauss(0, 50), chance.expovariate(0.1)), chance.random()
        numbers += [*point.rotated(t * 999), point.angle, point.length, _FUNCTIONS["sin"][0](t * 999)]
        numbers += [tw.easing.elastic_out(t), tw.easing.sine_in(t), tw.easing.cubic_in(t)]
        numbers.append(chance.betavariate(t + 0.1, 2))
    parents = [scene.spawn() for _ in range(300)]
    for each in parents:
        each.rotation, each.scale = chance.uniform(0, 360), (2, chance.random())
        scene.spawn(parent=each, position=(3, 4)).rotation = 33.3
    scene.spawn(tw.BoxCollider(900, 20), position=(0, 300)).rotation = 7.7
    bodies = [
        scene.spawn(tw.RigidBody(fixed_rotation=True), tw.CircleCollider(9), position=(n * 3.1, n * -20))
        for n in range(12)
    ]
    bodies[0].add(tw.SpringJoint(bodies[1]))
    bodies[2].add(tw.DistanceJoint(bodies[3]))
    scene.camera.follow(bodies[5], smoothing=0.3)
    scene.camera.shake(9, 5)
    for frame in range(90):
        game.tick(chance.uniform(0.01, 0.03))
        for each in parents:
            each.rotation += 1.37
        poses = tw.world.entity.world_of(parents[0]).simulated(np.arange(600))
        numbers += [*scene.camera.screen_to_world((1, 2)), *poses.positions.flat, *poses.scales.flat]
    print(zlib.crc32(np.array(numbers).tobytes()), game.state_hash())
"""


def test_vectors_easings_parents_cameras_and_bodies_that_do_not_turn_agree(other_bits, capsys):
    exec(WORKOUT, {})
    assert capsys.readouterr().out == on_an_old_processor("-c", WORKOUT)


@pytest.mark.parametrize("rate", [30, 60, 144])
def test_what_pymunk_raises_to_a_power_is_never_a_close_call(rate):
    bias, damping = steady_bias(5e-14, 1 / rate), steady_damping(2.0, 0.7, 1 / rate)
    assert (bias, damping) == pytest.approx((5e-14, 2.0), rel=1e-8, abs=0)
    with decimal.localcontext(prec=40):
        for seconds in (1 / rate / count for count in range(1, 65)):
            for exact in (Decimal(bias) ** Decimal(seconds), Decimal(-damping * seconds * 0.7).exp()):
                assert abs(exact - Decimal(float(exact))) < Decimal(0.475 * math.ulp(float(exact)))


def test_a_crowd_that_does_not_turn_keeps_the_solver_that_every_machine_has():
    with tw.Game() as game:
        crowd = [
            game.scene.spawn(tw.RigidBody(fixed_rotation=True), tw.CircleCollider(4), position=(n * 9, 0))
            for n in range(260)
        ]
        game.tick(1 / 60)
        space = physics_of(world_of(crowd[0])).simulation.space
        assert space.solver_mode == SolverMode.BASELINE
        for each in crowd:
            each.get(tw.RigidBody).fixed_rotation = False
        game.tick(1 / 60)
        assert space.solver_mode == SolverMode.AUTO


@pytest.mark.skipif(sys.hash_info.width < 64, reason="compares with the hash of a 64-bit Python")
def test_a_32_bit_python_hashes_floats_as_a_64_bit_one_does():
    chance = random.Random(4)
    values = [math.ldexp(chance.uniform(-1, 1), chance.randrange(-1070, 1020)) for _ in range(2000)]
    values += [0.0, -0.0, 1.0, -1.0, -(2.0**61), 0.5, 1e300, math.inf, -math.inf]
    assert list(map(_wide_hash, values)) == list(map(hash, values))
