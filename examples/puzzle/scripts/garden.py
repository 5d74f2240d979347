"""How a board looks. It is told of each new board, and tweens whatever has moved."""

from rules import MOVES, Board, Cell, Level

import tickwright as tw

TILE = 16
STRIDE = 0.11


def place(cell: Cell) -> tw.Vec2:
    return tw.Vec2(*cell) * TILE


class Garden(tw.Script):
    def plant(self, level: Level, board: Board) -> None:
        def spawn(cell: Cell, *parts: tw.Component) -> tw.Entity:
            return self.scene.spawn(*parts, position=place(cell))

        def upright(image: str | None = None) -> tw.Sprite:
            return tw.Sprite(image, pivot=(0.5, 2 / 3), y_sort=True)

        for x, y in level.cells("#.@pxP"):
            spawn((x, y), tw.Sprite(f"art/grass-{(x + y) % 2}.png", layer=-2))
        for cell in level.cells("xP"):
            spawn(cell, tw.Sprite(layer=-1), tw.Animator("art/spot.json", "shine"))
        for cell in level.cells("#"):
            spawn(cell, upright(f"art/hedge-{self.random.choice('0001')}.png"))
        self.pots = [spawn(cell, upright(), tw.Animator("art/pot.json", "bud")) for cell in board.pots]
        self.hedgehog = spawn(board.hedgehog, upright(), tw.Animator("art/hedgehog.json", "idle"))
        self.things = [self.hedgehog, *self.pots]

        corner = tw.Vec2(*map(max, zip(*level.cells("#"), strict=True)))
        self.scene.camera.position = corner * TILE / 2 - (0, 6)
        self.show(board)

    def show(self, board: Board) -> None:
        self.tween(self.hedgehog, "position", to=place(board.hedgehog), duration=STRIDE)
        for pot, cell in zip(self.pots, board.pots, strict=True):
            self.tween(pot, "position", to=place(cell), duration=STRIDE)
            animator, look = pot.get(tw.Animator), "bloom" if cell in board.spots else "bud"
            if look == "bloom" and animator.animation == "bud":
                self.start_routine(self.arrive(pot))
            animator.play(look, loop=False)

    async def arrive(self, pot: tw.Entity) -> None:
        await tw.wait(STRIDE)
        self.cheer(pot, 10)
        self.game.audio.play("sounds/bloom.wav", pitch=2 ** (self.pots.index(pot) / 6))

    def lean(self, move: str) -> None:
        """Turn the hedgehog, and squash it along the move."""
        dx, _ = MOVES[move]
        if dx:
            self.hedgehog.get(tw.Sprite).flip_x = dx < 0
        self.hedgehog.scale = (1.2, 0.85) if dx else (0.85, 1.2)
        self.tween(self.hedgehog, "scale", to=(1, 1), duration=0.2, easing=tw.easing.back_out)

    def cheer(self, pot: tw.Entity, count: int) -> None:
        pot.scale = 1.4
        self.tween(pot, "scale", to=(1, 1), duration=0.6, easing=tw.easing.elastic_out)
        petals = tw.ParticleEmitter(
            burst=count, lifetime=(0.4, 1), speed=(30, 90), spread=130, gravity=(0, 140), size=[2, 2, 1],
            color=["#fff3b0", "#ff8fb3"], layer=1,
        )  # fmt: skip
        self.scene.spawn(petals, position=(0, -6), parent=pot).destroy()
