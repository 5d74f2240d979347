"""Replays where Python is installed in another way, or where the processor rounds in another way."""

import math
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support.recordings import file_of, make_game, recording, replaying

from tickwright.recording import arithmetic, environment
from tickwright.recording.verdict import verdict


def tickwright(*arguments, before="", **variables):
    code = f"{before}\nfrom tickwright.cli.app import main\nmain()"
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], env=os.environ | variables, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


THREADED = """
    import json

    class Loader(tw.Script):
        def on_start(self):
            self.thread = threading.Thread(target=int)
            self.thread.start()
            self.thread.join()

        def update(self):
            if self.time.frame_count == 3:
                json.loads("{")

    def build(scene):
        scene.spawn(Loader())
"""


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
@pytest.mark.parametrize("linked", ["prefix", "modules"])
def test_the_standard_library_is_not_the_game_however_it_is_reached(tmp_path, linked):
    folder, link = make_game(tmp_path, THREADED), tmp_path / "opt"
    link.symlink_to(sys.base_prefix)
    if linked == "prefix":  # as Homebrew's sitecustomize does
        before = f"import sys; sys.modules.pop('sysconfig', 0); sys.base_prefix = {str(link)!r}"
    else:
        library = link / Path(os.__file__).parent.relative_to(sys.base_prefix)
        before = f"import sys; sys.path.insert(0, {str(library)!r})"
    _, said = tickwright(
        "run", folder, "--headless", "--frames", "5", "--record", file_of(folder), before=before
    )
    assert f"failed at {folder / 'scripts' / 'main.py'}:15" in said and "decoder.py" not in said
    _, said = tickwright("replay", folder, file_of(folder), "--headless", before=before)
    assert "all match the recording" in said


WAVES = """
    import math

    class Waves(tw.Script):
        def update(self):
            angles = [self.random.uniform(0, 50) for _ in range(4000)]
            self.bits = hash(tuple(FORMULA))

    def build(scene):
        scene.spawn(Waves())
"""
FORMULAS = {"math.sin": "map(math.sin, angles)", "np.arctan2": "np.arctan2(angles, 3.0)"}


@pytest.fixture
def move_to_another_machine():
    def forget():
        arithmetic.digests.cache_clear()
        environment.versions.cache_clear()

    yield forget
    forget()


@pytest.mark.parametrize("name", FORMULAS)
def test_a_rare_last_bit_is_blamed_on_the_machine(tmp_path, move_to_another_machine, monkeypatch, name):
    folder = make_game(tmp_path, WAVES.replace("FORMULA", FORMULAS[name]))
    with recording(folder) as driver:
        driver.run(3)
    module, function = (math, "sin") if name == "math.sin" else (np, "arctan2")
    exact = getattr(module, function)

    def rounded_otherwise(*arguments):
        result = np.asarray(exact(*arguments))
        return np.where(result * 1e6 % 1 < 0.002, np.nextafter(result, 9), result)[()]

    monkeypatch.setattr(module, function, rounded_otherwise)
    move_to_another_machine()
    with replaying(folder) as replay:
        assert replay.verify() is not None
        said = verdict(replay)
    assert "This machine's arithmetic differs" in said and f"last bits of {name}. " in said


def test_the_same_machine_is_not_blamed(tmp_path, move_to_another_machine):
    folder = make_game(tmp_path, WAVES.replace("FORMULA", "[random.random()]"))
    with recording(folder) as driver:
        driver.run(1)
    move_to_another_machine()
    with replaying(folder) as replay:
        assert replay.verify() is not None
        assert "arithmetic" not in verdict(replay) and "unseeded random" in verdict(replay)


@pytest.mark.parametrize("name", FORMULAS)
def test_with_fewer_instructions_a_replay_matches_or_names_the_function(tmp_path, name):
    """A processor that never had them plays the same, and must not be told otherwise."""
    folder = make_game(tmp_path, WAVES.replace("FORMULA", FORMULAS[name]))
    with recording(folder) as driver:
        driver.run(10)
    wide = [
        feature
        for feature in np.show_config("dicts")["SIMD Extensions"].get("found", ())
        if "512" in feature or feature == "X86_V4"
    ]
    fewer = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA", "NPY_DISABLE_CPU_FEATURES": " ".join(wide)}
    status, said = tickwright("replay", folder, file_of(folder), "--headless", **fewer)
    is_blamed = "This machine's arithmetic differs" in said
    assert (status, is_blamed, name in said) in [(0, False, False), (1, True, True)], said
