"""The story. Each class is named by an object of the map, and each conversation is a routine."""

from hero import Talker
from quest import MUSHROOMS

import tickwright as tw


class Sign(Talker):
    text: str = ""  # a property of the map's object

    async def talk(self) -> None:
        await self.dialogue.say("Signpost", self.text)


class Elder(Talker):
    async def talk(self) -> None:
        say, ask, name = self.dialogue.say, self.dialogue.ask, "Elder Wren"
        if self.quest.stage == "bell":
            await say(name, "You have it! Go on, child. The ringing is yours.")
        elif self.quest.stage != "elder":
            await say(name, "Crows are like the rest of us. They think best on a full stomach.")
        else:
            await say(name, "Our bell has lost its clapper, and no feast can begin until it rings.")
            while (
                choice := await ask(name, "Will you look for it?", "I will.", "Who took it?", "Not now.")
            ) == 1:
                await say(name, "Somebody small, black and fond of shiny things. I name no names.")
            if choice == 0:
                await say(name, "Bless you. Try the old stump, over the bridge.")
                self.quest.advance("crow")


class Baker(Talker):
    async def talk(self) -> None:
        say, name = self.dialogue.say, "Baker Bram"
        if self.quest.stage not in ("baker", "mushrooms"):
            await say(name, "Forty loaves are cooling, and nobody may touch one until that bell rings.")
        elif self.quest.mushrooms >= MUSHROOMS:
            await say(name, "Three beauties! A pinch of salt, a lid of pastry, and there: one mushroom pie.")
            self.quest.advance("pie")
        else:
            await say(
                name, "A pie, for a crow? Well, I have had ruder customers.", "Bring me three red mushrooms."
            )
            if self.quest.stage == "baker":
                self.quest.advance("mushrooms")


class Crow(Talker):
    async def talk(self) -> None:
        say, ask, name = self.dialogue.say, self.dialogue.ask, "The crow"
        match self.quest.stage:
            case "elder":
                await say(name, "Caw. I am an ordinary bird, sitting on nothing at all.")
            case "crow":
                if await ask(name, "A clapper? I may have one.", "What do you want for it?", "Thief!") == 1:
                    self.scene.camera.shake(2)
                    await say(name, "CAW! The word is collector.")
                await say(name, "Every year I smell that feast, and get not a crumb. Bring me a pie.")
                self.quest.advance("baker")
            case "pie":
                await say(name, "Still warm! Here, take your clapper. It was a lumpy thing to sit on.")
                choice = await ask(name, "I suppose you will be off, then.", "Come to the feast.", "Goodbye.")
                self.quest.invited_crow = choice == 0
                await say(name, "Me? I shall have to preen." if self.quest.invited_crow else "Caw.")
                self.quest.advance("bell")
            case "bell":
                await say(name, "Mmf. Beak's full.")
            case _:
                await say(name, "No pie, no clapper.")


class Bell(Talker):
    async def talk(self) -> None:
        if self.quest.stage != "bell":
            await self.dialogue.say("The bell", "It swings without a sound.")
            return
        self.quest.stage = "end"
        dusk = self.tween(self.scene, "ambient_light", to="#6a62a8", duration=3)
        for _ in range(3):
            self.game.audio.play("sounds/bell.wav")
            self.scene.camera.shake(2, duration=0.5)
            await tw.wait(1)
        await dusk
        line = "The lanterns are lit, and the feast begins. Far off in the wood, somebody eats a pie alone."
        if self.quest.invited_crow:
            line = (
                "The lanterns are lit, and the feast begins. The guest of honour has brought the spoons back."
            )
            perch = self.entity.position + (0, -self.size.y + 5)
            crow = self.scene.get(Crow).entity
            crow.get(tw.Sprite).layer = 1
            await self.tween(crow, "position", to=perch, duration=2, easing=tw.easing.sine_out)
        await self.dialogue.say("Mossbrook", line)
        if await self.dialogue.ask("The end", "Thank you for playing.", "Play again", "Quit") == 0:
            await self.game.scenes.replace(self.scene, "main:build", fade=1)
        else:
            self.game.quit()
