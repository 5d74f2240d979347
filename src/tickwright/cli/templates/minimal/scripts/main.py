from player import HEIGHT, WIDTH, Player

import tickwright as tw
from tickwright import gui


def build(scene: tw.Scene) -> None:
    """Fills the first scene. It runs once, so start the game again to see a change to it."""
    middle = (WIDTH / 2, HEIGHT / 2)
    dust = tw.ParticleEmitter(
        rate=30, burst=90, lifetime=(2, 6), speed=6, area=(WIDTH, HEIGHT), size=3, opacity=[0.1, 0.6, 0]
    )
    scene.spawn(dust, position=middle)

    trail = tw.ParticleEmitter(
        rate=60, lifetime=0.6, speed=10, size=[110, 20], color="#2aa9c9", opacity=[0.25, 0], shape="soft"
    )
    scene.spawn(Player(), trail, name="player", position=middle)

    scene.gui.add(gui.Label(scene.game.settings.title, size=40, anchor="top", offset=(0, 36)))
    hint = "Arrow keys move. Escape quits."
    scene.gui.add(gui.Label(hint, size=18, color="#8f98c7", anchor="bottom", offset=(0, -16)))
