"""The bundled games give the results that they gave before. `support/traces.py` says how to renew them."""

import pytest
from support import traces

import tickwright as tw


def kept(name):
    """Processors differ in the last bit of a sine, which a pile of bodies makes larger."""
    return [pytest.approx(sample, abs=1e-3) for sample in traces.read(name)]


@pytest.mark.parametrize("name", traces.PLAYS)
def test_a_play_gives_the_kept_positions_and_scores(name):
    for number, (now, before) in enumerate(zip(traces.play(name), kept(name), strict=True), 1):
        assert now == before, f"sample {number} of {traces.SAMPLES}"


def test_a_slight_change_to_the_physics_shows(monkeypatch):
    def heavier():
        game = traces.playground()
        game.scene.physics.gravity += tw.Vec2(0, 0.1)
        return game

    monkeypatch.setitem(traces.PLAYS, "physics", (heavier, *traces.PLAYS["physics"][1:]))
    assert traces.play("physics") != kept("physics")
