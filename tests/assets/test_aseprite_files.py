"""Aseprite's own files, as images, sheets and tilesets."""

import random

import numpy as np
import pytest
from support import aseprite as ase
from support.aseprite import cel, layer, write
from support.tiled import SAMPLES

import tickwright as tw
from tickwright.assets.store import SceneAssets
from tickwright.testing import Driver
from tickwright.world.entity import world_of

RED, GREEN, BLUE, CLEAR = [255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0, 0, 0, 0]


@pytest.fixture
def game():
    with tw.Game() as game:
        yield game


@pytest.fixture
def pixels(game, tmp_path):
    def load(size, *chunks, **options):
        path = write(tmp_path / f"{len(list(tmp_path.iterdir()))}.ASE", size, chunks, **options)
        return game.assets.load(path).pixels.tolist()

    return load


def test_layers_are_laid_together_and_hidden_ones_left_out(pixels):
    layers = layer(), layer(opacity=128), layer(flags=0), layer(flags=65), layer(0, 1), layer(level=1)
    cels = cel(0, [[RED] * 3], (-1, 0), raw=True), cel(1, [[BLUE] * 9], (1, 0), opacity=128)
    hidden = [cel(index, [[GREEN] * 3]) for index in (2, 3, 5)]
    assert pixels((3, 1), *layers, *cels, *hidden) == [[RED, [191, 0, 64, 255], [0, 0, 255, 64]]]


def test_a_cel_may_lie_outside_or_change_its_height(pixels):
    outside = [cel(2, [[GREEN]], (5, 0)), cel(3, [[GREEN]], (0, -4))]
    assert pixels((1, 1), *[layer()] * 4, cel(0, [[RED]], z=1), cel(1, [[BLUE]]), *outside) == [[RED]]


def test_opacity_counts_only_where_the_header_says_so(pixels):
    parts = (
        layer(kind=1, opacity=51),
        layer(level=1),
        layer(level=1, opacity=0),
        cel(1, [[RED]]),
        cel(2, [[BLUE]]),
    )
    assert [pixels((1, 1), *parts, flags=flags)[0][0] for flags in (0, 1, 3)] == [BLUE, RED, [255, 0, 0, 51]]


@pytest.mark.parametrize("palette", [ase.palette, ase.old_palette])
def test_indexed_colors_have_a_clear_index_except_in_the_background(pixels, palette):
    colors, picture = palette(RED, GREEN, BLUE), cel(0, [[0, 1, 2]])
    assert pixels((3, 1), colors, layer(), picture, depth=8, clear=1) == [[RED, CLEAR, BLUE]]
    assert pixels((3, 1), colors, layer(flags=9), picture, depth=8, clear=1) == [[RED, GREEN, BLUE]]


def test_grey(pixels):
    assert pixels((1, 1), layer(), cel(0, [[[70, 200]]]), depth=16) == [[[70, 70, 70, 200]]]


@pytest.mark.parametrize(
    ("mode", "mixed"),
    {
        1: [41, 61, 51],
        2: [214, 194, 255],
        3: [173, 122, 102],
        6: [255, 255, 255],
        10: [153, 51, 204],
        15: [222, 120, 69],
        17: [153, 0, 0],
    }.items(),
)
def test_blend_modes(pixels, mode, mixed):
    front = [51, 153, 255, 255] if mode != 15 else [145, 145, 145, 255]
    found = pixels((2, 1), layer(), layer(blend=mode), cel(0, [[[204, 102, 51, 255]]]), cel(1, [[front] * 2]))
    assert found == [[[*mixed, 255], front]]


def test_a_tilemap_layer(pixels):
    tiles = ase.tileset([[[CLEAR] * 2] * 2, [[RED, GREEN], [BLUE, BLUE]]])
    found = pixels((8, 2), tiles, layer(kind=2), ase.tilemap(0, [[1, 0, 1 + 2**31, 1 + 2**29]]))
    assert found[0] == [RED, GREEN, CLEAR, CLEAR, GREEN, RED, RED, BLUE]


def test_a_sheet_has_tags_slices_and_linked_cels(game, tmp_path):
    tags = ase.tags(("walk", 0, 2, 2, 0), ("fall", 1, 2, 1, 2))
    first = [layer(), tags, ase.region("eye", 1, 1, 0, 1, 1), cel(0, [[RED, RED]])]
    path = write(tmp_path / "hero.aseprite", (2, 1), first, [cel(0, [[GREEN, BLUE]])], [ase.linked(0, 0)])
    sheet = game.assets.load(path)
    assert sheet.animations == {
        "walk": tw.Animation((0, 1, 2, 1), (0.1, 0.15, 0.2, 0.15)),
        "fall": tw.Animation((2, 1, 2, 1), (0.2, 0.15, 0.2, 0.15), loop=False),
    }
    assert sheet[2].pixels.tolist() == game.assets.load(path, tw.Image).pixels.tolist() == [[RED, RED]]
    assert sheet["eye"].pixels.tolist() == [[BLUE]]
    game.scene.spawn(tw.Sprite(f"{path}#eye"))
    game.scene.spawn(tw.Animator(str(path), "walk"))
    assert game.scene.create_map([[1]], path, (1, 1)).layers[0][0, 0].id == 1
    write(path, (2, 1), [layer(), cel(0, [[BLUE, BLUE]])], [], [])
    assert game.assets.reload(path) and sheet[0].pixels.tolist() == [[BLUE, BLUE]]


def test_a_layer_alone_is_an_image_a_sheet_and_a_tileset(tmp_path, monkeypatch):
    def draw(hat):
        head = layer(0, 1, name="Head"), layer(level=1, name="Face"), layer(0, level=1, name="Red hat")
        cels = cel(0, [[BLUE] * 3]), cel(2, [[GREEN]], (1, 0)), cel(3, [[hat]])
        second = [cel(3, [[hat]], (2, 0))]
        write(tmp_path / "hero.aseprite", (3, 1), [layer(name="Body"), *head, *cels], second)

    def shown(entity):
        assets = world_of(game.scene).resource(SceneAssets)
        if entity.has(tw.Animator):
            animator = entity.get(tw.Animator)
            return assets.sheet(animator.sheet)[animator.frame].pixels.tolist()
        return assets.image(entity.get(tw.Sprite).image).pixels.tolist()

    draw(RED)
    monkeypatch.chdir(tmp_path)
    with tw.Game() as game:
        names = "", "#layer=Head", "#layer=Red hat", "#layer=Head/Red hat#1"
        sprites = [game.scene.spawn(tw.Sprite(f"hero.aseprite{name}")) for name in names]
        assert list(map(shown, sprites)) == [
            [[BLUE] * 3],
            [[CLEAR, GREEN, CLEAR]],
            [[RED, CLEAR, CLEAR]],
            [[CLEAR, CLEAR, RED]],
        ]
        hat = game.scene.spawn(tw.Animator("hero.aseprite#layer=Red hat", "default"))
        game.scene.create_map([[1]], "hero.aseprite#layer=Body", (1, 1))
        Driver(game).run(8)
        assert shown(hat) == [[CLEAR, CLEAR, RED]]
        draw(GREEN)
        assert game.assets.reload("hero.aseprite") and shown(hat) == [[CLEAR, CLEAR, GREEN]]
        assert shown(sprites[2]) == [[GREEN, CLEAR, CLEAR]]
        state = game.capture().to_data()
        hat.destroy()
        game.restore(tw.GameState.from_data(state))
        assert shown(game.scene.query(tw.Animator)[0]) == [[CLEAR, CLEAR, GREEN]]
        with pytest.raises(tw.AssetError, match=r"hero\.aseprite.*no layer 'Bodie'. Did you mean 'Body'"):
            game.assets.load("hero.aseprite#layer=Bodie")


def test_limits_and_damage_are_named(game, tmp_path):
    path = tmp_path / "a.aseprite"
    for size, frames, message in [
        ((9000, 1), [[]], "too large: the limit is 8,192"),
        ((8192, 8192), [[]] * 5, "too large"),
        ((1, 1), [[layer(), ase.linked(0, 3)]], "linked to one that is not there"),
        ((1, 1), [[layer(), cel(0, [[1]])]], "cut short"),
    ]:
        with pytest.raises(tw.AssetError, match=f"a.aseprite: .*{message}"):
            game.assets.load(write(path, size, *frames))


def test_a_changed_or_cut_file_loads_or_is_refused(game, tmp_path):
    parts = [
        ase.palette(RED, BLUE),
        ase.tileset([[[0]], [[1]]]),
        layer(),
        layer(kind=2),
        ase.tags(("a", 0, 1, 0, 0)),
    ]
    frames = [*parts, cel(0, [[1, 0]]), ase.tilemap(1, [[1]])], [ase.linked(0, 0)]
    whole, chance, refused = (
        write(tmp_path / "a.ase", (2, 1), *frames, depth=8).read_bytes(),
        random.Random(1),
        0,
    )
    for number in range(200):
        data = bytearray(whole[: None if number % 4 else chance.randrange(130, len(whole))])
        data[chance.randrange(128, len(data))] = chance.randrange(256)
        (tmp_path / f"{number}.ase").write_bytes(data)
        try:
            game.assets.load(tmp_path / f"{number}.ase")
        except tw.AssetError:
            refused += 1
    assert 50 <= refused < 200


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are absent")
def test_a_real_indexed_file(game):
    image = game.assets.load(SAMPLES / "ldtk/atlas/classicAutoTiles.aseprite")
    assert image.size == (512, 230) and len(np.unique(image.pixels.view(np.uint32))) > 3
