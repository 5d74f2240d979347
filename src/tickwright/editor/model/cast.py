"""The presets that a game is made of: a hero, an enemy, a coin and the like, with their rules.

They know each other by the property "player" and the message "hurt", so any of them can be renamed or copied.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tickwright.assets.cache import Cache
from tickwright.assets.image import Image
from tickwright.core.errors import TickwrightError
from tickwright.editor.model.parts import Slot
from tickwright.editor.model.rule_list import BRICKS
from tickwright.files.paths import locate
from tickwright.files.spelling import fold
from tickwright.folder.game_folder import read_input_profile
from tickwright.scene_files.cameras import cameras_in

if TYPE_CHECKING:
    from tickwright.editor.model.project import Project

Data = dict[str, Any]
_SMALL_VIEW = 400
"""A game that shows fewer pixels than this from top to bottom has small text, and with no map small tiles."""


def _of(type: str, **fields: Any) -> Data:
    return {"type": type, **fields}


def _rule(name: str, sensors: list[Data], *actuators: Data, controller: str = "And") -> Data:
    return {"name": name, "sensors": sensors, "controller": _of(controller), "actuators": list(actuators)}


_ALWAYS = [_of("Always")]
_TOUCHED = _of("Collision", property="player")
_HURT = _of("Message", subject="hurt")


class Setup:
    """What a preset takes from the project: its actions, its art, its scenes and its size of things."""

    def __init__(self, project: Project) -> None:
        self._project, settings = project, project.session.settings
        self._kinds: dict[str, str] = {}
        with contextlib.suppress(TickwrightError):
            actions = read_input_profile(project.folder, settings).actions
            self._kinds = {name: each.kind for name, each in actions.items()}
        zoom = cameras_in(project.session.document)[0].lookup("zoom")
        height = settings.view.height if settings.view else settings.window_height
        self.scale = 1 if height < _SMALL_VIEW * (zoom if isinstance(zoom, int | float) else 1) else 2
        self.tile = max(4, round(min(project.implied(None, "map:", "tile_size") or [16 * self.scale])))

    @cached_property
    def score(self) -> tuple[str, Data]:
        """The kept property that counts coins, which may be the project's own, and its declaration."""
        kept: Data = {}
        for entity in (*self._project.session.outline.entities.values(), *self._project.entities_in_files()):
            if isinstance(declared := BRICKS.fields_in(entity.components).lookup("kept"), dict):
                kept = {**declared, **kept}
        name = next((each for each in ("score", "coins", "points") if each in kept), "score")
        return name, {name: kept.get(name, 0)}

    @cached_property
    def is_top_down(self) -> bool:
        """Whether the scene's hero is seen from above."""
        return any(
            Slot("Walker").fields_in(entity.components).lookup("top_down") is True
            and isinstance(own := BRICKS.fields_in(entity.components).lookup("properties"), dict)
            and "player" in own
            for entity in self._project.session.outline.entities.values()
        )

    def action(self, names: str, *kinds: str, or_any: bool = False) -> str:
        """Return the project's action of one of some names and kinds, or else nothing."""
        fitting = [name for name, kind in self._kinds.items() if kind in kinds]
        named = [each for name in names.split() for each in fitting if fold(each) == name]
        return next(iter(named + fitting * or_any), "")

    def body(self, names: str, size: tuple[float, float], color: str, **collider: Any) -> list[Data]:
        """Return a picture and a collider: the project's art of such a name, or a box of `size` tiles."""
        library = self._project.library
        for name in names.split():
            for path in (*library.paths("sheet"), *library.paths("image")):
                if fold(PurePosixPath(path).stem) == name:
                    with contextlib.suppress(TickwrightError):
                        return self._drawn(path, collider)
        width, height = (round(side * self.tile) for side in size)
        return [
            _of("Sprite", size=(width, height), color=color),
            _of("BoxCollider", width=width, height=height, **collider),
        ]

    def _drawn(self, path: str, collider: Data) -> list[Data]:
        project = self._project
        if project.library.kind_of(path) == "sheet":
            sheet = project.sheet(path)
            first = {"animation": next(iter(sheet.animations))} if sheet.animations else {}
            picture, image = _of("Animator", sheet=path, **first), sheet[0]
        else:
            picture = _of("Sprite", image=path)
            image = Cache(project.folder).get(locate(project.folder, path), Image).value
        left, top, right, bottom = 0, 0, image.width, image.height
        if (seen := image.pixels[..., 3] > 0).any() and seen.shape == (bottom, right):
            rows, columns = np.flatnonzero(seen.any(1)), np.flatnonzero(seen.any(0))
            left, top, right, bottom = map(int, (columns[0], rows[0], columns[-1] + 1, rows[-1] + 1))
        width = right - left
        if not collider.get("trigger"):  # a tail or an arm must not keep it out of a gap of its own size
            width = round(0.75 * (min(width, self.tile) if width <= 1.5 * self.tile else width))
        # The box stays in the middle from side to side, since a picture that is flipped leaves it as it is.
        down = (top + bottom - image.height) / 2
        offset = {"offset": (0, down)} if down else {}
        return [picture, _of("BoxCollider", width=width, height=bottom - top, **offset, **collider)]

    def go_to(self, *, is_start: bool) -> Data:
        """Return the brick that goes to the first scene, or to the one after this. With none, it restarts."""
        session, scenes = self._project.session, self._project.library.paths("scene")
        start = session.settings.start_scene
        others = sorted(
            set(scenes) - {session.path}, key=lambda path: (path == start, path < (session.path or ""), path)
        )
        choices = [start] if is_start and start in scenes else others
        return _of("Scene", **({"action": "replace", "path": choices[0]} if choices else {}), fade=0.3)


def _walking(action: str, *directions: str) -> list[Data]:
    if action:
        return [_rule("Walk", _ALWAYS, _of("Walk", action=action))]
    return [
        _rule(f"Walk {way}", [_of("Keyboard", key=way.upper())], _of("Walk", direction=way))
        for way in directions
    ]


def _hero(setup: Setup, walker: Data, rules: list[Data], ends: list[Data]) -> list[Data]:
    # The state makes one ending of several hurts.
    hurt = _rule("Be hurt", ends, _of("State", state="hurt"), controller="Or")
    again = _rule("Start again", _ALWAYS, _of("Scene", fade=0.2)) | {"states": ["hurt"]}
    return [
        *setup.body("hero player", (0.75, 0.875), "#ffc857"),
        walker,
        _of("CameraTarget"),
        _of("Bricks", rules=[*rules, hurt, again], properties={"player": True}),
    ]


def _platformer_hero(setup: Setup) -> list[Data]:
    def pressed(names: str, key: str) -> list[Data]:
        action = setup.action(names, "button")
        return [_of("Action", action=action) if action else _of("Keyboard", key=key)]

    rules = [
        *_walking(setup.action("run move walk", "axis", "vector", or_any=True), "left", "right"),
        _rule("Jump", pressed("jump", "SPACE"), _of("Jump")),
        _rule("Drop through", pressed("drop down", "DOWN"), _of("Drop")),
    ]
    walker = _of("Walker", speed=8 * setup.tile, jump_height=round(3.5 * setup.tile))
    return _hero(setup, walker, rules, [_HURT, _of("Outside")])


def _top_down_hero(setup: Setup) -> list[Data]:
    rules = _walking(setup.action("move walk", "vector", or_any=True), "left", "right", "up", "down")
    return _hero(setup, _of("Walker", speed=6 * setup.tile, top_down=True), rules, [_HURT])


def _enemy(setup: Setup) -> list[Data]:
    stomped = _of("Grounded", side="ceiling", property="player")
    blocked = [_of("Grounded", side="wall"), _of("Grounded", side="ledge")]
    rules = [
        _rule("Patrol", _ALWAYS, _of("Walk")),
        _rule("Turn back", blocked, _of("Turn"), controller="Or"),
        _rule("Be stomped", [stomped], _of("Bounce", height=2 * setup.tile, target="@other"), _of("Destroy")),
        _rule("Hurt", [_TOUCHED, stomped | {"invert": True}], _HURT),
    ]
    walker = _of("Walker", speed=2 * setup.tile, jump_height=round(3.5 * setup.tile))
    if setup.is_top_down:
        walker = _of("Walker", speed=2 * setup.tile, top_down=True)
        rules[1:] = _rule("Turn back", blocked[:1], _of("Turn")), _rule("Hurt", [_TOUCHED], _HURT)
    return [*setup.body("enemy slime", (0.875, 0.625), "#e5604d"), walker, _of("Bricks", rules=rules)]


def _coin(setup: Setup) -> list[Data]:
    score, kept = setup.score
    rule = _rule("Be collected", [_TOUCHED], _of("AddToProperty", property=score), _of("Destroy"))
    body = setup.body("coin gem", (0.5, 0.5), "#ffe066", trigger=True)
    return [*body, _of("Bricks", rules=[rule], kept=kept)]


def _spikes(setup: Setup) -> list[Data]:
    body = setup.body("spikes spike", (1, 0.375), "#c9ced9", trigger=True)
    return [*body, _of("Bricks", rules=[_rule("Hurt", [_TOUCHED], _HURT)])]


def _door(setup: Setup) -> list[Data]:
    brick = setup.go_to(is_start=False)
    rule = _rule("Go on" if "path" in brick else "Go on: choose a scene as the path", [_TOUCHED], brick)
    return [*setup.body("door exit", (1, 1.5), "#6fcf97", trigger=True), _of("Bricks", rules=[rule])]


def _legible(setup: Setup) -> Data:
    """Return a theme in which text can be read on any background."""
    return _of("Theme", weight=700, text_outline=setup.scale)


def _score(setup: Setup) -> list[Data]:
    score, kept = setup.score
    label = _of(
        "Label", text=f"{score.title()} 0", anchor="top_left", offset=(8 * setup.scale, 4 * setup.scale)
    )
    rule = _rule("Show", _ALWAYS, _of("Text", text=f"{score.title()} {{{score}}}"))
    return [label, _legible(setup), _of("Bricks", rules=[rule], kept=kept)]


def _ending(setup: Setup) -> list[Data]:
    score, kept = setup.score
    text = f"You win!\n{score.title()} {{{score}}}\nPress any key"
    asked = [_of("Delay", ticks=30), _of("Keyboard")]
    rules = [
        _rule("Show", _ALWAYS, _of("Text", text=text)),
        _rule("New game", asked, _of("ResetProperties"), setup.go_to(is_start=True)),
    ]
    label = _of("Label", text=text.format(**kept), size="2em", anchor="center", align="center")
    return [label, _legible(setup), _of("Bricks", rules=rules, kept=kept)]


class Role(NamedTuple):
    name: str
    icon: str
    parts: Callable[[Setup], list[Data]]


CAST = {
    "Platformer hero": Role("hero", "character", _platformer_hero),
    "Top-down hero": Role("hero", "character", _top_down_hero),
    "Enemy": Role("enemy", "M4 19v-6a8 8 0 0 1 16 0v6zM8 11l2.5 2M16 11l-2.5 2", _enemy),
    "Coin": Role("coin", "M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0zM12 8.5v7", _coin),
    "Spikes": Role("spikes", "M3 19l3-11 3 11 3-11 3 11 3-11 3 11z", _spikes),
    "Door": Role("door", "M6 21V3h12v18M3 21h18M14.5 12v1", _door),
    "Score": Role("score", "text", _score),
    "Win screen": Role("ending", "flag", _ending),
}
