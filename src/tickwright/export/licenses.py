"""Finds whose each bundled file is, and writes their licences beside the game."""

import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

from tickwright.core.faults import logger
from tickwright.export.layout import ENGINE

TEXTS = Path(__file__).parent / "license_texts"
_LICENSE_FILE = re.compile(r"(?i)(licen[cs]e|copying|copyright|notice|authors)(?!.*\.(py[ci]?|json)$)")
_COMMON_LICENSE = re.compile(r"/usr/share/common-licenses/[\w.+-]*\w")
_LEFT_OUT_OF_WHEELS = {
    "pyside6": ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt", "ICU.txt"),
    "shiboken6": ("Qt.txt", "LGPL-3.0.txt", "GPL-3.0.txt"),
    "wgpu": ("wgpu-native.txt", "Apache-2.0.txt"),
}
_INTRODUCTION = """\
{title} is made with Tickwright, and comes with the software below. Each part has its own licence,
which is in the folder of that name beside this file. None of them applies to the game's own code,
art or sound.
"""
_OF_QT = """
This program uses Qt and Qt for Python under the GNU Lesser General Public License, version 3.
Qt.txt in their folders says where to get their source, and how to replace them.
"""


@dataclass
class Part:
    """Something that is bundled, and its licence texts by file name."""

    name: str
    version: str = ""
    terms: str = ""
    texts: dict[str, bytes] = field(default_factory=dict)


def find_parts(sources: Sequence[Path]) -> list[Part]:
    """Return the parts to which these files belong, with Python, Tickwright and PyInstaller's launcher."""
    left = {os.path.normpath(source) for source in sources if not source.is_relative_to(ENGINE)}
    parts = {"Python": python_part()}
    for distribution in metadata.distributions():
        name = distribution.metadata["Name"]
        files = {os.path.normpath(str(distribution.locate_file(file))) for file in distribution.files or ()}
        if name and (files & left or name.lower() in ("tickwright", "pyinstaller")):
            parts.setdefault(name, part_of(distribution))
            left -= files
    standard = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "DLLs")]
    for file in map(Path, sorted(left)):
        is_installed = any(folder.endswith(("-packages", ".egg-info")) for folder in file.parts)
        if not is_installed and (
            any(map(file.is_relative_to, standard))
            or re.match(r"(?i)(lib)?python\d*\b|vcruntime|ucrtbase|api-ms-win", file.name)
        ):
            continue
        part = _system_library(file) or Part(_package_of(file))
        parts.setdefault(part.name, part)
    return sorted(parts.values(), key=lambda part: part.name.lower())


def write_licenses(parts: Sequence[Part], title: str, target: Path) -> None:
    """Write a folder of texts for each part, and a list of them all."""
    lines = []
    for part in parts:
        for name, text in part.texts.items():
            (target / part.name / name).parent.mkdir(parents=True, exist_ok=True)
            (target / part.name / name).write_bytes(text)
        terms = part.terms or ("see its folder" if part.texts else "unknown")
        lines.append(f"{part.name:<24} {part.version:<20} {terms}{'' if part.texts else ' (no text found)'}")
    listing = (
        _INTRODUCTION.format(title=title)
        + _OF_QT * any("Qt.txt" in part.texts for part in parts)
        + "\n"
        + "\n".join(lines)
        + "\n"
    )
    (target / "README.txt").write_text(listing, "utf-8")
    if unknown := [part.name for part in parts if not part.texts]:
        logger.warning(
            "No licence was found for %s. Add what is due to %s/.", ", ".join(unknown), target.name
        )


def python_part() -> Part:
    part = Part("Python", platform.python_version(), "PSF-2.0")
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    files = [place / name for place in places for name in ("LICENSE.txt", "LICENSE_PYTHON.txt", "LICENSE")]
    if found := next(filter(Path.is_file, files), None):
        part.texts["LICENSE.txt"] = found.read_bytes()
    return part


def part_of(distribution: metadata.Distribution) -> Part:
    """Return the terms and the texts of an installed or unpacked wheel."""
    facts = distribution.metadata
    stated = [*facts.get_all("License-Expression", []), *facts.get_all("License", [])]
    classed = [c.rpartition(" :: ")[2] for c in facts.get_all("Classifier", []) if c.startswith("License ::")]
    terms = next((text for text in (*stated, *classed) if text.strip()), "").strip().splitlines()
    part = Part(facts["Name"], distribution.version, terms[0] if terms else "")
    for file in distribution.files or ():
        is_declared = file.parts[0].endswith(".dist-info") and "licenses" in file.parts
        source: Any = distribution.locate_file(file)  # it may lie in an archive
        if (is_declared or _LICENSE_FILE.match(file.name)) and ".." not in file.parts and source.is_file():
            inside = [folder for folder in file.parts[1:] if folder != "licenses"] or [file.name]
            part.texts.setdefault("/".join(inside), source.read_bytes())
    if not part.texts and stated and len(terms) > 1:
        part.texts["LICENSE.txt"] = stated[0].encode()
    family = re.split("[-_]", part.name.lower())[0]
    if family in ("pyside6", "shiboken6"):
        part.terms = "LGPL-3.0-only"
    for name in _LEFT_OUT_OF_WHEELS.get(family, ()):
        text = (TEXTS / name).read_bytes().replace(b"{version}", part.version.encode())
        part.texts.setdefault(name, text)
    return part


def _package_of(file: Path) -> str:
    """Return the name of the outermost package that holds a file, or else the file's."""
    packages = [folder for folder in file.parents if (folder / "__init__.py").is_file()]
    return packages[-1].name if packages else file.name


def _system_library(file: Path) -> Part | None:
    """Ask the system's package manager about a file. It may know it by either side of a link."""
    if file.suffix == ".py":
        return None
    spellings = dict.fromkeys(str(path) for path in (file.resolve(), file))
    for path in (*spellings, *(name.removeprefix("/usr") for name in spellings)):
        if owner := _ask("dpkg-query", "--search", path).partition(": ")[0]:
            name = owner.partition(":")[0]
            version = _ask("dpkg-query", "--show", "--showformat=${Version}", owner)
            return Part(name, version, texts=dict(_debian_texts(name)))
        if name := _ask("rpm", "--query", "--file", "--queryformat=%{NAME}", path):
            files = map(Path, _ask("rpm", "--query", "--licensefiles", name).splitlines())
            version, _, terms = _ask("rpm", "--query", "--queryformat=%{VERSION} %{LICENSE}", name).partition(
                " "
            )
            return Part(name, version, terms, {f.name: f.read_bytes() for f in files if f.is_file()})
    return None


def _debian_texts(package: str) -> Iterator[tuple[str, bytes]]:
    file = Path("/usr/share/doc", package, "copyright")
    if file.is_file():
        yield "copyright.txt", (text := file.read_bytes())
        for common in map(Path, _COMMON_LICENSE.findall(text.decode(errors="replace"))):
            if common.is_file():
                yield f"{common.name}.txt", common.read_bytes()


def _ask(*command: str) -> str:
    if not shutil.which(command[0]):
        return ""
    done = subprocess.run(command, capture_output=True, errors="replace", check=False)
    return "" if done.returncode else done.stdout.strip()
