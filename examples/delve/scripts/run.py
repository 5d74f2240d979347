"""One life of the hero. It is a service, so it lasts from scene to scene."""

from dataclasses import dataclass

import tickwright as tw

HEARTS = 5


@dataclass
class Run:
    name: str = ""
    health: int = HEARTS
    damage: int = 1
    coins: int = 0
    kills: int = 0
    has_key: bool = False


@dataclass
class RunEnded:
    won: bool


def begin_run(scene: tw.Scene, name: str) -> None:
    vars(scene.game.get_service(Run)).update(vars(Run(name)))
    scene.game.scenes.replace(scene, "floor:build", fade=0.5)
