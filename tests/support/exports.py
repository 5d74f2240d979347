"""A game that uses all that an export must bring, and the command that exports it."""

import subprocess
import sys
from pathlib import Path

from support.game_folders import write_folder

GAME = {
    "config/game.json": """
        {"windowWidth": 320, "windowHeight": 200, "overlays": ["hud:Hud"], "plugins": ["tickwright_health"]}
    """,
    # No code imports the plug-in. Its bar, in #6be585, shows only if its brick and its subsystem have run.
    "prefabs/crate.json": """{"entities": [{"position": [40, 100], "components": [
        {"type": "tickwright_health:Health", "hurt_sound": "sounds/pièce.wav"},
        {"type": "Bricks", "rules": [{"sensors": "Always", "actuators": "tickwright_health:Hurt"}]}
    ]}]}""",
    "scripts/main.py": """
        import json
        import os

        import sortedcontainers

        import tickwright as tw

        def work(numbers):
            import colorsys

            return os.getpid(), list(sortedcontainers.SortedList(numbers)), colorsys.rgb_to_hsv(1, 0, 0)[2]

        class Probe(tw.Script):
            def on_start(self):
                self.start_routine(self.report())

            async def report(self):
                plays = self.game.storage.load("plays", 0) + 1
                self.game.storage.save("plays", plays)
                self.game.audio.play("sounds/pièce.wav")
                pid, numbers, value = await tw.in_process(work, [3, 1, 2])
                self.game.locale = "fr"
                level = self.game.translate(open("levels.txt").read())
                tw.Text("[i]อากาศดีมาก", markup=True, weight=700, wrap=9).measure()  # These need data files.
                print("play", plays, pid != os.getpid(), numbers, value, level, flush=True)

            def update(self):
                if self.input.was_pressed(tw.Key.X):
                    json.loads("{")
                if self.input.was_pressed(tw.Key.ESCAPE):
                    self.game.quit()

        def build(scene):
            scene.spawn_prefab("prefabs/crate.json")
            scene.spawn(tw.Sprite(color="#ff0000"), tw.BoxCollider(32, 32), position=(160, 100))
            scene.spawn(tw.Text("Été"), tw.RigidBody(), tw.CircleCollider(8), Probe(), position=(160, 40))
    """,
    "ui/hud.py": """
        from PySide6.QtWidgets import QLabel

        from tickwright.devices.gamepads import start_sdl
        from tickwright.ui import Overlay

        class Hud(Overlay):
            def __init__(self):
                super().__init__()
                QLabel("Overlay", self).setStyleSheet("background: #00ff00")
                print("SDL from", start_sdl().get_dll_file(), flush=True)
    """,
    "tests/test_secret.py": "import pytest",
    "levels.txt": "meadow",
    "locale/fr.po": 'msgid "meadow"\nmsgstr "prairie"',
    "prod.env": "",
}


def export(folder, output, *flags):
    command = [sys.executable, "-m", "tickwright", "export", folder, "--output", output, *flags]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    assert (done.returncode, done.stderr) == (0, "")


def write_game(folder):
    write_folder(folder, GAME)
    (folder / "sounds").mkdir()
    sound = Path(__file__).parents[2] / "docs/sample/sounds/coin.wav"
    (folder / "sounds/pièce.wav").write_bytes(sound.read_bytes())
    return folder
