"""Keeping the score, and going on to the next level."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import effects
import look
import menus
import options
from flames import Gate, Lantern
from happenings import GoalReached, HeroFell, HintChanged, LanternLit, SparkTaken
from hero import Hero
from hud import hud
from things import Spark

import tickwright as tw

PREFABS = ("prefabs/flame.json", "prefabs/blaze.json")
SOUNDS = ("step", "jump", "land", "spark", "lantern", "bounce", "pop", "hurt", "splash", "goal")
FADE_STEPS = 30


@dataclass(frozen=True)
class Journey:
    """What one level hands to the next."""

    level: int = 0
    steps: int = 0
    sparks: int = 0
    all_sparks: int = 0
    falls: int = 0


def set_up(game: tw.Game) -> None:
    """Do what is done once, in whichever level is the first."""
    options.restore(game)
    game.cursor.image = "art/cursor.png"
    game.cursor.hotspot = (1, 1)
    load_extras(game)


def load_extras(game: tw.Game) -> None:
    """Load what only scripts name, so that play reads no file."""
    for path in (*PREFABS, *(f"sounds/{name}.wav" for name in SOUNDS)):
        game.assets.load(path)


def build_level(scene: tw.Scene, path: str, journey: Journey) -> Iterator[object]:
    """A generator, so that `scenes.replace` spreads it over several steps."""
    yield from scene.load_scene_gradually(path)
    load_extras(scene.game)  # now, so that the level before hands them over
    scene.get(Referee).journey = journey


class Referee(tw.Script):
    """Times the journey in fixed steps, keeps the score, and opens the menus. Every level has one."""

    title: str = ""
    journey = Journey()

    def on_create(self) -> None:
        if not self.game.has_service(options.Profile):
            set_up(self.game)
        self.hero = self.scene.get(Hero)
        self.steps, self.falls = self.journey.steps, self.journey.falls
        self.sparks, self.all_sparks = 0, len(self.scene.query(Spark))
        self.lanterns, self.all_lanterns = 0, len(self.scene.query(Lantern))
        self.hint, self.is_finished = "", False
        self.next_level = ""
        saved = self.game.storage.load("best")
        self._best = saved if isinstance(saved, int | float) and saved > 0 else math.inf

        self.scene.gui.theme = look.theme()
        self._hud = self.scene.gui.add(hud(self))
        self.darken(FADE_STEPS if self.journey.level else 0)
        self.subscribe(SparkTaken, self.on_spark_taken)
        self.subscribe(LanternLit, self.on_lantern_lit)
        self.subscribe(HeroFell, self.on_hero_fell)
        self.subscribe(HintChanged, self.on_hint_changed)
        self.subscribe(GoalReached, self.on_goal_reached)
        self.start_routine(self.read_next_level())

    async def read_next_level(self) -> None:
        await tw.wait_steps(FADE_STEPS)  # the first frames of a level have enough to do
        ways = [gate.get(Gate).leads_to for gate in self.scene.query(Gate)]
        for path in [way for way in ways if way] or [self.game.settings.start_scene]:
            self.game.assets.load_async(path)  # with its map, prefabs, pictures and music

    def fixed_update(self) -> None:
        has_begun = self.steps or self.input.axis("Run") or self.input.was_pressed("Jump")
        if has_begun and not self.hero.is_resting:
            self.steps += 1
        # Fading by steps, not with `replace(fade=)`, changes level on the same step at any frame rate.
        if self.next_level or self.darkness:
            self.darken(self.darkness + (1 if self.next_level else -1))
        if self.darkness > FADE_STEPS:
            self.go_to(self.next_level, self.so_far())

    def go_to(self, path: str, journey: Journey, fade: float = 0) -> None:
        self.game.scenes.replace(self.scene, partial(build_level, path=path, journey=journey), fade=fade)

    def darken(self, darkness: int) -> None:
        self.darkness = darkness
        self._hud.opacity = max(1 - darkness / FADE_STEPS, 0)  # widgets are drawn over what `draw` draws

    def update(self) -> None:
        self.game.cursor.visible = self.input.last_device == "keyboard"
        if self.input.was_pressed("Pause") and not self.is_finished:
            if self.game.is_paused:
                self.close_menus()
            else:
                self.start_routine(self.pause())
        if self.game.is_paused or self.is_finished:
            if self.input.was_pressed("Quit"):
                self.game.quit()
            elif self.input.was_pressed("Restart"):
                self.restart()

    def draw(self, frame: tw.Frame) -> None:
        if self.darkness:
            opacity = min(255 * self.darkness // FADE_STEPS, 255)
            frame.rect((0, 0, *frame.size), (10, 13, 42, opacity), screen=True)

    def on_spark_taken(self, _: SparkTaken) -> None:
        self.sparks += 1

    def on_lantern_lit(self, _: LanternLit) -> None:
        self.lanterns += 1
        self.input.rumble((0, 0.4), 0.1)

    def on_hero_fell(self, _: HeroFell) -> None:
        self.falls += 1
        self.input.rumble(0.8, 0.25)

    def on_hint_changed(self, event: HintChanged) -> None:
        self.hint = event.text

    def on_goal_reached(self, event: GoalReached) -> None:
        self.hero.is_resting = True
        effects.sound(self.game, "goal")
        self.next_level = event.next_level
        if not self.next_level:
            self.start_routine(self.finish())

    async def finish(self) -> None:
        seconds, total = self.seconds, self.so_far()
        if seconds < self._best:
            self.game.storage.save("best", seconds)
        await tw.wait_steps(150)  # time to watch the beacon, and to let go of Jump before a button has focus
        self.is_finished = True
        falls = {0: "no falls", 1: "one fall"}.get(self.falls, f"{self.falls} falls")
        tally = f"{total.sparks} of {total.all_sparks} sparks, {falls}"
        self.scene.gui.open(menus.ending(self.scene, self.restart, seconds, self._best, tally))

    async def pause(self) -> None:
        self.game.is_paused = True
        try:
            await self.scene.gui.open(menus.pause(self.scene, self.restart))
        finally:  # also when the level ends first
            self.game.is_paused = False

    def close_menus(self) -> None:
        self.scene.gui.close_all()
        self.game.is_paused = False

    def restart(self) -> None:
        self.close_menus()
        self.go_to(self.game.settings.start_scene, Journey(), fade=0.4)

    @property
    def seconds(self) -> float:
        return self.steps / self.game.settings.fixed_update_rate

    def so_far(self) -> Journey:
        before = self.journey
        sparks, all_sparks = before.sparks + self.sparks, before.all_sparks + self.all_sparks
        return Journey(before.level + 1, self.steps, sparks, all_sparks, self.falls)
