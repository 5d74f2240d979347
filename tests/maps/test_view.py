"""`tickwright view`: its screenshots, and the viewer that it plays."""

import numpy as np
import pytest
from PIL import Image
from support.tiled import COLORS, layer, objects, thing, write_map
from support.x11 import desktop, find_color, x11  # noqa: F401

import tickwright as tw
from tickwright.cli.map_picture import save_picture
from tickwright.cli.map_viewer import viewer_of
from tickwright.cli.view import view
from tickwright.testing import Driver


@pytest.fixture
def path(tmp_path):
    things = objects(thing(1, gid=2, x=8, y=8), thing(2, name="zone", x=16, width=8, height=8))
    return write_map(tmp_path, layer([[1]]), things, backgroundcolor="#102030")


def test_the_command_saves_the_whole_map(path, capsys):
    view(path, screenshot=path.parent / "out/map.png")
    assert "map.png (32x24)" in capsys.readouterr().out
    picture = np.asarray(Image.open(path.parent / "out/map.png"))
    assert picture.shape == (24, 32, 4)
    assert picture[4, 4:28:8].tolist() == [[*COLORS[0], 255], [*COLORS[1], 255], [0, 0, 0, 0]]


def test_a_bad_map_leaves_no_picture(path):
    path.write_text(path.read_text()[:200])
    with pytest.raises(tw.AssetError, match=r"level\.tmx, line \d+: the XML is cut short"):
        view(path, screenshot=path.parent / "map.png")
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


@pytest.mark.window
def test_the_window_shows_the_map_and_follows_the_keys(path, desktop):  # noqa: F811
    program = desktop.tickwright("view", str(path))
    window = desktop.window("level.tmx", program)
    left = window.wait_for_color(COLORS[1])[0]
    window.tap("1")
    box = window.wait_for(lambda p: (box := find_color(p, COLORS[1])) and box[0] != left and box)
    assert box[2] - box[0] <= 8
    window.tap("Escape")
    assert program.wait() == 0
