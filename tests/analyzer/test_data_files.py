"""Settings, actions, scene files and assets."""

import pytest
from support.checking import expect_code, expect_marked

ACTIONS = '{"actions": {"Jump": ["Space"], "Run": [{"type": "axis", "negative": "A", "positive": "D"}]}}'


def places(findings):
    return [(each.line, each.column) for each in findings]


def test_every_bad_setting_is_found_at_its_key(tmp_path, caplog):
    settings = """{
  "title": "fixedUpdateRate", /* "vSync": 3 */
  "fixed_update_rate": 0, //! TW501
  windowWidht: 3, //! TW501
  "view": {
    "width": 320,
    "scaleMode": "fitt", //! TW501
    "hieght": 3, //! TW501
  },
  "loopMode": "never", // noqa: TW501
  "startScene": "main:biuld", //! TW501
  "overlays": [
    "hud:Hud",
    "hud:Plain", //! TW501
    "hdu:Hud", //! TW501
  ],
}"""
    hud = "from tickwright.ui import Overlay\nclass Hud(Overlay): pass\nclass Plain: pass"
    found = expect_marked(tmp_path, {"config/game.json": settings, "ui/hud.py": hud})
    assert places(found) == [(3, 3), (4, 3), (7, 5), (8, 5), (11, 17), (14, 5), (15, 5)]
    assert "'windowWidth'" in found[1].message and "'build'" in found[4].message
    assert not caplog.records


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("config/game.json", '{\n"title": "a"\n"vSync": true} //! TW501'),
        ("config/game.json", "[1] //! TW501"),
        ("config/game.json", '{\n"inputProfile": "config/keys.json"} //! TW501'),
        ("config/game.json", '{\n"startScene": "scenes/none.json"} //! TW505'),
        ("config/game.json", '{\n"startScene": "scripts/main.py:build"} //! TW501'),
        ("config/game.json", '{\n"startScene": "main"} //! TW501'),
        ("config/game.json.txt", "{} //! TW501"),
        ("config/input.json", '{"actions": {\n"a": [}} //! TW502'),
        ("scripts/main.py", "def biuld(scene): pass  #! TW501"),
        ("scripts/other.py", "import tickwright as tw\ntw.Settings(vsync=False, window_width=-1)  #! TW501"),
        ("scenes/a.json", '{"entities": [\n{"name": "a",,}]} //! TW503'),
        ("scenes/a.json", '{"entities": [\n{"name": "a",\n"position": "x"}]} //! TW503'),
        ("scenes/dialogue.json", '{"lines": ["The game keeps its own data here."]}'),
        ("maps/a.tmx", "<map> <!--! TW507 -->"),
        ("config/game.json", ""),
    ],
)
def test_one_bad_file(tmp_path, name, text):
    expect_marked(tmp_path, {name: text})


def test_every_bad_binding_is_found_and_its_action_still_counts(tmp_path):
    profile = """{"actions": {
  "Jump": {"kind": "button", "bindings": [
    {"type": "key", "key": "Space"},
    {"type": "key", "key": "Spcae"} //! TW502
  ]},
  "Run": {
    "kind": "axes"}, //! TW502
}}"""
    code = "def build(scene):\n    scene.game.input.axis('Run'), scene.game.input.is_down('Jump')"
    assert places(expect_code(tmp_path, code, {"config/input.json": profile})) == [(4, 21), (7, 5)]


def test_unknown_actions(tmp_path):
    code = """
    from tickwright.logic import sensors
    FIRE = "Fire"  #! TW504

    class Player(tw.Script):
        def update(self):
            self.input.was_pressed("Jmup")  #! TW504
            self.input.gamepad(1).axis("Walk")  #! TW504
            self.input.vector("Run")  #! TW504
            self.input.is_down("Space")  #! TW504
            self.input.is_down(FIRE)
            sensors.Action("Duck")  #! TW504
            self.input.is_down("Jump"), self.input.axis("Run"), self.input.axis("Jump")
            self.input.is_down("Dash"), self.input.is_down(self.any), self.plot.axis("equal")
            self.input.is_down(f"Slot{self.n}")
        def optional(self):
            if "Cheat" in self.input.actions:
                self.input.is_down("Cheat")

    def build(scene):
        for name in ("Dash", "Roll"):
            scene.game.input.define(name, "X")
    """
    found = expect_code(tmp_path, code, {"config/input.json": ACTIONS})
    assert "Did you mean 'Jump'?" in found[1].message
    assert "use axis()" in found[3].message and "tw.Key.SPACE" in found[4].message


def test_actions_with_computed_names_could_be_any(tmp_path):
    code = """
    def build(scene):
        for n in range(3):
            scene.game.input.define(f"Slot{n}", str(n))
        scene.game.input.is_down("Slot1")
    """
    expect_code(tmp_path, code)


def test_missing_assets(tmp_path):
    code = """
    ART = "art/"

    class Base(tw.Script):
        picture = "set by each subclass"
        def on_start(self):
            self.entity.add(tw.Sprite(self.picture))
            self.say("sounds/none.wav")  #! TW505
            self.entity.get(tw.Sprite).image = "art/gone.png"  #! TW505
        def say(self, path):
            self.game.audio.play(path)
    class Hero(Base):
        picture = "art/hero.png"
    class Ghost(Base):
        picture = "art/ghost.png"  #! TW505

    def build(scene):
        tw.Sprite("art/hreo.png")  #! TW505
        tw.Sprite(image="Art/Hero.png")  #! TW506
        tw.Sprite(f"{ART}none.png")  #! TW505
        tw.Text("art/none.png", font="a.ttf")  #! TW505
        tw.Animator("art/none.json")  #! TW505
        scene.load_map("maps/none.tmx")  #! TW505
        scene.spawn_prefab("prefabs/none.json")  #! TW505
        scene.game.scenes.add("menu", "scenes/none.json")  #! TW505
        tw.Sprite("art\\\\hero.png"), tw.Sprite(ART + "hero.png"), tw.Sprite("art/hero.json#idle")
        tw.Sprite(size=(1, 1)), tw.Sprite(f"art/{scene.name}.png"), scene.game.scenes.add("menu")
        scene.find("a").get(tw.Animator).play("walk")
        try:
            scene.game.assets.load("mods/extra.png")
        except tw.AssetError:
            pass
    """
    sheet = '{"frames": [], "meta": {"image": "C:\\\\Users\\\\ada\\\\hero.png"}}'
    found = expect_code(tmp_path, code, {"art/hero.png": "", "art/hero.json": sheet})
    assert "Did you mean 'art/hero.png'?" in found[3].message
    assert "Write 'art/hero.png'" in found[4].message


def test_files_that_maps_and_sheets_name(tmp_path):
    files = {
        "art/tiles.png": "",
        "art/hero.json": '{"frames": [],\n"meta": {"image": "gone.png"}} //! TW505',
        "maps/a.tmx": """<map>
            <tileset firstgid="1" source="a.tsx"/>
            <tileset firstgid="9" source="gone.tsx"/> <!--! TW505 -->
            <!-- <tileset source="old.tsx"/> -->
            <objectgroup><object id="1" template="gone.tx"/></objectgroup> <!--! TW505 -->
            </map>""",
        "maps/a.tsx": '<tileset>\n<image source="../art/Tiles.png"/> <!--! TW506 -->\n</tileset>',
        "maps/b.tmj": """{"properties": [{"name": "a", "value": {"source": "a book"}}],
            "tilesets": [{"image": "..\\/art\\/tiles.png"},
            {"image": "gone.png"}]} //! TW505""",
    }
    expect_code(tmp_path, "tw.Animator('art/hero.json')", files)


def test_scene_files_and_bricks(tmp_path):
    scene = """{
  "music": "sounds/none.ogg", //! TW505
  "gravty": [0, 1], //! TW503
  "systems": [{"type": "main:Player"}], //! TW503
  "entities": [
    {"name": "a", "components": [
      {"type": "Sprite", "image": "art/none.png"}, //! TW505
      {"type": "Sprit"}, //! TW503
      {"type": "Light",
       "radius": "wide"}, //! TW503
      {"type": "main:Player", "Speed": 3,
       "sped": 3}, //! TW503
      {"type": "main:Palyer"}, //! TW503
    ]},
    {"name": "a", "components": [{"type": "Bricks", "rules": [
      {"sensors": [{"type": "Action", "action": "Jump"}]},
      {"sensors": [{"type": "Action", "action": "Fly"}], //! TW504
       "controller": {"type": "Python", "function": "main:decide"},
       "actuators": [{"type": "Sound", "path": "none.wav"}, //! TW505
                     {"type": "Spawn", "prefab": "prefabs/none.json"}, //! TW505
                     {"type": "Scene", "action": "replace", "path": "main:level"}]},
      {"controller": {"type": "Python", "function": "main:none"}}, //! TW503
      {"sensors": [{"type": "Always"},
                   {"type": "Keybord"}]}, //! TW503
      {"sensors": [{"type": "Keyboard",
                    "key": "Spcae"}]}, //! TW503
    ]}]},
    {"prefab": "things/lamp.json"},
    {"prefab": "things/lamp.json"},
    {"prefab": "things/none.json"}, //! TW505
  ]
}"""
    code = """
    class Player(tw.Script):
        speed: float = 1
    def decide(entity, levels):
        time.sleep(1)  #! TW101
    def level(scene):
        random.random()  #! TW301
    """
    files = {
        "scenes/level.json": scene,
        "things/lamp.json": '{"entities": [{"components": [\n{"type": "Light", "colour": 1}]}]} //! TW503',
        "config/input.json": ACTIONS,
    }
    expect_code(tmp_path, code, files)


def test_prefabs_that_contain_each_other(tmp_path):
    files = {
        "prefabs/a.json": '{"entities": [{"children": [\n{"prefab": "prefabs/b.json"}]}]} //! TW503',
        "prefabs/b.json": '{"entities": [{"children": [\n{"prefab": "prefabs/a.json"}]}]} //! TW503',
    }
    assert "contain each other" in expect_marked(tmp_path, files)[0].message
