"""`tickwright view`: its screenshots, and the viewer that it plays."""

import subprocess
import sys

import numpy as np
import pytest
from PIL import Image
from support.tiled import COLORS, layer, objects, thing, write_map

import tickwright as tw
from tickwright.cli.map_picture import save_picture
from tickwright.cli.map_viewer import viewer_of
from tickwright.testing import Driver


@pytest.fixture
def path(tmp_path):
    things = objects(thing(1, gid=2, x=8, y=8), thing(2, name="zone", x=16, width=8, height=8))
    return write_map(tmp_path, layer([[1]]), things, backgroundcolor="#102030")


def view(folder, *arguments):
    command = [sys.executable, "-m", "tickwright", "view", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_the_command_saves_the_whole_map(path):
    done = view(path.parent, "level.tmx", "--screenshot", "out/map.png")
    assert (done.returncode, done.stderr) == (0, "")
    picture = np.asarray(Image.open(path.parent / "out/map.png"))
    assert picture.shape == (24, 32, 4)
    assert picture[4, 4:28:8].tolist() == [[*COLORS[0], 255], [*COLORS[1], 255], [0, 0, 0, 0]]


def test_the_command_refuses_a_bad_map_in_one_line(path):
    path.write_text(path.read_text()[:200])
    done = view(path.parent, "level.tmx", "--screenshot", "map.png")
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert "level.tmx: line" in done.stderr
    assert not (path.parent / "map.png").exists()


def test_the_background_can_be_asked_for(path):
    save_picture(path, path.parent / "map.png", background=True)
    assert Image.open(path.parent / "map.png").getpixel((20, 4)) == (16, 32, 48, 255)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("map.tmx", "must end in .png"),
        ("tiles.png", "uses this image"),
        ("level.tmx/a.png", "cannot be written"),
    ],
)
def test_a_screenshot_destroys_nothing(path, name, cause):
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    with pytest.raises(tw.TickwrightError, match=cause):
        save_picture(path, path.parent / name, background=False)
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_huge_picture_is_refused(tmp_path):
    with pytest.raises(tw.AssetError, match=r"level\.tmx: at 80,000x80,000 it is over the limit"):
        save_picture(write_map(tmp_path, size=(10_000, 10_000)), tmp_path / "map.png", background=False)


def test_the_viewer_fits_zooms_about_the_pointer_pans_and_survives_a_bad_reload(path):
    with viewer_of(path) as game:
        driver, camera = Driver(game), game.scene.camera
        driver.move_pointer(300, 200)
        driver.run(1)
        fitted = camera.position, camera.zoom
        assert camera.zoom == 28
        under = camera.screen_to_world((300, 200))
        driver.scroll(y=-1)
        driver.run(1)
        assert camera.zoom == pytest.approx(28 / 1.25)
        assert camera.world_to_screen(under) == pytest.approx((300, 200))

        driver.press(tw.MouseButton.LEFT)
        driver.run(1)
        driver.move_pointer(400, 250)
        driver.release(tw.MouseButton.LEFT)
        driver.run(1)
        assert camera.world_to_screen(under) == pytest.approx((400, 250))

        path.write_text("<map")
        driver.tap(tw.Key.R)
        driver.tap(tw.Key.F)
        driver.run(1)
        assert (camera.position, camera.zoom) == fitted
        assert game.scene.maps[0].find("zone") is not None
