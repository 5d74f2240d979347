import pytest

import tickwright as tw
from tickwright.game.runtime import runtime_of
from tickwright.renderers import create_renderer
from tickwright.renderers.gpu.device import find_adapters
from tickwright.renderers.gpu.renderer import GpuRenderer


@pytest.fixture(scope="session")
def gpu():
    with GpuRenderer(find_adapters()[0]) as renderer:
        yield renderer


@pytest.fixture
def cpu():
    with create_renderer("cpu") as renderer:
        yield renderer


@pytest.fixture
def open_game(tmp_path, monkeypatch):
    """Make games of 120 x 80 on black, whose folder is the test's."""
    monkeypatch.chdir(tmp_path)
    games = []

    def open_game(**settings):
        size = {"window_width": 120, "window_height": 80, "clear_color": "#000000"}
        games.append(tw.Game(tw.Settings(**size | settings)))
        return games[-1]

    yield open_game
    for game in games:
        assert not runtime_of(game).faults.count
        game.close()


@pytest.fixture
def game(open_game):
    return open_game()


@pytest.fixture
def show(gpu):
    """Play a frame, and return its colours as [y, x]."""

    def show(game, renderer=gpu, seconds=1 / 60):
        game.tick(seconds)
        return renderer.render(runtime_of(game).presenter.packet)[..., :3].astype(int)

    return show


@pytest.fixture
def shader(tmp_path):
    """Write a shader whose effect has a body, on its third line, and return a path that no other test has."""

    def shader(body, above="", name="effect"):
        path = tmp_path / f"{name}-{tmp_path.name}.wgsl"
        path.write_text(f"{above}\nfn effect(color: vec4f, uv: vec2f) -> vec4f {{\n    {body}\n}}\n")
        return path.name

    return shader
