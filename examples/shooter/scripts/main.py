"""Starbloom: the whole fight, from the title to the ending, is one routine."""

import numpy as np
from bullets import FIELD, Fly, Seed, burst
from flower import Flower, Petal, Pluck
from patterns import daisies, darts, lattice, pinwheel
from ship import SHIELDS, Ship, spawn_ship

import tickwright as tw

BLOOMS = (
    ("Daisy", "#ffd98a", (daisies,)),
    ("Cornflower", "#8ec5ff", (pinwheel, darts)),
    ("Night rose", "#ff8fc0", (lattice, darts)),
)


class Director(tw.Script):
    banner: str = "STARBLOOM"
    hint: str = "Pluck every petal, three times over. Only the ship's white dot can be hit.\nPress Space"
    bloom: str = ""

    def on_start(self) -> None:
        self.ship, self.flower = self.scene.get(Ship), self.scene.get(Flower)
        self.start_routine(self.play())

    def update(self) -> None:
        if self.input.was_pressed("Pause"):
            self.game.is_paused = not self.game.is_paused

    async def play(self) -> None:
        await tw.wait_until(lambda: self.input.is_down("Fire") or self.input.was_pressed("Fire"))
        self.banner = self.hint = ""
        await self.fight()
        if self.ship.shields:
            self.banner, self.hint = "THE SKY IS CLEAR", "Not a petal is left."
            self.game.audio.play("sounds/won.wav")
        else:
            self.banner, self.hint = "OVERGROWN", "Hold Shift to creep through the gaps."
        self.hint += "\nPress Enter to play again"
        await tw.wait_until(lambda: self.input.was_pressed("Again"))
        self.game.scenes.replace(self.scene, build, fade=0.6)

    async def fight(self) -> None:
        for name, color, patterns in BLOOMS:
            self.bloom, self.ship.shields = name, SHIELDS
            self.flower.bloom(color)
            await tw.wait_steps(45)
            sowing = [self.start_routine(each(self.flower.entity, self.ship.entity)) for each in patterns]
            while self.scene.query(Petal) and self.ship.shields:
                await tw.wait_steps(1)
            for pattern in sowing:
                pattern.cancel()
            if not self.ship.shields:
                return
            await self.clear_the_sky(color)
        await self.tween(self.flower.entity, "scale", to=(0, 0), duration=0.7, easing=tw.easing.back_in)
        burst(self.scene, self.flower.entity.position, "#ffffff", 600)

    async def clear_the_sky(self, color: str) -> None:
        self.game.audio.play("sounds/clear.wav")
        self.scene.camera.shake(8, duration=0.6)
        burst(self.scene, self.flower.entity.position, color, 300)
        seeds = self.scene.query(Seed)
        for radius in range(0, 1000, 25):
            seeds.destroy(tw.overlaps(seeds, self.flower.entity, radius)[:, 0])
            await tw.wait_steps(1)

    def draw(self, frame: tw.Frame) -> None:
        if self.bloom:
            frame.rect((0, 0, 960, 52), "#070818a0", screen=True)
            frame.text(self.bloom, (24, 14), self.flower.color, size=20, screen=True)
            frame.rect((150, 23, 660, 8), "#ffffff22", radius=4, screen=True)
            frame.rect((150, 23, 660 * self.flower.health, 8), self.flower.color, radius=4, screen=True)
            seeds = len(self.scene.query(Seed))
            frame.text(f"{seeds:,} seeds", (936, 17), "#c5c9ee", align="right", screen=True)
        for shield in range(self.ship.shields):
            frame.sprite("art/ship.png", (34 + shield * 30, 692), size=(28, 28), screen=True)

        banner, hint = ("PAUSED", "Press Esc to go on") if self.game.is_paused else (self.banner, self.hint)
        if banner:
            frame.rect((0, 370, 960, 180), "#070818d8", screen=True)
            frame.text(banner, (480, 388), "#ffe9b8", size=60, align="center", screen=True)
            frame.text(hint, (480, 470), "#c5c9ee", size=19, align="center", line_spacing=1.3, screen=True)
            keys = "Arrows fly  ·  Space fires  ·  Shift creeps  ·  Esc pauses"
            frame.text(keys, (936, 684), "#9aa0d0", align="right", screen=True)


class Star(tw.Component):
    speed: float = 0.0


class Drift(tw.System):
    def update(self) -> None:
        stars = self.scene.query(Star)
        stars.positions[:, 1] += stars.column(Star, "speed") * self.time.delta_time
        stars.positions %= FIELD.size


def build(scene: tw.Scene) -> None:
    scene.spawn(tw.Sprite("art/nebula.png", size=FIELD.grown(20).size, layer=-2), position=FIELD.center)
    places = np.random.default_rng(scene.random.getrandbits(32)).uniform((0, 0), FIELD.size, (160, 2))
    stars = scene.spawn_many(places, Star(), tw.Sprite(size=(2, 2), layer=-1))
    stars.column(Star, "speed")[:] = np.linspace(8, 70, len(stars))
    stars.column(tw.Sprite, "opacity")[:] = np.linspace(0.1, 0.6, len(stars))

    scene.spawn(tw.Sprite("art/heart.png", size=(150, 150), layer=5), Flower(), position=(480, 230))
    spawn_ship(scene)
    scene.spawn(Director())
    for system in (Fly(), Pluck(), Drift()):
        scene.add_system(system)
    scene.game.audio.play_music("sounds/music.ogg", fade=1)
