"""Delve: a top-down action roguelike, in English and Japanese."""

import title
from options import load_options
from run import Run

import tickwright as tw


def build(scene: tw.Scene) -> None:
    scene.game.add_service(Run())
    scene.game.audio.bus("music").volume = 0.7
    load_options(scene.game)
    scene.game.audio.play_music("sounds/music.ogg", fade=1)
    title.build(scene)
