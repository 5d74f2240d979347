import gc
import json
import re
import weakref
from pathlib import Path

import pytest
from support.art import published, write_image
from support.fonts import FONTS, ROBOTO, fonts_into, width
from support.frames import script
from support.recordings import make_game, recording, replaying
from support.tiled import objects, properties, thing, write_map

import tickwright as tw
from tickwright.frame.compare import looks_the_same
from tickwright.frame.wire import FrameDecoder, FrameEncoder
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.testing import Driver
from tickwright.text.fonts import face_of

ARABIC, JAPANESE = "fonts/arabic.ttf", "fonts/japanese.otf"


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fonts_into(tmp_path)
    with tw.Game(tw.Settings(window_width=200, window_height=60)) as game:
        yield game


def label(game, text, **fields):
    return game.scene.spawn(tw.Text(text, **fields), name="label").get(tw.Text)


def test_a_component_and_a_frame_draw_the_same_item_and_it_crosses_to_the_window(game):
    write_image("coin.png", (8, 4))
    text = "[b]مرحبا[/b] [img=coin.png] [wave]あ"
    fields = {"font": [Path(ARABIC), game.assets.load(JAPANESE)], "weight": 300, "markup": True, "wrap": 90}
    looks = {"outline": 2, "outline_color": "red", "visible_characters": 3.9, "pivot": (0, 1)}
    component, sizes = label(game, text, **fields, **looks), []

    def draw(_, frame):
        frame.text(text, (0, 0), **fields, **looks)
        sizes.append(frame.measure_text(text, **fields))

    game.scene.spawn(script(draw=draw))
    first, second = published(game).items
    assert first == second and sizes == [component.measure()]
    assert (first.visible_characters, first.pictures[0].width, component.character_count) == (3, 2, 9)
    decoder, sent = FrameDecoder(), FrameEncoder().encode(game._runtime.presenter.packet)
    *_, packet = (decoder.decode(b"".join(message)) for message in sent)
    arrived = packet.scenes[0].items[0]
    assert arrived.style.fonts[0].data == Path(ARABIC).read_bytes() and arrived.pictures[0].texture.width == 8


@pytest.mark.parametrize(
    ("fields", "error"),
    [
        ({"font": [1]}, "a list of those"),
        ({"weight": "bold"}, "weight must be a number"),
        ({"weight": 0}, "weight must be a number"),
        ({"align": "middle"}, "align must be"),
        ({"visible_characters": "all"}, "must be a number"),
    ],
)
def test_wrong_arguments_are_named(fields, error):
    with pytest.raises((TypeError, ValueError), match=error):
        tw.Text("a", **fields)


def test_a_typewriter_can_count_by_fractions_or_by_a_tween(game):
    text = label(game, "Hello there", visible_characters=0)
    size = text.measure()
    for _ in range(5):
        text.visible_characters += 0.5
    assert published(game).items[0].visible_characters == 2 and text.measure() == size
    game.tween(text, "visible_characters", to=text.character_count, duration=0.1)
    Driver(game).run(10)
    assert published(game).items[0].visible_characters == 11


def test_only_text_that_moves_makes_new_frames_and_it_moves_while_paused(game):
    def frames_differ():
        game.tick(0.1)
        before = game._runtime.presenter.packet
        game.tick(0.1)
        return not looks_the_same(game._runtime.presenter.packet, before)

    text, game.is_paused = label(game, "[b]still", markup=True), True
    assert not frames_differ()
    text.text = "[shake]moving"
    assert frames_differ() and published(game).items[0].time == game.time.unscaled_total_time
    text.markup = False
    assert not frames_differ()


def test_a_missing_glyph_warns_once_with_its_place(game, caplog):
    text = label(game, "a\t\n\u200d\xad\u2003e\u0301 あ", font=JAPANESE)
    assert not caplog.messages
    for number in range(3):
        text.text = f"{number} 漢 漢"
        label(game, "漢")
        published(game)
    (message,) = caplog.messages
    assert "test_text.py:" in message and "entity 'label'" in message and "漢 (U+6F22)" in message


def test_bad_markup_and_a_missing_picture_warn_once_and_the_rest_is_drawn(game, caplog):
    def draw(self, frame):
        frame.text(f"{self.time.frame_count} [colour=red]a[img=gone.png]", (0, 0), markup=True)

    game.scene.spawn(script(draw=draw))
    driver = Driver(game)
    driver.run(3)
    markup, picture = caplog.messages
    assert "test_text.py:" in markup and "character 3" in markup and "Did you mean 'color'" in markup
    assert "gone.png: there is no such file" in picture and driver.screenshot()[..., 0].max() > 200


def test_a_damaged_font_is_named_once_and_the_next_one_draws_until_it_is_mended(game, caplog):
    Path("bad.ttf").write_bytes(ROBOTO[:5000])
    text, _ = (label(game, "Hello", font=["bad.ttf", "fonts/regular.ttf"]) for _ in range(2))
    assert len(published(game).items) == 2 and text.measure().x == width("Hello", "regular.ttf")
    (message,) = caplog.messages
    assert message.startswith("bad.ttf: ") and "cut short at byte 5,000" in message
    with pytest.raises(tw.AssetError, match=r"bad\.ttf"):
        game.assets.reload("bad.ttf")
    Path("bad.ttf").write_bytes(ROBOTO)
    assert game.assets.reload("bad.ttf") and text.measure().x == width("Hello")
    assert published(game).items[0].style.fonts[0].data == ROBOTO


def test_a_saved_font_takes_effect_and_the_old_one_is_released(game):
    text = label(game, "Hello", font=[ARABIC, "fonts/regular.ttf"])
    old = weakref.ref(face_of(published(game).items[0].style.fonts[1]))
    driver = Driver(game)
    driver.screenshot()
    Path("fonts/regular.ttf").write_bytes((FONTS / "pixel.ttf").read_bytes())
    game.assets.reload("fonts/regular.ttf")
    assert text.measure().x == width("Hello", "pixel.ttf")
    driver.run(4)
    driver.screenshot()  # a renderer keeps what it drew last
    gc.collect()
    assert old() is None


def test_a_scene_file_gives_one_font_or_several(game):
    parts = [
        {
            "type": "Text",
            "text": "あ",
            "font": font,
            "weight": 700,
            "outlineColor": "red",
            "visibleCharacters": 1,
        }
        for font in (JAPANESE, [ARABIC, JAPANESE])
    ]
    Path("scene.json").write_text(json.dumps({"entities": [{"components": [part]} for part in parts]}))
    game.scenes.replace(game.scene, "scene.json")
    Driver(game).run(2)
    items = published(game).items
    assert [(len(item.style.fonts), item.style.weight, item.visible_characters) for item in items] == [
        *((1, 700, 1), (2, 700, 1))
    ]


@pytest.mark.parametrize("scenery", [False, True])
def test_a_maps_text_takes_its_font_from_properties_and_follows_the_language(game, tmp_path, scenery):
    own = properties(markup=True, outline=2.0, outline_color=("color", "#ffff0000"))
    sign = thing(1, own, '<text bold="1">[wave]Exit</text>', x=0, y=0, width=90, height=20)
    write_map(tmp_path, objects(properties(font=("file", JAPANESE), scenery=scenery), sign))
    Path("locale").mkdir()
    Path("locale/ja.po").write_text('msgid "[wave]Exit"\nmsgstr "[wave]でぐち"', "utf-8")
    game.scene.load_map("level.tmx")
    (item,) = published(game).items
    assert (item.text, item.style.weight, item.style.markup) == ("[wave]Exit", 700, True)
    assert (len(item.style.fonts), item.outline, item.outline_color) == (1, 2, (255, 0, 0, 255))
    game.tick(0.1)
    assert published(game).items[0].time > item.time
    game.locale = "ja"
    assert published(game).items[0].text == "[wave]でぐち"


@pytest.mark.parametrize("scenery", [False, True])
def test_bad_markup_in_a_scene_file_or_a_map_is_named_with_its_file(game, tmp_path, caplog, scenery):
    sign = thing(7, "<text>[/i]</text>", width=90, height=20)
    write_map(tmp_path, objects(properties(markup=True, scenery=scenery), sign))
    title = {"name": "title", "components": [{"type": "Text", "text": "[/b]", "markup": True}]}
    Path("scene.json").write_text(json.dumps({"map": "level.tmx", "entities": [title]}))
    game.scenes.replace(game.scene, "scene.json")
    Driver(game).run(3)
    in_map, in_scene = caplog.messages
    assert re.search(r"level\.tmx: .*7.*\[/i\] closes nothing", in_map)
    assert re.match(r"scene\.json: entity 'title': .*\[/b\] closes nothing", in_scene)


def test_a_games_own_kind_of_text_replays(tmp_path):
    code = """
        class Speech(tw.Text):
            pass

        def build(scene):
            scene.spawn(Speech("[shake]あ", font="fonts/japanese.otf", markup=True))
    """
    folder = make_game(tmp_path, code)
    fonts_into(folder)
    with recording(folder) as driver:
        driver.run(7, fps=43)
        played = driver.screenshot()
    with replaying(folder) as replay:
        while not replay.is_over:
            replay.step()
        assert replay.verify() is None
        assert (Driver(replay.game).screenshot() == played).all()


def test_a_bricks_values_are_not_markup(game):
    rule = Rule([sensors.Always()], [actuators.Text("[b]{who}[/b] {{1}}")])
    entity = game.scene.spawn(tw.Text(markup=True), Bricks([rule], {"who": "[size=99]x"}))
    Driver(game).run(2)
    assert entity.get(tw.Text).text == f"[b]{tw.escape_markup('[size=99]x')}[/b] {{1}}"
