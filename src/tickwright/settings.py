"""A game's settings: what `config/game.json` holds."""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tickwright.fields.compound import ListOf
from tickwright.fields.kinds import Choice, Colour, Flag, Kind, Number, Reference, Schema, Text, to_data
from tickwright.fields.objects import match_keys, object_schema, warn_of_keys
from tickwright.fields.where import Where
from tickwright.files.jsonfile import read_json
from tickwright.files.spelling import fold

MAX_CONFIG_BYTES = 2**20
MOST_SUBSTEPS = 64


class Setting(NamedTuple):
    """A key of the file, what it may be, and what it does. Its attribute has the same name in snake_case."""

    key: str
    kind: Kind
    description: str


def _table(cls: type) -> dict[str, Setting]:
    """Return the settings of `Settings` or `View`, by the names of their attributes."""
    by_key = {fold(each.key): each for each in (VIEW_FIELDS if issubclass(cls, View) else FIELDS)}
    return {f.name: by_key[fold(f.name)] for f in dataclasses.fields(cls) if fold(f.name) in by_key}


def _check(target: object) -> None:
    for name, (_, kind, _) in _table(type(target)).items():
        object.__setattr__(target, name, kind.read(getattr(target, name), f"{type(target).__name__}.{name}"))


def _read(cls: type, data: Any, where: Where) -> dict[str, Any]:
    keys = tuple(each.key for each in _table(cls).values())
    found, others = match_keys(data, keys, where)
    warn_of_keys(others, keys, where)
    values = {}
    for name, (key, kind, _) in _table(cls).items():
        if written := found.get(key):
            label = "." * bool(where.subject) + key + ("" if written == key else f" (written {written!r})")
            values[name] = (
                data[written] if name == "view" else kind.read(data[written], where.then(label, written))
            )
    return values


def _write(source: object) -> dict[str, Any]:
    values = {each.key: getattr(source, name) for name, each in _table(type(source)).items()}
    return {
        key: _write(value) if isinstance(value, View) else to_data(value) for key, value in values.items()
    }


def schema_of(defaults: Settings | View) -> Schema:
    """Return the JSON Schema of `game.json`, or of the view in it."""
    values, table = _write(defaults), _table(type(defaults)).values()
    return object_schema(
        {key: kind.schema | {"description": words, "default": values[key]} for key, kind, words in table}
    )


_SIZE = Number(1, 16384, whole=True)
_LINE = Text(256, one_line=True)
_PACKAGE = r"[A-Za-z]\w*(\.[A-Za-z]\w*)*"

VIEW_FIELDS = (
    Setting("width", _SIZE, "The width that the game is designed for, in units."),
    Setting("height", _SIZE, "The height that the game is designed for, in units."),
    Setting(
        "scaleMode",
        Choice(("fit", "expand", "crop", "none")),
        "In a window of another shape: fit adds borders, expand shows more, crop shows less, "
        "none does not scale.",
    ),
    Setting("integerScale", Flag(), "Scale by whole numbers only, for pixel art."),
    Setting("borderColor", Colour(as_text=True), "The colour of the window outside the view."),
)


@dataclass(frozen=True)
class View:
    """The size that a game is designed for, and how that is scaled to the window.

    A value that cannot be meant raises `ConfigError`.
    """

    width: int = 1280
    height: int = 720
    scale_mode: Literal["fit", "expand", "crop", "none"] = "fit"
    integer_scale: bool = False
    border_color: str = "#000000"

    def __post_init__(self) -> None:
        _check(self)


class _OptionalView(Kind):
    allowed = "a View or None"

    def _convert(self, value: Any, where: Where) -> View | None:
        if isinstance(value, Mapping):
            return View(**_read(View, value, where))
        if value is None or isinstance(value, View):
            return value
        raise ValueError

    def _schema(self) -> Schema:
        return schema_of(View()) | {"type": ["object", "null"]}


class _Substeps(Kind):
    _count = Number(1, MOST_SUBSTEPS, whole=True)
    allowed = f'"auto" or {_count.allowed}'

    def _convert(self, value: Any, where: Where) -> Any:
        return (
            "auto" if isinstance(value, str) and fold(value) == "auto" else self._count._convert(value, where)
        )

    def _schema(self) -> Schema:
        return {"anyOf": [{"const": "auto"}, self._count._schema()]}


GROUPS = {
    "Game": (
        Setting("title", _LINE, "The window's title. By default, the game folder's name."),
        Setting(
            "id",
            _LINE,
            "What tells this game from all others, and names the folder of its saves. Never change it. "
            "By default, the title.",
        ),
        Setting(
            "startScene",
            Reference('a function such as "main:build", or the path of a scene file or Tiled map'),
            'A function ("module:name"), a scene file or a Tiled map.',
        ),
        Setting(
            "inputProfile",
            Reference('a path such as "config/input.json"'),
            "The file that holds the input actions.",
        ),
        Setting(
            "overlays",
            ListOf(Reference('a class such as "hud:Hud"', "[^:]+:[^:]+"), 64),
            'The overlay classes ("module:Class"), from bottom to top.',
        ),
        Setting(
            "plugins",
            ListOf(Reference('the name that imports a package, such as "tickwright_health"', _PACKAGE), 64),
            "The installed packages whose components and bricks the game's files may name, "
            'as "package:Class".',
        ),
    ),
    "Window": (
        Setting("windowWidth", _SIZE, "The window's width at the start, in logical pixels."),
        Setting("windowHeight", _SIZE, "The window's height at the start, in logical pixels."),
        Setting("view", _OptionalView(), "The size that the game is designed for, and its scaling."),
    ),
    "Drawing": (
        Setting("clearColor", Colour(as_text=True), "The colour behind everything."),
        Setting(
            "textureFilter",
            Choice(("linear", "nearest")),
            'How scaled images are sampled. "nearest" keeps pixel art sharp.',
        ),
        Setting(
            "renderer",
            Choice(("auto", "gpu", "cpu"), {"vulkan": "gpu", "skia": "cpu"}),
            '"auto" takes the faster renderer that can draw all that the game shows.',
        ),
        Setting("showPerformanceOverlay", Flag(), "Start with the performance overlay shown."),
    ),
    "Time": (
        Setting("fixedUpdateRate", Number(1, 10000), "Fixed steps in a second of game time."),
        Setting(
            "maxFixedStepsPerFrame",
            Number(1, 10000, whole=True, optional=True),
            "The most fixed steps that one frame runs. The rest are dropped. "
            "Unset, it is 5 at the default rate and speed, and grows with both.",
        ),
        Setting(
            "physicsSubsteps",
            _Substeps(),
            'How many parts physics solves a fixed step in. "auto" takes as many as stacks and joints need.',
        ),
        Setting("vSync", Flag(), "Run one frame for each refresh of the display."),
        Setting("maxFramesPerSecond", Number(1, 10000, or_zero=True), "The frame limit. 0 is no limit."),
        Setting("pauseWhenInactive", Flag(), "Stop time while the window has no focus."),
        Setting("smoothDeltaTime", Flag(), "With VSync, snap frame times to whole refreshes."),
        Setting(
            "loopMode", Choice(("frames", "ticks")), 'With "ticks", every frame is exactly one fixed step.'
        ),
        Setting(
            "maxSkippedRenders",
            Number(0, 1000, whole=True),
            'In "ticks" mode, how many frames running may go undrawn to catch up.',
        ),
    ),
}
"""The settings under the headings that the editor gives them."""
FIELDS = tuple(setting for group in GROUPS.values() for setting in group)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A game's settings: the keys of `config/game.json`, in snake_case. They never change.

    A value that cannot be meant raises `ConfigError`. `dataclasses.replace` makes a changed copy.
    """

    fixed_update_rate: float = 60
    max_fixed_steps_per_frame: int | None = None
    physics_substeps: int | Literal["auto"] = "auto"
    vsync: bool = True
    max_frames_per_second: float = 0
    pause_when_inactive: bool = False
    smooth_delta_time: bool = True
    loop_mode: Literal["frames", "ticks"] = "frames"
    max_skipped_renders: int = 5
    start_scene: str = "main:build"
    overlays: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    id: str = ""
    title: str = "Tickwright"
    window_width: int = 1280
    window_height: int = 720
    view: View | None = None
    renderer: Literal["auto", "gpu", "cpu"] = "auto"
    texture_filter: Literal["linear", "nearest"] = "linear"
    clear_color: str = "#0E0F12"
    input_profile: str = "config/input.json"
    show_performance_overlay: bool = False

    def __post_init__(self) -> None:
        _check(self)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Settings:
        """Read a `game.json`, or raise `ConfigError` with the file, the key and what is allowed.

        An unknown key is logged as a warning that suggests the nearest known one.
        """
        return cls.from_data(read_json(path, empty={}, max_bytes=MAX_CONFIG_BYTES), os.fspath(path))

    @classmethod
    def from_data(cls, data: Any, source: str = "settings", *, title: str = "Tickwright") -> Settings:
        """Read what a `game.json` holds. `source` names it in messages; `title` is used if it has none."""
        values = _read(cls, data, Where(source))
        values["title"] = values.get("title") or title
        if values.get("view") is not None:
            view = _read(View, values["view"], Where(source).at("view"))
            width = values.get("window_width", cls.window_width)
            height = values.get("window_height", cls.window_height)
            # A size that is left out follows the window's shape.
            scale = view["width"] / width if "width" in view else view.get("height", height) / height
            for name, size in (("width", width), ("height", height)):
                view.setdefault(name, min(max(round(size * scale), 1), _SIZE.maximum))
            values["view"] = View(**view)
        return cls(**values)

    def to_data(self) -> dict[str, Any]:
        """Return the settings as a `game.json` holds them. `from_data` gives them back."""
        return _write(self)
