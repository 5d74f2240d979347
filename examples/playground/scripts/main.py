"""Playground: six scenes of bodies and joints to poke with the mouse."""

from collections.abc import Callable
from typing import NamedTuple

from hand import Hand
from painter import INK, Painter
from toys import bridge, chain, pinball, race, ragdoll, tower
from toys.parts import HEIGHT, STEEL, WIDTH, YELLOW

import tickwright as tw


class Toy(NamedTuple):
    title: str
    build: Callable[[tw.Scene], None]
    hint: str


TOYS = (
    Toy("Bridge", bridge.build, "Drag things onto the bridge, or pull at its planks."),
    Toy("Chain", chain.build, "Haul the ball back and let it swing."),
    Toy("Ragdoll", ragdoll.build, "Pick one up by any limb and throw it."),
    Toy("Race", race.build, "For two. A third can meddle with the mouse, in any view."),
    Toy("Pinball", pinball.build, "Space launches the ball. Left and Right flip."),
    Toy("Tower", tower.build, "Throw a ball, or pull out a box from the bottom."),
)
TABS = [tw.Rect(10 + 106 * index, 8, 100, 28) for index in range(len(TOYS))]
NUMBERS = tw.Key.D1, tw.Key.D2, tw.Key.D3, tw.Key.D4, tw.Key.D5, tw.Key.D6
KEYS = "Right click: blast     Shift: slow     O: outlines     R: reset"


class Menu(tw.Script):
    """The row of tabs, and the keys that work in every scene."""

    shown: int = 0

    def update(self) -> None:
        for index, (tab, key) in enumerate(zip(TABS, NUMBERS, strict=True)):
            is_clicked = self.input.was_pressed("Grab") and tab.contains(self.input.pointer_screen)
            if is_clicked or self.input.was_pressed(key):
                self.show(index)
        if self.input.was_pressed("Next"):
            self.show((self.shown + 1) % len(TOYS))
        if self.input.was_pressed("Reset"):
            self.show(self.shown)
        if self.input.was_pressed("Outlines"):
            self.scene.physics.debug = not self.scene.physics.debug
        if self.input.was_pressed("Quit"):
            self.game.quit()
        self.game.time_scale = 0.25 if self.input.is_down("Slow") else 1.0

    def show(self, index: int) -> None:
        self.game.scenes.replace(self.scene, lambda scene: build(scene, index))

    def draw(self, frame: tw.Frame) -> None:
        frame.rect((0, 0, WIDTH, 44), INK + "e0", screen=True)
        for index, (tab, toy) in enumerate(zip(TABS, TOYS, strict=True)):
            is_shown, is_hovered = index == self.shown, tab.contains(self.input.pointer_screen)
            fill = YELLOW if is_shown else "#ffffff30" if is_hovered else "#ffffff14"
            frame.rect(tab, fill, radius=8, screen=True)
            label, color = f"{index + 1}  {toy.title}", INK if is_shown else STEEL
            frame.text(label, tab.center, color, size=15, pivot=(0.5, 0.5), screen=True)
        frame.rect((0, HEIGHT - 30, WIDTH, 30), INK + "e0", screen=True)
        frame.text(TOYS[self.shown].hint, (12, HEIGHT - 15), "#ffffff", size=14, pivot=(0, 0.5), screen=True)
        frame.text(KEYS, (WIDTH - 12, HEIGHT - 15), STEEL + "b0", size=14, pivot=(1, 0.5), screen=True)


def build(scene: tw.Scene, index: int = 0) -> None:
    TOYS[index].build(scene)
    scene.spawn(Painter(), Hand(), Menu(shown=index))
