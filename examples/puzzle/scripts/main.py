"""Sunny Spots: push every pot into the sun. The game is saved after each move."""

from garden import STRIDE, Garden
from levels import LEVELS
from progress import Progress
from rules import MOVES, Board

import tickwright as tw
from tickwright.extend import State

CREAM, GOLD, MOSS = "#fff3d6", "#ffd166", "#9cc5a1"


class Puzzle(tw.Script):
    """Undo restores the whole game as it was before a move."""

    # A restore leaves these alone, so that a held key goes on repeating and things slide back.
    declared_state = (State("repeat_in", clock=None), State("slide_from", clock=None))
    repeat_in = 0.0
    slide_from: tuple[tw.Vec2, ...] = ()

    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.level = LEVELS[progress.level]
        self.board = Board.of(self.level)
        self.history: list[tw.GameState] = []

    def on_start(self) -> None:
        self.garden = self.entity.get(Garden)
        self.garden.plant(self.level, self.progress.replay())
        saved, self.progress.moves = self.progress.moves, []
        for move in saved:
            self.make(move)
        self.start_routine(self.play())

    def on_restore(self) -> None:
        for thing, place in zip(self.garden.things, self.slide_from, strict=False):
            thing.position = place
        self.show("undo")
        self.start_routine(self.play())

    async def play(self) -> None:
        while not self.board.is_solved:
            await tw.next_frame()
            self.take_input()
        await tw.wait(0.3)
        self.game.audio.play("sounds/solved.wav")
        for pot in self.garden.pots:
            self.garden.cheer(pot, 30)
        await tw.wait_until(lambda: self.input.was_pressed("Next"))
        scores = [*self.progress.scores, len(self.progress.moves)]
        Progress(self.progress.level + 1, [], scores).save(self.game.storage)
        self.game.scenes.replace(self.scene, build, fade=0.5)

    def take_input(self) -> None:
        self.repeat_in -= self.time.delta_time
        for move in MOVES:
            if self.repeats(move) and not self.board.is_solved:
                pots = self.board.pots
                if self.make(move):
                    self.show("step" if self.board.pots == pots else "push")
                self.garden.lean(move)
        if self.history and self.input.was_pressed("Restart"):
            del self.history[1:]
            self.undo()
        elif self.history and self.repeats("Undo"):
            self.undo()

    def make(self, move: str) -> bool:
        if after := self.board.after(move):
            self.history.append(self.game.capture())
            self.board = after
            self.progress.moves.append(move)
        return after is not None

    def undo(self) -> None:
        self.slide_from = tuple(thing.position for thing in self.garden.things)
        self.game.restore(self.history.pop(), music=False)

    def repeats(self, action: str) -> bool:
        """True at a press, and then again and again while it is held."""
        if self.input.was_pressed(action):
            self.repeat_in = 0.25
            return True
        if self.input.is_down(action) and self.repeat_in <= 0:
            self.repeat_in = STRIDE
            return True
        return False

    def show(self, sound: str) -> None:
        self.progress.save(self.game.storage)
        self.garden.show(self.board)
        self.game.audio.play(f"sounds/{sound}.wav", pitch=self.random.uniform(0.92, 1.08))

    def draw(self, frame: tw.Frame) -> None:
        moves, par = len(self.progress.moves), self.level.par
        frame.text(self.level.name, (10, 6), CREAM, size=11, screen=True)
        frame.text(f"Moves {moves}  ·  par {par}", (310, 9), MOSS, size=7, align="right", screen=True)
        for number in range(len(LEVELS)):
            color = GOLD if number <= self.progress.level else MOSS
            outline = 0 if number < self.progress.level else 0.6
            frame.circle((13 + number * 7, 25), 2.2, color, outline=outline, screen=True)
        if self.board.is_solved:
            praise = "Perfect!" if moves <= par else "All in bloom!"
            frame.text(f"{praise}  Press Enter", (160, 160), GOLD, size=10, align="center", screen=True)
        else:
            undo, restart = (self.input.label(self.input.bindings(name)[0]) for name in ("Undo", "Restart"))
            keys = "Push each pot onto a sunny spot\n"
            keys += f"Arrows move  ·  {undo} undoes  ·  {restart} restarts  ·  Esc quits"
            frame.text(keys, (160, 159), MOSS, size=6, align="center", line_spacing=1.2, screen=True)


class Ending(tw.Script):
    def __init__(self, scores: list[int]) -> None:
        self.scores = scores

    def update(self) -> None:
        if self.input.was_pressed("Next"):
            self.game.storage.delete("progress")
            self.game.scenes.replace(self.scene, build, fade=0.5)

    def draw(self, frame: tw.Frame) -> None:
        frame.text("Every garden is in bloom", (160, 16), CREAM, size=16, align="center")
        for number, (level, score) in enumerate(zip(LEVELS, self.scores, strict=True)):
            y, color = 50 + number * 20, GOLD if score <= level.par else CREAM
            frame.sprite("art/pot.json#4", (80, y + 2))
            frame.text(level.name, (96, y), color, size=8)
            frame.text(f"{score} moves, par {level.par}", (246, y), color, size=8, align="right")
        frame.text("Press Enter to start again", (160, 160), MOSS, size=7, align="center")


class Exit(tw.Script):
    def update(self) -> None:
        if self.input.was_pressed("Quit"):
            self.game.quit()


def build(scene: tw.Scene) -> None:
    progress = Progress.load(scene.game.storage)
    if progress.level < len(LEVELS):
        scene.spawn(Garden(), Puzzle(progress), Exit())
    else:
        scene.spawn(Ending(progress.scores), Exit())
    scene.game.audio.play_music("sounds/music.ogg", fade=1)
