"""A few particles and animators, which are worked one at a time, come out as many do."""

import numpy as np
from support.art import columns, run, shown_color, write_sheet

import tickwright as tw
from tickwright.graphics import particle_pool, playheads


def spray():
    with tw.Game(seed=0) as game:
        emitter = tw.ParticleEmitter(rate=130, lifetime=(0.3, 2), gravity=(0, 200), drag=1.5, area=(9, 5))
        entity = game.scene.spawn(emitter, position=(30, 40))
        entity.rotation, entity.scale = 30, (-2, 1)
        run(game, 20)
        emitter.emit(3)
        run(game, 20)
        return columns(game).positions


def test_particles(monkeypatch):
    singly = spray()
    monkeypatch.setattr(particle_pool, "_FEW", 0)
    assert len(singly) > 50
    np.testing.assert_allclose(spray(), singly, atol=1e-3)


def walk(game):
    animator = game.scene.spawn(tw.Animator(write_sheet())).get(tw.Animator)
    seen = []
    for loop in (True, False):
        animator.play("walk", loop=loop, restart=True)
        for _ in range(8):
            run(game, 1, 11)
            seen.append((shown_color(game), animator.frame, animator.is_playing))
    animator.entity.destroy()
    return seen


def test_animators(game, monkeypatch):
    singly = walk(game)
    assert len(set(singly)) == 4
    monkeypatch.setattr(playheads, "_FEW_PLAYING", 0)
    assert walk(game) == singly
    monkeypatch.setattr(playheads, "_FEW", 0)
    monkeypatch.delattr(playheads.Playheads, "_turn_page")
    assert walk(game) == singly
