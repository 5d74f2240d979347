import tickwright as tw

WIDTH, HEIGHT = 960, 540  # the view in config/game.json


class Player(tw.Script):
    speed: float = 320.0  # pixels a second
    radius: float = 22.0

    def fixed_update(self) -> None:
        """Runs 60 times a second on every machine, so this is the place for the game's rules."""
        x, y = self.entity.position + self.input.vector("Move") * self.speed * self.time.delta_time
        edge = self.radius
        self.entity.position = (min(max(x, edge), WIDTH - edge), min(max(y, edge), HEIGHT - edge))

    def update(self) -> None:
        """Runs once a frame, even while the game is paused."""
        if self.input.was_pressed("Quit"):
            self.game.quit()

    def draw(self, frame: tw.Frame) -> None:
        """For a picture instead, delete this and spawn the player with tw.Sprite("art/player.png")."""
        middle = self.entity.drawn_position
        frame.circle(middle, self.radius, "#5ee6d0")
        for side in (-7, 7):
            frame.circle(middle + self.input.vector("Move") * 6 + (side, -3), 3.5, "#161a33")
