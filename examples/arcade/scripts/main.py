"""Rockfall: shoot the falling rocks. A streak earns more guns, and a rock that gets past ends it."""

from flying import Flight
from rewind import Rewind
from rock import Rock, RockBroke, RockEscaped
from shared import HEIGHT, WIDTH, Letters, Options, RestartAsked, Score, Screen
from ship import Ship, ShipHit
from sky import Sky

import tickwright as tw

HITS_FOR_A_GUN = 12


class Referee(tw.Script):
    """Sends the waves, keeps the score, and tells the overlays how things stand."""

    def on_start(self) -> None:
        self.points, self.lives, self.wave, self.streak = 0, 3, 1, 0
        self.sent, self.next_rock_at = 0, 0.0
        self.is_over = False
        self.best: int = self.game.storage.load("best", 0)
        self.ship = Ship()
        self.scene.spawn(self.ship, name="ship", position=(WIDTH / 2, HEIGHT - 110))
        self.score = tw.ViewState(self.game.ui, self.current_score())
        self.screen = tw.ViewState(self.game.ui, self.current_screen())
        self.options = tw.ViewState(self.game.ui, self.current_options())
        self.letters = tw.ViewState(self.game.ui, self.current_letters())
        self.subscribe(RockBroke, self.on_rock_broke)
        self.subscribe(RockEscaped, lambda _: self.set_streak(0))
        self.subscribe(ShipHit, self.on_ship_hit)
        self.subscribe(RestartAsked, self.on_restart)
        self.start_routine(self.send_waves())

    def on_restore(self) -> None:
        """A rewind cancels routines. They keep their progress in attributes, so they can start again."""
        self.start_routine(self.send_waves() if self.lives else self.end_game())

    async def send_waves(self) -> None:
        while self.lives:
            await tw.wait_until(lambda: self.time.total_time >= self.next_rock_at)
            if self.sent < 3 + 2 * self.wave:
                rock = Rock(
                    size=self.random.choice((2, 3, 3)),
                    vx=self.random.uniform(-50, 50),
                    vy=self.random.uniform(55, 85) + 12 * self.wave,
                )
                self.scene.spawn(rock, position=(self.random.uniform(120, WIDTH - 120), -50))
                self.sent, self.next_rock_at = self.sent + 1, self.time.total_time + 0.4 + 1.4 / self.wave
            else:
                await tw.wait_until(lambda: len(self.scene.query(Rock)) < 3)
                self.sent, self.wave = 0, self.wave + bool(self.lives)

    def update(self) -> None:
        if self.lives and self.input.was_pressed("Pause"):
            self.game.is_paused = not self.game.is_paused
        self.score.publish(self.current_score())
        self.screen.publish(self.current_screen())
        self.options.publish(self.current_options())
        self.letters.publish(self.current_letters())

    def on_destroy(self) -> None:
        self.game.storage.save("best", self.best)

    def on_rock_broke(self, event: RockBroke) -> None:
        if self.lives:
            self.points += (40 - 10 * event.size) * self.ship.guns
            self.best = max(self.best, self.points)
            self.set_streak(self.streak + 1)

    def on_ship_hit(self, _: ShipHit) -> None:
        self.set_streak(0)
        self.lives -= 1
        if not self.lives:
            self.ship.entity.destroy()
            self.start_routine(self.end_game())

    async def end_game(self) -> None:
        await tw.wait(1.2)  # or a player who is still firing would press the menu's first button
        self.is_over = True

    def on_restart(self, _: RestartAsked) -> None:
        self.game.is_paused = False
        self.game.storage.save("best", self.best)
        self.game.scenes.replace(self.scene, build)

    def set_streak(self, streak: int) -> None:
        self.streak = streak
        self.ship.guns = min(1 + streak // HITS_FOR_A_GUN, 3)

    def current_score(self) -> Score:
        return Score(self.points, self.best, self.lives, self.wave, self.streak)

    def current_screen(self) -> Screen:
        return Screen("over" if self.is_over else "paused" if self.game.is_paused else "playing")

    def current_letters(self) -> Letters:
        return Letters("".join(self.input.label(tw.Place[letter]) for letter in "WASD"))

    def current_options(self) -> Options:
        game = self.game
        limit = round(game.pacing.max_frames_per_second)
        return Options(game.pacing.vsync, limit, game.time_scale, game.ui.fullscreen)


def build(scene: tw.Scene) -> None:
    scene.add_system(Flight())
    scene.spawn(Sky())
    scene.spawn(Referee(), name="referee")
    scene.spawn(Rewind())
