"""Sounds, particles and glows. None of them changes the play."""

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


def dust() -> tw.ParticleEmitter:
    return tw.ParticleEmitter(
        lifetime=(0.2, 0.45),
        speed=(10, 45),
        spread=170,
        area=(8, 0),
        drag=4,
        size=[3, 2, 1],
        color="#c9c2dd",
        opacity=[0.7, 0],
        lit=False,
    )


def embers(rate: float) -> tw.ParticleEmitter:
    return tw.ParticleEmitter(
        rate=rate,
        lifetime=(0.8, 1.8),
        speed=(4, 16),
        area=(8, 6),
        gravity=(3, -14),
        size=1,
        color=list(FLAME),
        opacity=[1, 1, 0],
        lit=False,
    )


def glow(size: float, opacity: float) -> tw.Sprite:
    """Return a haze for the air around a flame, since a light shows only on what it strikes."""
    return tw.Sprite(
        "art/glow.png", size=(size, size), color="#ff9a40", opacity=opacity, blend="add", lit=False
    )


class Fireflies(tw.Script):
    """Fills its rectangle of the map."""

    def on_create(self) -> None:
        area = self.entity.get(tw.MapObject).size
        swarm = tw.ParticleEmitter(
            rate=area.x / 90,
            burst=round(area.x / 40),
            lifetime=(2.5, 6),
            speed=(2, 9),
            area=area,
            image="art/firefly.png",
            size=7,
            opacity=[0, 1, 0.3, 1, 0],
            lit=False,
        )
        self.entity.add(swarm)
