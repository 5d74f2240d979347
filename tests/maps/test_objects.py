from __future__ import annotations

import enum
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import pytest
from support.tiled import FLIP_X, element, layer, objects, properties, thing, tile, tileset, write_map

import tickwright as tw
from tickwright.testing import Driver


class Mood(enum.Enum):
    CALM = 0
    VERY_ANGRY = 1


@dataclass(frozen=True)
class Stats:
    hp: int = 1
    armor: float = 0.0


class Guard(tw.Script):
    walk_speed: float = 10.0
    lives: int = 1
    awake: bool = False
    says: str = ""
    ink: tw.Color = tw.Color(0, 0, 0)
    song: Path | None = None
    mood: Mood = Mood.CALM
    side: Literal["left", "right"] = "left"
    stats: Stats = Stats()
    tags: tuple[str, ...] = ()
    aim: tw.Vec2 = tw.Vec2()
    route: tuple[tw.Vec2, ...] = ()
    boss: tw.Entity | None = None
    post: tw.MapObject | None = None

    def on_create(self) -> None:
        self.size = self.entity.get(tw.MapObject).size


class Door(tw.Script):
    def __init__(self, key: str, locked=True) -> None:
        self.key, self.locked = key, locked


@pytest.fixture
def load(game, tmp_path):
    def load(*things, tilesets=None, orientation="orthogonal", **options):
        path = write_map(tmp_path, objects(*things), tilesets=tilesets, orientation=orientation)
        return game.scene.load_map(path, **{"classes": {"guard": Guard, "Door": Door}} | options)

    return load


def test_properties_become_fields_by_their_annotations(game, load):
    values = properties(
        walkSpeed=3,
        lives="4",
        Awake=True,
        says=12,
        ink=("color", "#80ff0000"),
        song=("file", "a.ogg"),
        mood="Very Angry",
        side="Right",
        stats={"hp": 5},
        tags="a, b",
        aim="1, 2.5",
        route=("object", 2),
        boss=("object", 2),
        post=("object", 2),
        other="kept on the object",
    )
    route = thing(2, '<polyline points="0,0 10,0"/>', x=5, y=6)
    level = load(
        thing(1, values, type="Guard", name="bob", x=10, y=20, width=4, height=6), route, position=(100, 0)
    )
    Driver(game).run(1)
    entity = game.scene.find("bob")
    guard = entity.get(Guard)
    assert (entity.position, guard.size, type(guard.walk_speed)) == ((112, 23), (4, 6), float)
    assert (guard.walk_speed, guard.lives, guard.awake, guard.says) == (3, 4, True, "12")
    assert (guard.ink, guard.song.name, guard.mood) == ((255, 0, 0, 128), "a.ogg", Mood.VERY_ANGRY)
    assert (guard.side, guard.stats, guard.tags, guard.aim) == ("right", Stats(hp=5), ("a", "b"), (1, 2.5))
    assert (guard.route, guard.post, guard.boss) == (
        ((105, 6), (115, 6)),
        level.find(2),
        level.find(2).entity,
    )
    assert level.find("bob").properties["other"] == "kept on the object"
    assert entity.get(tw.MapObject).map is level


def test_unset_properties_leave_the_defaults(load):
    level = load(thing(1, properties(boss=("object", 0), ink=("color", "")), type="guard"))
    guard = level.find(1).entity.get(Guard)
    assert (guard.boss, guard.ink) == (None, (0, 0, 0, 255))


def test_a_script_with_its_own_constructor(load):
    door = load(thing(1, properties(key="red", locked="false"), type="door")).find(1).entity.get(Door)
    assert (door.key, door.locked) == ("red", False)


@pytest.mark.parametrize(
    ("class_name", "values", "cause"),
    [
        ("Guard", {"lives": 1.5}, "property 'lives', for Guard.lives: 1.5 is not a whole number"),
        ("Guard", {"walk_speed": "fast"}, "'fast' is not a number"),
        ("Guard", {"walk_speed": True}, "true is not a number"),
        ("Guard", {"awake": "maybe"}, "'maybe' is not true or false"),
        ("Guard", {"mood": "sad"}, "'sad' is not one of 'CALM', 'VERY_ANGRY'"),
        ("Guard", {"aim": "1"}, "'1' is not a point"),
        ("Guard", {"stats": {"hp": "x"}}, "for Stats.hp: 'x' is not a whole number"),
        ("Guard", {"boss": ("object", 77)}, "the map has no object 77"),
        ("Guard", {"boss": "bob"}, "give the property the type 'object'"),
        ("Door", {}, "it needs the property 'key'"),
    ],
)
def test_a_property_that_does_not_fit_is_named_and_nothing_is_spawned(game, load, class_name, values, cause):
    good = thing(1, type="Guard", name="good", gid=1)
    with pytest.raises(tw.AssetError, match=r"level.tmx: layer 'Things', object 2 \('bad'\)") as caught:
        load(good, thing(2, properties(**values), type=class_name, name="bad"))
    assert cause in str(caught.value)
    assert (len(game.scene.query()), game.scene.maps) == (0, ())


def test_a_misspelt_property_is_warned_of_once(load, caplog):
    load(*[thing(id, properties(walk_sped=1, note="x"), type="Guard") for id in (1, 2)])
    (warning,) = caplog.messages
    assert "Guard has no field for the property 'walk_sped'. Did you mean 'walk_speed'?" in warning


def test_an_unknown_class_is_a_marker_and_a_bare_shape_is_only_data(game, load, caplog):
    level = load(thing(1, "<point/>", type="Checkpoint", x=3, y=4), thing(2, width=8, height=8))
    assert (level.find(1).entity.position, len(game.scene.query()), caplog.messages) == ((3, 4), 1, [])
    assert (level.find(2).bounds, level.find("nobody")) == ((0, 0, 8, 8), None)


def test_a_function_makes_the_components(game, load):
    def platform(each):
        return tw.BoxCollider(*each.size), Guard(lives=each.id)

    entity = load(thing(7, type="lift", width=30, height=4), classes={"lift": platform}).find(7).entity
    assert (entity.get(tw.BoxCollider).width, entity.get(Guard).lives) == (30, 7)


def test_an_error_in_game_code_names_the_object_and_leaves_nothing(game, load):
    with pytest.raises(ZeroDivisionError) as caught:
        load(thing(7, type="lift"), classes={"lift": lambda each: 1 / 0})
    assert "while spawning object 7" in caught.value.__notes__[0]
    assert not len(game.scene.query())


def test_class_and_properties_come_from_the_tile(load):
    sheet = tileset(tile(1, properties(lives=3, says="hi"), type="Guard"))
    each = load(thing(1, properties(lives=4), gid=2), tilesets=sheet).find(1)
    assert (each.entity.get(Guard).lives, each.entity.get(Guard).says, each.tile.id) == (4, "hi", 1)


@pytest.mark.parametrize(
    ("options", "attributes", "center"),
    [
        ({}, {}, (28, 26)),
        ({}, {"rotation": 90}, (24, 38)),
        ({"tilesets": tileset(objectalignment="center")}, {}, (20, 30)),
        ({"tilesets": tileset(element("tileoffset", x=1, y=2))}, {}, (30, 28)),
        ({"orientation": "isometric"}, {}, (7, 21)),
    ],
)
def test_tile_objects_become_sprites(load, options, attributes, center):
    entity = (
        load(thing(1, gid=2 | FLIP_X, x=20, y=30, width=16, height=8, **attributes), **options).find(1).entity
    )
    sprite = entity.get(tw.Sprite)
    assert (entity.position, entity.rotation) == (center, attributes.get("rotation", 0))
    assert (sprite.size, sprite.flip_x, sprite.flip_y, sprite.layer) == ((16, 8), True, False, -10)


def test_text_objects_become_texts(load):
    words = '<text pixelsize="10" wrap="1" halign="center" valign="bottom" color="#ff0000">Hi</text>'
    entity = load(thing(1, words, x=10, y=10, width=40, height=20)).find(1).entity
    text = entity.get(tw.Text)
    assert (text.text, text.size, text.wrap, text.color) == ("Hi", 10, 40, (255, 0, 0, 255))
    assert (entity.position, text.pivot) == ((30, 30), (0.5, 1))


def test_scenery_needs_no_entities(game, load):
    load(properties(scenery=True), thing(1, gid=1), thing(2, gid=1, type="Guard"))
    assert len(game.scene.query(tw.Sprite)) == 1


def test_without_spawning_objects_are_only_data(game, load):
    assert len(load(thing(1, gid=1, type="Guard"), spawn=False).objects) == 1
    assert not len(game.scene.query())


COIN = "import tickwright as tw\n\nclass GoldCoin(tw.Script):\n    value: int = 1\n\nclass Rock: pass\n"


def game_folder(folder, things, **scripts):
    write_map(folder, layer([[1]]), objects(*things), name="maps/one.tmx", size=(400, 300))
    (folder / "config").mkdir()
    (folder / "config/game.json").write_text(json.dumps({"startScene": "maps/one.tmx"}))
    (folder / "scripts").mkdir()
    for name, source in scripts.items():
        (folder / "scripts" / f"{name}.py").write_text(source)
    return folder


def test_a_map_is_a_start_scene_and_finds_its_classes_among_the_scripts(tmp_path):
    things = thing(1, properties(value=5), type="gold_coin", name="coin"), thing(2, type="Rock")
    with tw.Game.load(game_folder(tmp_path, things, items=COIN, tool="raise SystemExit")) as game:
        coin = game.scene.find("coin").get(tw.Script)
        assert (type(coin).__name__, coin.value, game.scene.maps[0].path) == ("GoldCoin", 5, "maps/one.tmx")
        assert game.scene.camera.bounds == (0, 0, 3200, 2400)


def test_two_scripts_of_one_name_must_be_told_apart(tmp_path):
    game_folder(tmp_path, [thing(1, type="GoldCoin")], a=COIN, b=COIN)
    with pytest.raises(tw.AssetError, match="could be a:GoldCoin or b:GoldCoin"):
        tw.Game.load(tmp_path)
    write_map(tmp_path, objects(thing(1, type="b:GoldCoin", name="coin")), name="maps/one.tmx")
    with tw.Game.load(tmp_path) as game:
        assert type(game.scene.find("coin").get(tw.Script)).__module__ == "b"


def test_a_map_replaces_a_scene_and_a_bad_one_leaves_it_running(tmp_path):
    write_map(tmp_path, objects(thing(1, name="next")), name="maps/two.tmx")
    with tw.Game.load(game_folder(tmp_path, [])) as game:
        first, driver = game.scene, Driver(game)

        async def travel():
            with pytest.raises(tw.AssetError, match=r"gone\.tmx"):
                await game.scenes.replace(first, "maps/gone.tmx")
            assert game.scene is first
            await game.scenes.replace(first, "maps/two.tmx")

        journey = game.start_routine(travel())
        for _ in range(6):
            driver.settle()
            driver.run(1)
        journey.result()
        assert game.scene.find("next") is not None


def test_get_raises_where_find_gives_none(load):
    level = load(thing(1, "<point/>", name="start", x=3, y=4))
    assert level.get("start") is level.get(1) is level.find("start")
    with pytest.raises(LookupError, match=r"has no object 'strat'\. Did you mean 'start'"):
        level.get("strat")
