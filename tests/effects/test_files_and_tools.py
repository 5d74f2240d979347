# ruff: noqa: F811

import json
import sys

import pytest
from support.checking import expect_code, expect_marked
from support.editor_game import editor, open_editor  # noqa: F401
from support.game_folders import write_folder
from support.tiled import objects, properties, thing, write_map

import tickwright as tw
from tickwright.analyzer.shaders import ShaderCheck
from tickwright.editor.panels.cameras import add_camera
from tickwright.editor.play.live.outlines import entities_at, outline_of
from tickwright.frame.packet import CameraView, Packet, ScenePacket
from tickwright.frame.viewport import Viewport
from tickwright.renderers import items
from tickwright.scene_files.reader import scene_from_data
from tickwright.world.entity import world_of

HEAD = "fn effect(color: vec4f, uv: vec2f) -> vec4f {\n"
INK = "var<uniform> ink: Color = Color(0, 1, 0, 1);\n" + HEAD + "return vec4f(ink.rgb * level, 1);\n}"
SCENE = """{"camera": {"effects": [{"type": "ColorGrade", "brightness": 0.5}, {"shader": "swap.wgsl"}]},
"entities": [{"position": [10, 10], "components": [{"type": "Sprite", "flash": 0.5, "flashColor": "black",
  "material": {"shader": "ink.wgsl", "level": 0.8, "ink": "#ff0000"}}]}]}"""


def test_scene_files_and_prefabs_set_materials_and_effects(show, tmp_path):
    files = {"ink.wgsl": INK, "swap.wgsl": HEAD + "return color.bgra; }", "scenes/main.json": SCENE}
    files["prefabs/one.json"] = SCENE
    files["config/game.json"] = json.dumps({"startScene": "scenes/main.json"})
    with tw.Game.load(write_folder(tmp_path, files)) as game:
        assert show(game)[10, 10].tolist() == pytest.approx((0, 0, 51), abs=1)
        one, two = (game.scene.spawn_prefab("prefabs/one.json").get(tw.Sprite).material for _ in range(2))
        one.level = 0
        assert two.level == 0.8


def test_a_maps_properties_set_materials(game, tmp_path):
    class Ghost(tw.Script):
        look: tw.Material | None = None

    (tmp_path / "ink.wgsl").write_text(INK)
    flat = {"material": ("file", "ink.wgsl"), "material.level": 0.5, "material.ink": ("color", "#ff0000ff")}
    things = (
        thing(1, properties(**flat), gid=1, name="flat"),
        thing(2, properties(material="wood"), gid=1, name="wood"),
        thing(3, properties(look={"shader": ("file", "ink.wgsl"), "level": 1}), name="ghost", type="Ghost"),
    )
    game.scene.load_map(write_map(tmp_path, objects(*things)), classes={"Ghost": Ghost})
    assert game.scene.find("flat").get(tw.Sprite).material.uniforms == {"level": 0.5, "ink": (0, 0, 255, 255)}
    assert game.scene.find("wood").get(tw.Sprite).material is None
    assert game.scene.find("ghost").get(Ghost).look.level == 1


CODE = """
def build(scene, strength):
    tw.Material("ink.wgsl", level=1, ink=tw.Color(1, 2, 3))
    tw.Material("ink.wgsl", level=strength, inc="red")  #! TW802
    tw.Material("ink.wgsl", level=1, ink=2)  #! TW802
    tw.Material("missing.wgsl")  #! TW505
    tw.Material("masked.wgsl", mask="missing.png")  #! TW505
    tw.Material("masked.wgsl", mask=strength)
    tw.Material("typo.wgsl")
    tw.Material("types.wgsl")
    late = tw.Material("late.wgsl")
    late.speed = 3
    late.sped = 3  #! TW802
    scene.tween(late, "speed", to=1, duration=1)
    scene.tween(late, "spede", to=1, duration=1)  #! TW802
    scene.spawn(tw.Sprite()).get(tw.Sprite).material = "gone.wgsl"  #! TW505
    tw.effects.Bloom(strenght=2)  #! TW601
"""


@pytest.mark.parametrize("has_driver", [True, False])
def test_check_finds_mistakes_with_and_without_a_driver(tmp_path, monkeypatch, has_driver):
    if not has_driver:
        monkeypatch.setattr(ShaderCheck, "_programs", None)
    files = {
        "ink.wgsl": INK,
        "masked.wgsl": HEAD + "return sample(mask, uv); }",
        "late.wgsl": HEAD + "return color * speed; }",
        "typo.wgsl": HEAD + "return colr; //! TW801\n}",
        "types.wgsl": HEAD + "return color + uv; " + "//! TW801" * has_driver + "\n}",
        "unnamed.wgsl": HEAD + "let x = 1.0 //! TW801\nreturn color; }",
    }
    expect_code(tmp_path, CODE, files)


def test_check_reads_scene_files(tmp_path):
    scene = """{"camera": {"effects": [
      "missing.wgsl", //! TW505
      {"type": "Blom"}]}, //! TW503
    "entities": [{"components": [{"type": "Sprite", "material": {"shader": "ink.wgsl", "level": 1,
      "inc": "red"}}]}]} //! TW802"""
    expect_marked(tmp_path, {"ink.wgsl": INK, "scenes/main.json": scene})


def test_check_finds_the_cameras_that_would_stop_a_scene_from_loading(tmp_path):
    scene = """{"camera": {"zoom": 0}, //! TW503
    "cameras": [{"size": [9, 9], "shown_on": {"entity": "tv"}, "smoothing": -1},
      {"size": [9, 9], "shown_on": {"entity": "card"}},
      {"shown_on": {"entity": "tv"}}, //! TW503
      {"size": [9, 9], "shown_on": {"entity": "bare"}}, //! TW503
      {"follow": {"entity": "tv"}, "smoothing": -1}, //! TW503
      {"follow": {"entity": "tv"}, "dead_zone": [3, -1]}, //! TW503
      {"layers": [99999999999]}, //! TW503
      {"bounds": [0, 0, -5, 5]}], //! TW503
    "entities": [{"id": "tv", "components": [{"type": "sprite"}]}, {"id": "bare"},
      {"id": "card", "components": [{"type": "Picture"}]}]}"""
    expect_marked(tmp_path, {"scenes/main.json": scene})


LOOKS = """import tickwright as tw
GLOW, EDGES = tw.Material("ink.wgsl", level=0), tw.effects.Vignette(0)
"""
MAIN = """import tickwright as tw
import looks
class Hero(tw.Script):
    skin = tw.Material("ink.wgsl", level=0.5)
def build(scene):
    scene.spawn(tw.Sprite(material=looks.GLOW), name="lamp")
    scene.spawn(tw.Sprite(material=Hero.skin), Hero(), name="hero")
    scene.camera.effects = [looks.EDGES]
"""


def test_materials_and_effects_that_a_module_or_a_class_names_are_the_same_after_a_load(tmp_path):
    files = {"ink.wgsl": INK, "scripts/looks.py": LOOKS, "scripts/main.py": MAIN}
    with tw.Game.load(write_folder(tmp_path / "old", files)) as game:
        sys.modules["looks"].GLOW.level, sys.modules["looks"].EDGES.strength = 0.75, 0.25
        data = game.capture().to_data()
    files["scripts/looks.py"] = LOOKS.replace("level=0", "level=0, ink='red'")
    with tw.Game.load(write_folder(tmp_path / "patched", files)) as game:
        looks = sys.modules["looks"]
        looks.GLOW.ink, looks.GLOW.later = "blue", 1
        game.restore(tw.GameState.from_data(data))
        lamp, hero = (game.scene.find(name).get(tw.Sprite).material for name in ("lamp", "hero"))
        assert lamp is looks.GLOW and lamp.uniforms == {"level": 0.75, "ink": tw.Color.parse("red")}
        assert game.scene.camera.effects[0] is looks.EDGES and looks.EDGES.strength == 0.25
        assert hero is sys.modules["main"].Hero.skin
    files["scripts/moved.py"] = files.pop("scripts/looks.py")
    files["scripts/main.py"] = MAIN.replace("import looks", "import moved as looks")
    with tw.Game.load(write_folder(tmp_path / "renamed", files)) as game:
        game.restore(tw.GameState.from_data(data))
        assert game.scene.find("lamp").get(tw.Sprite).material.level == 0.75


def test_a_click_in_a_paused_play_picks_only_what_that_camera_shows(game):
    scene, viewport = game.scene, Viewport.of(None, 120, 80)
    hero, marker = (scene.spawn(tw.Sprite(size=(8, 8), layer=layer), position=(60, 40)) for layer in (0, 50))
    scene.camera.hidden_layers = [50]
    scene.add_camera((0.75, 0, 0.25, 0.25))
    game.tick(1 / 60)
    assert entities_at([world_of(scene)], viewport, (0.5, 0.5)) == [hero]
    assert entities_at([world_of(scene)], viewport, (0.875, 0.125)) == [marker, hero]
    assert [len(outline_of(each, viewport)) for each in (hero, marker)] == [2, 1]


def test_the_inspector_edits_uniforms_and_effects(editor, qtbot, tmp_path):
    (tmp_path / "ink.wgsl").write_text(INK)
    session = editor.session
    effects = editor.inspector.cameras[0].form.rows["effects"].field
    effects.adder.click()
    line = effects.rows[0][2].values.rows["radius"][1].line
    line.selectAll()
    qtbot.keyClicks(line, "12")
    assert session.document.settings["camera"]["effects"] == ({"type": "Bloom", "radius": 12},)

    session.select(["hero"])
    field = editor.inspector.cards[0].form.rows["material"].field
    field.path.commit("ink.wgsl")
    assert list(field.uniforms.rows) == ["ink", "level"] and field.uniforms.rows["ink"][1].value == "#00ff00"
    field.uniforms.rows["level"][1].commit(0.5)
    written = session.outline.entities["hero"].components[0].fields["material"]
    assert written == {"shader": "ink.wgsl", "level": 0.5}
    picture = editor.viewport.scene_view.preview.render(20, 20, 1, tw.Vec2(100, 100), 1, False)
    assert picture[10, 10].tolist() == pytest.approx((0, 128, 0, 255), abs=1)

    session.select([])
    add_camera(editor.project)
    editor.inspector.cameras[1].form.rows["size"].field.commit((64, 48))
    assert session.document.settings["cameras"] == ({"size": (64, 48)},)  # and so it fills its image
    preview, one = editor.viewport.scene_view.preview, {"size": [20, 30], "shown_on": {"entity": "hat"}}
    for part in ("Sprite", "Picture"):
        written = {"cameras": [one], "entities": [{"id": "hat", "components": [{"type": part}]}]}
        session.edit("Replace", lambda _outline, written=written: scene_from_data(written, "main.json"))
        preview.sync()
        assert preview.boxes["hat"][0].size == (20, 30)


def test_one_registration_teaches_both_renderers_a_kind_of_item(gpu, cpu, monkeypatch):
    class Cross:
        x, y, color, layer, flags = 10, 10, (255, 0, 0, 255), 0, 0

    monkeypatch.setattr(items, "_DRAWINGS", dict(items._DRAWINGS))

    @items.draws(Cross)
    def _cross(rows, cross):
        for turn in (0, 90):
            rows.add_box(cross, cross.x, cross.y, 12, 2, turn)

    packet = Packet(Viewport.of(None, 20, 20), [ScenePacket([CameraView(10, 10)], [Cross()])])
    assert [(each.render(packet)[..., 0] == 255).sum() for each in (gpu, cpu)] == [44, 44]
