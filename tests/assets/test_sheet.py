import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.art import BLUE, GREEN, RED, YELLOW, sheet_data, write_sheet

import tickwright as tw

SAMPLE = Path(__file__).parents[3] / "shared/samples/aseprite/16x16Deliveryman.json"


def colors(sheet):
    return [tuple(frame.pixels[0, 0].tolist()) for frame in sheet.frames]


@pytest.mark.skipif(not SAMPLE.exists(), reason="the shared samples are absent")
def test_a_real_export(game):
    sheet = game.assets.load(SAMPLE)
    assert [frame.size for frame in sheet.frames] == [(16, 16)] * 6
    assert sheet.animations == {
        "idle": tw.Animation((0, 1), (1.0, 0.05)),
        "walk": tw.Animation((2, 3, 4, 5), (0.1,) * 4),
    }


@pytest.mark.parametrize("form", ["array", "hash"])
def test_both_forms(game, form):
    data = sheet_data()
    if form == "hash":
        data["frames"] = {frame.pop("filename"): frame for frame in data["frames"]}
    sheet = game.assets.load(write_sheet(data))
    assert colors(sheet) == [RED, GREEN, BLUE, YELLOW]
    assert sheet.animations["walk"] == tw.Animation((1, 2, 3), (0.1, 0.2, 0.1))
    assert sheet["hero 2.aseprite"] is sheet[2]


def test_frames_keep_their_order_when_a_tool_has_sorted_the_keys(game):
    data = sheet_data()
    data["frames"] = dict(sorted((f"hero {8 + i}.ase", frame) for i, frame in enumerate(data["frames"])))
    assert colors(game.assets.load(write_sheet(data))) == [RED, GREEN, BLUE, YELLOW]


@pytest.mark.parametrize(
    ("direction", "repeat", "frames"),
    [
        ("forward", None, (0, 1, 2)),
        ("reverse", None, (2, 1, 0)),
        ("pingpong", None, (0, 1, 2, 1)),
        ("pingpong_reverse", None, (2, 1, 0, 1)),
        ("forward", "2", (0, 1, 2, 0, 1, 2)),
        ("pingpong", "1", (0, 1, 2)),
        ("Ping-Pong", 3, (0, 1, 2, 1, 0, 1, 2)),
    ],
)
def test_directions_and_repeats(game, direction, repeat, frames):
    tag = {"name": "a", "from": 0, "to": 2, "direction": direction, "repeat": repeat}
    animation = game.assets.load(write_sheet(sheet_data(tags=[tag]))).animations["a"]
    assert (animation.frames, animation.loop) == (frames, repeat is None)


def test_trimmed_and_turned_frames_and_slices(game):
    data = sheet_data()
    data["frames"][1] |= {"spriteSourceSize": {"x": 3, "y": 1}, "sourceSize": {"w": 8, "h": 6}}
    data["frames"][2] |= {"rotated": True, "frame": {"x": 7, "y": 0, "w": 1, "h": 2}}
    data["meta"]["slices"] = [
        {"name": "s", "keys": [{"frame": 1, "bounds": {"x": 2, "y": 1, "w": 2, "h": 1}}]}
    ]
    sheet = game.assets.load(write_sheet(data))
    expected = np.zeros((6, 8, 4), np.uint8)
    expected[1:5, 3:7] = GREEN
    assert (sheet[1].pixels == expected).all()
    assert sheet[2].pixels.tolist() == [[list(BLUE)], [list(GREEN)]]
    assert sheet["s"].pixels.tolist() == [[[0, 0, 0, 0], list(GREEN)]]


@pytest.mark.parametrize(
    "image", ["C:\\Users\\kim\\hero.png", "/home/kim/hero.png", "..\\art\\hero.png", None]
)
def test_the_image_is_found_beside_the_sheet(game, image):
    assert len(game.assets.load(write_sheet(sheet_data(image=image)))) == 4


def test_a_sheet_as_an_editor_saved_it(game):
    text = json.dumps(sheet_data(), indent=1).replace("frameTags", "FrameTags").replace(": 200", ': "200.0"')
    Path(write_sheet()).write_text("// mine\r\n" + text, encoding="utf-16")
    assert game.assets.load("art/hero.json").animations["walk"].durations == (0.1, 0.2, 0.1)


def test_without_tags_all_frames_are_the_default_animation(game):
    assert game.assets.load(write_sheet(sheet_data(tags=[]))).animations["default"].frames == (0, 1, 2, 3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"a": 1}, "is not .*a sprite sheet"),
        ({"frames": []}, "1 to 16,384 frames"),
        (sheet_data([100] * 5), "frame 4: .* inside the 16x4 image"),
        (sheet_data([0], []), "frame 0: 'duration' is 0, but must be a number from 1"),
        (sheet_data(image="her0.png"), "needs art/her0.png: there is no such file. Did you mean"),
        (
            sheet_data(tags=[{"name": "a", "from": 0, "to": 4}]),
            "'to' of tag 'a' must be a number from 0 to 3",
        ),
        (
            sheet_data(tags=[{"name": "a", "from": 0, "to": 1, "direction": "revers"}]),
            "Did you mean 'reverse'",
        ),
        (sheet_data(tags=[{"name": "a", "from": 0, "to": 3, "repeat": 65535}] * 4), "more than 1,000,000"),
    ],
)
def test_a_bad_sheet_is_named_with_the_cause(game, data, message):
    with pytest.raises(tw.AssetError, match=f"^art/hero.json: .*{message}"):
        game.assets.load(write_sheet(data))


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


@given(
    st.integers(0, 999), st.sampled_from([None, True, -1, 1e99, 10**400, 0.5, "", "x", [], [1], {}, {"x": 1}])
)
def test_any_wrong_value_loads_or_is_an_asset_error(game, choice, value):
    data = sheet_data()
    holder, key = list(places(data))[choice % len(list(places(data)))]
    holder[key] = value
    path = write_sheet(data, folder=f"art{choice}-{len(list(Path().iterdir()))}")
    try:
        assert len(game.assets.load(path)) == 4
    except tw.AssetError as error:
        assert str(error).startswith(path)


def test_a_plain_grid(game):
    write_sheet()
    image = game.assets.load("art/hero.png")
    sheet = tw.SpriteSheet.from_grid(image, (4, 4), {"run": [3, 1]}, fps=8)
    assert colors(sheet) == [RED, GREEN, BLUE, YELLOW]
    assert sheet.animations == {"run": tw.Animation((3, 1), (0.125, 0.125))}
    with pytest.raises(ValueError, match="uses frame 4"):
        tw.SpriteSheet.from_grid(image, (4, 4), {"run": [4]})
