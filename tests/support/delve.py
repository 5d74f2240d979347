"""A player of Delve, who presses only keys."""

import importlib
from pathlib import Path

import numpy as np

import tickwright as tw

FOLDER = Path(__file__).parents[2] / "examples" / "delve"
FPS = 15
ARROWS = {tw.Key.LEFT: (-1, 0), tw.Key.RIGHT: (1, 0), tw.Key.UP: (0, -1), tw.Key.DOWN: (0, 1)}


def own(reference):
    module, name = reference.split(":")
    return getattr(importlib.import_module(module), name)


class Player:
    def __init__(self, driver):
        self.driver, self.game = driver, driver.game
        self.run = self.game.get_service(own("run:Run"))
        self.held, self.floor = set(), None
        driver.run(2)

    @property
    def hero(self):
        return self.game.scene.get(own("hero:Hero")).entity

    @property
    def focus(self):
        return self.game.scene.gui.focused and self.game.scene.gui.focused.name

    def widget(self, name):
        return self.game.scene.gui.find(name)

    def all(self, reference):
        return list(self.game.scene.query(own(reference)))

    def tap(self, *controls):
        for control in controls:
            self.driver.tap(control)
            self.driver.run(2)

    def click(self, *names):
        for name in names:
            self.driver.click_on(name)
            self.driver.run(2)

    def wait_for(self, name):
        """Wait until a widget shows, and any fade is over."""
        self.driver.run_until(lambda: self.widget(name), max_frames=100, fps=FPS)
        self.driver.run(6, fps=FPS)

    def begin(self, name):
        self.driver.type_text(name)
        self.tap(tw.Key.ENTER)
        self.wait_for("hero")

    def hear(self):
        """Let the line be typed out, and return it."""
        self.driver.run_until(lambda: not self.widget("line").is_revealing, fps=5)
        self.driver.run(1)
        return self.widget("line").text

    def way_to(self, point):
        """Return the direction of a shortest walk, around the walls and the furniture."""
        if self.floor is not self.game.scene:
            self.floor, self.goal = self.game.scene, None
            self.grid = tw.NavGrid(self.floor.maps[0].navigation().blocked)
            for thing in (*self.all("props:Brazier"), *self.all("keeper:Keeper")):
                self.grid.fill((*self.grid.cell_at(thing.position), 1, 1), cost=20)
        here = self.hero.position
        if self.goal is None or self.goal.distance_to(point) > 24:
            self.goal, self.field = point, self.grid.flow_field(point)
        return (point - here).normalized() if here.distance_to(point) < 40 else self.field.direction(here)

    def step(self, way, *keys):
        """Hold the arrows that are nearest to a direction, and some other keys, for a frame."""
        wanted = {key for key, arrow in ARROWS.items() if tw.Vec2(*way).dot(arrow) > 0.38} | set(keys)
        for key in sorted(wanted ^ self.held, key=str):
            (self.driver.press if key in wanted else self.driver.release)(key)
        self.held = wanted
        self.driver.run(1, fps=FPS)

    def until(self, done, move):
        for _ in range(120 * FPS):
            if done():
                return self.step((0, 0))
            assert self.run.health, "the hero fell"
            move()
        raise TimeoutError(f"stuck at {self.hero.position}")

    def walk(self, point, within=6):
        self.until(
            lambda: self.hero.position.distance_to(point) < within, lambda: self.step(self.way_to(point))
        )

    def distance(self, entity):
        return entity.position.distance_to(self.hero.position)

    def advance(self):
        """Make one move toward the Warden, his key or the stairs, through whatever is in the way."""
        hero, here = self.hero.get(own("hero:Hero")), self.hero.position
        hearts = self.all("loot:Heart") if self.run.health < 5 else []
        hearts = [heart for heart in hearts if self.distance(heart) < 90]
        goal = (hearts or self.all("monsters:Warden") or self.all("loot:Key") or self.all("props:Stairs"))[0]
        way = self.way_to(goal.position)
        offsets = own("combat:living")(self.game.scene).positions - here
        gaps = np.sqrt((offsets * offsets).sum(axis=1))
        nearest = gaps.min(initial=999)
        toward = tw.Vec2(*offsets[gaps.argmin()]).normalized() if len(gaps) else way
        ahead = ((offsets * way).sum(axis=1) > 0.8 * gaps) & (gaps < 90)
        keys = [tw.Key.F] if ahead.sum() > 2 and tw.Key.F not in self.held else []
        if nearest < 34 and hero.swing_wait < 1 / FPS:
            self.step(toward, tw.Key.SPACE)
        elif nearest < 14 and not hero.dash_wait and not hero.safe_for:
            self.step(way, tw.Key.LEFT_SHIFT)
        elif nearest < 24 and hero.safe_for < 0.2:
            self.step(-toward)
        elif not hero.dash_wait and not ahead.any() and self.distance(goal) > 60:
            self.step(way, tw.Key.LEFT_SHIFT)
        else:
            self.step(way, *keys, *([tw.Key.SPACE] if self.is_at_an_urn(here) else []))

    def is_at_an_urn(self, here):
        return any(urn.position.distance_to(here) < 14 for urn in self.game.scene.query(own("props:Urn")))

    def meet_the_keeper(self):
        self.walk(self.all("keeper:Keeper")[0].position + (0, 18))
        self.tap(tw.Key.E)

    def descend(self):
        """Play to the stairs, and wait for the next floor or the ending."""
        floor, hero = self.game.scene, self.hero.get(own("hero:Hero"))
        self.until(lambda: not hero.enabled and self.run.health, self.advance)
        self.driver.run_until(lambda: self.game.scene is not floor or self.widget("fate"), 100, fps=FPS)
        self.driver.run(6, fps=FPS)

    def win(self):
        while not self.widget("fate"):
            self.descend()
