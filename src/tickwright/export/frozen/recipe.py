"""Decides which modules go into a build, and which must stay out although something mentions them."""

import re
import sys
from collections.abc import Iterable, Sequence
from importlib import metadata

import msgspec

from tickwright.export.imports import Import
from tickwright.export.layout import (
    AUTHORS_LIBRARIES,
    AUTHORS_TOOLS,
    ENGINE,
    ENTRY,
    QT_OF_THE_ENGINE,
    whole_packages,
)
from tickwright.export.processes import TRIAL

_ONLY_IF_IMPORTED = ("browser", "cli", "export", "testing", "__main__")
_NEVER_UNASKED = ("readline", "PyQt5", "PyQt6", "PySide2", "PIL.ImageTk", "PIL.AvifImagePlugin", "PIL._avif")
"""Among them is readline, whose library would put the whole build under the GPL."""
_UNUSED_BY_THE_ENGINE = (
    *("tkinter", "_tkinter", "curses", "distutils", "doctest", "pdb", "pydoc_data", "lib2to3"),
    *("PySide6.QtNetwork", "PySide6.QtOpenGL", "zstandard.backend_cffi", "zstandard._cffi"),
    *("numpy.f2py", "ssl", "_ssl", "_hashlib", "ftplib", "xmlrpc"),
)
_NEED_MORE = """
    tkinter turtle curses doctest ssl asyncio ftplib hashlib http imaplib poplib smtplib urllib xmlrpc
""".split()


class Recipe(msgspec.Struct):
    """What the PyInstaller process is told."""

    modules: list[str]
    """Bundled, with all that they import."""
    excluded: list[str]
    whole: list[str]
    """Bundled with their submodules."""
    with_data: list[str]
    """The game's own choice of libraries and what they require, which get their data files."""
    distributions: list[str]
    untrimmed: list[str]


def make_recipe(imports: Sequence[Import], include: Sequence[str] = ()) -> Recipe:
    """Return the recipe for a game with these imports, and modules that it imports by computed names."""
    imports = [*imports, *map(Import, include)]
    installed = metadata.packages_distributions()
    owners = {name: set(map(_normal, held)) for name, held in installed.items() if name.isidentifier()}
    owners.pop("__pycache__", None)
    engine = _with_requirements(["tickwright"], with_extras=False, without=AUTHORS_LIBRARIES)
    packages = {wanted.package for wanted in imports if wanted.is_installed}
    packages -= {*sys.stdlib_module_names, "tickwright"}
    libraries = sorted(name for name in packages if not owners.get(name, set()) & engine)
    chosen = [owner for name in libraries for owner in sorted(owners.get(name, ()))]
    # A plug-in requires the engine, and players need neither its tools nor its extras for that.
    required = _with_requirements(chosen, with_extras=False, without=["tickwright"]) - engine
    needed = engine | _with_requirements(chosen, with_extras=True, without=["tickwright"])

    excluded = [f"tickwright.{name}" for name in (*AUTHORS_TOOLS, "browser", "cli.web")] + list(
        _NEVER_UNASKED
    )
    if not libraries and not any(map(_may_need_more, imports)):
        excluded += _UNUSED_BY_THE_ENGINE
    # Libraries mention many others that they can work with, and all that are installed would be bundled.
    # A library that is no distribution does not say what it needs, so then nothing can be ruled out.
    if all(name in owners for name in libraries):
        excluded += [name for name, held in owners.items() if not held & needed]
    asked = [f"{wanted.module}.{name}." for wanted in imports for name in wanted.names or ("",)]
    excluded = [name for name in excluded if not any(one.startswith(f"{name}.") for one in asked)]
    return Recipe(
        modules=[ENTRY, TRIAL, *_engine_modules(), "font_roboto", "sdl2dll", "_cffi_backend"],
        excluded=sorted(set(excluded) - {"tickwright"}),
        untrimmed=whole_packages((wanted.package for wanted in imports), bool(libraries)),
        whole=list(include),
        with_data=sorted({*libraries, *(name for name in owners if owners[name] <= required)}),
        distributions=sorted({"tickwright", "numpy", "pymunk", *chosen}),
    )


def _may_need_more(wanted: Import) -> bool:
    """Tell whether an import of the standard library or of Qt may rest on what the engine does without."""
    if wanted.package == "PySide6":
        return not QT_OF_THE_ENGINE.issuperset(wanted.module.split(".")[1:2] or wanted.names)
    return wanted.package in _NEED_MORE


def _engine_modules() -> list[str]:
    """All that a player can reach is named, since child processes and messages name modules as text."""
    paths = (file.relative_to(ENGINE).with_suffix("") for file in sorted(ENGINE.rglob("*.py")))
    names = (".".join(path.parts) for path in paths if path.name != "__init__")
    skipped = tuple(f"{name}." for name in AUTHORS_TOOLS + _ONLY_IF_IMPORTED)
    return [f"tickwright.{name}" for name in names if not f"{name}.".startswith(skipped)]


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _with_requirements(names: Iterable[str], *, with_extras: bool, without: Iterable[str] = ()) -> set[str]:
    found, waiting = set(without), list(names)
    while waiting:
        if (name := _normal(waiting.pop())) in found:
            continue
        found.add(name)
        try:
            requirements = metadata.requires(name) or []
        except metadata.PackageNotFoundError:
            continue
        for line in requirements:
            if with_extras or not re.search(r";.*\bextra\b", line):
                waiting.append(re.split(r"[^\w.-]", line, maxsplit=1)[0])
    return found - set(without)
