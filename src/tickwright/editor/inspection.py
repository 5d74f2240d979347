"""The child process that imports or checks a game's code for the editor, which never does so itself.

Its arguments are the game folder and then "check", or "describe" and the modules, which are the game's own or
its plug-ins. It answers in JSON lines.
"""

from __future__ import annotations

import json
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tickwright.core.child import die_with_parent
from tickwright.core.errors import ConfigError
from tickwright.fields.kinds import Kind
from tickwright.folder.modules import GameModules
from tickwright.folder.plugins import load_plugin
from tickwright.scene_files.types import engine_types, role_of
from tickwright.world.catalogue import describe


def plain_kind(value: object) -> object:
    """Write a kind as its class's name and its attributes. An enum is the game's code, so it stays here."""
    if not isinstance(value, Kind):
        return str(value)
    name = next(cls.__name__ for cls in type(value).__mro__ if not cls.__name__.startswith("_"))
    return {"kind": name} | {key: each for key, each in vars(value).items() if key != "members"}


def _own(modules: GameModules, name: str) -> dict[str, Any]:
    members = list(vars(modules.load(name)).items())
    return {key: each for key, each in members if key[0] != "_" and getattr(each, "__module__", None) == name}


def _described(folder: Path, names: list[str]) -> Iterator[dict[str, Any]]:
    modules = GameModules.open(folder)
    modules.activate()
    engines = {info.cls: info.name for info in engine_types().values()}
    for name in names:
        yield {"begin": name}
        try:
            for key, cls in (_own(modules, name) if modules.provides(name) else load_plugin(name)).items():
                if isinstance(cls, type) and (role := role_of(cls)):
                    info = describe(cls)
                    yield {
                        "type": f"{name}:{key}",
                        "role": role,
                        "looks": [info.icon, info.group, info.is_single],
                        "base": next((engines[each] for each in cls.__mro__ if each in engines), ""),
                        "summary": info.summary,
                        "fields": [[f.name, f.type, f.default, f.required] for f in info.fields],
                    }
                elif callable(cls) and not isinstance(cls, type):
                    yield {"function": f"{name}:{key}"}
        except (Exception, SystemExit, KeyboardInterrupt) as error:
            own = [f for f in traceback.extract_tb(error.__traceback__) if folder in Path(f.filename).parents]
            file, line = (own[-1].filename, own[-1].lineno) if own else (None, None)
            cause = "it exits when it is imported" if isinstance(error, SystemExit) else _named(error)
            if isinstance(error, SyntaxError):
                file, line, cause = error.filename, error.lineno, f"SyntaxError: {error.msg}"
            yield {"failed": name, "cause": cause, "file": file, "line": line}


def _named(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:1000]


def _checked(folder: Path) -> Iterator[dict[str, Any]]:
    try:
        from tickwright.analyzer import check_folder

        for found in check_folder(folder):
            yield {
                "message": f"{found.code} {found.message}",
                "file": str(found.path),
                "line": found.line,
                "is_error": False,
            }
    except ConfigError:
        pass  # there is no game in the folder yet
    except Exception as error:
        yield {"message": f"The check failed: {_named(error)}", "file": "", "line": 0, "is_error": True}


def _end_with_the_editor(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


def main() -> None:
    die_with_parent()
    threading.Thread(target=_end_with_the_editor, args=(os.dup(0),), daemon=True).start()
    answers, nowhere = os.fdopen(os.dup(1), "w"), os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    folder, job, *names = sys.argv[1:]
    for message in _checked(Path(folder)) if job == "check" else _described(Path(folder), names):
        print(json.dumps(message, default=plain_kind), file=answers, flush=True)
    print(json.dumps({"done": True}), file=answers, flush=True)
    os._exit(0)  # a thread that game code started must not keep it


if __name__ == "__main__":
    main()
