"""A Windows export from start to finish."""

import io
import json
import shutil
import sys
import zipfile
from collections.abc import Mapping
from pathlib import Path

from tickwright.core.child import PROGRAM_VARIABLE
from tickwright.core.errors import TickwrightError
from tickwright.export import licenses
from tickwright.export.downloads import fetch
from tickwright.export.imports import Import
from tickwright.export.layout import ENTRY, GAME, LIBRARIES, LICENSES, OPENGL_STAND_IN, program_name
from tickwright.export.processes import NOT_AS_BUILT, TRIAL, try_game
from tickwright.export.targets import Order
from tickwright.export.windows.executables import Executable, resources_of
from tickwright.export.windows.libraries import Libraries, gather
from tickwright.export.windows.obstacles import find_obstacles
from tickwright.export.windows.parts import pins
from tickwright.export.windows.runtime import SITE, unpack_python
from tickwright.export.windows.trim import C_RUNTIME, needed_files
from tickwright.folder.game_folder import read_identity

PLAYER = "tickwright-player.exe"
"""python.exe, with the game's name and icon."""
_ICON_SIZES = (16, 24, 32, 48, 64, 256)


def build_windows(order: Order) -> Path:
    """Put the game together with Python and the libraries for Windows, and return its program."""
    imports = [*order.imports, *(Import(name, (), f"--include {name}") for name in order.include)]
    if obstacles := list(find_obstacles(order.files, imports)):
        raise TickwrightError(
            "\n  ".join(["Nothing was exported, as it would not work on Windows.", *obstacles])
        )
    order.say("Gathering Python and the libraries for Windows...")
    libraries = gather(imports)
    files, parts = unpack_python()
    files |= {
        f"{SITE}/{place}": file.read_bytes() for place, file in needed_files(libraries, imports).items()
    }
    if f"{SITE}/PySide6/QtOpenGL.pyd" not in files:
        files[f"{SITE}/PySide6/QtOpenGL.py"] = OPENGL_STAND_IN
    _drop_unused_runtime(files)

    resources = resources_of(order.title, _icons(order.copy))
    files[PLAYER] = Executable(files.pop("python.exe")).with_resources(resources)
    files["pythonw.exe"] = Executable(files["pythonw.exe"]).with_resources(resources)
    build = order.work / "windows"
    for place, content in files.items():
        (build / LIBRARIES / place).parent.mkdir(parents=True, exist_ok=True)
        (build / LIBRARIES / place).write_bytes(content)
    program = build / f"{program_name(order.title)}.exe"
    with zipfile.ZipFile(fetch(pins().launcher)) as wheel:
        stub = Executable(wheel.read("distlib/w64.exe")).with_resources(resources)
        texts = {"LICENSE.txt": wheel.read(next(name for name in wheel.namelist() if "LICENSE" in name))}
    program.write_bytes(stub + _script(order))
    program.chmod(0o755)
    parts += [
        licenses.Part("distlib", pins().launcher.name.split("-")[1], "PSF-2.0", texts),
        *_parts_of(libraries),
    ]
    licenses.write_licenses(sorted(parts, key=lambda part: part.name.lower()), order.title, build / LICENSES)
    shutil.copytree(order.copy, build / GAME)
    if sys.platform == "win32":
        order.say("Trying the build...")
        command = [str(build / LIBRARIES / PLAYER), "-B", "-m", TRIAL]
        try_game(command, order.copy, order.files.folder, NOT_AS_BUILT)
    return program


def _drop_unused_runtime(files: dict[str, bytes]) -> None:
    """Of Visual C++'s libraries, which Windows does not have, keep those that something links to."""
    spare = {name: files.pop(name) for name in list(files) if C_RUNTIME.fullmatch(name)}
    waiting = [content for name, content in files.items() if name.lower().endswith((".exe", ".dll", ".pyd"))]
    while waiting:
        for name in spare.keys() & set(Executable(waiting.pop()).libraries()):
            files[name] = spare.pop(name)
            waiting.append(files[name])


def _icons(folder: Path) -> Mapping[int, bytes]:
    from tickwright.window.icon import icon_file

    return {size: icon_file(folder, size) for size in _ICON_SIZES}


def _script(order: Order) -> bytes:
    """Return what follows distlib's launcher: the interpreter to start, and an archive for it to run."""
    log = [*read_identity(order.copy).folder.parts[-3:], "log.txt"]
    facts = {
        "title": order.title,
        "log": log,
        "player": PLAYER,
        "module": ENTRY,
        "variable": PROGRAM_VARIABLE,
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("__main__.py", Path(__file__).with_name("launcher.py").read_bytes())
        archive.writestr("facts.json", json.dumps(facts))
    return f'#!<launcher_dir>\\"{LIBRARIES}\\pythonw.exe" -I\n'.encode() + packed.getvalue()


def _parts_of(libraries: Libraries) -> list[licenses.Part]:
    parts = {part.name: part for part in map(licenses.part_of, libraries.distributions.values())}
    owned = {name.lower().replace("-", "_") for name in parts}
    return [*parts.values(), *(licenses.Part(name) for name in libraries.loose if name.lower() not in owned)]
