"""A game whose frames both renderers draw, for tests of cameras."""

import numpy as np
import pytest

import tickwright as tw
from tickwright.game.runtime import runtime_of
from tickwright.renderers import create_renderer
from tickwright.renderers.gpu.device import find_adapters
from tickwright.renderers.gpu.renderer import GpuRenderer


@pytest.fixture(scope="module")
def look():
    """Play a frame, check that the renderers agree on it, and return its colours."""
    with GpuRenderer(find_adapters()[0]) as gpu, create_renderer("cpu") as cpu:

        def look(game, tolerance=3):
            game.tick(1 / 60)
            packet = runtime_of(game).presenter.packet
            one, other = (each.render(packet)[..., :3].astype(int) for each in (gpu, cpu))
            difference = np.abs(one - other).max(axis=-1)
            assert difference.max() <= tolerance, (difference.max(), np.argwhere(difference > tolerance)[:9])
            return one

        yield look


@pytest.fixture
def open_game(tmp_path, monkeypatch, caplog):
    """Make games of 120 x 80 on black. None may log an error."""
    monkeypatch.chdir(tmp_path)
    games = []

    def open_game(**settings):
        size = {"window_width": 120, "window_height": 80, "clear_color": "#000000"}
        games.append(tw.Game(tw.Settings(**size | settings)))
        return games[-1]

    yield open_game
    for game in games:
        game.close()
    assert [record.getMessage() for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


def box_of(picture, color):
    """Return x, y, width and height of the pixels of a colour, or None."""
    ys, xs = np.nonzero((np.abs(picture - tw.Color.parse(color)[:3]) <= 3).all(axis=-1))
    return (xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1) if len(xs) else None


def square(scene, color, position, side=10, **options):
    return scene.spawn(tw.Sprite(size=(side, side), color=color, **options), position=position)
