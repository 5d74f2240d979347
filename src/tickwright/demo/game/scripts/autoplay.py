"""A player that uses only the controls. It follows the points of each map's hidden layer "Autoplay".

`tickwright demo --headless` and the tests advance `autoplay(driver)` once before each frame.
"""

from collections.abc import Iterator

from dangers import Gloom
from hero import FEET, Hero
from things import Lift

import tickwright as tw
from tickwright.testing import Driver

PATIENCE = 900  # frames for one leg, after which the player starts again
Frames = Iterator[None]


def autoplay(driver: Driver) -> Frames:
    """Play from start to finish, again and again."""
    while True:
        yield
        scene = driver.game.scene
        if not scene.is_ready:
            continue
        player = Player(driver, scene.query(Hero)[0].get(Hero))
        for _ in player.play(scene.maps[0].layer("Autoplay").objects):
            yield
            if driver.game.scene is not scene:
                break
        player.hold(0, jump=False)


class Player:
    def __init__(self, driver: Driver, hero: Hero) -> None:
        self.driver, self.hero = driver, hero
        self.direction, self.is_jumping = 0, False

    @property
    def feet(self) -> tw.Vec2:
        return self.hero.entity.position + FEET

    def play(self, route: tuple[tw.MapObject, ...]) -> Frames:
        moves = {"run": self.run, "jump": self.jump, "board": self.board, "ride": self.ride}
        legs = list(route)
        while legs:
            leg = legs.pop(0)
            for frames, _ in enumerate(moves[leg.properties["move"]](leg.position)):
                yield
                if self.hero.is_hurt or self.hero.is_resting or frames > PATIENCE:
                    break
            else:
                continue
            self.hold(0, jump=False)
            if not self.hero.is_hurt:
                break
            while self.hero.is_hurt:
                yield
            legs = [each for each in route if each.position.x > self.feet.x]
        yield from self.start_again()

    def start_again(self) -> Frames:
        if not self.hero.is_resting:
            self.driver.tap("Pause")
        while self.hero.scene.gui.dialog is None:
            yield
        self.driver.tap("Restart")
        while True:
            yield

    def run(self, goal: tw.Vec2) -> Frames:
        while self.feet.x < goal.x or self.hero.airborne:
            glooms = (each.position - self.feet for each in self.hero.scene.query(Gloom))
            is_blocked = any(0 < gap.x < 36 and abs(gap.y) < 20 for gap in glooms)
            self.steer(goal.x + 12, jump=self.hero.vy < 0 or (is_blocked and not self.is_jumping))
            yield

    def jump(self, goal: tw.Vec2) -> Frames:
        for _ in range(5):
            self.steer(goal.x, jump=True)
            yield
        # A mushroom ends the leg too: it throws the hero faster than any jump.
        while self.hero.airborne and self.hero.vy > -self.hero.jump_speed:
            self.steer(goal.x, jump=self.hero.vy < 0)
            yield
        self.hold(self.direction, jump=False)
        yield

    def board(self, stop: tw.Vec2) -> Frames:
        lifts = self.hero.scene.query(Lift)
        lift = min(lifts, key=lambda each: each.position.distance_to(stop))
        before = lift.position
        while True:
            self.hold(0, jump=False)
            yield
            gap = lift.position.distance_to(stop + (0, 5))
            if gap < 14 and gap < before.distance_to(stop + (0, 5)):
                break
            before = lift.position
        yield from self.jump(stop)

    def ride(self, stop: tw.Vec2) -> Frames:
        while self.feet.distance_to(stop) > 6:
            lift = self.hero.character.ground
            self.steer(lift.x if lift else stop.x, jump=False)
            yield

    def steer(self, x: float, jump: bool) -> None:
        """Head for a place, and let go in time to stop there."""
        gap = x - self.feet.x - self.hero.vx * abs(self.hero.vx) / (2 * self.hero.acceleration)
        self.hold((gap > 3) - (gap < -3), jump)

    def hold(self, direction: int, jump: bool) -> None:
        if direction != self.direction:
            self.driver.release("Run")
            if direction:
                self.driver.press("Run", direction)
        if jump != self.is_jumping:
            (self.driver.press if jump else self.driver.release)("Jump")
        self.direction, self.is_jumping = direction, jump
