"""Maps as we draw them, and as Tiled does."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

import tickwright as tw
from tickwright.cli import map_picture


def run_tiled(program, *arguments):
    """Run one of Tiled's programs. On Linux, where `./dev test` installs them, a missing one is a failure."""
    if not shutil.which(program):
        (pytest.fail if sys.platform == "linux" else pytest.skip)(f"Tiled's {program} is not installed")
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    environment.pop("QT_PLUGIN_PATH", None)
    subprocess.run([program, *arguments], env=environment, check=True, capture_output=True)


def rasterised(path, folder):
    run_tiled("tmxrasterizer", path, folder / "reference.png")
    return np.asarray(Image.open(folder / "reference.png").convert("RGBA"))


def picture_of(path, spawn=False):
    with tw.Game() as game:
        level = game.scene.load_map(path, spawn=spawn)
        level.background = None
        return map_picture.draw_map(level)


def differences(ours, theirs):
    """Mark the pixels that differ by more than rounding."""
    assert ours.shape == theirs.shape
    ours, theirs = (np.dstack([p[..., :3] * (p[..., 3:] / 255), p[..., 3]]) for p in (ours, theirs))
    return np.abs(ours - theirs).max(axis=2) > 2.5


def random_rows(width, height, flips=(0,)):
    random = np.random.default_rng(7)
    gids = random.integers(0, 5, (height, width))
    return np.where(gids, gids | random.choice(flips, (height, width)), 0).tolist()
