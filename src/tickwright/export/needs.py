"""Finding what would break a build: above all, files that the game names and its players will not have."""

import ast
import contextlib
import glob
import os
import posixpath
import shlex
import unicodedata
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from tickwright.analyzer.check import survey
from tickwright.analyzer.report import Place, Report
from tickwright.export.game_files import EXCLUDED, LINKED, GameFiles
from tickwright.export.private import LITTER
from tickwright.folder.game_folder import SETTINGS_FILE
from tickwright.maps.tiled.properties import plain_name
from tickwright.settings import Settings


def find_obstacles(files: GameFiles, copy: Path) -> list[str]:
    """Return a line for each problem, with its place and its fix. `copy` is a folder of the shipped files."""
    report = survey(copy, files.folder)
    found = {(each.path, each.line): [each.message] for each in report.findings(breaking=True)}
    absent: dict[tuple[Path, int], list[str]] = {}
    for place, problem in dict.fromkeys(_absent(files, report)):
        if problem and not report.is_silenced(place, "TW505"):
            absent.setdefault((files.folder / report.name(place.file), place.line), []).append(problem)
    lines = sorted((found | absent).items())  # a file that is left out is not also reported as missing
    said = [f"{file}:{line}: {each}" for (file, line), problems in lines for each in dict.fromkeys(problems)]
    return [*_unnamed(files), *said]


def _unnamed(files: GameFiles) -> Iterator[str]:
    """The engine reads these files without being told to, and would take defaults in their place."""
    projects = (path for path in files.left_out if path.suffix == ".tiled-project")
    for path in (PurePosixPath(SETTINGS_FILE), PurePosixPath(Settings.input_profile), *projects):
        if files.why_left_out(path) != EXCLUDED and (problem := _left_out(files, path)):
            yield problem


def _absent(files: GameFiles, report: Report) -> Iterator[tuple[Place, str]]:
    for pattern, place in dict.fromkeys(report.maybe_named):
        here = posixpath.dirname(report.name(place.file))
        for base in dict.fromkeys(("", glob.escape(here))):
            if problem := _of_pattern(files, base, pattern):
                yield place, problem
                break
    for written, file, place in report.named:
        is_inside = file.is_relative_to(report.folder)
        yield place, _left_out(files, PurePosixPath(report.name(file))) if is_inside else _outside(written)
    classes = {plain_name(name.rpartition(":")[2]): places for name, places in report.map_classes.items()}
    for path in files.left_out:
        for name in _classes_in(files.folder / path) if path.parts[0] == "scripts" else ():
            if files.left_out[path] not in (EXCLUDED, LITTER):
                yield from ((place, _left_out(files, path)) for place in classes.get(name, ()))


def _of_pattern(files: GameFiles, base: str, written: str) -> str:
    """Judge text that may be a path from `base`. It is taken for one only if the author has such a file."""
    pattern = written.removeprefix("*/")
    is_absolute, is_exact = os.path.isabs(pattern), "*" not in pattern
    pattern = posixpath.normpath(posixpath.join(base, pattern))
    if pattern.startswith("*") or written.startswith("*.") or "\0" in pattern:
        return ""
    forms = dict.fromkeys(unicodedata.normalize(form, pattern) for form in ("NFC", "NFD"))
    hits = [hit for form in forms for hit in sorted(glob.glob(form, root_dir=files.folder))]
    if is_absolute or pattern.startswith("../"):
        folder = files.folder
        places = (Path(os.path.abspath(folder / hit)) for hit in hits)
        is_meant = any(each.is_file() or not (is_absolute or folder.is_relative_to(each)) for each in places)
        is_systems = pattern.startswith(("/proc/", "/sys/", "/etc/", "/*", "../*"))
        return _outside(pattern) if is_meant and not is_systems and (not base or ".." in written) else ""
    paths = [PurePosixPath(Path(hit).as_posix()) for hit in hits]
    reasons = {path: files.why_left_out(path) for path in paths}
    if not is_exact and "" in reasons.values() and "." not in pattern.rpartition("*")[2]:
        return ""  # any file of a folder, some of which is shipped
    harmless = ("", LITTER) if is_exact else ("", LITTER, EXCLUDED)
    missed = next((path for path, reason in reasons.items() if reason not in harmless), None)
    if missed is None or is_exact:
        return _left_out(files, missed) if missed else ""
    return f"{_left_out(files, missed)} If {pattern} never means that file, leave it out with --exclude."


def _left_out(files: GameFiles, path: PurePosixPath) -> str:
    reason = files.why_left_out(path)
    if not reason or not (files.folder / path).exists():
        return ""
    if reason == EXCLUDED:
        return f"{path} is needed, but --exclude leaves it out."
    link = next((each for each in path.parents if files.left_out.get(each) == LINKED), None)
    cure = f"If every player may have it, add --keep {shlex.quote(str(link or path))}."
    return f"{path} is needed, but is left out ({reason}). {cure}"


def _outside(written: str) -> str:
    return (
        f"{written} is not a path within the game's folder, so players will not have it. "
        "Move the file there, and write its path from that folder."
    )


def _classes_in(path: Path) -> Iterator[str]:
    """Yield the names by which a map could mean the classes of a script, or of a folder of scripts."""
    for file in path.rglob("*.py") if path.is_dir() else [path] * (path.suffix == ".py"):
        with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
            nodes = ast.parse(file.read_bytes()).body
            yield from (plain_name(node.name) for node in nodes if isinstance(node, ast.ClassDef))
