"""The ghost at the start of each floor, who gives advice and sharpens swords."""

from dialogue import say
from hero import Hero
from run import Run

import tickwright as tw

PRICE = 10


class Keeper(tw.Script):
    def on_create(self) -> None:
        self.entity.add(tw.Sprite(pivot=(0.5, 0.9), y_sort=True, lit=False))
        self.entity.add(tw.Animator("art/keeper.json", "stand"))
        self.entity.add(tw.CircleCollider(5))
        self.entity.add(tw.Light(50, color="#7fe0d0", intensity=0.6, shadows=False))

    def is_near(self, hero: Hero) -> bool:
        return hero.entity.position.distance_to(self.entity.position) < 30

    def update(self) -> None:
        if self.input.was_pressed("Talk") and not self.game.is_paused and self.is_near(self.scene.get(Hero)):
            self.start_routine(self.talk())

    async def say(self, text: str, *answers: str) -> int | None:
        return await say(self.scene, self.game.translate("Old Tallow"), "art/portrait.png", text, *answers)

    async def talk(self) -> None:
        game, run = self.game, self.get_service(Run)
        game.is_paused = True
        if not run.has_met_keeper:
            run.has_met_keeper = True
            # The values of `translate` are escaped, so a name such as "[b]" shows as it was typed.
            await self.say(
                game.translate(
                    "A warm one, at last! Welcome, [color=gold]{name}[/color]. "
                    "I have kept these lamps for [wave]three hundred years[/wave].",
                    name=run.name,
                )
            )
        topics = game.translate("The way out"), game.translate("A sharper sword"), game.translate("Farewell")
        while True:
            question = game.translate(
                "I hear [img=art/purse.png] {n} coin in your purse. What do you need?",
                "I hear [img=art/purse.png] {n} coins in your purse. What do you need?",
                run.coins,
            )
            match await self.say(question, *topics):
                case 0:
                    await self.say(self.advice())
                case 1:
                    await self.say(self.sharpen(run))
                case _:
                    break
        game.is_paused = False

    def advice(self) -> str:
        return self.game.translate(
            "The stairs are locked, and [color=tomato][shake]the Warden[/shake][/color] has the "
            "[img=art/key.png] key. When he glows red, [b]dash aside[/b]."
        )

    def sharpen(self, run: Run) -> str:
        if run.damage > 1:
            return self.game.translate("Any sharper, and it would cut its own sheath.")
        if run.coins < PRICE:
            return self.game.translate(
                "Bring me [b]{n} more coin[/b]. Nobody will miss the urns.",
                "Bring me [b]{n} more coins[/b]. Nobody will miss the urns.",
                PRICE - run.coins,
            )
        run.coins -= PRICE
        run.damage += 1
        self.game.audio.play("sounds/prize.wav")
        return self.game.translate("There. It bites [color=gold]twice as deep[/color].")
