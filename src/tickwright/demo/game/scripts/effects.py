"""Sounds and bursts of sparks. Neither changes the play."""

import tickwright as tw

FLAME = ("#fff3b8", "#ffc24a", "#f07a2e")


def sound(game: tw.Game, name: str, pitch: float = 1) -> None:
    game.audio.play(f"sounds/{name}.wav", pitch=pitch)


def burst(scene: tw.Scene, position: tw.Vec2, count: int, colors: tuple[str, ...] = FLAME) -> None:
    sparks = tw.ParticleEmitter(
        burst=count,
        lifetime=(0.3, 0.8),
        speed=(30, 70 + 2 * count),
        gravity=(0, 90),
        drag=3,
        size=[3, 2, 1],
        color=list(colors),
        lit=False,
    )
    scene.spawn(sparks, position=position).destroy()  # particles outlive their emitter
