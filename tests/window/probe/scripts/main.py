"""A game that says what it sees. A red square follows the arrow keys, and F-keys start experiments."""

import threading
from itertools import cycle
from pathlib import Path

from talk import MenuOpen, Steps, freeze, say

import tickwright as tw


class Probe(tw.Script):
    def on_start(self):
        self.steps = tw.ViewState(self.game.ui, Steps(0))
        self.menu = tw.ViewState(self.game.ui, MenuOpen(False))
        self.focus = True
        self.counting = False
        green = tw.Image.from_array([[(0, 255, 0)] * 12] * 10)
        self.cursors = cycle([(green, (3, 4), True), (green, (3, 4), False), (None, (0, 0), True)])

    def fixed_update(self):
        sideways = self.input.is_down(tw.Key.RIGHT) - self.input.is_down(tw.Key.LEFT)
        self.entity.x = min(max(self.entity.x + 5 * sideways, 100), 200)

    def update(self):
        seen = self.input
        for button in (*tw.Key, *tw.MouseButton):
            if seen.was_pressed(button):
                say("pressed", repr(button), "at {:g},{:g}".format(*seen.pointer_world))
            if seen.was_released(button):
                say("released", repr(button))
        for character in seen.text:
            say("typed", character)
        if seen.wheel.y:
            say("wheel", seen.wheel.y)
        if seen.has_focus != self.focus:
            self.focus = seen.has_focus
            say("focus", self.focus)
        if self.time.frame_count % 10 == 1:
            say("tick", self.time.frame_count, self.time.step_count, self.game.is_paused)
        self.experiment(seen.was_pressed)

    def experiment(self, pressed):
        if pressed(tw.Key.ESCAPE):
            self.game.quit()
        if pressed(tw.Key.F1) or pressed(tw.Key.M):
            self.menu.publish(MenuOpen(not self.menu.value.is_open))
        if pressed(tw.Key.F2):
            self.start_routine(self.freeze_ui())
        if pressed(tw.Key.F4):
            say("stuck")
            while True:
                pass
        if pressed(tw.Key.F5):
            self.shut_down()
        if pressed(tw.Key.F6):
            self.game.is_paused = not self.game.is_paused
        if pressed(tw.Key.F10):
            cursor = self.game.cursor
            cursor.image, cursor.hotspot, cursor.visible = next(self.cursors)
        if pressed(tw.Key.F7):
            say("fullscreen was", self.game.ui.fullscreen)
            self.game.ui.fullscreen = not self.game.ui.fullscreen

    async def freeze_ui(self):
        release = self.game.folder / "release"
        self.game.ui.post(freeze, str(release))
        for count in range(1, 121):
            await tw.wait_steps(1)
            self.steps.publish(Steps(count))
        await tw.wait_steps(3)
        await tw.in_thread(Path.touch, release)

    def shut_down(self):
        self.game.audio.play_music("tone.wav")
        self.start_routine(self.wait_long())
        asker = threading.Thread(target=lambda: self.game.invoke_async(int).add_done_callback(self.answered))
        asker.start()
        asker.join()
        self.game.quit()
        self.game.quit()

    def answered(self, future):
        say("invoke", type(future.exception()).__name__)

    async def wait_long(self):
        try:
            await tw.wait(1000)
        finally:
            say("finally")

    def on_destroy(self):
        say("destroyed")


def build(scene):
    scene.spawn(tw.Sprite(size=(20, 20), color="#ff0000"), Probe(), position=(100, 100))
