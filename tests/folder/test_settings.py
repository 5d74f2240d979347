import dataclasses
import json

import jsonschema
import pytest

from tickwright.core.errors import ConfigError
from tickwright.files.spelling import fold
from tickwright.settings import FIELDS, VIEW_FIELDS, Settings, View, schema_of

DEFAULTS = {
    "fixedUpdateRate": 60,
    "maxFixedStepsPerFrame": None,
    "physicsSubsteps": "auto",
    "vSync": True,
    "maxFramesPerSecond": 0,
    "pauseWhenInactive": False,
    "smoothDeltaTime": True,
    "loopMode": "frames",
    "maxSkippedRenders": 5,
    "startScene": "main:build",
    "overlays": [],
    "plugins": [],
    "id": "",
    "title": "Tickwright",
    "windowWidth": 1280,
    "windowHeight": 720,
    "view": None,
    "renderer": "auto",
    "textureFilter": "linear",
    "clearColor": "#0E0F12",
    "inputProfile": "config/input.json",
    "showPerformanceOverlay": False,
}


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "game.json").write_text(text)
        return Settings.load(tmp_path / "game.json")

    return load


def test_defaults(load):
    assert Settings().to_data() == DEFAULTS
    assert load("") == load("{}") == Settings()


def test_the_tables_cover_every_field():
    assert sorted(fold(field.key) for field in FIELDS) == sorted(
        fold(field.name) for field in dataclasses.fields(Settings)
    )
    assert [fold(field.key) for field in VIEW_FIELDS] == [
        fold(field.name) for field in dataclasses.fields(View)
    ]


@pytest.mark.parametrize(
    "key", ["fixedUpdateRate", "FixedUpdateRate", "FIXEDUPDATERATE", "fixed_update_rate", "fixed-update-rate"]
)
@pytest.mark.parametrize("value", ["30", "30.0", '"30"', '" 30.0 "', "3e1"])
def test_keys_and_numbers_as_people_write_them(load, key, value):
    rate = load(f'{{"{key}": {value},}}').fixed_update_rate
    assert rate == 30
    assert type(rate) is int


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ('vSync: "false"', "vsync", False),
        ('v_sync: "False"', "vsync", False),
        ("vsync: 0", "vsync", False),
        ('pauseWhenInactive: "TRUE"', "pause_when_inactive", True),
        ("maxFramesPerSecond: 59.94", "max_frames_per_second", 59.94),
        ('renderer: "Vulkan"', "renderer", "gpu"),
        ('renderer: "skia"', "renderer", "cpu"),
        ('loopMode: "Ticks"', "loop_mode", "ticks"),
        ('overlays: "hud:Hud"', "overlays", ("hud:Hud",)),
        ("title: 2048", "title", "2048"),
        ("clearColor: [255, 0, 0]", "clear_color", "#ff0000"),
        ('clearColor: "Navy"', "clear_color", "#000080"),
        ('clearColor: "102030"', "clear_color", "#102030"),
        (r'startScene: "scenes\\one.json"', "start_scene", "scenes/one.json"),
        ('view: {Width: "320", height: 180, scale_mode: "Crop"}', "view", View(320, 180, "crop")),
        ("view: {width: 640}", "view", View(640, 360)),
        ("windowWidth: 800, windowHeight: 600, view: {}", "view", View(800, 600)),
    ],
)
def test_values_as_people_write_them(load, text, name, value):
    assert getattr(load("{" + text + "}"), name) == value


@pytest.mark.parametrize(
    "value", ["0", "-1", "NaN", "Infinity", "true", "null", '"fast"', '"nan"', "[60]", "1e9", "9" * 400]
)
def test_a_rate_that_cannot_be_meant_is_refused(load, value):
    with pytest.raises(ConfigError, match=r"game\.json: fixedUpdateRate is .* a number from 1 to 10000"):
        load(f'{{"fixedUpdateRate": {value}}}')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{maxFixedStepsPerFrame: 2.5}", "a whole number"),
        ("{physicsSubsteps: 0}", '"auto" or a whole number from 1 to 64'),
        ('{physicsSubsteps: "many"}', '"auto" or a whole number from 1 to 64'),
        ("{maxFramesPerSecond: -1}", "0, or a number"),
        ("{vSync: 2}", "true or false"),
        ('{textureFilter: "nearst"}', "Did you mean 'nearest'"),
        ('{overlays: ["Hud"]}', "hud:Hud"),
        ('{clearColor: "#12345"}', "a colour"),
        ("{clearColor: {r: 1, g: 2, b: 3}}", "a colour"),
        ('{startScene: ""}', "main:build"),
        (r'{startScene: "scenes\title.json"}', "startScene"),
        ("{view: {width: 0}}", r"view\.width is 0"),
        ("{view: [320, 180]}", r"view is \[320, 180\], but must be an object"),
        ("{window_width: 99999}", r"windowWidth \(written 'window_width'\)"),
        ("{vSync: true, vsync: false}", "both 'vSync' and 'vsync'"),
        ("[]", "must be an object"),
        (" " * 2**20 + "{}", "limit of 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_other_refusals_name_the_file_and_the_cause(load, text, message):
    with pytest.raises(ConfigError, match=rf"game\.json.*{message}"):
        load(text)


def test_an_unknown_key_is_a_warning_with_a_suggestion(load, caplog):
    settings = load('{"$schema": "x", "_comment": "y", fixedUpdateRat: 30, view: {scalMode: "crop"}}')
    assert settings.fixed_update_rate == 60
    first, second = caplog.messages
    assert "game.json" in first and "Did you mean 'fixedUpdateRate'" in first
    assert "Did you mean 'scaleMode'" in second


def test_settings_made_in_python_are_checked_and_frozen():
    with pytest.raises(ConfigError, match=r"Settings\.fixed_update_rate is 0"):
        Settings(fixed_update_rate=0)
    with pytest.raises(ConfigError, match=r"View\.scale_mode"):
        View(320, 180, "stretch")
    with pytest.raises(dataclasses.FrozenInstanceError):
        Settings().vsync = False
    assert Settings(view={"width": 320, "height": 180}).view == View(320, 180)


def test_settings_survive_plain_data_and_fit_their_schema():
    settings = Settings(view=View(320, 180, integer_scale=True), overlays=["a:B"], max_frames_per_second=30)
    data = json.loads(json.dumps(settings.to_data()))
    assert Settings.from_data(data) == settings
    validator = jsonschema.Draft202012Validator(schema_of(Settings()))
    assert validator.is_valid(data) and validator.is_valid(DEFAULTS)
    assert not validator.is_valid(data | {"view": {"width": 0}})
