"""The Bell of Mossbrook: a village from a Tiled map, whose objects name the scripts that they get."""

from dialogue import Dialogue
from hero import spawn_hero
from quest import Quest

import tickwright as tw


class Lantern(tw.Script):
    def on_create(self) -> None:
        # By day the ambient light is white, so this shows only once dusk has fallen.
        self.entity.add(tw.Light(85, color="#ffb860", shadows=False))


def build(scene: tw.Scene) -> None:
    scene.spawn(Quest(), Dialogue())
    village = scene.load_map("maps/mossbrook.tmx")
    hero = spawn_hero(scene, village.get("start").position)
    scene.camera.bounds = village.bounds
    scene.camera.follow(hero, smoothing=0.12)
    scene.game.audio.play_music("sounds/music.ogg", fade=1)
