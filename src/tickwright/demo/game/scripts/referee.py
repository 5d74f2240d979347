"""Building a level, keeping the score, and going on to the next."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import effects
from flames import Lantern
from happenings import GoalReached, HeroFell, HintChanged, LanternLit, SparkTaken
from hero import Hero
from options import current
from shared import Letters, RestartAsked, Result, Screen, Status
from things import Spark

import tickwright as tw

LEVELS = ("maps/wood.tmx", "maps/hill.tmx")
MUSIC = ("sounds/wood.ogg", "sounds/hill.ogg")
PICTURES = (
    "art/hero.json",
    "art/gloom.json",
    "art/lantern.json",
    "art/mushroom.json",
    "art/glow.png",
    "art/firefly.png",
)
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


def build_level(scene: tw.Scene, journey: Journey) -> Iterator[object]:
    """A generator, so that `scenes.replace` spreads it over several steps."""
    level = yield from scene.load_map_gradually(LEVELS[journey.level])
    for path in (*PICTURES, *(f"sounds/{name}.wav" for name in SOUNDS)):
        scene.game.assets.load(path)  # now, so that the level before hands them over and play reads no file
    scene.game.audio.play_music(MUSIC[journey.level], fade=2)
    scene.ambient_light = level.properties["ambient"]
    hero = scene.query(Hero)[0]
    scene.camera.bounds = level.bounds
    scene.camera.follow(hero, smoothing=0.16, offset=(48, -36), dead_zone=(24, 40))
    referee = Referee(journey=journey, title=level.properties["title"])
    scene.spawn(referee, name="referee")


class Referee(tw.Script):
    """Times the journey in fixed steps, and tells the overlays how things stand."""

    journey: Journey = Journey()
    title: str = ""

    def on_create(self) -> None:
        self.hero = self.scene.query(Hero)[0].get(Hero)
        self.steps, self.falls = self.journey.steps, self.journey.falls
        self.sparks, self.all_sparks = 0, len(self.scene.query(Spark))
        self.lanterns, self.all_lanterns = 0, len(self.scene.query(Lantern))
        self.hint, self.is_finished = "", False
        self.darkness = FADE_STEPS if self.journey.level else 0
        self.is_leaving = False
        saved = self.game.storage.load("best")
        self._best = saved if isinstance(saved, int | float) and saved > 0 else math.inf

        self.status = tw.ViewState(self.game.ui, self.current_status())
        self.screen = tw.ViewState(self.game.ui, self.current_screen())
        self.options = tw.ViewState(self.game.ui, current(self.game))
        self.letters = tw.ViewState(self.game.ui, self.current_letters())
        self.subscribe(SparkTaken, self.on_spark_taken)
        self.subscribe(LanternLit, self.on_lantern_lit)
        self.subscribe(HeroFell, self.on_hero_fell)
        self.subscribe(HintChanged, self.on_hint_changed)
        self.subscribe(GoalReached, self.on_goal_reached)
        self.subscribe(RestartAsked, lambda _: self.restart())
        self.start_routine(self.read_next_level())

    async def read_next_level(self) -> None:
        await tw.wait_steps(FADE_STEPS)  # the first frames of a level have enough to do
        following = (self.journey.level + 1) % len(LEVELS)
        self.game.assets.load_async(LEVELS[following])
        self.game.assets.load_async(MUSIC[following])

    def fixed_update(self) -> None:
        has_begun = self.steps or self.input.axis("Run") or self.input.was_pressed("Jump")
        if has_begun and not self.hero.is_resting:
            self.steps += 1
        # Fading by steps, not with `replace(fade=)`, changes level on the same step at any frame rate.
        self.darkness = self.darkness + 1 if self.is_leaving else max(self.darkness - 1, 0)
        if self.darkness > FADE_STEPS:
            self.game.scenes.replace(self.scene, partial(build_level, journey=self.so_far()))

    def update(self) -> None:
        if self.input.was_pressed("Pause") and not self.is_finished:
            self.game.is_paused = not self.game.is_paused
        if self.game.is_paused or self.is_finished:
            self.options.publish(current(self.game))
            if self.input.was_pressed("Quit"):
                self.game.quit()
            elif self.input.was_pressed("Restart"):
                self.restart()
        if not self.steps:
            self.letters.publish(self.current_letters())
        self.status.publish(self.current_status())
        self.screen.publish(self.current_screen())

    def draw(self, frame: tw.Frame) -> None:
        if self.darkness:
            opacity = min(255 * self.darkness // FADE_STEPS, 255)
            frame.rect((0, 0, *frame.size), (10, 13, 42, opacity), screen=True)

    def on_spark_taken(self, _: SparkTaken) -> None:
        self.sparks += 1

    def on_lantern_lit(self, _: LanternLit) -> None:
        self.lanterns += 1

    def on_hero_fell(self, _: HeroFell) -> None:
        self.falls += 1

    def on_hint_changed(self, event: HintChanged) -> None:
        self.hint = event.text

    def on_goal_reached(self, _: GoalReached) -> None:
        self.hero.is_resting = True
        effects.sound(self.game, "goal")
        if self.journey.level + 1 < len(LEVELS):
            self.is_leaving = True
        else:
            self.start_routine(self.finish())

    async def finish(self) -> None:
        seconds, total = self.seconds, self.so_far()
        is_record = seconds < self._best
        if is_record:
            self.game.storage.save("best", seconds)
        result = Result(
            seconds, min(seconds, self._best), is_record, total.sparks, total.all_sparks, self.falls
        )
        self.result = tw.ViewState(self.game.ui, result)
        await tw.wait_steps(150)  # time to watch the beacon, and to let go of Jump before a button has focus
        self.is_finished = True

    def restart(self) -> None:
        self.game.is_paused = False
        self.game.scenes.replace(self.scene, partial(build_level, journey=Journey()), fade=0.4)

    @property
    def seconds(self) -> float:
        return self.steps / self.game.settings.fixed_update_rate

    def so_far(self) -> Journey:
        before = self.journey
        sparks, all_sparks = before.sparks + self.sparks, before.all_sparks + self.all_sparks
        return Journey(before.level + 1, self.steps, sparks, all_sparks, self.falls)

    def current_status(self) -> Status:
        counts = self.sparks, self.all_sparks, self.lanterns, self.all_lanterns
        return Status(self.title, *counts, int(self.seconds), self.hint)

    def current_letters(self) -> Letters:
        return Letters("".join(self.input.label(f"Place{letter}") for letter in "WASD"))

    def current_screen(self) -> Screen:
        if self.is_finished:
            return Screen("finished")
        return Screen("paused" if self.game.is_paused else "playing" if self.steps else "title")
