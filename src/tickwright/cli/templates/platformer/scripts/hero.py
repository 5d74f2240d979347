import tickwright as tw


class Hero(tw.Script):
    speed: float = 170.0
    jump_speed: float = 500.0
    gravity: float = 1200.0
    grace: float = 0.1  # how many seconds early or late a jump may be pressed
    bottom: float = 1000.0  # a hero who falls below this starts again

    def on_start(self) -> None:
        self.home = self.entity.position
        self.facing = 1
        self.fall = 0.0
        self.since_ground = self.since_press = 1.0

    def fixed_update(self) -> None:
        body, seconds = self.entity.get(tw.CharacterController), self.time.delta_time
        run = self.input.axis("Run")
        if run:
            self.facing = 1 if run > 0 else -1

        self.since_ground = 0.0 if body.is_grounded else self.since_ground + seconds
        self.since_press = 0.0 if self.input.was_pressed("Jump") else self.since_press + seconds
        if max(self.since_ground, self.since_press) <= self.grace:
            self.fall = -self.jump_speed
            self.since_ground = self.since_press = 1.0

        is_cut_short = self.fall < 0 and not self.input.is_down("Jump")
        self.fall += self.gravity * (2.5 if is_cut_short else 1) * seconds
        body.move(run * self.speed * seconds, self.fall * seconds)
        if body.is_grounded or body.is_on_ceiling:
            self.fall = 0.0

        if self.entity.y > self.bottom:
            self.entity.teleport(*self.home)
            self.fall = 0.0
            self.scene.camera.shake()

    def draw(self, frame: tw.Frame) -> None:
        x, y = self.entity.drawn_position
        stretch = min(abs(self.fall) / 100, 4)
        frame.rect((x - 10 + stretch / 2, y - 11 - stretch, 20 - stretch, 22 + stretch), "#fff3e0", radius=7)
        for side in (-3, 3):
            frame.circle((x + side + self.facing * 3, y - 3 - stretch), 1.8, "#232142")
