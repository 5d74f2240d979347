"""Other people's maps, as extra cases. They are collected only where the folder `SAMPLES` exists."""

import pytest
from support.map_pictures import differences, picture_of, rasterised
from support.tiled import SAMPLES

import tickwright as tw


def sample_maps():
    return sorted(path for path in SAMPLES.rglob("*") if path.suffix == ".tmx" or path.name == "map.json")


BROKEN = {
    "unknown_type/map.json": "'type' is 'faketype'",
    "json_invalid_tileset/map.json": "tileset.garbage: this is not a Tiled tileset",
    "b64_zstd/map.json": "png: there is no such file",
    "b64_zstd/map.tmx": "png: there is no such file",
}


def short(path):
    return f"{path.parent.name}/{path.name}"


@pytest.mark.parametrize("path", sample_maps(), ids=short)
def test_other_peoples_maps_open_or_say_why_not(game, path):
    if short(path) in BROKEN:
        with pytest.raises(tw.AssetError, match=BROKEN[short(path)]):
            game.scene.load_map(path)
    else:
        level = game.scene.load_map(path)
        game.tick(1 / 60)
        assert level.bounds.width > 0
        assert len(game.scene.query(tw.Sprite)) == sum(
            each.shape == "tile" and each.layer.parallax == (1, 1) for each in level.objects
        )


@pytest.mark.parametrize(
    "folder",
    ["all_layer_types", "b64", "b64_gzip", "b64_zlib", "infinite_map", "infinite_map_b64", "hexagonal"],
)
def test_other_peoples_maps_look_as_tiled_draws_them(tmp_path, folder):
    twin, original = (path for path in sample_maps() if path.parent.name == folder)
    # Tiled 1.8 does not read the repeat of an image layer from JSON.
    references = {original: original, twin: original if folder == "all_layer_types" else twin}
    for path, reference in references.items():
        wrong = differences(picture_of(path), rasterised(reference, tmp_path))
        wrong[38:94, 45:118] &= folder.startswith(("infinite", "hex"))  # where Tiled outlines a rectangle
        assert not wrong.any()
