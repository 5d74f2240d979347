"""A player of Delve, who uses only the controls."""

import importlib
from collections import deque
from pathlib import Path

import tickwright as tw

FOLDER = Path(__file__).parents[2] / "examples" / "delve"
FPS = 20


def own(reference):
    module, name = reference.split(":")
    return getattr(importlib.import_module(module), name)


class Player:
    def __init__(self, driver):
        self.driver, self.game = driver, driver.game
        self.run = self.game.get_service(own("run:Run"))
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
        """Return the direction of a shortest walk over the tiles."""
        stone = self.game.scene.maps[0].layer("Stone")
        blocked = {stone.cell_at(entity.position) for entity in self.all("props:Brazier")}
        start, goal = stone.cell_at(self.hero.position), stone.cell_at(point)
        onward, edge = {goal: point}, deque([goal])
        while start not in onward:
            x, y = edge.popleft()
            for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                is_free = cell not in blocked and not stone[cell].properties.get("solid")
                if cell not in onward and (is_free or cell == start):
                    onward[cell] = stone.cell_center((x, y))
                    edge.append(cell)
        return (onward[start] - self.hero.position).normalized()

    def step(self, way, attack=False):
        self.driver.press(tw.GamepadAxis.LEFT_X, way[0])
        self.driver.press(tw.GamepadAxis.LEFT_Y, way[1])
        if attack:
            self.driver.tap("Attack")
        self.driver.run(1, fps=FPS)

    def until(self, done, move):
        for _ in range(60 * FPS):
            if done():
                return self.step((0, 0))
            assert self.run.health, "the hero fell"
            move()
        raise TimeoutError(f"stuck at {self.hero.position}")

    def walk(self, point, within=6):
        self.until(
            lambda: self.hero.position.distance_to(point) < within, lambda: self.step(self.way_to(point))
        )

    def attack(self, target):
        """Go for the target, or for an awake monster that is near, and keep it at the sword's point."""
        monsters = [each for each in self.all("monsters:Monster") if self.distance(each) < 45]
        target = min(monsters, key=self.distance, default=target)
        toward = (target.position - self.hero.position).normalized()
        monster = target.has(own("monsters:Monster")) and target.get(own("monsters:Monster"))
        if isinstance(monster, own("monsters:Warden")) and 118 <= monster.beat % 220 < 165:
            self.step(monster.aim.rotated(90 if monster.aim.rotated(90).dot(toward) <= 0 else -90))
        elif monster and self.distance(target) < 26 and self.hero.get(own("hero:Hero")).swing_wait > 2:
            self.step(-toward)
        elif self.distance(target) > 30:
            self.step(self.way_to(target.position))
        else:
            self.step(toward * 0.25, attack=True)

    def distance(self, entity):
        return entity.position.distance_to(self.hero.position)

    def destroy(self, target):
        self.until(lambda: not target.is_alive, lambda: self.attack(target))

    def collect(self):
        self.driver.run(8, fps=FPS)
        while loot := self.all("loot:Loot"):
            self.until(lambda: not loot[0].is_alive, lambda: self.step(self.way_to(loot[0].position), True))

    def meet_the_keeper(self):
        self.walk(self.all("keeper:Keeper")[0].position + (0, 18))
        self.tap("Talk")

    def win(self):
        while monsters := [e for e in self.all("monsters:Monster") if not e.has(own("monsters:Warden"))]:
            self.destroy(min(monsters, key=self.distance))
        self.destroy(self.all("monsters:Warden")[0])
        self.collect()
        self.walk(self.all("props:Stairs")[0].position, within=12)
        self.wait_for("fate")
