import tickwright as tw


class Hero(tw.Script):
    """Its annotated fields are in the editor's inspector, for the prefab and for each instance."""

    speed: float = 105.0  # pixels a second
    jump_speed: float = 320.0
    gravity: float = 900.0
    grace: float = 0.1  # how many seconds early or late a jump may be pressed

    def on_create(self) -> None:
        self.home = self.entity.position
        self.fall = 0.0
        self.since_ground = self.since_press = 1.0

    def fixed_update(self) -> None:
        body, seconds = self.entity.get(tw.CharacterController), self.time.delta_time
        self.since_ground = 0.0 if body.is_grounded else self.since_ground + seconds
        self.since_press = 0.0 if self.input.was_pressed("Jump") else self.since_press + seconds
        if max(self.since_ground, self.since_press) <= self.grace:
            self.fall = -self.jump_speed
            self.since_ground = self.since_press = 1.0
            self.game.audio.play("sounds/jump.wav")

        is_cut_short = self.fall < 0 and not self.input.is_down("Jump")
        self.fall += self.gravity * (2.5 if is_cut_short else 1) * seconds
        body.move(self.input.axis("Run") * self.speed * seconds, self.fall * seconds)
        if body.is_grounded or body.is_on_ceiling:
            self.fall = 0.0

        if self.scene.maps and self.entity.y > self.scene.maps[0].bounds.bottom + 48:
            self.hurt()

    def update(self) -> None:
        """Only chooses the picture. The rules are in `fixed_update`, so they ignore the frame rate."""
        if self.game.is_paused:
            return
        animator, run = self.entity.get(tw.Animator), self.input.axis("Run")
        if run:
            self.entity.get(tw.Sprite).flip_x = run < 0
        if self.entity.get(tw.CharacterController).is_grounded:
            animator.play("run" if run else "idle")
        else:
            animator.play("jump" if self.fall < 0 else "fall")

    def hurt(self) -> None:
        """Go back to where the level began."""
        self.game.audio.play("sounds/hurt.wav")
        self.scene.camera.shake(3)
        self.entity.teleport(*self.home)
        self.fall = 0.0
