"""LDtk projects: their layers, entities and levels."""

import enum
import json
from pathlib import Path

import numpy as np
import pytest
from support import ldtk, tiled
from support.ldtk import entities, entity, int_grid, level, rect, tile, tiles, write_project
from support.tiled import COLORS, SAMPLES, tile_pixels

import tickwright as tw
from tickwright.cli.map_picture import draw_map
from tickwright.maps.blocked import blocked_cells
from tickwright.testing import Driver

GROUND = [[0, 0, 0, 0], [0, 2, 0, 0], [1, 1, 3, 0]]


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = tw.Settings(window_width=32, window_height=24, renderer="cpu", clear_color="#000000")
    with tw.Game(settings) as game:
        yield game


@pytest.fixture
def load(game, tmp_path):
    def load(*layers, project=None, keys=None, **options):
        write_project(tmp_path, level("One", *layers, **keys or {}), **project or {})
        return game.scene.load_map("world.ldtk", **options)

    return load


def screen(game):
    driver = Driver(game)
    driver.run(1)
    return driver.screenshot()


def floors(game):
    hits = [game.scene.physics.raycast((x, -4), (x, 99)) for x in (4, 12, 20, 28)]
    return [hit and round(hit.point.y) for hit in hits]


def test_tiles_are_flipped_stacked_moved_and_faded(load):
    entries = (
        tile(0, 0, 0, f=3),
        tile(8, 0, 0),
        tile(8, 0, 2, a=0.5),
        tile(20, 8, 1),
        tile(16, 8, 3),
        tile(-4, 16, 1),
    )
    shown = load(tiles(*entries, kind="AutoLayer"))
    picture = draw_map(shown).astype(int)
    assert (picture[:8, :8] == tile_pixels(0, 8, 8)[::-1, ::-1]).all()
    assert abs(picture[5, 13, :3] - np.add(COLORS[0], COLORS[2]) / 2).max() <= 2
    assert [tuple(picture[y, x, :3]) for x, y in ((22, 13), (26, 13), (2, 21))] == [
        COLORS[n] for n in (3, 1, 1)
    ]
    assert shown.layers[0].cells.tolist() == [[0, 2, -1, -1], [-1, -1, 3, -1], [1, -1, -1, -1]]
    shown.layers[0][1, 0], shown.layers[0][2, 1] = 1, None
    picture = draw_map(shown)
    assert tuple(picture[5, 13, :3]) == COLORS[1] and not picture[8:16].any()


def test_layers_have_their_own_grid_offset_and_opacity(load):
    moved = tiles(tile(0, 0, 1), name="Moved", cell=16, __pxTotalOffsetX=3, __opacity=0.5)
    shown = load(int_grid(GROUND, visible=False), moved, tiles(name="Empty"))
    assert [each.name for each in shown.layers] == ["Ground", "Moved", "Empty"] and shown.tile_size == (8, 8)
    assert shown.layer("Moved").cells.shape == (2, 2) and shown.layer("Moved").cell_at((20, 0)) == (1, 0)
    alpha = draw_map(shown)[..., 3]
    assert (abs(alpha[:8, 3:11].astype(int) - 128) <= 1).all() and np.count_nonzero(alpha) == 64


@pytest.mark.parametrize(("scales", "left", "width"), [(False, 12, 8), (True, 16, 4)])
def test_parallax_is_as_in_ldtk(game, load, scales, left, width):
    define = {"parallaxFactorX": 0.5, "parallaxFactorY": 0.5, "parallaxScaling": scales}
    load(tiles(tile(16, 8, 1), define=define))
    game.scene.camera.position = (24, 12)
    columns = np.flatnonzero(screen(game)[..., :3].any((0, 2)))
    assert (columns[0], len(columns)) == (left - 4 * scales, width)


def test_int_grid_values_are_arrays_have_names_and_can_be_solid(game, load):
    shown = load(int_grid(GROUND), solid=["walls"])
    ground = shown.layer("Ground")
    assert ground.values.tolist() == GROUND and ground[1, 1].class_name == "ladder"
    assert (ground.mask("walls") == np.isin(GROUND, (1, 3))).all() and (
        blocked_cells(shown) == ground.mask("walls")
    ).all()
    assert floors(game) == [16, 16, 16, None] and tuple(draw_map(shown)[12, 12]) == (0, 255, 255, 255)
    ground.values = np.flipud(GROUND)
    ground[3, 1] = shown.tile("stone")
    assert floors(game) == [0, 0, 0, 8]
    with pytest.raises(LookupError, match="Did you mean 'ladder'"):
        ground.mask("lader")
    with pytest.raises(tw.AssetError, match="IntGrid value 'wals'"):
        game.scene.load_map("world.ldtk", solid=["wals"])


@pytest.mark.parametrize("solid", [[2, "stone"], ["Ground/2", "3"]])
def test_values_are_made_solid_by_their_numbers_too(game, load, solid):
    load(int_grid(GROUND), solid=solid)
    assert floors(game) == [None, 8, 16, None]


def test_auto_tiles_stand_for_the_values_until_a_cell_changes(game, load):
    shown = load(int_grid(GROUND, tile(0, 16, 1), tile(8, 16, 1), tile(24, 0, 2), name="Collisions"))
    assert floors(game) == [16, 8, 16, None] and np.count_nonzero(draw_map(shown)[..., 3]) == 3 * 64
    shown.layers[0][0, 2] = None
    picture = draw_map(shown)
    assert floors(game)[0] is None and not picture[16:, :8].any() and tuple(picture[5, 29, :3]) == COLORS[2]


def test_the_tags_of_tiles_are_classes_and_properties(game, load):
    notes = {
        "enumTags": [{"enumValueId": "Solid", "tileIds": [2]}],
        "customData": [{"tileId": 2, "data": "hi"}],
    }
    found = load(tiles(tile(0, 8, 2), tile(8, 8, 1)), project={"sheet": notes}).layers[0][0, 1]
    assert (found.class_name, found.properties["data"], floors(game)) == (
        "Solid",
        "hi",
        [8, None, None, None],
    )


def test_backgrounds(game, load):
    place = {"topLeftPx": [4, 0], "scale": [2, 3], "cropRect": [8, 8, 8, 8]}
    shown = load(keys={"__bgColor": "#102030", "bgRelPath": "art/tiles.png", "__bgPos": place})
    picture = screen(game)[..., :3]
    assert [tuple(picture[20, x]) for x in (2, 6, 18, 22)] == [
        (16, 32, 48),
        COLORS[3],
        COLORS[3],
        (16, 32, 48),
    ]
    load(keys={"bgRelPath": "art/tiles.png", "bgPos": "Repeat", "bgPivotX": 0, "bgPivotY": 0})
    shown.reload()
    assert (draw_map(shown)[16:, 16:24] == tile_pixels(0, 8, 8)).all()


class Item(enum.Enum):
    HEALING_PLANT = 1
    KNIFE = 2


class Mob(tw.Script):
    life: int = 1
    speed: float = 1.0
    angry: bool = False
    words: str = ""
    tint: tw.Color = tw.Color(0, 0, 0)
    art: Path = Path()
    loot: tuple[Item, ...] = ()
    home: tw.Vec2 = tw.Vec2()
    patrol: tuple[tw.Vec2, ...] = ()
    friend: tw.Entity | None = None
    exits: tuple[tw.MapLink, ...] = ()
    icon: tw.Image | None = None
    unset: int = 7


def refer(iid, to):
    return {"entityIid": iid, "levelIid": f"iid-{to}"}


def test_entities_become_scripts_with_their_fields(game, tmp_path):
    mob = entity(
        "Mob",
        "a",
        keys={"__tags": ["foe"]},
        Life=("Int", 3),
        speed=("Float", 2.5),
        angry=("Bool", True),
        words=("Multilines", "a\nb"),
        tint=("Color", "#ff8000"),
        art=("FilePath", "art/tiles.png"),
        loot=("Array<LocalEnum.Item>", ["Healing_Plant", "Knife"]),
        home=("Point", {"cx": 1, "cy": 0}),
        patrol=("Array<Point>", [{"cx": 0, "cy": 2}]),
        friend=("EntityRef", refer("b", "One")),
        exits=("Array<EntityRef>", [refer("c", "Two"), refer("b", "One")]),
        icon=("Tile", rect(3)),
        unset=("Int", None),
    )
    one = level("One", entities(mob, entity("Door", "b", keys={"__tile": rect(0, 2)}), __pxTotalOffsetY=2))
    write_project(tmp_path / "maps", one, level("Two", entities(entity("Door", "c"))), apart=True)
    shown = game.scene.load_map("maps/world.ldtk", position=(100, 0), classes={"mob": Mob})
    found = game.scene.find("Mob").get(Mob)
    assert (found.entity.position, shown.get("Mob").size, shown.get("a").tags) == (
        (108, 14),
        (8, 8),
        ("foe",),
    )
    assert (found.life, found.speed, found.angry, found.words, found.unset) == (3, 2.5, True, "a\nb", 7)
    assert (found.tint, found.art, found.loot) == (
        (255, 128, 0, 255),
        Path("maps/art/tiles.png"),
        tuple(Item),
    )
    assert (found.home, found.patrol, found.friend) == ((112, 6), ((104, 22),), game.scene.find("Door"))
    assert found.exits == (("maps/world.ldtk#Two", "c"), ("maps/world.ldtk#One", "b"))
    assert (found.icon.pixels == tile_pixels(3, 8, 8)).all()
    assert game.scene.load_map(found.exits[0].path).get(found.exits[0].iid).class_name == "Door"


def test_a_reference_to_another_level_is_no_entity(game, tmp_path):
    mob = entity("Mob", "a", friend=("EntityRef", refer("c", "Two")))
    write_project(tmp_path, level("One", entities(mob)), level("Two"))
    with pytest.raises(tw.AssetError, match=r"'friend'.*another level, world.ldtk#Two.*tw.MapLink"):
        game.scene.load_map("world.ldtk", classes={"Mob": Mob})


@pytest.mark.parametrize(
    ("mode", "covered", "white"),
    [("Stretch", 128, 8), ("FitInside", 64, 4), ("Cover", 128, 0), ("Repeat", 128, 8), ("NineSlice", 128, 4)],
)
def test_an_entity_shows_its_tile(game, load, mode, covered, white):
    kind = {"uid": 5, "identifier": "Crate", "tileRenderMode": mode, "nineSliceBorders": [2, 2, 2, 2]}
    crate = entity("Crate", "a", (16, 16), {"__tile": rect(1), "width": 16, "defUid": 5})
    assert load(entities(crate), project={"kinds": [kind]}).get("Crate").bounds == (8, 8, 16, 8)
    picture = screen(game)[..., :3]
    assert np.count_nonzero(picture[..., 1]) >= covered - 4 * (white > 0) - 4
    assert np.count_nonzero(picture[..., 1]) <= covered and (picture.min(2) > 170).sum() == white


def test_levels_are_named_and_know_their_neighbors(game, tmp_path):
    near = [{"levelIid": "iid-Two", "dir": "e"}, {"levelIid": "iid-Three", "dir": "<"}]
    one = level("One", __neighbours=near, fieldInstances=ldtk.fields(music=("String", "calm")))
    write_project(
        tmp_path, one, level("Two", worldX=32, worldY=-8), level("Three", worldDepth=-1), apart=True
    )
    first = game.scene.load_map("world.ldtk")
    assert (first.level.name, first.properties["music"], len(first.levels)) == ("One", "calm", 3)
    assert [(n.name, n.direction, n.position) for n in first.neighbors] == [
        ("Two", "e", (32, -8)),
        ("Three", "below", (0, 0)),
    ]
    assert game.scene.load_map("world.ldtk", level="Two").level == first.levels[1]
    assert game.scene.load_map("world/Three.ldtkl").level.depth == -1
    with pytest.raises(tw.AssetError, match=r"^world.ldtk: there is no level 'Tow'. Did you mean 'Two'"):
        game.scene.load_map("world.ldtk#Tow")
    game.scenes.replace(game.scene, first.neighbors[0].path)
    Driver(game).run_until(lambda: game.scene is not first.scene)
    assert game.scene.maps[0].level.name == "Two" and game.scene.camera.bounds == (0, 0, 32, 24)


def test_several_worlds_and_linear_layouts(game, tmp_path):
    worlds = [
        {"identifier": "Up", "worldLayout": "LinearHorizontal", "levels": [level("A"), level("B")]},
        {"identifier": "Down", "worldLayout": "Free", "levels": [level("A", iid="other", worldY=99)]},
    ]
    write_project(tmp_path, worlds=worlds)
    second = game.scene.load_map("world.ldtk", level="B")
    assert second.level.position == (32, 0) and [(n.path, n.direction) for n in second.neighbors] == [
        ("world.ldtk#Up/A", "w")
    ]
    for name in ("Down/A", "Down", "other"):
        assert game.scene.load_map("world.ldtk", level=name).level.position == (0, 99)
    with pytest.raises(tw.AssetError, match="'Up/A' or 'Down/A'"):
        game.scene.load_map("world.ldtk", level="A")


@pytest.mark.parametrize("apart", [False, True])
def test_a_reload_keeps_entities_and_edits(game, tmp_path, apart):
    def write(rows, *things):
        write_project(tmp_path, level("One"), level("Two", int_grid(rows), entities(*things)), apart=apart)

    write(GROUND, entity("Door", "b"))
    shown = game.scene.load_map("world.ldtk#Two", solid="dirt")
    door, ground = game.scene.find("Door"), shown.layer("Ground")
    ground[3, 2] = 1
    write([[1, 0, 0, 0], *GROUND[1:]], entity("Key", "a"), entity("Door", "b"))
    assert game.assets.reload("world/Two.ldtkl" if apart else "world.ldtk")
    assert game.scene.find("Door") is door and game.scene.find("Key") and floors(game) == [0, 16, None, 16]


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (int_grid([[1, 2]]), "layer 'Ground': it has 2 cells, but 4x3 needs 12"),
        (int_grid(GROUND, __cWid=90_000, __cHei=90_000), "limit is 16,777,216"),
        (tiles(tile(0, 0, 9)), r"comes from \(8, 32\), outside 'Art'"),
        (tiles({"px": [0]}), "must have 'px' and 'src'"),
        (tiles(tile(0, 0, 0), __tilesetDefUid=2), "built-in icons"),
        (entities(entity("Mob", "a", life=("Int", "x"))), "entity 'Mob', field 'life'"),
    ],
)
def test_damage_is_named(game, load, layer, message):
    with pytest.raises(tw.AssetError, match=f"^world.ldtk: level 'One', .*{message}"):
        load(layer)
    assert not game.scene.maps


def test_missing_old_and_resaved_files(game, tmp_path):
    path = write_project(tmp_path, level("One", int_grid(GROUND)), level("Two"), apart=True)
    (tmp_path / "world/Two.ldtkl").unlink()
    with pytest.raises(tw.AssetError, match=r"^world.Two.ldtkl: there is no such file"):
        game.scene.load_map(path, level="Two")
    (tmp_path / "WORLD.LDTK").write_text("// mine\n" + path.read_text(), "utf-16", newline="\r\n")
    assert game.scene.load_map("WORLD.LDTK#One").layers[0].values.tolist() == GROUND
    (tmp_path / "old.ldtk").write_text(json.dumps({"defs": {}, "jsonVersion": "0.9.3"}))
    with pytest.raises(tw.AssetError, match=r"LDtk 1\.0 or later"):
        game.scene.load_map("old.ldtk")
    with pytest.raises(tw.AssetError, match="only with the path of an LDtk project"):
        game.scene.load_map(tiled.write_map(tmp_path), level="One")


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are absent")
def test_a_real_project_looks_as_its_tiles_say(game):
    from PIL import Image

    path = SAMPLES / "ldtk/Typical_2D_platformer_example.ldtk"
    sheet = Image.open(path.parent / "atlas/SunnyLand_by_Ansimuz-extended.png").convert("RGBA")
    for written in json.loads(path.read_text())["levels"]:
        expected = Image.new("RGBA", (written["pxWid"], written["pxHei"]), written["__bgColor"])
        for layer in written["layerInstances"][::-1]:
            for each in layer["autoLayerTiles"]:
                piece = np.array(sheet.crop((*each["src"], *np.add(each["src"], 16))))
                piece = piece[:: -1 if each["f"] & 2 else 1, :: -1 if each["f"] & 1 else 1]
                piece[..., 3] = piece[..., 3] * layer["__opacity"]
                expected.alpha_composite(Image.fromarray(piece), tuple(each["px"]))
        shown = game.scene.load_map(path, level=written["identifier"])
        assert abs(draw_map(shown).astype(int) - np.array(expected)).max() <= 3
    assert len(game.scene.maps[0].objects) == 7
