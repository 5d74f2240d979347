"""Still scenes that between them use every shader."""

import numpy as np

import tickwright as tw

RAMP = np.arange(16 * 16 * 4).reshape(16, 16, 4) * 37 % 256


class Shapes(tw.Script):
    def draw(self, frame):
        frame.rect((-10, 150, 400, 60), "slategray")
        frame.rect((10, 10, 60, 40), "gold", radius=12, rotation=15)
        frame.circle((110, 30), 22, "tomato", outline=5)
        frame.polygon([(150, 5), (310, 20), (170, 70), (260, 2), (300, 90)], (40, 220, 120, 180))
        frame.polyline([(10, 140), (60, 70), (120, 140)], "white", width=4, blend="add")
        frame.text("Päge [b]7[/b]", (130, 150), size=28, outline=2, markup=True)


def sprites(scene):
    sharp, smooth = (tw.Image.from_array(RAMP, smooth=each) for each in (False, True))
    large = tw.Image.from_array(np.tile(RAMP, (2, 70, 1)))
    scene.spawn(Shapes())
    scene.spawn(tw.Sprite(large), position=(160, 140))
    scene.spawn(tw.Sprite(sharp, size=(48, 48), flip_x=True), position=(40, 100))
    scene.spawn(
        tw.Sprite(smooth, size=(48, 48), flash=0.6, flash_color="red"), position=(100, 100)
    ).rotation = 30
    scene.spawn(tw.Sprite(smooth, size=(48, 90), blend="multiply"), position=(280, 130))
    return scene.spawn(tw.Sprite("art/photo.JPG", size=(48, 48)), position=(170, 100))


def lights(scene):
    sprites(scene)
    scene.ambient_light = "#303050"
    scene.create_map(np.eye(5, dtype=int)[::-1] - 1, tileset="art/photo.JPG", tile_size=(16, 16), solid=[0])
    scene.spawn(tw.Light(220, color="orange", intensity=2), position=(20, 20))
    scene.spawn(tw.Light(150, cone=70, direction=200), position=(300, 170))


def cameras(scene):
    sprites(scene)
    scene.camera.effects = [tw.effects.Vignette(0.9, color="purple")]
    small = scene.add_camera(viewport=(0.6, 0, 0.4, 0.4))
    small.zoom, small.effects = 0.5, [tw.effects.Vignette(1, radius=0.1)]
    scene.spawn(tw.Sprite(scene.add_camera(size=(80, 60)).image), position=(60, 160))


def shaders(scene):
    sprites(scene).get(tw.Sprite).material = tw.Material("shaders/invert.wgsl")
    part = scene.add_camera(size=(160, 120)).image.region((40, 20, 100, 60))
    screen = tw.Material("shaders/screen.wgsl", seen=part)
    scene.spawn(tw.Sprite(size=(70, 50), material=screen), position=(40, 35))
    scene.camera.effects = [tw.effects.Bloom(), tw.effects.ColorGrade(saturation=0.3), tw.effects.Vignette()]


def mistake(scene):
    sprites(scene).get(tw.Sprite).material = tw.Material("shaders/wrong.wgsl")
