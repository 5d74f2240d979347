"""Checking `game.json` and `input.json` with the engine's own readers, one key at a time."""

from __future__ import annotations

import contextlib
import logging
import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tickwright.analyzer.json_files import JsonFile, open_json
from tickwright.analyzer.report import Place, Report
from tickwright.core.errors import ConfigError
from tickwright.core.faults import logger
from tickwright.files.mistakes import Mistake, mistake_in
from tickwright.files.paths import locate
from tickwright.files.spelling import fold
from tickwright.folder.game_folder import SETTINGS_FILE, read_input_profile, read_settings
from tickwright.input.profile import InputProfile
from tickwright.settings import MAX_CONFIG_BYTES, Settings


@dataclass
class Config:
    """What the rest of the check needs from the two files. A bad value is left out."""

    start_scene: tuple[str, Place | None] | None = (Settings.start_scene, None)
    """With no place when it is the default."""
    overlays: list[tuple[str, Place]] = field(default_factory=list)
    plugins: list[tuple[str, Place]] = field(default_factory=list)
    actions: dict[str, str] | None = field(default_factory=dict)
    """The kind of each action, "" if it is in doubt. None when even the names are."""


@contextlib.contextmanager
def complaints() -> Iterator[list[Mistake]]:
    """Collect the warnings that this thread logs, in place of showing them, and a `ConfigError`."""
    said: list[Mistake] = []
    thread = threading.get_ident()

    def keep(record: logging.LogRecord) -> bool:
        if record.thread == thread:
            said.append(getattr(record, "mistake", None) or Mistake("", record.getMessage(), ""))
        return record.thread != thread

    logger.addFilter(keep)
    try:
        yield said
    except ConfigError as error:
        said.append(mistake_in(error))
    finally:
        logger.removeFilter(keep)


def check_config(report: Report) -> Config:
    config = Config()
    file = report.folder / SETTINGS_FILE
    profile, named_at = Settings.input_profile, Place(file)
    if not os.path.lexists(file):
        _report_misplaced(lambda: read_settings(report.folder), "TW501", report)
    elif (opened := open_json(file, "TW501", report, MAX_CONFIG_BYTES)) is None:
        return Config(None, actions=None)
    else:
        good = _check_parts(opened, Settings.from_data, "view", "TW501", report)
        if node := opened.root.get("startScene"):
            given = good.get(node.key)
            config.start_scene = (given.start_scene, opened.place(node)) if given else None
        for key, listed in (("overlays", config.overlays), ("plugins", config.plugins)):
            if (node := opened.root.get(key)) and good.get(node.key):
                places = [opened.place(item) for item in opened.root.items(key)]
                listed += zip(getattr(good[node.key], key), places, strict=False)
        if node := opened.root.get("inputProfile"):
            if not good.get(node.key):
                config.actions = None
                return config
            profile, named_at = good[node.key].input_profile, opened.place(node)
    config.actions = _check_profile(profile, named_at, report)
    return config


def _check_profile(name: str, named_at: Place, report: Report) -> dict[str, str] | None:
    file = locate(report.folder, name)
    if not os.path.lexists(file):
        if name == Settings.input_profile:
            is_misplaced = _report_misplaced(
                lambda: read_input_profile(report.folder, Settings()), "TW502", report
            )
            return None if is_misplaced else {}
        report.add(named_at, "TW501", f"inputProfile names {name}, but there is no such file.")
        return None
    opened = open_json(file, "TW502", report, MAX_CONFIG_BYTES)
    if opened is None:
        return None
    good = _check_parts(opened, InputProfile.from_data, "actions", "TW502", report)
    written = opened.root.get("actions")
    if written is None or not written.is_object:
        return None if opened.data else {}
    kinds: dict[str, str] = {}
    for action in written.children:
        read = good.get((written.key, action.key))
        kinds |= {name: each.kind for name, each in read.actions.items()} if read else {action.key: ""}
    return kinds


def _report_misplaced(read: Callable[[], object], code: str, report: Report) -> bool:
    with complaints() as said:
        read()
    for mistake in said:
        report.add(Place(Path(mistake.file)), code, f"This file{mistake.detail}")
    return bool(said)


def _check_parts(
    opened: JsonFile, read: Callable[[Any, str], Any], nested: str, code: str, report: Report
) -> dict[object, Any]:
    """Read each key alone, and each in `nested`, so that one mistake does not hide the next.

    Returns what each gave, or None, by its key or its pair of keys.
    """
    good: dict[object, Any] = {}

    def attempt(data: Any) -> Any:
        result = None
        with complaints() as said:
            result = read(data, str(opened.file))
        for mistake in said:
            place = opened.place(opened.root.follow(mistake.path), of_key=True)
            report.add(place, code, mistake.cause, subject=str(mistake.path))
        return result

    data = opened.data
    for key, value in data.items() if isinstance(data, dict) else ():
        for inner, item in value.items() if fold(key) == nested and isinstance(value, dict) else ():
            good[key, inner] = attempt({key: {inner: item}})
        good[key] = attempt({key: value})
    attempt(data)
    return good
