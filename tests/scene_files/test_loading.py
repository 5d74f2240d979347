import json
import shutil
from pathlib import Path

import jsonschema
import pytest
from support.scene_files import problems_in

import tickwright as tw
from tickwright.fields.annotations import kind_of
from tickwright.fields.kinds import Kind, to_data
from tickwright.logic import Bricks, Rule, actuators, controllers, sensors
from tickwright.scene_files.reader import read_scene, scene_from_data
from tickwright.scene_files.schema import scene_schema
from tickwright.scene_files.types import ROLES, engine_types, find_type
from tickwright.scene_files.writer import dump_scene
from tickwright.testing import Driver

VERSION_1 = Path(__file__).parent / "kept" / "version_1.json"
ACTORS = """
from __future__ import annotations
import dataclasses, enum, os
from pathlib import Path
import tickwright as tw
from tickwright import Sprite

class Mood(enum.Enum):
    SHY = 1
    BOLD = 2

class Player(tw.Script):
    speed: float = 240.0
    mood: Mood = Mood.SHY
    home: tw.Entity | None = None
    bag: list[str] = []
    tint: tw.Color = tw.Color(255, 0, 0)
    sprite: tw.Sprite
    type: str = "hero"

class Own(tw.Script):
    lives: int = 3
    def __init__(self, name: str, size=2.0):
        self.name, self.size = name, size

@dataclasses.dataclass
class Data(tw.Script):
    route: list[tw.Vec2] = dataclasses.field(default_factory=list)

class Weather(tw.System):
    phase = tw.Phase.UPDATE
    wind: float = 0.0
    def update(self): pass

def agree(entity, levels):
    return True
"""
HOUSE = {
    "id": "root",
    "name": "house",
    "rotation": 10,
    "components": [
        {"type": "Sprite", "size": [50, 40]},
        {"type": "actors:Player", "home": {"entity": "door"}, "bag": ["mat"]},
        {"type": "Bricks", "properties": {"a": 1, "b": 2}},
    ],
    "children": [{"id": "door", "name": "door"}],
}


def write(folder, name, *entities, **settings):
    (folder / name).write_text(json.dumps({**settings, "entities": entities}))
    return name


@pytest.fixture
def game(tmp_path):
    for name in ("scripts", "config"):
        (tmp_path / name).mkdir()
    (tmp_path / "scripts" / "actors.py").write_text(ACTORS)
    (tmp_path / "config" / "game.json").write_text('{"startScene": "start.json"}')
    shutil.copy(VERSION_1, tmp_path / "start.json")
    write(tmp_path, "house.json", HOUSE)
    with tw.Game.load(tmp_path) as game:
        yield game


def load(game, *entities, **settings):
    return game.scenes.add("test", write(game.folder, "test.json", *entities, **settings))


def player(entity):
    return entity.get(tw.Script)


def test_a_version_1_file_gives_its_scene(game, caplog):
    scene = game.scene
    hero, house = scene.find("Héro"), scene.find("house")
    assert (hero.position, hero.rotation, hero.scale) == ((40, 90.5), 15, (2, -1))
    assert (hero.get(tw.Sprite).size, hero.get(tw.Sprite).color.hex) == ((16, 24), "#ffcc00")
    script = player(hero)
    assert (script.speed, script.mood.name, script.home, script.bag) == (300, "BOLD", house, ["key"])
    assert scene.find("hat").parent is hero
    assert (scene.physics.gravity, scene.ambient_light.hex) == ((0, 500), "#404060")
    assert (scene.camera.zoom, scene.camera.target, scene.get_system(tw.System).wind) == (2, hero, 3)
    assert (house.x, house.rotation, scene.find("door").position) == (200, 10, (5, 6))
    assert (house.get(tw.Sprite).size, house.get(tw.Sprite).color.hex) == ((50, 40), "#ff0000")
    Driver(game).run(60)
    assert hero.get(Bricks).properties["n"] == 20
    assert not caplog.get_records("setup")
    jsonschema.validate(json.loads(VERSION_1.read_bytes()), scene_schema())


def test_prefab_copies_share_nothing_and_refer_to_their_own_children(game):
    street = game.scene.spawn()
    one, two = (game.scene.spawn_prefab("house.json", position=(x, 0), parent=street) for x in (1, 2))
    player(one).bag.append("hat")
    one.get(Bricks).properties["a"] = 9
    assert (player(two).bag, two.get(Bricks).properties["a"], two.x) == (["mat"], 1, 2)
    assert [player(each).home.parent for each in street.children] == [one, two]


def test_nested_prefabs_take_overrides_from_outside(game):
    wing = {"id": "wing", "prefab": "house.json", "components": [{"type": "Bricks", "properties": {"a": 5}}]}
    write(game.folder, "manor.json", {"id": "m", "name": "manor", "children": [wing]})
    changes = [
        {"target": "wing/door", "name": "gate", "components": [{"type": "Text", "text": "Hi"}]},
        {"target": "wing", "components": [{"type": "Bricks", "properties": {"c": 3}}]},
    ]
    scene = load(game, {"prefab": "manor.json", "overrides": changes}, {"prefab": "manor.json"})
    assert scene.find("house").get(Bricks).properties == {"a": 5, "b": 2, "c": 3}
    assert player(scene.find("house")).home is scene.find("gate")
    assert (scene.find("gate").get(tw.Text).text, scene.find("door").components) == ("Hi", ())


def test_prefab_cycles_and_explosions_are_refused(game):
    write(game.folder, "a.json", {"children": [{"prefab": "./b.json"}]})
    write(game.folder, "b.json", {"prefab": "a.json"})
    with pytest.raises(tw.ConfigError, match=r"each other: a\.json -> b\.json -> a\.json"):
        game.scene.spawn_prefab("a.json")
    write(game.folder, "0.json", {"children": [{}] * 400})
    write(game.folder, "1.json", {"children": [{"prefab": "0.json"}] * 4})
    with pytest.MonkeyPatch.context() as patch, pytest.raises(tw.ConfigError, match="more entities"):
        patch.setattr("tickwright.scene_files.extent.MAX_ENTITIES", 3000)
        load(game, {"prefab": "1.json"}, {"prefab": "1.json"})


def test_what_is_unknown_is_reported_and_kept_and_the_rest_loads(game, caplog):
    rules = [{"sensors": [{"type": "Radar"}], "actuators": ["Quit"]}]
    parts = [
        {"type": "Sprit", "glow": [1, {"a": None}]},
        {"type": "gone:Enemy", "speed": 2},
        {"type": "actors:Enemy"},
        {"type": "Text", "txet": "Hi", "size": 9},
        {"type": "Bricks", "rules": rules},
        {"type": "actors:Player", "home": {"entity": "nobody"}},
    ]
    scene = load(game, {"id": "1", "name": "odd", "postion": [1, 2], "components": parts}, weather="rain")
    assert [type(part).__name__ for part in scene.find("odd").components] == ["Text", "Bricks", "Player"]
    expected = [
        "'weather'",
        "mean 'position'",
        "mean 'Sprite'",
        "gone.py",
        "'Enemy'",
        "mean 'text'",
        "Radar",
        "nobody",
    ]
    assert len(caplog.messages) == len(expected)
    for message, word in zip(caplog.messages, expected, strict=True):
        assert message.startswith("test.json") and word in message
    Driver(game).run(2)
    assert not scene.find("odd").get(Bricks).activity()[0].is_live
    file = game.folder / "test.json"
    assert json.loads(dump_scene(read_scene(file))) == {"version": 1, **json.loads(file.read_text())}


@pytest.mark.parametrize(
    "name",
    [
        "os:system",
        "subprocess:Popen",
        "actors:os.system",
        "actors:Path",
        "actors:Sprite",
        "actors:agree",
        "Game",
    ],
)
def test_a_file_can_name_only_engine_components_and_the_games_own(game, caplog, name):
    assert load(game, {"name": "a", "components": [name]}).find("a").components == ()
    assert "left out of the scene" in caplog.text


def test_a_python_controller_cannot_name_a_library_function(game):
    rule = Rule([], [], controllers.Python("actors:os.getcwd"))
    game.scene.spawn(Bricks([rule]))
    with pytest.raises(tw.ConfigError, match="not a class or function that the game's scripts define"):
        Driver(game).run(1)


@pytest.mark.parametrize(
    ("part", "error", "cause"),
    [
        ({"type": "Sprite", "size": "big"}, tw.ConfigError, "Sprite: size is 'big', but must be two numbers"),
        ({"type": "BoxCollider", "width": 1}, tw.ConfigError, "needs 'height'"),
        ({"type": "CircleCollider", "radius": -1}, tw.ConfigError, "radius"),
        ({"type": "RigidBody", "kind": "dinamic"}, tw.ConfigError, "Did you mean 'dynamic'"),
        ({"type": "Sprite", "image": "no.png"}, tw.AssetError, "no.png: there is no such file"),
        ({"type": "Bricks", "rules": {"sensors": {"type": "Delay", "ticks": 0}}}, tw.ConfigError, "Delay"),
        ({"type": "actors:Player", "sprite": 1}, tw.ConfigError, "set in code"),
    ],
)
def test_a_bad_value_names_the_file_and_the_entity_and_leaves_nothing(game, part, error, cause):
    old, count = game.scene, len(game.scene.query())
    name = write(game.folder, "bad.json", {"children": [{"name": "kid", "components": [part]}]})
    with pytest.raises(error, match=f"^bad.json: entity 'kid': .*{cause}"):
        game.scene.spawn_prefab(name)
    assert isinstance(game.scenes.replace(old, name), tw.Task)
    assert (game.scene, len(old.query())) == (old, count)


def test_a_script_that_cannot_be_imported_is_its_own_error(game):
    (game.folder / "scripts" / "broken.py").write_text("class (")
    with pytest.raises(SyntaxError):
        load(game, {"components": ["broken:Thing"]})


def test_scripts_with_their_own_init_or_a_field_named_type(game):
    parts = [
        {"type": "actors:Own", "Name": "Bo", "lives": "5"},
        {"type": "actors:Data", "route": [[1, 2]]},
        {"type": "actors:Player", "fields": {"type": "mage"}},
    ]
    own, data, mage = load(game, {"name": "a", "components": parts}).find("a").components
    assert (own.name, own.size, own.lives, data.route[0].y, mage.type) == ("Bo", 2, 5, 2, "mage")


def test_a_changed_prefab_and_reloaded_code_are_used_by_the_next_spawn(game):
    old = type(player(game.scene.spawn_prefab("house.json")))
    game._runtime.folder.modules.forget()
    assert type(player(game.scene.spawn_prefab("house.json"))) is not old
    write(game.folder, "house.json", {"name": "tent"})
    game.assets.reload("house.json")
    assert game.scene.spawn_prefab("house.json").name == "tent"


def test_checking_lists_every_problem_and_runs_no_game_code(game):
    (game.folder / "scripts" / "loud.py").write_text("raise SystemExit")
    parts = ["loud:Thing", {"type": "Text", "size": "x"}, {"type": "Sprite", "image": "no.png"}, "Light"]
    document = scene_from_data(
        {"entities": [{"id": "a", "components": parts}, {"id": "b", "prefab": "no.json"}]}
    )
    problems = problems_in(document, game, imports=False)
    assert [(problem.entity, problem.is_error) for problem in problems] == [("b", True), ("a", True)]


def test_the_catalogue_describes_fields_from_annotations(game):
    fields = find_type("actors:Player", game._runtime.folder).fields
    assert [(field.name, type(field.type).__name__, field.default) for field in fields] == [
        ("speed", "Number", 240),
        ("mood", "Choice", "SHY"),
        ("home", "EntityLink", None),
        ("bag", "ListOf", ()),
        ("tint", "Colour", "#ff0000"),
        ("sprite", "Kind", None),
        ("type", "Text", "hero"),
    ]
    assert engine_types()["RigidBody"].field("kind").type.choices[:2] == ("dynamic", "kinematic")


def test_every_engine_field_can_be_written_in_a_file_and_its_default_read_back():
    for family in map(engine_types, ROLES):
        for info in family.values():
            assert info.summary
            for field in info.fields:
                assert type(field.type) is not Kind, f"{info.name}.{field.name}"
                if not field.required:
                    once = to_data(field.type.read(field.default, info.name))
                    assert to_data(field.type.read(once, info.name)) == once


def test_the_python_form_of_a_rule_and_its_data_are_the_same_rule():
    rule = Rule(
        [sensors.Keyboard(tw.Key.SPACE, tap=True, skipped_ticks=0), sensors.Property("a", value=1)],
        [actuators.Motion((1, 2), within=(0, 0, 9, 9), target="b"), actuators.SetProperty("a", "1")],
        controllers.Expression("a > 1"),
        ["start"],
        "Jump",
    )
    data = json.loads(json.dumps(to_data(rule)))
    assert data["sensors"][1] == {"type": "Property", "property": "a", "value": 1}
    assert kind_of(Rule).read(data, "rule") == rule
    schema = {"$ref": "#/$defs/rule", "$defs": scene_schema()["$defs"]}
    jsonschema.validate(data, schema)
    data["sensors"][0]["tap"] = 3
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(data, schema)


@pytest.mark.parametrize("unscaled", [False, True])
def test_a_camera_can_follow_on_unscaled_time(game, unscaled):
    camera = {"follow": {"entity": "hero"}, "smoothing": 0.05, "unscaled": unscaled}
    scene = load(game, {"id": "hero", "name": "hero"}, camera=camera)
    game.time_scale = 0
    game.tick(0.1)
    scene.find("hero").move(100, 0)
    for _ in range(10):
        game.tick(0.1)
    assert scene.camera.position.x == pytest.approx(100 * unscaled, abs=1)
