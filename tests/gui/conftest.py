import pytest

import tickwright as tw
from tickwright.testing import Driver


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tw.Game(tw.Settings(renderer="cpu")) as game:
        yield game


@pytest.fixture
def ui(game):
    return game.scene.gui


@pytest.fixture
def driver(game):
    return Driver(game)


@pytest.fixture
def tap(driver, ui):
    """Taps some controls, a frame each, and returns the name of what then has the focus."""

    def tap(*controls):
        for control in controls:
            driver.tap(control)
            driver.run(1)
        return ui.focused and ui.focused.name

    return tap
