"""Prints what reaches it, and does what is typed after a colon and ended with Enter."""

import asyncio

import pictures

import tickwright as tw
from tickwright import gui


def build(scene):
    if "Steer" not in scene.game.input.actions:
        scene.game.input.define("Steer", tw.GamepadAxis.LEFT_X, kind="axis")
    scene.spawn(Probe())


class Probe(tw.Script):
    typed = ""
    facts = ()

    def update(self):
        game, controls = self.game, self.input
        for control in controls.pressed:
            print("pressed", repr(control), *controls.pointer_window)
        if any(controls.wheel):
            print("wheel", *controls.wheel)
        if controls.is_down(tw.GamepadButton.A):
            print("stick", controls.gamepad(0).name, controls.axis("Steer"))
            controls.rumble((1, 0.5))
        if self.facts != (facts := (game.ui.fullscreen, controls.has_focus)):
            self.facts = facts
            print("fullscreen and focus", *facts)
        self.typed += controls.text
        if controls.was_pressed(tw.Key.ENTER):
            (name, *words), self.typed = self.typed.rpartition(":")[2].split(), ""
            getattr(self, f"do_{name}")(*words)

    def do_show(self, name):
        def show(scene):
            build(scene)
            getattr(pictures, name)(scene)

        self.game.scenes.replace(self.scene, show)

    def do_fail(self):
        raise ValueError("<img src=x onerror=alert(1)>")

    def do_save(self, text):
        async def save():
            try:
                await self.game.storage.save("note", {"text": text})
                print("saved", text)
            except tw.SaveError as error:
                print("not saved:", error)

        self.start_routine(save())

    def do_load(self):
        print("loaded", self.game.storage.load("note"))

    def do_slot(self):
        self.game.slots.save()

    def do_thumbnail(self):
        print("thumbnail", *self.game.slots.get("quick").thumbnail.pixels[..., :3].mean((0, 1)))

    def do_work(self):
        async def work():
            print("work", await tw.in_thread(sum, [1, 2]), await tw.in_asyncio(asyncio.sleep(0.01, "slept")))

        self.start_routine(work())

    def do_play(self, path):
        self.game.audio.play(path, loop=True, pan=-1, volume=0.5)

    def do_field(self):
        self.scene.gui.add(gui.TextField("", lambda text: print("field", text), width=200)).focus()

    def do_fullscreen(self):
        self.game.ui.fullscreen = True

    def do_quit(self):
        self.game.quit()
