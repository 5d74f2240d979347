"""The published parts of a browser's Python. Pyodide's own lock file pins the wheels that come from it."""

import json
import os
import platform
import sys
import tarfile
import zipfile
from collections.abc import Container
from functools import cache
from pathlib import Path
from typing import Any

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from tickwright.core.errors import TickwrightError
from tickwright.export.downloads import Part, cache_folder, fetch, published_files
from tickwright.export.web.packs import Files, unzipped
from tickwright.files.atomic import write_atomically

PYODIDE_VERSION = "314.0.8"
PYODIDE = Part(
    f"pyodide-{PYODIDE_VERSION}.tgz",
    "npm:pyodide",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
)
MIRROR = "TICKWRIGHT_PYODIDE_URL"
"""The environment variable that names another place for the wheels of Pyodide's distribution."""

_DISTRIBUTION = f"https://cdn.jsdelivr.net/pyodide/v{PYODIDE_VERSION}/full"
_PLATFORM = "pyemscripten_2026_0_wasm32"
_WHEELS = {
    "msgspec-0.23.0-cp314-cp314": "1836f50ad87e7c56600b648a1b75c3bbcce62835cb1f489435fc5fee8d068831",
    "numpy-2.6.0-cp314-cp314": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    "pymunk-7.4.0-cp314-cp314": "d8f36df8d680d67ec2662b011e575f6a9ee2c816432e98c069adaa2d714b2586",
    "uharfbuzz-0.57.0-cp311-abi3": "430b78efc0cff3365461ff79e0d0a944cda17253171d5a4f8cf4615ebde08541",
}
_DENO_VERSION = "2.9.9"
_DENO = {
    "macosx_10_12_x86_64": "11b9e12f11afccf78349357ac350db09f48e0c2573a81cc917e8557b513a3c71",
    "macosx_11_0_arm64": "587a79f0ea985e6515b4955c6cb03afd634ee7c4e4ac9eca068dc5b37bd0e69b",
    "manylinux_2_27_aarch64": "f693a51b9181a30ec4d5c93dbe56783663a0557ba2c7cba45115cbf35d1d48bc",
    "manylinux_2_27_x86_64": "f7ecb463b29d75a766566ef8cb70b1c0ca22985c99e6039fcf1155157eaf3cd1",
    "win_amd64": "76e2b0446b16010c93a6e21c7f690d6111056e9f072bcb2dc21731fe1654d22b",
}
_SYSTEMS = {"darwin": "macosx", "linux": "manylinux"}


def own_cache() -> Path:
    return cache_folder() / "web"


@cache
def pyodide() -> Files:
    """Return the files of Pyodide's package."""
    with tarfile.open(fetch(PYODIDE)) as archive:
        files = ((member.name, archive.extractfile(member)) for member in archive)
        return {name.removeprefix("package/"): file.read() for name, file in files if file}


def lock() -> Any:
    return json.loads(pyodide()["pyodide-lock.json"])


def engine_wheels() -> dict[str, Files]:
    """Return the files of the engine's compiled libraries, by the names of their projects."""
    found = {}
    for name, digest in _WHEELS.items():
        project = name.partition("-")[0]
        found[project] = _files_of(Part(f"{name}-{_PLATFORM}.whl", f"pypi:{project}", digest))
    return found | {"cffi": _files_of(locked_part("cffi"))}  # for pymunk


def wheels_for(project: str, version: str = "", present: Container[str] = ()) -> dict[str, Files]:
    """Return a project's files for a browser, and those of what Pyodide says it needs. {} if there are none.

    PyPI's wheel of exactly that `version` comes first, then Pyodide's, and then PyPI's newest.
    """
    packages = lock()["packages"]
    is_locked = project in packages and version in ("", packages[project]["version"])
    published = {} if is_locked else _published(project)
    if published and (version in published or project not in packages):
        return {project: _files_of(published.get(version) or [*published.values()][-1])}
    found: dict[str, Files] = {}
    pending = [project] * (project in packages)
    while pending:
        if (name := pending.pop()) not in found and (name == project or name not in present):
            found[name] = _files_of(locked_part(name))
            pending += [each.lower().replace("_", "-") for each in packages[name]["depends"]]
    return found


def locked_part(name: str) -> Part:
    """Return a wheel of Pyodide's distribution."""
    package = lock()["packages"][name]
    place = os.environ.get(MIRROR, _DISTRIBUTION).rstrip("/")
    return Part(package["file_name"], f"{place}/{package['file_name']}", package["sha256"])


def built_path(part: Part) -> Path:
    """Return where `./dev web` puts a wheel that it has built. One that lies there is not downloaded."""
    return own_cache() / "built" / part.name


def deno() -> Path:
    """Return the program that runs Pyodide during an export. It is not shipped."""
    if sys.platform == "win32":
        system, name = "win_amd64", "deno.exe"  # which Windows on Arm runs too
    else:
        here = _SYSTEMS.get(sys.platform, sys.platform), platform.machine()
        system, name = (
            next((each for each in _DENO if each.startswith(here[0]) and each.endswith(here[1])), ""),
            "deno",
        )
    if not system:
        raise TickwrightError(
            f"An export for the web cannot be made on {sys.platform} for {platform.machine()}. "
            "Use Windows, macOS or Linux, on x86-64 or 64-bit Arm."
        )
    program = own_cache() / f"deno-{_DENO_VERSION}" / name
    if not os.access(program, os.X_OK):
        wheel = fetch(Part(f"deno-{_DENO_VERSION}-py3-none-{system}.whl", "pypi:deno", _DENO[system]))
        with zipfile.ZipFile(wheel) as archive:
            write_atomically(program, archive.read(f"deno-{_DENO_VERSION}.data/scripts/{name}"))
        program.chmod(0o755)
    return program


def _published(project: str) -> dict[str, Part]:
    """Return the project's WebAssembly wheels in the user's index by their versions, the oldest first."""
    found = {}
    for part in published_files(project):
        try:
            _, version, _, tags = parse_wheel_filename(part.name)
        except InvalidWheelFilename:
            continue
        if part.sha256 and any(tag.platform == _PLATFORM and tag.abi in ("cp314", "abi3") for tag in tags):
            found[version] = part
    return {str(each): found[each] for each in sorted(found, key=lambda each: (not each.is_prerelease, each))}


def _files_of(part: Part) -> Files:
    return unzipped((built_path(part) if built_path(part).is_file() else fetch(part)).read_bytes())
