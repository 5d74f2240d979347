"""Themes, and what widgets look like on both renderers."""

import numpy as np
import pytest
from PIL import Image
from support.art import write_image
from support.game_folders import write_folder
from support.sounds import sine, wav_bytes
from support.widgets import buttons, drawn, texts

import tickwright as tw
from tickwright import Key, gui
from tickwright.frame import packet
from tickwright.game.runtime import runtime_of
from tickwright.reload.reloader import Reloader
from tickwright.renderers import create_renderer
from tickwright.testing import Driver

RED, GREEN, BLUE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255)


def pixel(picture, x, y):
    return tuple(picture[int(y), int(x)])


def test_a_theme_changes_only_what_it_names(game, ui, driver):
    ui.theme = gui.Theme(text_color="red", font_size=30)
    inner = gui.Theme(font_size="0.5em")
    ui.add(gui.Column(gui.Label("a"), gui.Column(gui.Label("b"), theme=inner)))
    driver.run(1)
    assert [(item.color, item.style.size) for item in drawn(game)] == [(RED, 30), (RED, 15)]
    inner.text_color = "blue"
    driver.run(1)
    assert [item.color for item in drawn(game)] == [RED, BLUE]


def test_a_theme_can_follow_a_function(game, ui, driver):
    themes = [gui.Theme(text_color="red")]
    ui.theme = lambda: themes[-1]
    ui.add(gui.Label("a"))
    driver.run(1)
    themes.append(gui.Theme(text_color="blue"))
    driver.run(1)
    assert drawn(game)[0].color == BLUE


def test_sounds(game, ui, tap, tmp_path):
    names = ["focus_sound", "change_sound", "press_sound", "back_sound"]
    for name in names:
        (tmp_path / f"{name}.wav").write_bytes(wav_bytes(sine()))
    ui.theme = gui.Theme(**{name: f"{name}.wav" for name in names})
    ui.open(gui.Column(gui.Button("a"), gui.Slider()))
    tap(Key.DOWN, Key.LEFT, Key.RIGHT, Key.UP, Key.ENTER, Key.ESCAPE)
    played = [str(voice.path).rpartition("/")[2] for voice in game.audio.effects]
    assert played == [f"{names[index]}.wav" for index in (0, 1, 0, 2, 3)]


def test_a_missing_file_raises_where_it_is_named_and_changes_nothing(ui):
    write_image("there.png")
    picture = ui.add(gui.Picture("there.png"))
    for mistake in (
        lambda: ui.add(gui.Row(gui.Button(image="gone.png"))),
        lambda: setattr(picture, "image", "gone.png"),
        lambda: setattr(ui, "theme", gui.Theme(press_sound="gone.wav")),
        lambda: setattr(ui.theme, "panel_image", "gone.png"),
        lambda: setattr(ui.theme, "font", "gone.ttf"),
    ):
        with pytest.raises(tw.AssetError, match="gone"):
            mistake()
    assert ui.widgets == (picture,) and picture.rect.size == (4, 2) and ui.theme.panel_image is None


def test_widgets_are_over_the_scene_and_in_screenshots(game, ui, driver):
    game.scene.spawn(tw.Sprite(size=(4000, 4000), color="blue", screen=True, layer=10**6))
    game.scene.ambient_light = "black"
    game.scene.camera.zoom = 3
    panel = ui.add(gui.Panel(color="red"))
    driver.run(1)
    picture = driver.screenshot()
    assert pixel(picture, *panel.rect.center) == RED and pixel(picture, 5, 5) == BLUE


@pytest.mark.parametrize("scale", [1, 3])
def test_both_renderers_agree_on_slices_and_clips(scale, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = Image.new("RGBA", (9, 9), RED)
    frame.paste(GREEN, (2, 2, 7, 7))
    frame.save("frame.png")
    view = tw.View(320, 180)
    settings = tw.Settings(
        view=view, window_width=320 * scale, window_height=200 * scale, texture_filter="nearest"
    )
    with tw.Game(settings) as game:
        theme = gui.Theme(panel_image="frame.png", image_border=2, control_color="blue")
        rows = gui.Scroll(gui.Choice("ab cd".split()), *buttons("bcdefg"), height=40, position=6)
        panel = game.scene.gui.add(gui.Panel(rows, theme=theme, autofocus=False))
        game.tick(1 / 60)
        pictures = []
        for name in ("gpu", "cpu"):
            with create_renderer(name) as renderer:
                assert renderer.name == name
                pictures.append(renderer.render(runtime_of(game).presenter.packet)[10 * scale :])
        x, y, width, _ = (round(side * scale) for side in panel.rect)
        left, top, _, height = (round(side * scale) for side in rows.rect)
    for picture in pictures:
        across = [pixel(picture, x + at, y + 4 * scale) for at in range(width)]
        assert across == [RED] * 2 * scale + [GREEN] * (width - 4 * scale) + [RED] * 2 * scale
        assert (picture[y + 2 * scale : top, left : left + 30 * scale] == GREEN).all()
        assert (picture[top + height : top + height + 6 * scale, left : left + 30 * scale] == GREEN).all()
        assert (
            pixel(picture, left + 4 * scale, top)
            == pixel(picture, left + 4 * scale, top + height - 1)
            == BLUE
        )
    assert np.abs(pictures[0].astype(int) - pictures[1]).mean() < 0.2


def test_a_still_menu_is_not_painted_again(game, ui, driver):
    label = gui.Label("a")
    ui.add(gui.Column(label, *buttons("bc")))
    driver.run(2)
    before = drawn(game, packet.Item)
    label.color = "red"
    driver.run(2)
    assert [old is new for old, new in zip(before, drawn(game, packet.Item), strict=True)] == [False] + [
        True
    ] * 4


def test_hot_reload_and_the_language_reach_widgets(tmp_path):
    code = """
        from tickwright import gui

        def build(scene):
            label = gui.Label(scene.game.translate("Play"), name="label")
            button = gui.Button(on_click=lambda: setattr(label, "name", "old"), name="button")
            scene.gui.add(gui.Column(label, button, gui.Picture("a.png", name="picture")))
    """
    folder = write_folder(
        tmp_path / "g", {"scripts/main.py": code, "locale/de.po": 'msgid "Play"\nmsgstr "Los"\n'}
    )
    write_image(folder / "a.png", (4, 2))
    with tw.Game.load(folder) as game:
        driver, ui = Driver(game), game.scene.gui
        game.locale = "de"
        driver.run(1)
        assert texts(game) == [ui.find("label").text] == ["Los"]
        write_image(folder / "a.png", (4, 30))
        write_folder(folder, {"scripts/main.py": code.replace("old", "newer")})
        write_folder(folder, {"locale/de.po": 'msgid "Play"\nmsgstr "Spielen"\n'})
        Reloader(game).apply([folder / name for name in ("a.png", "scripts/main.py", "locale/de.po")])
        driver.click_on("button")
        driver.run(1)
        assert ui.find("newer") and ui.find("picture").rect.height == 30 and texts(game) == ["Spielen"]
