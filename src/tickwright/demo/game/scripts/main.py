"""Lamplighter: carry the flame through the wood, and light the beacon on the hill."""

from collections.abc import Iterator

import options
from referee import Journey, build_level

import tickwright as tw


def build(scene: tw.Scene) -> Iterator[object]:
    options.restore(scene.game)
    scene.game.cursor.image = "art/cursor.png"
    scene.game.cursor.hotspot = (1, 1)
    yield from build_level(scene, Journey())
