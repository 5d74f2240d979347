"""A game's settings: what `config/game.json` holds."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from tickwright.fields.kinds import (
    Choice,
    Colour,
    Flag,
    Kind,
    ListOf,
    Number,
    OrNone,
    Reference,
    Text,
    read_object,
    read_value,
)
from tickwright.files.jsonfile import read_json

MAX_CONFIG_BYTES = 2**20


class Field(NamedTuple):
    """One setting: its name in Python, its key in the file, what it may be, and what it does."""

    name: str
    key: str
    kind: Kind
    description: str


def _check(target: object, fields: tuple[Field, ...]) -> None:
    for name, _, kind, _ in fields:
        where = f"{type(target).__name__}.{name}"
        object.__setattr__(target, name, read_value(kind, getattr(target, name), where))


def _read(data: Any, fields: tuple[Field, ...], where: str, prefix: str) -> dict[str, Any]:
    found = read_object(data, [field.key for field in fields], where)
    values = {}
    for name, key, kind, _ in fields:
        if key in found:
            written, value = found[key]
            label = prefix + key + ("" if written == key else f" (written {written!r})")
            values[name] = value if name == "view" else read_value(kind, value, label)
    return values


def object_schema(fields: tuple[Field, ...], defaults: object) -> dict[str, Any]:
    """Return the JSON Schema of an object with these fields, as in `object_schema(FIELDS, Settings())`."""
    values = _write(defaults, fields)
    properties = {
        key: kind.schema | {"description": description, "default": values[key]}
        for _, key, kind, description in fields
    }
    return {"type": "object", "properties": properties}


def _write(source: object, fields: tuple[Field, ...]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for name, key, _, _ in fields:
        value = getattr(source, name)
        if isinstance(value, View):
            value = _write(value, VIEW_FIELDS)
        data[key] = list(value) if isinstance(value, tuple) else value
    return data


_SIZE = Number(1, 16384, whole=True)
_PACKAGE = r"[A-Za-z]\w*(\.[A-Za-z]\w*)*"

VIEW_FIELDS = (
    Field("width", "width", _SIZE, "The width that the game is designed for, in units."),
    Field("height", "height", _SIZE, "The height that the game is designed for, in units."),
    Field(
        "scale_mode",
        "scaleMode",
        Choice(("fit", "expand", "crop", "none")),
        "In a window of another shape: fit adds borders, expand shows more, crop shows less, "
        "none does not scale.",
    ),
    Field("integer_scale", "integerScale", Flag(), "Scale by whole numbers only, for pixel art."),
    Field("border_color", "borderColor", Colour(), "The colour of the window outside the view."),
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
        _check(self, VIEW_FIELDS)


class _OptionalView:
    allowed = "a View or None"

    @property
    def schema(self) -> dict[str, Any]:
        return object_schema(VIEW_FIELDS, View()) | {"type": ["object", "null"]}

    def read(self, value: Any) -> View | None:
        if isinstance(value, Mapping):
            return View(**_read(value, VIEW_FIELDS, "Settings.view", "Settings.view."))
        if value is None or isinstance(value, View):
            return value
        raise ValueError


FIELDS = (
    Field("fixed_update_rate", "fixedUpdateRate", Number(1, 10000), "Fixed steps in a second of game time."),
    Field(
        "max_fixed_steps_per_frame",
        "maxFixedStepsPerFrame",
        OrNone(Number(1, 10000, whole=True)),
        "The most fixed steps that one frame runs. The rest are dropped. "
        "Unset, it is 5 at the default rate and speed, and grows with both.",
    ),
    Field("vsync", "vSync", Flag(), "Run one frame for each refresh of the display."),
    Field(
        "max_frames_per_second",
        "maxFramesPerSecond",
        Number(1, 10000, or_zero=True),
        "The frame limit. 0 is no limit.",
    ),
    Field("pause_when_inactive", "pauseWhenInactive", Flag(), "Stop time while the window has no focus."),
    Field("smooth_delta_time", "smoothDeltaTime", Flag(), "With VSync, snap frame times to whole refreshes."),
    Field(
        "loop_mode",
        "loopMode",
        Choice(("frames", "ticks")),
        'With "ticks", every frame is exactly one fixed step.',
    ),
    Field(
        "max_skipped_renders",
        "maxSkippedRenders",
        Number(0, 1000, whole=True),
        'In "ticks" mode, how many frames running may go undrawn to catch up.',
    ),
    Field(
        "start_scene",
        "startScene",
        Reference('a function such as "main:build", or the path of a scene file or Tiled map'),
        'A function ("module:name"), a scene file or a Tiled map.',
    ),
    Field(
        "overlays",
        "overlays",
        ListOf(Reference('a class such as "hud:Hud"', "[^:]+:[^:]+"), 64),
        'The overlay classes ("module:Class"), from bottom to top.',
    ),
    Field(
        "plugins",
        "plugins",
        ListOf(Reference('the name that imports a package, such as "tickwright_health"', _PACKAGE), 64),
        'The installed packages whose components and bricks the game\'s files may name, as "package:Class".',
    ),
    Field(
        "id",
        "id",
        Text(),
        "What tells this game from all others, and names the folder of its saves. Never change it. "
        "By default, the title.",
    ),
    Field("title", "title", Text(), "The window's title. By default, the game folder's name."),
    Field("window_width", "windowWidth", _SIZE, "The window's width at the start, in logical pixels."),
    Field("window_height", "windowHeight", _SIZE, "The window's height at the start, in logical pixels."),
    Field("view", "view", _OptionalView(), "The size that the game is designed for, and its scaling."),
    Field(
        "renderer",
        "renderer",
        Choice(("auto", "gpu", "cpu"), {"vulkan": "gpu", "skia": "cpu"}),
        '"auto" takes the GPU renderer where it works, and the CPU one elsewhere.',
    ),
    Field(
        "texture_filter",
        "textureFilter",
        Choice(("linear", "nearest")),
        'How scaled images are sampled. "nearest" keeps pixel art sharp.',
    ),
    Field("clear_color", "clearColor", Colour(), "The colour behind everything."),
    Field(
        "input_profile",
        "inputProfile",
        Reference('a path such as "config/input.json"'),
        "The file that holds the input actions.",
    ),
    Field(
        "show_performance_overlay",
        "showPerformanceOverlay",
        Flag(),
        "Start with the performance overlay shown.",
    ),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A game's settings: the keys of `config/game.json`, in snake_case. They never change.

    A value that cannot be meant raises `ConfigError`. `dataclasses.replace` makes a changed copy.
    """

    fixed_update_rate: float = 60
    max_fixed_steps_per_frame: int | None = None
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
        _check(self, FIELDS)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Settings:
        """Read a `game.json`, or raise `ConfigError` with the file, the key and what is allowed.

        An unknown key is logged as a warning that suggests the nearest known one.
        """
        return cls.from_data(read_json(path, empty={}, max_bytes=MAX_CONFIG_BYTES), os.fspath(path))

    @classmethod
    def from_data(cls, data: Any, source: str = "settings", *, title: str = "Tickwright") -> Settings:
        """Read what a `game.json` holds. `source` names it in messages; `title` is used if it has none."""
        values = _read(data, FIELDS, source, f"{source}: ")
        values["title"] = values.get("title") or title
        if values.get("view") is not None:
            view = _read(values["view"], VIEW_FIELDS, f"{source}: view", f"{source}: view.")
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
        return _write(self, FIELDS)
