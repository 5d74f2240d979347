"""The player, and the base of everything that the player can talk to."""

from dialogue import Dialogue
from quest import Quest

import tickwright as tw


class Talker(tw.Script):
    """Adds a trigger around a map object's feet, within which the hero can talk to it."""

    def on_start(self) -> None:
        self.quest, self.dialogue = self.scene.get(Quest), self.scene.get(Dialogue)
        self.size = self.entity.get(tw.MapObject).size
        self.entity.add(tw.BoxCollider(self.size.x + 16, 30, offset=(0, -4), trigger=True))

    async def talk(self) -> None:
        raise NotImplementedError


class Hero(tw.Script):
    speed: float = 72.0
    facing: str = "down"
    is_talking: bool = False
    near: Talker | None = None

    def fixed_update(self) -> None:
        way = tw.Vec2() if self.is_talking else self.input.vector("Walk")
        self.entity.get(tw.CharacterController).move(*way * self.speed * self.time.delta_time)
        if way.length:
            self.facing = "side" if abs(way.x) >= abs(way.y) else "up" if way.y < 0 else "down"
            self.entity.get(tw.Sprite).flip_x = way.x < 0
        self.entity.get(tw.Animator).play(f"{'walk' if way.length else 'stand'} {self.facing}")

    def on_trigger_enter(self, other: tw.Entity) -> None:
        if other.has(Talker):
            self.near = other.get(Talker)

    def on_trigger_exit(self, other: tw.Entity) -> None:
        if self.near and other is self.near.entity:
            self.near = None

    def on_start(self) -> None:
        self.start_routine(self.converse())

    async def converse(self) -> None:
        self.is_talking = True
        await self.scene.get(Dialogue).say(
            "The Bell of Mossbrook", "It is the day of the harvest feast, and the village is strangely quiet."
        )
        while True:
            self.is_talking = False
            await tw.wait_until(lambda: self.input.was_pressed("Talk"))
            if self.near:
                self.is_talking = True
                await self.near.talk()

    def draw(self, frame: tw.Frame) -> None:
        if self.near and not self.is_talking:
            above = self.near.entity.position - (0, self.near.size.y + 3 + int(self.time.total_time * 3) % 2)
            frame.sprite("art/bubble.png", above, layer=1, lit=False)


def spawn_hero(scene: tw.Scene, position: tw.Vec2) -> tw.Entity:
    return scene.spawn(
        tw.Sprite(pivot=(0.5, 0.9), y_sort=True),
        tw.Animator("art/hero.json", "stand down"),
        tw.CharacterController(top_down=True),
        tw.CircleCollider(4),
        Hero(),
        name="hero",
        position=position,
    )
