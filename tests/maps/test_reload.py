import numpy as np
import pytest
from support import tiled
from support.tiled import layer, objects, properties, thing, write_map

import tickwright as tw
from tickwright.testing import Driver


class Coin(tw.Script):
    value: int = 1


def coin(id, value=1, **attributes):
    return thing(id, properties(value=value), type="Coin", name=f"coin{id}", gid=1, **attributes)


def test_reloading_keeps_what_the_file_did_not_change(game, tmp_path):
    solid = properties(solid=True)
    path = write_map(tmp_path, layer([[1, 1, 1, 0]], solid), objects(coin(1), coin(2), coin(3), coin(4)))
    level = game.scene.load_map(path, classes={"Coin": Coin})
    ground, find = level.layer("Ground"), game.scene.find
    ground[0, 0] = ground[1, 0] = None
    ground.opacity = 0.5
    kept, changed, removed = find("coin1"), find("coin2"), find("coin3")
    kept.get(Coin).value = 50
    find("coin4").destroy()
    Driver(game).run(2)

    write_map(tmp_path, layer([[1, 2, 0, 3]], solid), objects(coin(1), coin(2, 7), coin(4), coin(5)))
    level.reload()
    Driver(game).run(1)
    assert (level.layer("Ground"), ground.opacity) == (ground, 0.5)
    assert [(cell, tile.gid) for cell, tile in ground.tiles()] == [((1, 0), 2), ((3, 0), 3)]
    assert [bool(game.scene.physics.query_point((x, 4))) for x in (4, 12, 20, 28)] == [
        False,
        True,
        False,
        True,
    ]
    assert (find("coin1"), kept.get(Coin).value, level.find(1).entity) == (kept, 50, kept)
    assert kept.get(tw.MapObject).layer is level.layer("Things")
    assert (changed.is_alive, removed.is_alive, find("coin4")) == (False, False, None)
    assert (find("coin2").get(Coin).value, find("coin5").get(Coin).value) == (7, 1)


@pytest.mark.parametrize("damage", ["<layer", objects(coin(1, "many"))], ids=["file", "property"])
def test_a_failed_reload_changes_nothing(game, tmp_path, damage):
    level = game.scene.load_map(write_map(tmp_path, layer([[1]]), objects(coin(1))), classes={"Coin": Coin})
    before, layers = game.state_hash(), level.layers
    write_map(tmp_path, damage)
    with pytest.raises(tw.AssetError, match=r"level\.tmx"):
        level.reload()
    assert (game.state_hash(), level.layers) == (before, layers)
    level.layer("Ground")[0, 0] = 2


def test_a_changed_tileset_or_image_reaches_the_map(tmp_path):
    (tmp_path / "tiles.tsx").write_text(tiled.tileset())
    head = '<tileset firstgid="1" source="tiles.tsx"/>'
    path = write_map(tmp_path, layer([[1]]), objects(thing(1, gid=1, x=8, y=8)), tilesets=head)
    with tw.Game(tw.Settings(window_width=16, window_height=8, renderer="cpu")) as game:
        level, driver = game.scene.load_map(path), Driver(game)
        (tmp_path / "tiles.tsx").write_text(tiled.tileset(tiled.tile(0, type="Wall")))
        assert game.assets.reload(tmp_path / "tiles.tsx")
        assert level.layer("Ground")[0, 0].class_name == "Wall"
        tiled.write_image(tmp_path / "tiles.png", np.full((16, 16, 4), 255, np.uint8))
        assert game.assets.reload(tmp_path / "tiles.png")
        driver.run(1)
        assert (driver.screenshot() == 255).all()
