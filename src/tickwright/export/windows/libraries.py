"""The libraries of a Windows export. Pure Python comes from this environment, and the rest from wheels."""

import importlib.util
import re
import sys
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import Any, TypeAlias

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.export.downloads import Part, fetch, published_files
from tickwright.export.imports import Import
from tickwright.export.layout import AUTHORS_LIBRARIES
from tickwright.export.windows.parts import MARKERS, pins, wheels_by_version

Files: TypeAlias = dict[str, Path | zipfile.Path]
"""By their places below site-packages."""

_COMPILED = re.compile(r"\.(so(\.\d+)*|pyd|dll|dylib)$")
_CURE = "Install a version that has one, use another library, or import it in a 'try' and do without."


class _NoWheelError(Exception):
    """A library cannot be had for Windows."""


class _PinTooOldError(Exception):
    """Something requires another version of this library than the pinned one."""


@dataclass
class Libraries:
    distributions: dict[str, metadata.Distribution] = field(default_factory=dict)
    loose: dict[str, Files] = field(default_factory=dict)
    """Packages that no distribution lists, such as those installed for editing."""
    engines: frozenset[str] = frozenset()
    """The distributions that every game has."""
    extras: set[tuple[str, str]] = field(default_factory=set)
    """The distributions whose requirements have been followed, with "" or the name of an extra."""


def gather(imports: Sequence[Import]) -> Libraries:
    """Return the engine's libraries, and those that a game imports with all that they require."""
    pinned = dict(pins().wheels)
    while True:
        try:
            return _gather(imports, pinned)
        except _PinTooOldError as error:
            del pinned[error.args[0]]


def _gather(imports: Sequence[Import], pinned: dict[str, Part]) -> Libraries:
    found = Libraries({"tickwright": metadata.distribution("tickwright")})
    try:
        for needed in _requirements(found.distributions["tickwright"], ""):
            _add(found, needed, pinned, AUTHORS_LIBRARIES)
    except _NoWheelError as error:
        raise TickwrightError(
            f"The engine cannot be exported for Windows as it is installed: {error}."
        ) from None
    found.engines = frozenset(found.distributions)
    others = [each for each in imports if each.package not in {*sys.stdlib_module_names, "tickwright"}]
    owners = metadata.packages_distributions() if others else {}
    for wanted in filter(lambda each: each.is_installed, sorted(others, key=lambda each: each.is_optional)):
        before = dict(found.distributions), set(found.extras)
        try:
            for name in _owners_of(wanted, owners.get(wanted.package) or [wanted.package]):
                _add(found, Requirement(name), pinned, frozenset())
            if wanted.package not in found.loose and not _is_provided(wanted.package, found):
                found.loose[wanted.package] = _loose_files(wanted.package)
        except _NoWheelError as error:
            if not wanted.is_optional:
                raise TickwrightError(f"Nothing was exported.\n  {wanted.place}: {error}. {_CURE}") from None
            logger.warning("%s: %s, so this import will fail there.", wanted.place, error)
            found.distributions, found.extras = before
    return found


def _owners_of(wanted: Import, names: Sequence[str]) -> list[str]:
    """Of the distributions that share a package, as Qt's do, return those that hold what is imported."""
    installed = {name: each for name in names if (each := _installed(name))}
    if len(installed) < 2:
        return list(installed)
    stems = [f"{wanted.module}.{name}".strip(".").replace(".", "/") for name in ("", *wanted.names)]
    starts = tuple(stem + end for stem in stems if "/" in stem for end in "./")
    holding = [name for name, each in installed.items() if _holds(each, starts)]
    return holding or list(installed)


def _add(found: Libraries, needed: Requirement, pinned: dict[str, Part], without: frozenset[str]) -> None:
    name = canonicalize_name(needed.name)
    if name in without or name == "tickwright":
        return
    if name in pinned and not needed.specifier.contains(pinned[name].name.split("-")[1], prereleases=True):
        raise _PinTooOldError(name)
    if name not in found.distributions:
        installed = _installed(name)
        if name not in pinned and installed is not None and _is_pure(installed):
            found.distributions[name] = installed
        else:
            found.distributions[name] = _open_wheel(fetch(pinned.get(name) or _published(needed, installed)))
    for extra in ("", *sorted(needed.extras)):
        if (name, extra) not in found.extras:
            found.extras.add((name, extra))
            for requirement in _requirements(found.distributions[name], extra):
                _add(found, requirement, pinned, without)


def _installed(name: str) -> metadata.Distribution | None:
    return next(iter(metadata.distributions(name=name)), None)


def _is_pure(installed: metadata.Distribution) -> bool:
    tags = re.findall(r"^Tag: (\S+)", installed.read_text("WHEEL") or "", re.MULTILINE)
    is_compiled = any(_COMPILED.search(file.name) for file in installed.files or ())
    return installed.files is not None and not is_compiled and all(tag.endswith("-any") for tag in tags)


def _requirements(distribution: metadata.Distribution, extra: str) -> Iterator[Requirement]:
    for needed in map(Requirement, distribution.requires or ()):
        if needed.marker is None or needed.marker.evaluate(MARKERS | {"extra": extra}):
            yield needed


def _published(needed: Requirement, installed: metadata.Distribution | None) -> Part:
    """Return the wheel of the installed version, or the newest of one that only Windows requires."""
    wheels = wheels_by_version(published_files(needed.name))
    version = Version(installed.version) if installed else max(needed.specifier.filter(wheels), default=None)
    if version is None or version not in wheels:
        others = f" ({max(wheels)} has one)" if wheels else ""
        what = f"{needed.name} {version}" if version else str(needed).partition(";")[0]
        raise _NoWheelError(f"{what} has no wheel for Python {MARKERS['python_version']} on Windows{others}")
    if not wheels[version].sha256:
        raise _NoWheelError(f"the index states no hash for {wheels[version].name}, so it is not trusted")
    return wheels[version]


def _open_wheel(file: Path) -> metadata.Distribution:
    folders = (each for each in zipfile.Path(file).iterdir() if each.name.endswith(".dist-info"))
    return metadata.PathDistribution(next(folders))


def files_of(distribution: metadata.Distribution) -> Files:
    """Return what a distribution puts into site-packages."""
    files: Files = {}
    for file in distribution.files or ():
        source: Any = file.locate()
        place = re.sub(r"^[^/]+\.data/(pure|plat)lib/", "", file.as_posix())
        is_outside = re.search(r"^/|^[^/]+\.data/|(^|/)\.\./|[\\:]", place)
        is_local = (
            "__pycache__" in file.parts or file.suffix == ".pth" or file.name.startswith("__editable__")
        )
        if not is_outside and not is_local and source.is_file():
            files[place] = source
    return files


def _holds(distribution: metadata.Distribution, starts: tuple[str, ...]) -> bool:
    return any(file.as_posix().startswith(starts) for file in distribution.files or ())


def _is_provided(package: str, found: Libraries) -> bool:
    return any(
        _holds(each, (f"{package}/", f"{package}.")) for each in reversed(found.distributions.values())
    )


def _loose_files(package: str) -> Files:
    spec = importlib.util.find_spec(package)
    assert spec is not None
    files: Files = {}
    for folder in spec.submodule_search_locations or ():
        files |= files_in(Path(folder), package)
    if not spec.submodule_search_locations and spec.origin:
        files[Path(spec.origin).name] = Path(spec.origin)
    if any(map(_COMPILED.search, files)):
        raise _NoWheelError(f"{package} is compiled for this system, and comes from no published wheel")
    return files


def files_in(folder: Path, package: str) -> Files:
    """Return a package's files, without hidden ones and caches."""
    paths = {
        PurePosixPath(package, *file.relative_to(folder).parts): file for file in sorted(folder.rglob("*"))
    }
    return {
        str(path): file
        for path, file in paths.items()
        if file.is_file() and not any(part.startswith((".", "__pycache__")) for part in path.parts)
    }
