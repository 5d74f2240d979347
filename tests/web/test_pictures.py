"""A game for each reason that Pillow is shipped, and one that does without: each is as on the desktop."""

import base64
import gzip
import io
import json

import numpy as np
import pytest
from PIL import ExifTags, Image
from support import aseprite
from support.browser import tab_of
from support.fonts import FONTS
from support.key_plays import KeyDriver, press_again, verified

import tickwright as tw
from tickwright.export.web.packs import write_folder

pytestmark = [pytest.mark.timeout(900), pytest.mark.parametrize("renderer", ["WebGL 2"], indirect=True)]
SIZE = (320, 200)
SETTINGS = {"id": "pictures", "windowWidth": SIZE[0], "windowHeight": SIZE[1], "clearColor": "midnightblue"}

# What `late` loads was not seen by the export's trial, and the number that it returns is hashed.
MAIN = """
import tickwright as tw

class Late(tw.Script):
    found: int = 0

    def update(self):
        if self.input.was_pressed(tw.Key.SPACE):
            self.found = late(self.scene)
            print("found", self.found)

def build(scene):
    scene.spawn(Late())

def show(scene, images):
    for number, image in enumerate(images):
        scene.spawn(tw.Sprite(image, size=(64, 48)), position=(40 + number % 4 * 80, 40 + number // 4 * 60))
"""


def picture(form, size=(64, 48), grain=0, **options):
    """Return a file of colours that tell its sides and its channels apart."""
    x, y = np.meshgrid(np.linspace(0, 1, size[0]), np.linspace(0, 1, size[1]))
    colors = np.dstack([220 * x, 220 * y, 110 + 110 * np.sin(9 * x * y)])
    colors += np.random.default_rng(1).uniform(0, grain, colors.shape)
    Image.fromarray(colors.astype(np.uint8)).save(file := io.BytesIO(), form, **options)
    return file.getvalue()


def turned():
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    return picture("JPEG", grain=30, exif=exif)


@pytest.fixture
def play(browser, exported, tmp_path, request, capsys, monkeypatch):
    """Give a function that plays a game in both places, compares them, and returns its export's facts."""
    folder = tmp_path / "game"

    def play(code, files):
        own = {"scripts/main.py": (MAIN + code).encode(), "config/game.json": json.dumps(SETTINGS).encode()}
        write_folder(own | files, folder)
        monkeypatch.chdir(folder)
        driver = KeyDriver(folder, size=SIZE)
        with driver.game:
            empty = driver.screenshot()[..., :3]
            driver.tap(tw.Key.SPACE)
            driver.run(3)
            keys, expected = driver.log.frames[1:], driver.screenshot()[..., :3].astype(int)
        [found] = capsys.readouterr().out.splitlines()
        assert found.split()[1].isdigit() and (expected != empty).any(axis=2).mean() > 0.1

        site = exported(folder)
        with tab_of(browser, site, size=SIZE) as tab:
            press_again(tab.load(), keys)
            apart = abs(tab.picture(request.node.originalname) - expected).max(axis=2)
            recording = tab.download_recording(tmp_path / "play.twrec")
            assert [text for level, text in tab.console if level in ("error", "warning")] == []
            assert tab.printed == [found]
        assert (apart > 12).mean() < 0.005
        with verified(folder, recording):
            pass
        [pack] = site.glob("game-*.pack")
        return '"hasPillow": true' in (site / "index.html").read_text(), gzip.decompress(pack.read_bytes())

    play.folder = folder
    return play


def test_a_game_that_imports_pillow_finds_the_same_pixels(play, exported):
    code = """
import io, zlib
import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageMath, ImageOps

def late(scene):
    images = [scene.game.assets.load(name, tw.Image) for name in ("turned.jpg", "lossy.webp", "plain.png")]
    with Image.open("turned.jpg") as photo:
        made = ImageOps.exif_transpose(photo).filter(ImageFilter.BoxBlur(2))
    ImageDraw.Draw(made).ellipse((8, 16, 40, 48), "gold")
    made.save(file := io.BytesIO(), "PNG")
    images.append(tw.Image.from_array(np.asarray(Image.open(file))))
    halved = ImageMath.lambda_eval(lambda given: given["red"] / 2, red=made.getchannel("R"))
    images.append(tw.Image.from_array(np.asarray(halved)))
    show(scene, images)
    return zlib.crc32(b"".join(image.pixels.tobytes() for image in images))
"""
    files = {"turned.jpg": turned(), "lossy.webp": picture("WEBP", grain=30), "plain.png": picture("PNG")}
    assert play(code, files)[0]
    notices = (exported(play.folder) / "licenses/pillow/LICENSE").read_text("utf-8")
    assert "Independent JPEG Group" in notices and "LIBWEBP" in notices


def test_many_photographs_are_shipped_as_they_are(play):
    files = {
        "large.jpg": picture("JPEG", (1600, 1200), grain=30),
        "turned.jpg": turned(),
        "progressive.jpg": picture("JPEG", progressive=True),
        "lossy.webp": picture("WEBP"),
        "lossless.webp": picture("WEBP", lossless=True),
        **{f"other.{form}": picture(form) for form in ("png", "gif", "bmp", "tga")},
    }
    code = f"""
def late(scene):
    images = [scene.game.assets.load(name, tw.Image) for name in {list(files)}]
    show(scene, images)
    try:
        scene.game.assets.load("damaged" + ".jpg", tw.Image)
    except tw.AssetError:  # the decoder has left by `longjmp`
        return sum(image.width * 3 + image.height for image in images)
"""
    damaged = picture("JPEG").replace(b"\xff\xc4\x00\x1f\x00\x00", b"\xff\xc4\x00\x1f\x00\xff")
    has_pillow, pack = play(code, files | {"damaged.jpg": damaged})
    assert has_pillow and all(content in pack for content in files.values())


def test_a_picture_inside_a_map(play):
    inside = base64.b64encode(picture("PNG")).decode()
    level = f"""<map orientation="orthogonal" width="4" height="2" tilewidth="32" tileheight="48">
<tileset firstgid="1" name="inside" tilewidth="32" tileheight="48" tilecount="2" columns="2">
<image format="png"><data encoding="base64">{inside}</data></image></tileset>
<layer name="ground" width="4" height="2"><data encoding="csv">1,2,2,1,2,1,1,2</data></layer></map>"""
    code = """
def late(scene):
    return int(scene.load_map("level.tmx", position=(96, 52)).bounds.width)
"""
    assert play(code, {"level.tmx": level.encode("utf-16")})[0]


def test_pictures_inside_a_font(play):
    code = """
def late(scene):
    scene.spawn(tw.Text("😀👍🏽", font="emoji.ttf", size=96), position=(160, 100))
    return 1
"""
    assert play(code, {"emoji.ttf": (FONTS / "emoji-pictures.ttf").read_bytes()})[0]


def test_without_pillow_a_photograph_is_exact_and_aseprites_files_are_still_sheets(play):
    frames = [np.full((8, 8, 4), color) for color in ((255, 90, 0, 255), (0, 200, 90, 255))]
    first = [aseprite.layer(), aseprite.cel(0, frames[0]), aseprite.tags(("go", 1, 1, 0, 0))]
    aseprite.write(play.folder / "hero.aseprite", (8, 8), first, [aseprite.cel(0, frames[1])])
    code = """
import zlib

def late(scene):
    photo = scene.game.assets.load("turned.jpg", tw.Image)
    show(scene, [photo, scene.game.assets.load("hero.aseprite", tw.Image)])
    scene.spawn(tw.Sprite(size=(64, 48)), tw.Animator("hero.aseprite", "go"), position=(200, 40))
    return zlib.crc32(photo.pixels.tobytes())
"""
    assert not play(code, {"turned.jpg": turned()})[0]
