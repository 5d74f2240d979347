"""Lamplighter: carry the flame through the wood, and light the beacon on the hill."""

import options
from referee import Journey, build_level

import tickwright as tw


def build(scene: tw.Scene) -> None:
    options.restore(scene.game)
    build_level(scene, Journey())
