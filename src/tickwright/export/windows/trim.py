"""Leaves out of a Windows export what the wheels bring and the game does not use."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from tickwright.export.imports import Import
from tickwright.export.layout import AUTHORS_TOOLS, ENGINE, QT_OF_THE_ENGINE, is_unused, whole_packages
from tickwright.export.windows.executables import Executable
from tickwright.export.windows.libraries import Files, Libraries, files_in, files_of

C_RUNTIME = re.compile(r"(concrt|msvcp|vcamp|vccorlib|vcomp|vcruntime)140(_\w+)?\.dll")
_FOR_DEVELOPERS = re.compile(
    r"""(numpy|pymunk)/(.*/)?(tests|examples|_examples|f2py|include|_pyinstaller)/
    | numpy/_core/_\w*(tests|simd)\. | uharfbuzz/_harfbuzz_test
    | PIL/_avif | zstandard/(_cffi|backend_cffi)
    | .*\.(pyi|pxd|pyx|lib|exe|a|c|cpp)$""",
    re.VERBOSE,
)
_QT_WHOLE = re.compile(r"Qt(Qml|Quick|WebEngine|Multimedia)")
"""These load many other parts of Qt by name."""


def needed_files(libraries: Libraries, imports: Sequence[Import]) -> Files:
    """Return the contents of site-packages."""
    files = _engine(imports)
    games: Files = {}
    for name, distribution in libraries.distributions.items():
        own = files_of(distribution)
        if name == "tickwright":
            own = {place: file for place, file in own.items() if ".dist-info/" in place}
        if name in libraries.engines:
            files |= {place: file for place, file in own.items() if not _FOR_DEVELOPERS.match(place)}
        else:
            games |= own
    for own in libraries.loose.values():
        games |= own
    kept = whole_packages((each.package for each in imports), bool(games))
    files = {place: file for place, file in (files | games).items() if not is_unused(place, kept)}
    # Qt's wheels bring an older C++ runtime, and whichever is loaded first would serve the whole process.
    files = {
        place: file for place, file in files.items() if not C_RUNTIME.fullmatch(place.rpartition("/")[2])
    }

    mentions = [each.statement for each in imports]
    sources = (file.read_bytes() for place, file in games.items() if re.match(r"(?!PySide6/).*\.py$", place))
    mentions += (source.decode("latin-1") for source in sources if b"PySide6" in source)
    modules = {name for text in mentions if "PySide6" in text for name in re.findall(r"\bQt[A-Z3]\w+", text)}
    return files if any(map(_QT_WHOLE.match, modules)) else _with_only(QT_OF_THE_ENGINE | modules, files)


def _engine(imports: Sequence[Import]) -> Files:
    asked = " ".join(each.statement for each in imports if each.package == "tickwright")
    tools = [name for name in (*AUTHORS_TOOLS, "browser", "testing") if not re.search(rf"\b{name}\b", asked)]
    left_out = re.compile(
        rf"tickwright/({'|'.join(tools)}|cli/templates)/|tickwright/export/(?!__init__|layout|trial)"
    )
    return {
        place: file for place, file in files_in(ENGINE, "tickwright").items() if not left_out.match(place)
    }


def _with_only(modules: Iterable[str], files: Files) -> Files:
    """Keep some modules of Qt, what they link to, and the plugins that need no more than that."""
    top = {place[8:].lower(): place for place in files if re.fullmatch(r"PySide6/[^/]+\.(dll|pyd)", place)}

    def links_of(place: str) -> set[str]:
        return top.keys() & set(Executable(files[place].read_bytes()).libraries())

    reached, waiting = set(), [f"{module.lower()}.pyd" for module in modules]
    while waiting:
        if (name := waiting.pop()) in top and name not in reached:
            reached.add(name)
            waiting += links_of(top[name])
            if name != "qt6opengl.dll":  # see OPENGL_STAND_IN
                waiting.append(re.sub(r"^qt6(\w+)\.dll", r"qt\1.pyd", name))
    reached.add("qt6svg.dll")  # style sheets and icons read SVG through a plugin

    def is_needed(path: PurePosixPath) -> bool:
        if path.parts[0] != "PySide6" or (path.suffix == ".py" and path.parts[1] != "scripts"):
            return True
        if path.parts[1] == "plugins":
            return path.suffix == ".dll" and links_of(str(path)) <= reached
        return len(path.parts) == 2 and path.name.lower() in reached

    return {place: file for place, file in files.items() if is_needed(PurePosixPath(place))}
