"""The Bell of Mossbrook: a village from a Tiled map, whose objects name the scripts that they get."""

from dialogue import Dialogue
from hero import spawn_hero
from quest import Quest

import tickwright as tw
from tickwright import gui


class Lantern(tw.Script):
    def on_create(self) -> None:
        # By day the ambient light is white, so this shows only once dusk has fallen.
        self.entity.add(tw.Light(85, color="#ffb860", shadows=False))


def build(scene: tw.Scene) -> None:
    scene.gui.theme = gui.Theme(
        font_size=6,
        text_color="#3d2a2a",
        accent_color="#b4492f",
        control_color="#f0dcb0",
        panel_image="art/panel.png",
        image_border=3,
        focus_sound="sounds/voice.wav",
    )
    scene.gui.use_actions(move="Walk", press="Talk")
    scene.spawn(Quest(), Dialogue())
    village = scene.load_map("maps/mossbrook.tmx")
    hero = spawn_hero(scene, village.get("start").position)
    scene.camera.bounds = village.bounds
    scene.camera.follow(hero, smoothing=0.12)
    scene.game.audio.play_music("sounds/music.ogg", fade=1)
