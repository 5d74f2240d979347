"""`tickwright schemas`."""

import codecs
import contextlib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from tickwright.core.errors import ConfigError, TickwrightError
from tickwright.core.faults import logger
from tickwright.core.terminal import say
from tickwright.export.layout import MANIFEST
from tickwright.files.atomic import write_atomically
from tickwright.files.jsonfile import read_json
from tickwright.files.outputs import FileKind, Output
from tickwright.files.paths import locate
from tickwright.files.textfile import decode, read_bytes
from tickwright.folder.game_folder import SETTINGS_FILE, find_folder, read_plugins, read_settings

_OPENING = re.compile(r"(?:\s|(?://|#)[^\r\n]*+|/\*.*?\*/)*+\{(?P<gap>\s*+)(?P<end>\}?)", re.DOTALL)
_SCHEMA = FileKind("Tickwright schema", rb"\s*\{.*Written by 'tickwright schemas'")
_MARKS = {codecs.BOM_UTF8: "utf_8", codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}
"""The encoding that writes text back as it was after each byte-order mark."""
_MAX_BYTES = 32 << 20


def schemas(folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder.")] = Path()) -> None:
    """Write or refresh a game's JSON Schemas, and name them in its files, for completion in text editors."""
    from tickwright.game.schemas import FOLDER, schema_files, schema_path

    root = find_folder(folder)
    files = dict(_described_files(root))
    if not files and not (root / "scripts").is_dir():
        raise TickwrightError(f"{folder} is no game folder: it has no config/game.json, scenes or scripts.")
    written = schema_files(read_plugins(root).classes())
    texts = {Output(root / path, _SCHEMA, make_folder=True): text for path, text in written.items()}
    for output, text in texts.items():
        output.write(text)
    say(f"Wrote the schemas to {folder / FOLDER}")
    for file, kind in files.items():
        reference = Path(os.path.relpath(root / schema_path(kind), file.parent)).as_posix()
        try:
            if _name_schema(file, reference):
                say(f'Added "$schema" to {folder / file.relative_to(root)}')
        except OSError as error:
            raise TickwrightError(f"{file}: {error.strerror}.") from None


def _described_files(root: Path) -> Iterator[tuple[Path, str]]:
    """Yield each of the game's files for which there is a schema, and which one."""
    named = {root / SETTINGS_FILE: "game", locate(root, read_settings(root).input_profile): "input"}
    for place, folders, names in os.walk(root):
        if MANIFEST in names or "pyvenv.cfg" in names:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for file in (Path(place, name) for name in sorted(names) if name.endswith(".json")):
            if file in named:
                yield file, named[file]
                continue
            with contextlib.suppress(ConfigError):
                data = read_json(file, max_bytes=_MAX_BYTES)
                if isinstance(data, dict) and isinstance(data.get("entities"), list):
                    yield file, "scene"


def _name_schema(file: Path, reference: str) -> bool:
    """Add "$schema" as a file's first key. All else stays byte for byte: comments, encoding, line ends."""
    try:
        data = read_json(file, empty={}, max_bytes=_MAX_BYTES)
    except ConfigError as error:
        logger.warning("%s", error)
        return False
    if not isinstance(data, dict) or "$schema" in data:
        return False
    raw = read_bytes(file, max_bytes=_MAX_BYTES)
    text, encoding = decode(raw, str(file))
    mark = next((mark for mark in _MARKS if raw.startswith(mark)), b"")
    key = f'"$schema": "{reference}"'
    if opening := _OPENING.match(text):
        gap, at = opening["gap"], opening.start("gap")
        text = text[:at] + (key if opening["end"] else f"{gap}{key},{'' if gap else ' '}") + text[at:]
    elif not text.strip():
        text = f"{{{key}}}\n"
    else:
        logger.warning("Add %s to %s by hand.", key, file)
        return False
    write_atomically(file, mark + text.encode(_MARKS.get(mark, encoding)))
    return True
