"""The libraries of a web export. Pure Python comes from this environment, and the rest from wheels."""

import importlib.util
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tickwright.export.downloads import DownloadError
from tickwright.export.imports import Import
from tickwright.export.web import parts
from tickwright.export.web.packs import Files, read_folder
from tickwright.export.web.runtime import BROWSER

_ENGINES_PURE = ("budoux", "charset-normalizer", "font-roboto", "platformdirs", "polib", "uniseg")
_STAND_INS = ("pyjson5", "wgpu", "zstandard")
_UNUSED = re.compile(
    r"""(numpy|pymunk)/(.*/)?(tests|examples|_examples|f2py|_pyinstaller)/ | numpy/_core/_\w*(tests|simd)\.
    | uniseg/docs/ | budoux/models/(?!th) | uharfbuzz/_harfbuzz_test | charset_normalizer/.*\.(so|pyd)$
    | \w+__mypyc\.""",
    re.VERBOSE,
)
_COMPILED = re.compile(r"\.(so(\.\d+)*|pyd|dll|dylib)$")
_IN_BROWSER = {
    "sys_platform": "emscripten",
    "platform_system": "Emscripten",
    "platform_machine": "wasm32",
    "os_name": "posix",
    "python_version": "3.14",
    "python_full_version": "3.14.2",
    "extra": "",
}
_NO_WHEEL = (
    "{place}: {name} is compiled, and has no WebAssembly wheel in Pyodide or on PyPI. "
    "Use a library in pure Python, or compute what it gives ahead of time and ship the result."
)


@dataclass
class Libraries:
    """The files of each distribution by its name, and a line for each that cannot be had."""

    distributions: dict[str, Files] = field(default_factory=dict)
    obstacles: list[str] = field(default_factory=list)
    seen: set[str] = field(default_factory=lambda: {"tickwright"})
    of_the_engine: frozenset[str] = frozenset()

    @property
    def has_pillow(self) -> bool:
        return "PIL/ImageFile.py" in self.distributions["pillow"]

    def files(self) -> Files:
        files = {f"{name}.py": (BROWSER / "stand_ins" / f"{name}.py").read_bytes() for name in _STAND_INS}
        for own in self.distributions.values():  # a real package is found before a module that stands in
            files |= {path: content for path, content in own.items() if not _UNUSED.match(path)}
        return files

    def of_the_game(self) -> Files:
        """Return the files of the libraries that only the game needs."""
        own = (files for name, files in self.distributions.items() if name not in self.of_the_engine)
        return {path: content for files in own for path, content in files.items()}

    def add_pillow(self, reason: str) -> None:
        """Raise `DownloadError`, which begins with the reason."""
        try:
            self.distributions |= {} if self.has_pillow else parts.wheels_for("pillow")
        except DownloadError as error:
            raise DownloadError(f"{reason}, so the export takes Pillow.\n{error}") from None


def gather(imports: Sequence[Import]) -> Libraries:
    """Return the engine's libraries, and those that a game imports with all that they need."""
    found = Libraries(parts.engine_wheels())
    found.distributions |= {name: _installed_files(name) for name in _ENGINES_PURE}
    found.distributions["tickwright"] = _facts_of("tickwright")
    # Of Pillow the engine needs only the names of colours, whose module needs nothing of `Image`.
    colors = Path(str(metadata.distribution("pillow").locate_file("PIL/ImageColor.py"))).read_bytes()
    pillow = {"PIL/__init__.py": b"", "PIL/Image.py": b"", "PIL/ImageColor.py": colors}
    found.distributions["pillow"] = _facts_of("pillow") | pillow
    found.of_the_engine = frozenset(found.distributions)

    others = [
        each
        for each in imports
        if each.package not in (*sys.stdlib_module_names, "tickwright", "pyodide", "js")
    ]
    owners = metadata.packages_distributions() if others else {}
    for wanted in sorted(others, key=lambda each: each.is_optional):
        for name in owners.get(wanted.package) or _editable_owners(wanted.package):
            _add(found, canonicalize_name(name), wanted, wanted.is_optional)
        if not any(_provides(files, wanted.package) for files in found.distributions.values()):
            _add_package(found, wanted, has_owner=wanted.package in owners)
    return found


def _add(found: Libraries, name: str, wanted: Import, is_optional: bool) -> None:
    if name == "pillow":
        found.add_pillow(f"{wanted.place} imports {wanted.package}")
    if name in found.seen:
        return
    try:
        installed = metadata.distribution(name)
    except metadata.PackageNotFoundError:
        return  # the trial shows whether it is missed
    is_pure = not any(_COMPILED.search(file.name) for file in installed.files or ())
    found.seen.add(name)
    if name not in found.distributions and is_pure:
        found.distributions[name] = _installed_files(name)
    elif name not in found.distributions:
        found.distributions |= parts.wheels_for(name, installed.version, found.distributions)
    if name not in found.distributions:
        if not is_optional:
            what = name if canonicalize_name(wanted.package) == name else f"{name} (for {wanted.package})"
            found.obstacles.append(_NO_WHEEL.format(place=wanted.place, name=what))
        return
    for needed in map(Requirement, installed.requires or ()):
        if needed.marker is None or needed.marker.evaluate(_IN_BROWSER):
            _add(found, canonicalize_name(needed.name), wanted, is_optional)


def _add_package(found: Libraries, wanted: Import, has_owner: bool) -> None:
    """Take a package from where it lies, as one that is installed for editing, or not by pip at all."""
    spec = importlib.util.find_spec(wanted.package)
    if spec is None:
        return
    files: Files = {}
    for folder in spec.submodule_search_locations or ():
        files |= read_folder(Path(folder), f"{wanted.package}/")
    if not spec.submodule_search_locations and spec.origin:
        files[Path(spec.origin).name] = Path(spec.origin).read_bytes()
    if not any(map(_COMPILED.search, files)):
        found.distributions.setdefault(wanted.package, {}).update(files)
    elif not (has_owner or wanted.is_optional):
        found.obstacles.append(_NO_WHEEL.format(place=wanted.place, name=wanted.package))


def _editable_owners(package: str) -> list[str]:
    """A package that is installed for editing is in no list of files, but mostly has its project's name."""
    return [package] if any(True for _ in metadata.distributions(name=package)) else []


def _provides(files: Files, package: str) -> bool:
    return any(path.startswith((f"{package}/", f"{package}.")) for path in files)


def _installed_files(name: str, only: str = "") -> Files:
    installed = metadata.distribution(name)
    files = {}
    for file in installed.files or ():
        is_local = ".." in file.parts or "__pycache__" in file.parts or file.suffix == ".pth"
        source = Path(str(installed.locate_file(file)))
        if (
            not is_local
            and only in file.parts[0]
            and not file.name.startswith("__editable__")
            and source.is_file()
        ):
            files[file.as_posix()] = source.read_bytes()
    return files


def _facts_of(name: str) -> Files:
    """Return a distribution's version and licences, without its code."""
    return _installed_files(name, only=".dist-info")
