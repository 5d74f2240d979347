"""The example plug-in, installed as a package, in every place where a game can use it."""
# ruff: noqa: F811

import ast
import json
import sys

import jsonschema
import pytest
from support.checking import expect_marked
from support.editor_game import open_editor  # noqa: F401
from support.game_folders import write_folder
from support.plugins import EXAMPLE, HEALTH, embers, rewrite, site  # noqa: F401
from support.recordings import command, file_of, recording  # noqa: F401

import tickwright as tw
from tickwright import extend
from tickwright.analyzer import check_folder
from tickwright.testing import Driver

LISTED = '{"plugins": ["tickwright_health"]}'
MAP = """<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">
<objectgroup name="things"><object id="1" name="crate" class="%s" x="0" y="0">
<properties><property name="Maximum" type="int" value="30"/></properties>
</object></objectgroup></map>"""


def health_of(game, name):
    return game.scene.find(name).get(sys.modules["tickwright_health"].Health)


def walk_into_the_embers(driver):
    driver.press(tw.Key.RIGHT)
    driver.run(40)
    driver.release(tw.Key.RIGHT)


def test_it_uses_only_exported_names():
    nodes = [node for file in EXAMPLE.glob("src/**/*.py") for node in ast.walk(ast.parse(file.read_text()))]
    used = set()
    for node in nodes:
        match node:
            case ast.Import(names):
                assert {(a.name, a.asname) for a in names if "tickwright" in a.name} <= {("tickwright", "tw")}
            case ast.ImportFrom(module, names) if module.partition(".")[0] == "tickwright":
                used |= {f"{module}.{alias.name}" for alias in names}
            case ast.Attribute(ast.Name("tw"), name):
                used.add(f"tickwright.{name}")
            case ast.Attribute(_, name):
                assert not name.startswith("_") or name.endswith("__")
    exported = {f"{module.__name__}.{name}" for module in (tw, extend) for name in module.__all__}
    assert {"tickwright.Component", "tickwright.extend.Actuator"} <= used <= exported


def test_a_scene_file_uses_its_component_subsystem_and_bricks(embers, caplog):
    with tw.Game.load(embers) as game:
        driver, hero = Driver(game), game.scene.find("hero")
        walk_into_the_embers(driver)
        assert 75 < health_of(game, "hero").points < 77  # one hit, and then grace and healing
        picture = driver.screenshot()
        assert (picture[..., :3] == (0x6B, 0xE5, 0x85)).all(axis=-1).any()
        driver.run_until(lambda: not hero.is_alive, 300)
        assert health_of(game, "hero").points == 100
    assert caplog.text == ""


def test_a_map_uses_its_component(embers):
    write_folder(embers, {"good.tmx": MAP % HEALTH, "bad.tmx": MAP % "tickwright_health:Helth"})
    with tw.Game.load(embers) as game:
        game.scene.load_map("good.tmx")
        assert health_of(game, "crate").points == 30
        with pytest.raises(tw.AssetError, match=r"bad\.tmx.*Did you mean 'Health'"):
            game.scene.load_map("bad.tmx")


def test_a_play_replays_and_a_changed_value_is_noticed(embers, command):
    with recording(embers) as driver:
        walk_into_the_embers(driver)
    assert command("replay", embers, file_of(embers), "--headless")[0] == 0
    rewrite(embers / "scenes/main.json", '"points": 25', '"points": 26')
    status, said = command("replay", embers, file_of(embers), "--headless")
    assert status == 1 and "damage" in said


def test_a_recording_cannot_allow_a_package(embers, command):
    with recording(embers) as driver:
        driver.run(2)
    rewrite(embers / "config/game.json", '"plugins": ["tickwright_health"],', "")
    for name in [name for name in sys.modules if name.startswith("tickwright_health")]:
        del sys.modules[name]
    status, said = command("replay", embers, file_of(embers), "--headless")
    assert status == 1 and 'add "plugins": ["tickwright_health"]' in said
    assert "tickwright_health" not in sys.modules


def test_a_maps_label_may_begin_like_an_installed_package(embers, caplog):
    write_folder(embers, {"level.tmx": MAP % "rich:chest"})
    with tw.Game.load(embers) as game:
        game.scene.load_map("level.tmx")
    assert (check_folder(embers), caplog.text) == ([], "")


def test_a_package_that_is_not_listed_is_never_imported(embers, caplog):
    rewrite(embers / "config/game.json", '"plugins": ["tickwright_health"],', "")
    write_folder(embers, {"level.tmx": MAP % HEALTH})
    with tw.Game.load(embers) as game:
        game.scene.load_map("level.tmx")
    findings = [each.message for each in check_folder(embers)]
    for messages in (caplog.messages, findings):
        assert len([each for each in messages if 'add "plugins": ["tickwright_health"]' in each]) == 4
    assert "tickwright_health" not in sys.modules


@pytest.mark.parametrize(
    "name",
    ["kit:Sprite", "kit:tw.Sprite", "kit:work", "kit:Plain", "kit:Base", "kit:_Hidden", "kit.inner:Gear"],
)
def test_files_reach_only_the_components_that_a_package_offers(site, tmp_path, caplog, name):
    kit = """
        import tickwright as tw
        from tickwright import Sprite
        def work(): raise SystemExit
        class Plain: pass
        class Base(tw.Component, abstract=True): pass
        class _Hidden(Base): pass
        class Gear(Base): pass
    """
    write_folder(site, {"kit/__init__.py": kit, "kit/inner.py": "raise SystemExit"})
    files = {
        "config/game.json": '{"plugins": "kit", "startScene": "main.json"}',
        "main.json": json.dumps({"entities": [{"name": "it", "components": [name, "kit:Gear"]}]}),
    }
    with tw.Game.load(write_folder(tmp_path / "game", files)) as game:
        assert [type(part).__name__ for part in game.scene.find("it").components] == ["Gear"]
    assert "left out of the scene" in caplog.text


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent_kit", "not installed"), ("this", "part of Python"), ("tickwright-health", "name that imports")],
)
def test_a_plugin_that_cannot_be_used_stops_the_game_and_is_found_by_check(tmp_path, name, cause):
    files = {"config/game.json": f'{{"plugins": ["{name}"]}} //! TW501'}
    [finding] = expect_marked(tmp_path, files)
    assert cause in finding.message
    with pytest.raises(tw.ConfigError, match=rf"game\.json.*{cause}"):
        tw.Game.load(tmp_path)


def test_check_reports_a_plugin_that_fails_once(embers, site):
    (site / "tickwright_health/bricks.py").write_text("1 / 0")
    assert [(each.code, "ZeroDivisionError" in each.message) for each in check_folder(embers)] == [
        ("TW501", True)
    ]
    with pytest.raises(ZeroDivisionError):
        tw.Game.load(embers)


def test_check_never_imports_the_games_folder_as_a_plugin(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)  # as under "python -m tickwright check ."
    ran = f"open({str(tmp_path / 'ran')!r}, 'w')"
    files = {"config/game.json": '{"plugins": ["inner",\n"beside"]} //! TW501'}
    expect_marked(tmp_path, files | {"scripts/inner.py": ran, "beside.py": ran})
    assert not (tmp_path / "ran").exists()


def test_check_knows_its_names_values_and_files(embers, tmp_path):
    assert check_folder(embers) == []
    scene = """{"entities": [
        {"components": [{"type": "tickwright_health:Helth"}]}, //! TW503
        {"components": [{"type": "tickwright_health:Health", "grace": "long"}]}, //! TW503
        {"components": [{"type": "tickwright_health:Health", "hurt_sound": "none.wav"}]}, //! TW505
        {"components": [{"type": "Bricks", "rules": [{"sensors": "Always",
            "actuators": {"type": "tickwright_health:Hurt", "points": -1}}]}]}, //! TW503
        {"components": [{"type": "Bricks", "rules": [{
            "sensors": [{"type": "tickwright_health:Hurt"}], //! TW503
            "actuators": [{"type": "tickwright_health:Hurt"}]}]}]}, //! TW508
    ]}"""
    main = """
        from tickwright_health import Health

        def build(scene):
            health = Health(hurt_sound="one.wav")  #! TW505
            health.hurt_sound = "two.wav"  #! TW505
    """
    level = (MAP % "tickwright_health:Hurt").replace('y="0">', 'y="0"> <!--! TW510 -->')
    files = {"config/game.json": LISTED, "scenes/a.json": scene, "scripts/main.py": main, "a.tmx": level}
    expect_marked(tmp_path / "faulty", files)


def test_check_reads_what_the_games_own_classes_declare(tmp_path):
    wind = """
        import time
        import tickwright as tw
        from tickwright.extend import Actuator, Subsystem

        class Wind(Subsystem):
            def on_logic(self):
                time.sleep(1)  #! TW101

        class Sail(tw.Component, assets={"flap": "sound"}):
            flap: str = ""

        class Gust(Actuator):
            pass
    """
    scene = """{"entities": [{"components": [
        {"type": "wind:Sail", "flap": "none.wav"}, //! TW505
        {"type": "Bricks", "rules": [{"sensors": "Always", "actuators": [
            "wind:Gust",
            "wind:Gale"]}]}]}]} //! TW503
    """
    expect_marked(tmp_path, {"scripts/wind.py": wind, "scenes/a.json": scene})


def test_the_schemas_have_its_fields(embers, command):
    assert command("schemas", embers)[0] == 0
    validator = jsonschema.Draft202012Validator(
        json.loads((embers / ".schemas/scene.schema.json").read_bytes())
    )
    text = (embers / "scenes/main.json").read_text("utf-8")
    assert validator.is_valid(json.loads(text))
    for field in ("grace", "points"):
        assert not validator.is_valid(json.loads(text.replace(f'"{field}"', '"other"')))


def test_the_editor_offers_its_component_and_bricks_without_importing_it(embers, open_editor, qtbot):
    def offered(button):
        button.menu().aboutToShow.emit()
        return {item.text(): item for item in button.menu().actions()}

    editor = open_editor(embers)
    editor.session.select(["hero"])
    qtbot.waitUntil(lambda: editor.project.catalogue.is_ready, timeout=60_000)
    assert editor.project.catalogue.icon_of(HEALTH).startswith("M12 20")
    assert not offered(editor.inspector.adder)[HEALTH].isEnabled()
    assert editor.inspector.cards[0].form.rows["hurt_sound"].field._kinds == ("sound",)
    [hurt] = editor.bricks.cards[0].bricks["actuators"]
    assert hurt.mistake.text() == "" and hurt.summary.text() == "25"

    editor.session.select(["embers"])
    offered(editor.inspector.adder)[HEALTH].trigger()
    editor.bricks.add_rule()
    offered(editor.bricks.cards[0].adders["actuators"])["tickwright_health:Hurt"].trigger()
    [hurt] = editor.bricks.cards[0].bricks["actuators"]
    assert list(hurt.form.rows) == ["points", "target"]
    editor.problems._plan(editor.session.outline)
    assert editor.problems.issues == []
    editor.documents.save()
    assert "tickwright_health" not in sys.modules
    with tw.Game.load(embers) as game:
        Driver(game).run(3)
        assert health_of(game, "embers").points == 90
