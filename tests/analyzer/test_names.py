"""Attributes, colours, what bricks rely on, animations and the classes of maps."""

import json

import pytest
from PIL import Image
from support.checking import expect_code, expect_marked

from tickwright.analyzer import check_folder

MAP = '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">%s</map>'


def test_attributes_and_colours(tmp_path):
    code = """
    WHITE = (1.0, 1.0, 1.0)
    class Mine(tw.Light): ...
    class Hero(tw.Script):
        def on_start(self):
            self.body = self.entity.get(tw.RigidBody)
            self.game.paused = True  #! TW601
            self.time.delta_time += 1  #! TW601
            self.game.is_paused = self.paused = self.game._mine = True
        def update(self):
            sprite = self.entity.get(tw.Sprite)
            sprite.colour = "red"  #! TW601
            self.body.linear_velocity = (0, 0)  #! TW601
            sprite.color = (1.0, 1.0, 1.0)  #! TW602
            sprite.color = "red" if self.hurt else WHITE  #! TW602
            sprite.color = (255, 1, 1.0)
            self.scene.ambient_light = "blak"  #! TW602
            self.tween(sprite, 1, color=(0.5, 0.5, 0.5))  #! TW602
        def draw(self, frame):
            frame.circle((0.5, 0.5), 1.0, (0.2, 0.4, 0.6, 1.0))  #! TW602
        def given(self, box: tw.Collider, light: tw.Light, other):
            box.radius = light.flicker = other.colour = 1
    def build(scene):
        tw.Sprite(color=WHITE)  #! TW602
        tw.Sprite(colour="red")  #! TW601
        tw.ParticleEmitter(color=["red", (1.0, 0.5, 0.0)])  #! TW602
        tw.Sprite(color=(1, 1, 1)), tw.ParticleEmitter(color=["red", (255, 0, 0)]), tw.Color(0, 0, 0)
    """
    scene = '{"entities": [{"components": [\n{"type": "Sprite", "color": [1.0, 1.0, 1.0]}]}]} //! TW503'
    said = " ".join(each.message for each in expect_code(tmp_path, code, {"scenes/a.json": scene}))
    assert all(f"Did you mean {name!r}?" in said for name in ("is_paused", "color", "velocity"))


def test_what_bricks_rely_on(tmp_path):
    scene = """{"entities": [
  {"name": "game", "components": [{"type": "Bricks", "properties": {"score": 0}}]},
  {"name": "ball", "components": ["RigidBody"]},
  {"name": "hero", "components": [{"type": "Bricks", "properties": {"lives": 3}, "rules": [
    {"sensors": [{"type": "Property", "property": "lifes"}, //! TW508
                 {"type": "Property", "property": "game.scor"}, //! TW508
                 {"type": "Property", "property": "gmae.score"}, //! TW508
                 {"type": "Collision", "name": "bal"}, //! TW508
                 {"type": "Near", "property": "worht"}, //! TW508
                 {"type": "Near", "name": "coin", "property": "worth", "label": "close"}],
     "controller": {"type": "Expression", "expression": "close and far"}, //! TW508
     "actuators": [{"type": "Velocity", "x": 1}, //! TW508
                   {"type": "Velocity", "x": 1, "target": "ball"},
                   {"type": "Velocity", "x": 1, "target": "game"}, //! TW508
                   {"type": "Velocity", "x": 1, "target": "@other"},
                   {"type": "Text", "text": "{lives} {x} {game.score} {other.worth}"}, //! TW508
                   {"type": "Sound"}, //! TW508
                   {"type": "Destroy", "target": "boss"}, //! TW508
                   {"type": "Seek", "toward": "@pointer"},
                   {"type": "Message", "subject": "a", "to": "boss"},
                   {"type": "Message", "subject": "a", "to": "bos"}, //! TW508
                   {"type": "State", "state": "a", "target": "ball"}, //! TW508
                   {"type": "AddToProperty", "property": "score"}, //! TW508
                   {"type": "AddToProperty", "property": "score", "target": "game"},
                   {"type": "SetProperty", "property": "won", "target": "game"},
                   {"type": "ComputeProperty", "property": "best", "expression": "best + game.won"}]}]}]},
  {"prefab": "prefabs/coin.json", "components": ["RigidBody", {"type": "Bricks", "properties": {"spin": 1}}]},
  {"prefab": "prefabs/coin.json", "components": [{"type": "Bricks", "rule_changes": [
    {"add": {"actuators": [{"type": "ToggleProperty", "property": "lit"}, //! TW508
                           {"type": "Sound", "path": "none.wav"}]}}]}]}, //! TW505
]}"""
    coin = """{"entities": [{"name": "coin", "components": [{"type": "Bricks", "properties": {"worth": 1},
  "rules": [{"actuators": [{"type": "Velocity"}, {"type": "AddToProperty", "property": "spin"},
    {"type": "Destroy", "target": "boss"},
    {"type": "AddToProperty", "property": "age"}]}]}]}]} //! TW508"""
    files = {"scenes/a.json": scene, "prefabs/coin.json": coin}
    found = expect_marked(tmp_path, files | {"scenes/b.json": '{"entities": [{"name": "boss"}, {}]}'})
    said = " ".join(each.message for each in found)
    assert "Did you mean 'lives'?" in said and "Did you mean 'ball'?" in said and "Add RigidBody" in said


@pytest.mark.parametrize(
    ("brick", "code"),
    [
        ({"type": "Destroy", "target": "bat"}, "scene.spawn(name='bat')"),
        ({"type": "Destroy", "target": "bat7"}, "scene.spawn(name=f'bat{n}')"),
        ({"type": "Destroy", "target": "bat"}, "scene.spawn(name=n)"),
        ({"type": "Destroy", "target": "bat"}, "scene.spawn_prefab(n).name = 'bat'"),
        ({"type": "Velocity"}, "scene.find('a').add(tw.RigidBody())"),
        ({"type": "ToggleProperty", "property": "lit"}, "scene.find('a').get(Bricks).properties['lit'] = 1"),
        ({"type": "ToggleProperty", "property": "lit"}, "own = n.properties; own.update(lit=1)"),
        ({"type": "ToggleProperty", "property": "lit"}, "n.properties.setdefault('lit', 1)"),
        ({"type": "ToggleProperty", "property": "lit"}, "n.properties |= {'lit': 1}"),
        ({"type": "ToggleProperty", "property": "lit"}, "n.properties.update(scene.game.storage.load('a'))"),
        (
            {"type": "ToggleProperty", "property": "lit", "target": "lamp"},
            "scene.spawn(Bricks(properties={'lit': 1}), name='lamp')",
        ),
    ],
)
def test_what_code_provides_is_no_mistake(tmp_path, brick, code):
    scene = json.dumps(
        {"entities": [{"components": [{"type": "Bricks", "rules": [{"actuators": [brick]}]}]}]}
    )
    head = "from tickwright.logic import Bricks\ndef set_up(scene: tw.Scene, n):\n    "
    expect_code(tmp_path, head + code, {"scenes/a.json": scene})
    other = "scene.spawn(name=f'owl{n}').add(tw.Text()); n.properties['dim'] = 1"
    expect_code(tmp_path, head + other, {"scenes/a.json": scene + " //! TW508"})


def test_bricks_written_in_code(tmp_path):
    code = """
    from tickwright.logic import Bricks, Rule, actuators, sensors
    RULES = [
        Rule([sensors.Property("lifes")], []),  #! TW508
        Rule([sensors.Property("lives")], [actuators.Velocity(1)]),  #! TW508
        Rule([sensors.Collision("wall")], [actuators.Destroy(target="nobody")]),  #! TW508
        Rule([sensors.Property(os.name)], [actuators.Destroy(target=os.name)]),
    ]
    def build(scene):
        scene.spawn(tw.Sprite(), Bricks(RULES, properties={"lives": 3}))
        scene.spawn(tw.RigidBody(), Bricks([Rule([], [actuators.Velocity(1)])]))
        scene.spawn(*scene.parts, Bricks([Rule([], [actuators.Text("{a}")])], dict(a=1)))
    """
    expect_code(
        tmp_path, code, {"maps/a.tmx": MAP % '<objectgroup><object id="1" name="wall"/></objectgroup>'}
    )


def test_animations(tmp_path):
    def sheet(name):
        frames = [{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}}]
        tags = [{"name": name, "from": 0, "to": 0}]
        return json.dumps({"frames": frames, "meta": {"image": "a.png", "frameTags": tags}})

    scene = """{"entities": [
  {"name": "bat", "components": [{"type": "Animator", "sheet": "bat.json", "animation": "walk"}]}, //! TW509
  {"components": [{"type": "Animator", "sheet": "hero.json", "animation": "walk"},
  {"type": "Bricks", "rules": [
    {"actuators": [{"type": "Animation", "animation": "walk"}, {"type": "Animation"},
                   {"type": "Animation", "animation": "fly"}, //! TW509
                   {"type": "Animation", "animation": "fly", "target": "bat"},
                   {"type": "Animation", "animation": "fly", "target": "@other"},
                   {"type": "Animation", "animation": "fyl", "target": "@other"}]}]}]}]} //! TW509"""
    code = """
    class Hero(tw.Script):
        def on_start(self):
            self.animator = self.entity.add(tw.Animator("hero.json", "wlak"))  #! TW509
        def update(self):
            self.animator.play("walk" if self.slow else "fly")  #! TW509
            any = self.entity.get(tw.Animator)
            any.play("fly"), any.play("spin"), any.play(self.mood)
            any.play("swim")  #! TW509
            any.animation = "dive"  #! TW509
            try:
                any.play("optional")
            except ValueError:
                pass
    def grid(image):
        return tw.SpriteSheet.from_grid(image, (1, 1), {"spin": [0]})
    """
    Image.new("RGBA", (1, 1)).save(tmp_path / "a.png")
    files = {"scenes/a.json": scene, "hero.json": sheet("walk"), "bat.json": sheet("fly")}
    said = [each.message for each in expect_code(tmp_path, code, files)]
    assert "hero.json has no animation 'wlak'. Did you mean 'walk'?" in said


def test_the_classes_of_maps(tmp_path):
    objects = """<tileset firstgid="1" name="a" tilewidth="8" tileheight="8">
        <tile id="0" type="Coni"/></tileset> <!--! TW510 -->
        <objectgroup>
        <object id="1" class="Spiks"/> <!--! TW510 -->
        <object id="2" type="Spiks"/> <!--! TW510 -->
        <object id="3" class="main:Spike"/> <!--! TW510 -->
        <object id="4" class="spikes"/><object id="5" class="Wall"/><object id="6" class="Spawn"/>
        <object id="7" class="Coin2"/><object id="8" class="Coins"/><object id="9" class="main:Ball"/>
        </objectgroup>"""
    layer = {"type": "objectgroup", "objects": [{"id": 1, "type": "Spiks"}]}
    as_json = {"orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8}
    code = """
    class Spikes(tw.Script): ...
    class Ball(tw.Script): ...
    class Spawner(tw.Script): ...
    class Coin(tw.Script): ...
    def count(level):
        return sum(each.class_name == "Coins" for each in level.objects)
    """
    files = {"maps/a.tmx": MAP % objects, "b.tmj": json.dumps(as_json | {"layers": [layer]}) + " //! TW510"}
    assert "Did you mean 'Spikes'?" in expect_code(tmp_path, code, files)[0].message


@pytest.mark.parametrize("encoding", ["windows-1251", "utf-16", "utf-8"])
def test_a_map_names_its_files_in_the_encoding_that_it_declares(tmp_path, encoding):
    text = MAP % '<imagelayer><image source="лес&amp;.png"/></imagelayer>'
    (tmp_path / "a.tmx").write_bytes(f'<?xml version="1.0" encoding="{encoding}"?>{text}'.encode(encoding))
    expect_marked(tmp_path, {"лес&.png": ""})


def test_a_file_outside_the_folder_is_not_quoted(tmp_path):
    (tmp_path / "diary.json").write_text("dear_diary")
    scene = '{"entities": [{"prefab": "../diary.json"}]}'
    expect_marked(tmp_path / "game", {"scenes/a.json": "{}"})
    (tmp_path / "game/scenes/a.json").write_text(scene)
    [finding] = check_folder(tmp_path / "game")
    assert "not JSON" in finding.message and "dear" not in finding.message
