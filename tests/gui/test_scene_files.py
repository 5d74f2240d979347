"""Widgets on entities: in scene files, with bricks, and before `check`."""

import json

import pytest
from support.art import write_image
from support.checking import expect_code, expect_marked
from support.game_folders import write_folder
from support.widgets import drawn, texts

import tickwright as tw
from tickwright import Key, gui
from tickwright.testing import Driver


def entity(name, *components, children=(), **keys):
    parts = [{"type": part} if isinstance(part, str) else part for part in components]
    return {"name": name, "components": parts, "children": list(children), **keys}


def rules(*pairs, **properties):
    listed = [{"sensors": [sensor], "actuators": [actuator]} for sensor, actuator in pairs]
    return {"type": "Bricks", "properties": properties, "rules": listed}


@pytest.fixture
def load(tmp_path):
    games = []

    def load(*entities, files=None):
        scene = {"scenes/main.json": json.dumps({"entities": entities})}
        write_folder(
            tmp_path, {"config/game.json": '{"startScene": "scenes/main.json"}'} | scene | (files or {})
        )
        games.append(tw.Game.load(tmp_path))
        return games[-1], games[-1].scene.gui, Driver(games[-1])

    yield load
    for game in games:
        game.close()


def test_a_file_gives_the_menu_that_code_does(game, load, tmp_path, driver, caplog):
    write_image(tmp_path / "a.png")
    made = gui.Panel(
        gui.Picture("a.png"),
        gui.Row(gui.Button("Play", width="8em"), gui.Choice({"On": 1, "Off": 0}, 0), gui.Choice(["a", "b"])),
        gui.Slider(1, 9, 3, label="Lives"),
        anchor="left",
        offset=(5, 0),
        theme=gui.Theme(font_size=12, accent_color="red", panel_image="a.png", image_border=1),
    )
    game.scene.gui.add(made)
    row = [
        entity("play", {"type": "Button", "text": "Play", "width": "8em"}),
        entity("", {"type": "Choice", "options": {"On": 1, "Off": 0}, "value": 0}),
        entity("", {"type": "Choice", "options": ["a", "b"]}),
    ]
    children = [
        entity("", {"type": "Picture", "image": "a.png"}),
        entity("", "Row", children=row),
        entity("", {"type": "Slider", "value": 3, "minimum": 1, "maximum": 9, "label": "Lives"}),
    ]
    theme = {
        "type": "Theme",
        "fontSize": 12,
        "accent_color": "red",
        "panel_image": "a.png",
        "image_border": 1,
    }
    _, ui, other = load(
        entity("", {"type": "Panel", "anchor": "left"}, theme, children=children, position=[5, 0])
    )
    driver.run(1)
    other.run(1)
    assert ui.find("play").rect.width == 96 and not caplog.messages
    assert drawn(other.game) == drawn(game) and ui.widgets[0].rect == made.rect


def test_widgets_follow_their_entities(game, ui, driver):
    scene = game.scene
    left = scene.spawn(gui.Column(anchor="left"))
    right = scene.spawn()
    a, b = (scene.spawn(gui.Button(name), name=name, parent=right) for name in "ab")
    right.add(gui.Column(anchor="right"))
    assert [each.name for each in right.get(gui.Column).children] == ["a", "b"]
    a.remove(a.get(gui.Button))
    a.add(gui.Label("again"))
    assert [each.name for each in right.get(gui.Column).children] == ["a", "b"]
    b.parent, b.name = left, "moved"
    left.x += 30
    driver.run(1)
    assert ui.find("moved").parent is left.get(gui.Column) and ui.find("moved").rect.x == 42
    ui.find("moved").remove()
    right.destroy()
    assert not b.is_alive and ui.widgets == (left.get(gui.Column),)
    with pytest.raises(ValueError, match="child entity"):
        left.add(gui.Label())


def test_only_the_file_s_texts_are_translated(load):
    po = 'msgid "Play"\nmsgstr "Los"\n\nmsgid "Easy"\nmsgstr "Leicht"\n'
    row = [
        entity("name", {"type": "Label", "text": "Play"}),
        entity("", {"type": "Button", "text": "Play"}),
        entity("mode", {"type": "Choice", "options": ["Easy"]}),
        entity("", {"type": "Label", "text": "{ :-} {x}"}),
    ]
    game, ui, driver = load(entity("", "Row", children=row), files={"locale/de.po": po})
    game.locale = "de"
    driver.run(1)
    ui.find("name").text = "Play"
    driver.run(1)
    assert texts(game) == ["Play", "Los", "Leicht", "{ :-} {x}"] and ui.find("mode").value == "Easy"


@pytest.mark.parametrize("fps", [20, 144])
def test_bricks_react_to_widgets_and_change_them(load, fps):
    add = {"type": "AddToProperty", "property": "clicks"}
    bricks = rules(
        ({"type": "Widget", "target": "add"}, add),
        (
            {"type": "Widget", "event": "change", "target": "lives"},
            {"type": "Widget", "action": "disable", "target": "add"},
        ),
        ("Always", {"type": "Text", "text": "{clicks} of {lives.value}, {who.value}", "target": "label"}),
        ("Always", {"type": "WidgetValue", "expression": "clicks / 4", "target": "bar"}),
        ({"type": "Widget", "event": "back"}, {"type": "Visibility", "action": "hide"}),
        clicks=0,
    )
    children = [
        entity("add", "Button"),
        entity("lives", {"type": "Slider", "maximum": 9, "step": 1}),
        entity("who", {"type": "TextField", "text": "[b]"}),
        entity("label", {"type": "Label", "markup": True}),
        entity("bar", "Bar"),
    ]
    game, ui, driver = load(entity("menu", "Panel", bricks, children=children))
    driver.run(5, fps)
    for keys in ([Key.ENTER, Key.ENTER], [Key.DOWN, Key.RIGHT]):
        for key in keys:
            driver.tap(key)
        driver.run(8, fps)
    assert ui.find("label").text == f"2 of 1, {tw.escape_markup('[b]')}" and ui.find("bar").value == 0.5
    assert not ui.find("add").enabled
    driver.tap(Key.ESCAPE)
    driver.run(5, fps)
    assert texts(game) == [] and ui.find("label").visible


@pytest.mark.parametrize(
    ("part", "error", "words"),
    [
        ({"type": "Button", "width": "wide"}, tw.ConfigError, "12em"),
        ({"type": "Button", "anchor": "centre"}, tw.ConfigError, "center"),
        ({"type": "Picture", "image": "gone.png"}, tw.AssetError, "gone.png"),
        ({"type": "Theme", "font": "gone.ttf"}, tw.AssetError, "gone.ttf"),
    ],
)
def test_a_mistake_names_the_file_and_the_entity(load, part, error, words):
    with pytest.raises(error, match=f"scenes/main.json: entity 'menu'.*{words}"):
        load(entity("menu", part))


def test_check_reads_widgets_in_files(tmp_path):
    scene = """{"entities": [
        {"name": "play", "components": [{"type": "Button", "image": "gone.png"}]}, //! TW505
        {"components": [{"type": "Theme", "font": ["gone.ttf"]}]}, //! TW505
        {"components": [{"type": "Rebind", "action": "Jmp"}]}, //! TW504
        {"components": [{"type": "Label", "width": "wide"}]}, //! TW503
        {"components": [{"type": "Bricks", "rules": [
            {"sensors": [{"type": "Widget", "target": "play"}],
             "actuators": [{"type": "Text", "target": "play", "text": "{play.value}"}]},
            {"sensors": [{"type": "Widget", "target": "plya"}]}, //! TW508
            {"sensors": [{"type": "Widget"}]}, //! TW508
        ]}]},
    ]}"""
    expect_marked(tmp_path, {"scenes/menu.json": scene})


def test_check_reads_widgets_in_code(tmp_path):
    code = """
        from tickwright import gui

        def save():
            time.sleep(1)  #! TW101

        async def leave():
            await tw.wait_realtime(1)

        def build(scene):
            scene.gui.add(gui.Column(gui.Button("Save", save), gui.Button("Leave", on_click=leave)))
            label = scene.gui.add(gui.Label(lambda: scene.name))
            label.colour = "red"  #! TW601
            scene.gui.theme = gui.Theme(press_sound="gone.wav")  #! TW505
            gui.Picture("gone.png")  #! TW505
            gui.Rebind("Jmp")  #! TW504
    """
    expect_code(tmp_path, code)
