"""The dungeon's furniture."""

from combat import Blows, Breakable
from hero import Hero
from loot import Coin, Heart, Loot, drop
from run import Run, RunEnded

import tickwright as tw


def furnish(entity: tw.Entity, image: str) -> None:
    entity.add(tw.Sprite(image, pivot=(0.5, 0.85), y_sort=True))
    entity.add(tw.CircleCollider(5))


class Brazier(tw.Script):
    def on_create(self) -> None:
        furnish(self.entity, "art/brazier.png")
        flames = tw.ParticleEmitter(
            rate=34,
            lifetime=(0.35, 0.7),
            speed=(8, 20),
            spread=30,
            area=(5, 1),
            size=[4, 3, 1],
            color=["#fff2a8", "#ffc94d", "#f5702e", "#c22f4a"],
            layer=1,
            lit=False,
        )
        glow = tw.Light(95, color="#ff9040", intensity=1.1, shadows=False)
        self.scene.spawn(flames, glow, parent=self.entity, position=(0, -9))


class Urn(Breakable):
    def on_create(self) -> None:
        furnish(self.entity, "art/urn.png")

    def contents(self) -> list[Loot]:
        return [Heart() if self.random.random() < 0.25 else Coin()]

    def smash(self) -> None:
        self.game.audio.play("sounds/hit.wav", pitch=1.7)
        self.scene.get(Blows).spark(12, self.entity.position)
        drop(self.entity, *self.contents())
        self.entity.destroy()


class Chest(Urn):
    def on_create(self) -> None:
        furnish(self.entity, "art/chest.png")

    def contents(self) -> list[Loot]:
        return [Heart(), *(Coin() for _ in range(5))]


class Stairs(tw.Script):
    is_last: bool = False

    def on_create(self) -> None:
        self.entity.add(tw.Sprite("art/grate.png", layer=-1))

    def fixed_update(self) -> None:
        run, hero = self.get_service(Run), self.scene.get(Hero)
        if not run.has_key or not hero.enabled:
            return
        self.entity.get(tw.Sprite).image = "art/stairs.png"
        if hero.entity.position.distance_to(self.entity.position) < 14:
            hero.stop()
            self.tween(hero.sprite, "opacity", to=0, duration=0.4)
            self.game.audio.play("sounds/prize.wav", pitch=1.25)
            if self.is_last:
                self.game.events.publish(RunEnded(won=True))
            else:
                run.depth, run.has_key = run.depth + 1, False
                self.game.scenes.replace(self.scene, "floor:build", fade=0.8)
