"""What PyInstaller does for an export. This runs in PyInstaller's process, from a one-line spec file."""

import json
import sys
from pathlib import Path

import msgspec
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.utils import hooks

from tickwright.export.frozen import trim
from tickwright.export.frozen.build import BUILD, GAME_IMPORTS, PROGRAM, RECIPE, SCRIPT, SOURCES
from tickwright.export.frozen.recipe import Recipe
from tickwright.export.home import without_home
from tickwright.export.layout import ENGINE, LIBRARIES, OPENGL_STAND_IN


def assemble(work: Path) -> None:
    """Build what the recipe in `work` asks for, and list there the source of each file that went in."""
    recipe = msgspec.json.decode((work / RECIPE).read_bytes(), type=Recipe)
    modules = [*recipe.modules, GAME_IMPORTS]
    for name in recipe.whole:
        modules += hooks.collect_submodules(name) or [name]
    datas = hooks.collect_data_files("font_roboto")
    datas += hooks.collect_data_files("budoux", includes=["models/th.json", "*.json"])
    for shader in sorted(ENGINE.glob("renderers/**/*.wgsl")):
        datas.append((str(shader), str(shader.parent.relative_to(ENGINE.parent))))
    binaries = hooks.collect_dynamic_libs("sdl2dll")
    if sys.platform == "darwin":  # there SDL is a framework, whose library has no suffix
        datas += hooks.collect_data_files("sdl2dll")
    for name in filter(hooks.is_package, recipe.with_data):
        datas += hooks.collect_data_files(name)
        binaries += hooks.collect_dynamic_libs(name)
    for name in recipe.distributions:
        datas += hooks.copy_metadata(name)

    found = Analysis(
        [str(work / SCRIPT)],
        pathex=[str(work), str(ENGINE.parent)] if ENGINE.parent.name != "site-packages" else [str(work)],
        hiddenimports=modules,
        excludes=recipe.excluded,
        datas=datas,
        binaries=binaries,
    )
    kept = recipe.untrimmed
    binaries = trim.without_unused(found.binaries, kept)
    if sys.platform == "linux":
        links = [entry for entry in binaries if entry[2] == "SYMLINK"]
        files = [entry for entry in binaries if entry[2] != "SYMLINK"]
        binaries = trim.without_orphans(files, trim.linked_libraries) + links
    dropped = [entry for entry in found.binaries if entry not in binaries]
    entries = trim.without_dead_links(binaries + trim.without_unused(found.datas, kept), dropped)
    if sys.platform == "linux":
        entries = trim.without_spare_links(entries)
    if "PySide6.QtOpenGL" in recipe.excluded:
        (work / "QtOpenGL.py").write_bytes(OPENGL_STAND_IN)
        entries.append(("PySide6/QtOpenGL.py", str(work / "QtOpenGL.py"), "DATA"))
    pure = [_lighter(_masked(entry, work)) for entry in found.pure if entry[0] != GAME_IMPORTS]

    # Without a locale, as when started by a service, Python would take file names for ASCII.
    options = [("X utf8", None, "OPTION")]
    program = EXE(
        PYZ(pure),
        found.scripts,
        options,
        name=PROGRAM,
        exclude_binaries=True,
        contents_directory=LIBRARIES,
        console=True,
        upx=False,
    )
    COLLECT(program, entries, name=BUILD, upx=False)
    sources = {source for _, source, kind in (*pure, *entries) if kind != "SYMLINK" and source != "-"}
    own = (source for source in sources if source and not Path(source).is_relative_to(work))
    (work / SOURCES).write_text(json.dumps(sorted(own)), "utf-8")


def _lighter(module: trim.Entry) -> trim.Entry:
    """These work without their docstrings, as under `python -OO`. The commands' are their help."""
    name, source, _ = module
    is_plain = name.partition(".")[0] in {*sys.stdlib_module_names, "PIL", "sdl2", "tickwright"}
    is_plain &= not name.startswith(("tickwright.cli", "tickwright.testing"))
    return (name, source, "PYMODULE-2") if is_plain else module


def _masked(module: trim.Entry, work: Path) -> trim.Entry:
    """Python's record of how it was built is a module, which is compressed into the program."""
    name, source, kind = module
    if not name.startswith("_sysconfigdata"):
        return module
    (work / f"{name}.py").write_bytes(without_home(Path(source).read_bytes()))
    return name, str(work / f"{name}.py"), kind
