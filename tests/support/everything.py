"""A game folder with some of every feature, for saved states."""

import shutil
from pathlib import Path

from support import ldtk, tiled
from support.game_folders import write_folder
from support.sounds import sine, wav_bytes

MAIN = """
import numpy as np

import tickwright as tw
from tickwright.logic import Bricks, Rule, actuators, sensors


class Wallet:
    coins = 0


class Heat(tw.Component):
    degrees: float = 20.0
    note: str = ""


class Hero(tw.Script):
    health: int = 10
    luck: int = 3
    old_flag: bool = False

    def on_start(self):
        self.bag, self.log = {"keys": [1]}, []
        self.every(0.1, self.tire)
        self.tween(self.entity.get(tw.Sprite), "opacity", to=0.3, duration=2)
        self.scene.camera.follow(self.entity, smoothing=0.2)
        self.scene.camera.shake(2, 3)
        label = tw.gui.Label(lambda: f"{self.health}")
        button = tw.gui.Button("Rest", on_click=self.rest, name="rest")
        self.scene.gui.add(tw.gui.Column(label, button, tw.gui.Slider(0, 9, 4), tw.gui.TextField("Ada")))

    def tire(self):
        self.health -= 1
        self.old_flag = True
        self.game.get_service(Wallet).coins += self.random.randrange(9)

    def rest(self):
        self.health = 10

    def fixed_update(self):
        self.entity.get(tw.CharacterController).move(0.4, 1)
        step, ground = self.time.step_count, self.scene.maps[0].layers[0]
        if step % 6 == 0:
            ground[step // 6 % 12, 0] = step % 2

    def on_trigger_enter(self, other):
        self.log.append(("enter", self.time.step_count))

    def on_trigger_exit(self, other):
        self.log.append(("exit", self.time.step_count))


def build(scene):
    game = scene.game
    game.add_service(Wallet())
    game.audio.play_music("song.wav")
    cells = np.full((8, 12), -1)
    cells[-1] = 2
    scene.create_map(cells, "tiles.png", (8, 8), solid=[2])
    scene.load_map("world.ldtk", position=(0, -16))
    painted = tw.Image.from_array(np.arange(384).reshape(8, 16, 3) % 251)
    parts = tw.Sprite(painted), tw.CharacterController(), tw.BoxCollider(6, 6), tw.Light(60)
    hero = scene.spawn(Hero(), *parts, name="hero", position=(10, 52))
    scene.spawn(tw.Text("Hi", size=9), tw.ParticleEmitter(rate=40, size=2), parent=hero)
    scene.spawn(tw.BoxCollider(8, 30, trigger=True), tw.ShadowCaster((4, 4)), position=(20, 50))
    scene.ambient_light = "#a0a0c0"
    sheet = tw.SpriteSheet.from_grid(painted, (4, 4), {"walk": [0, 1, 2]}, fps=13)
    slow = scene.spawn(tw.Sprite(), tw.Animator(sheet, "walk"), Heat(degrees=5), position=(40, 30))
    slow.time_scale = 0.5
    scene.spawn(tw.Sprite(painted, flash=0.4, material=tw.Material("dissolve.wgsl")), position=(60, 30))
    scene.spawn(tw.RigidBody(angular_velocity=50, gravity_scale=0), tw.BoxCollider(4, 4), tw.Sprite(painted))
    scene.spawn_many([(70, 10), (80, 20), (90, 40)], tw.Agent(speed=20, radius=2), tw.Sprite(size=(3, 3)))
    scene.crowd.target = hero
    rule = Rule([sensors.Random(0.3)], [actuators.AddToProperty("n", 1)])
    scene.spawn(Bricks([rule], {"n": 0}), tw.SoundSource("song.wav", loop=True))
    scene.camera.effects = [tw.effects.Vignette(0.5)]
    scene.add_camera((0.7, 0, 0.3, 0.3)).zoom = 0.5
    monitor = scene.add_camera(size=(16, 16))
    scene.spawn(tw.Sprite(monitor.image), position=(30, 10))
    game.scenes.add("paused").suspend()
"""


def write_everything(folder):
    settings = '{"renderer": "cpu", "windowWidth": 240, "windowHeight": 160}'
    write_folder(folder, {"scripts/main.py": MAIN, "config/game.json": settings})
    ldtk.write_project(folder, ldtk.level("One", ldtk.tiles(ldtk.tile(0, 0, 1), ldtk.tile(8, 0, 3))))
    tiled.write_sheet(folder / "tiles.png")
    (folder / "song.wav").write_bytes(wav_bytes(sine(2, rate=8000), 8000))
    shutil.copy(Path(__file__).parents[2] / "examples/shaders/dissolve.wgsl", folder)
    return folder
