"""Sheets as Aseprite and TexturePacker export them with each of their options."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.art import BLUE, GREEN, RED, YELLOW, sheet_data, write_sheet

import tickwright as tw
from tickwright.assets import sheet_file

FRAMES = 8
TAGS = {"idle": (0, 1), "attack 9": (2, 2), "attack": (3, 7), "swing": (4, 5)}
LAYERS = ["Layer 1", "Hat (red)"]
_numbers = itertools.count()


def cel(frame, layer):
    """Return one layer of one frame. The second layer covers part of the first."""
    pixels = np.zeros((8, 8, 4), np.uint8)
    if layer == 0:
        pixels[1:8, 0:7] = (10 + frame, 0, 0, 255)
    else:
        pixels[0:3, 2 + frame % 3 : 8] = (0, 10 + frame, 0, 255)
    return pixels


def flat(frame, blank=(), layers=(0, 1)):
    pixels = np.zeros((8, 8, 4), np.uint8)
    for layer in layers:
        if frame not in blank and (frame, layer) not in blank:
            pixels = np.where(cel(frame, layer)[..., 3:] > 0, cel(frame, layer), pixels)
    return pixels


def export(
    *, tags=TAGS, only=None, split_tags=False, split_layers=False, empty=(), padding=0, trim=False, **more
):
    """Write a sheet by the rules of Aseprite's exporter. `empty` is what Ignore Empty leaves out."""
    entries, strips = [], []
    for tag in [only] if only else tags if split_tags else [None]:
        numbers = range(tags[tag][0], tags[tag][1] + 1) if tag else more.get("chosen", range(FRAMES))
        for layer, (count, frame) in itertools.product(
            (0, 1) if split_layers else [None], enumerate(numbers)
        ):
            pixels = flat(frame, empty, (0, 1) if layer is None else [layer])
            if not pixels.any():
                continue
            around = [name for name, (first, last) in tags.items() if first <= frame <= last]
            inner = tag or min(around, key=lambda name: tags[name][1] - tags[name][0], default="")
            usual = "{title}" + " ({layer})" * split_layers + " #{tag}" * bool(tag)
            usual += " {frame}" * (len(numbers) > 1) + ".aseprite"
            name = more.get("form", usual).format(
                title=more.get("title", "hero2"),
                layer=LAYERS[layer or 0],
                tag=inner,
                frame=frame if more.get("old_numbers") else count,
                frame1=count + 1,
                tagframe=frame - tags[inner][0] if inner else count,
            )
            x, y, right, bottom = Image.fromarray(pixels).getbbox() if trim else (0, 0, 8, 8)
            strip = np.zeros((20, 20, 4), np.uint8)
            strip[padding : padding + bottom - y, padding : padding + right - x] = pixels[y:bottom, x:right]
            box = {"w": right - x + 2 * padding, "h": bottom - y + 2 * padding}
            entries.append(
                {
                    "filename": name,
                    "frame": {"x": 20 * len(strips), "y": 0, **box},
                    "spriteSourceSize": {"x": x, "y": y, "w": right - x, "h": bottom - y},
                    "sourceSize": {"w": 8, "h": 8},
                    "duration": 100 + frame,
                }
            )
            strips.append(strip)
    meta = {
        "app": "https://www.aseprite.org/",
        "frameTags": [{"name": name, "from": first, "to": last} for name, (first, last) in tags.items()],
        "layers": [{"name": name, "blendMode": "normal"} for name in LAYERS],
    } | more.get("meta", {})
    path = Path(f"sheet{next(_numbers)}.json")
    Image.fromarray(np.hstack(strips)).save(path.with_suffix(".png"))
    frames = {entry.pop("filename"): entry for entry in entries} if more.get("as_hash") else entries
    path.write_text(json.dumps({"frames": frames, "meta": meta}, sort_keys=more.get("as_hash", False)))
    return path


def assert_shows(sheet, tags, empty=()):
    wanted = {
        name: [frame for frame in range(first, last + 1) if flat(frame, empty).any()]
        for name, (first, last) in tags.items()
    }
    assert set(sheet.animations) == {name for name in wanted if wanted[name]}
    for name, animation in sheet.animations.items():
        assert animation.durations == tuple((100 + frame) / 1000 for frame in wanted[name]), name
        for index, frame in zip(animation.frames, wanted[name], strict=True):
            assert np.array_equal(sheet[index].pixels, flat(frame, empty)), (name, frame)


def inside(tag):
    return {name: span for name, span in TAGS.items() if TAGS[tag][0] <= span[0] and span[1] <= TAGS[tag][1]}


@pytest.mark.parametrize("padding", [1, 2, 5])
@pytest.mark.parametrize("trim", [False, True])
@pytest.mark.parametrize("split_layers", [False, True])
def test_inner_padding_loses_no_pixel(game, padding, trim, split_layers):
    assert_shows(game.assets.load(export(padding=padding, trim=trim, split_layers=split_layers)), TAGS)


@pytest.mark.parametrize("only", [None, *TAGS])
@pytest.mark.parametrize("empty", [(), [0], [1], [4], [7], [0, 1], [2, 5, 6], [(3, 0), (6, 1)]])
def test_tags_show_their_own_frames_whatever_is_left_out_or_split(game, only, empty):
    if (only == "attack 9" and 2 in empty) or (only == "idle" and empty == [0, 1]):
        empty = ()  # nothing would be left
    for split_tags, split_layers, as_hash in itertools.product([False, True], repeat=3):
        options = {"split_tags": split_tags, "split_layers": split_layers, "as_hash": as_hash}
        sheet = game.assets.load(export(only=only, empty=empty, trim=as_hash, **options))
        assert_shows(sheet, inside(only) if only else TAGS, empty)


@pytest.mark.parametrize("form", ["{tag}_{tagframe}", "{title}/{tag}{tagframe}.png", "{title} {tag} {frame}"])
@pytest.mark.parametrize(
    "options", [{}, {"only": "attack"}, {"split_tags": True}, {"empty": [1]}, {"empty": [0, 7]}]
)
def test_names_of_the_artists_own_form_tell_the_frames(game, form, options):
    tags = {name: span for name, span in TAGS.items() if name != "attack 9"}
    sheet = game.assets.load(export(tags=tags, form=form, **options))
    assert_shows(sheet, inside("attack") if "only" in options else tags, options.get("empty", ()))


@pytest.mark.parametrize("form", ["{frame}", "{frame1}", "{title} {frame1}.aseprite", "{title}", "{tag}"])
def test_a_whole_export_loads_by_any_names(game, form):
    assert_shows(game.assets.load(export(form=form)), TAGS)


@pytest.mark.parametrize("empty", [(), [0], [4]])
@pytest.mark.parametrize("title", ["idle", "attack", "Layer 1", "hero (1)", "hero 3"])
def test_a_title_is_not_taken_for_a_tag_a_layer_or_a_number(game, title, empty):
    for split_layers in (False, True):
        assert_shows(
            game.assets.load(export(title=title, empty=empty, split_layers=split_layers)), TAGS, empty
        )


@pytest.mark.parametrize("form", ["{title} #{tag} {frame}.ase", "{title} {frame}.ase", "{frame}"])
def test_one_tag_named_by_the_sprites_numbers(game, form):
    assert_shows(game.assets.load(export(only="attack", old_numbers=True, form=form)), inside("attack"))


def test_frames_after_the_last_tag_do_not_hide_that_empty_ones_were_left_out(game):
    tags = {"idle": (1, 3)}
    for empty in ([0], [2]):
        assert_shows(game.assets.load(export(tags=tags, empty=empty)), tags, empty)


def test_tags_that_the_exporter_has_moved_past_empty_frames_are_not_moved_again(game):
    moved = [{"name": "idle", "from": 0, "to": 1}, {"name": "walk", "from": 2, "to": 6}]
    sheet = game.assets.load(export(empty=[1], meta={"version": "1.2.16", "frameTags": moved}))
    assert_shows(sheet, {"idle": (0, 2), "walk": (3, 7)}, [1])


def test_tags_written_by_hand_go_by_their_numbers_whatever_the_frames_are_called(game):
    frames = packed_frames("idle_0", "jump_0", "jump_1", "jump_2")
    data = {"frames": frames, "meta": {"frameTags": [{"name": "jump", "from": 0, "to": 2}]}}
    assert game.assets.load(write_sheet(data)).animations["jump"].frames == (0, 1, 2)


def test_split_layers_keep_their_names_and_make_the_default_animation_and_slices(game):
    slices = [{"name": "top", "keys": [{"frame": 0, "bounds": {"x": 0, "y": 0, "w": 8, "h": 4}}]}]
    path = export(tags={}, split_layers=True, empty=[0], meta={"slices": slices, "layers": []})
    sheet = game.assets.load(path)
    assert_shows(sheet, {"default": (0, 7)}, [0])
    assert np.array_equal(sheet["hero2 (Hat (red)) 3.aseprite"].pixels, cel(3, 1))
    assert np.array_equal(sheet["top"].pixels, flat(1)[:4])


def test_a_cels_z_index_moves_it_among_split_layers(game):
    layers = [{"name": LAYERS[0]}, {"name": LAYERS[1], "cels": [{"frame": 4, "zIndex": -1}]}]
    sheet = game.assets.load(export(split_layers=True, split_tags=True, meta={"layers": layers}))
    for name, at in [("attack", 1), ("swing", 0)]:
        assert np.array_equal(sheet[sheet.animations[name].frames[at]].pixels, flat(4, layers=(1, 0)))
        assert np.array_equal(sheet[sheet.animations[name].frames[at + 1]].pixels, flat(5))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"only": "attack", "form": "{frame}"}, "the names of the others do not tell which"),
        ({"only": "attack", "form": "{frame1}"}, "the names of the others do not tell which"),
        ({"only": "attack", "form": "{frame}", "empty": [5]}, "do not tell which"),
        ({"empty": [4], "form": "{title}"}, "do not tell which"),
        ({"tags": {"hit": (0, 3), "hit 2": (4, 4)}, "only": "hit"}, "the tag 'hit 2' or a frame of 'hit'"),
        ({"chosen": range(3, 8)}, "do not tell which"),
        ({"chosen": range(1, 4)}, "do not tell which"),
        ({"split_layers": True, "form": "{title} ({layer})"}, "do not tell the frames of 'Layer 1' apart"),
        (
            {
                "split_layers": True,
                "meta": {"layers": [{"name": n, "blendMode": "multiply"} for n in LAYERS]},
            },
            "blend mode 'multiply'.* without Split Layers",
        ),
    ],
)
def test_an_export_whose_names_do_not_tell_is_refused_with_the_cause(game, options, cause):
    with pytest.raises(tw.AssetError, match=rf"^sheet\d+.json: .*{cause}"):
        game.assets.load(export(**options))


def test_tags_of_several_sprites_in_one_sheet_need_their_names(game):
    data = sheet_data(tags=[{"name": "idle", "from": 0, "to": 1}, {"name": "hop", "from": 0, "to": 1}])
    for frame, name in zip(data["frames"], ["hero 0", "hero 1", "frog 0", "frog 1"], strict=True):
        frame["filename"] = f"{name}.aseprite"
    with pytest.raises(tw.AssetError, match="several sprites"):
        game.assets.load(write_sheet(data))
    for frame, tag in zip(data["frames"], ["idle", "idle", "hop", "hop"], strict=True):
        frame["filename"] = frame["filename"].replace(" ", f" #{tag} ")
    assert game.assets.load(write_sheet(data)).animations["hop"].frames == (2, 3)


def test_the_cells_of_split_grid_are_whole(game):
    data = sheet_data(tags=[])
    for index, frame in enumerate(data["frames"]):
        frame |= {
            "spriteSourceSize": {"x": 4 * index, "y": 0, "w": 4, "h": 4},
            "sourceSize": {"w": 4, "h": 4},
        }
    assert colors(game.assets.load(write_sheet(data)).frames) == [RED, GREEN, BLUE, YELLOW]


def test_copied_pixels_have_a_limit(game, monkeypatch):
    monkeypatch.setattr(sheet_file, "MAX_COPIED_PIXELS", 1000)
    with pytest.raises(tw.AssetError, match="more than 1,000 pixels"):
        game.assets.load(export(split_layers=True))


def colors(frames):
    return [tuple(frame.pixels[0, 0].tolist()) for frame in frames]


def packed_frames(*names):
    return [{"filename": name, "frame": {"x": 4 * i, "y": 0, "w": 4, "h": 4}} for i, name in enumerate(names)]


@pytest.mark.parametrize("as_hash", [False, True])
def test_texture_packers_animations(game, as_hash):
    frames = packed_frames("walk (1).png", "walk (2).png", "coin_10.png", "coin_9.png")
    data = {
        "frames": {frame.pop("filename"): frame for frame in frames} if as_hash else frames,
        "animations": {"walk": ["walk (2).png", "walk (1).png"], "Gold_Coin": ["coin_9.png", "coin_10.png"]},
        "meta": {"app": "https://www.codeandweb.com/texturepacker", "image": "hero.png"},
    }
    sheet = game.assets.load(write_sheet(data))
    shown = {name: colors(sheet[index] for index in each.frames) for name, each in sheet.animations.items()}
    assert shown == {"walk": [GREEN, RED], "Gold_Coin": [YELLOW, BLUE]}
    assert sheet.animations["walk"] == tw.Animation((1, 0), (0.1, 0.1), loop=True)


@pytest.mark.parametrize(
    ("animations", "cause"),
    [
        ({"walk": ["wakl.png"]}, "'wakl.png', which is no frame. Did you mean 'walk.png'"),
        ({"walk": []}, "'walk' must be a list"),
        (["walk.png"], "'animations' must be an object"),
    ],
)
def test_a_bad_animation_is_named(game, animations, cause):
    with pytest.raises(tw.AssetError, match=cause):
        game.assets.load(write_sheet({"frames": packed_frames("walk.png"), "animations": animations}))


def test_phasers_form_has_an_image_for_each_texture(game):
    textures = [
        {"image": "hero.png", "frames": packed_frames("a", "b")},
        {"image": "more.png", "frames": packed_frames("c")},
    ]
    path = write_sheet({"textures": textures, "meta": {"version": "3.0"}})
    Image.new("RGBA", (4, 4), YELLOW).save("art/more.png")
    sheet = game.assets.load(path)
    assert colors(sheet.frames) == colors(sheet[name] for name in "abc") == [RED, GREEN, YELLOW]
    game.scene.spawn(tw.Sprite(f"{path}#c"))
    Image.new("RGBA", (4, 4), BLUE).save("art/more.png")
    assert game.assets.reload("art/more.png")
    assert colors([sheet["c"]]) == [BLUE]
