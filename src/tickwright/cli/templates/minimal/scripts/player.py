import tickwright as tw


class Player(tw.Script):
    speed: float = 160.0  # pixels a second; the editor's inspector shows every annotated field

    def fixed_update(self) -> None:
        """Runs 60 times a second on every machine, so this is the place for the game's rules."""
        step = self.input.vector("Move") * self.speed * self.time.delta_time
        self.entity.get(tw.CharacterController).move(step.x, step.y)  # solid tiles stop it

    def update(self) -> None:
        """Runs once a frame, even while the game is paused."""
        if self.input.was_pressed("Quit"):
            self.game.quit()
