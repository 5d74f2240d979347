"""One life of the hero. It is a service, so it lasts from scene to scene."""

from dataclasses import dataclass

import tickwright as tw

SLOT = "run"
HEARTS = 5
CAST_COST, MOST_EMBERS = 8, 24
"""Each slain monster leaves an ember, and the spell burns some."""


@dataclass
class Run:
    name: str = ""
    depth: int = 1
    health: int = HEARTS
    damage: int = 1
    embers: int = MOST_EMBERS
    coins: int = 0
    kills: int = 0
    has_key: bool = False
    has_met_keeper: bool = False


@dataclass
class RunEnded:
    won: bool


def begin_run(scene: tw.Scene, name: str) -> None:
    vars(scene.game.get_service(Run)).update(vars(Run(name)))
    scene.game.scenes.replace(scene, "floor:build", fade=0.5)
