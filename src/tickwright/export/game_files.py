"""Which of a game folder's files go to the player."""

import json
import shutil
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath

from tickwright.analyzer.check import survey
from tickwright.assets.aseprite_file import EXTENSIONS as ASEPRITE
from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.export.home import shorten_image_path
from tickwright.export.ignored import Ignored
from tickwright.export.private import SOURCE_ART, why_private
from tickwright.folder.game_folder import SETTINGS_FILE, read_identity, read_settings

MAX_FILES = 200_000

EXCLUDED = "excluded by --exclude"
LINKED = "a link out of the game's folder"
_IGNORED = "ignored by git"


@dataclass
class GameFiles:
    """A game's files, by their paths from its folder."""

    folder: Path
    shipped: list[PurePosixPath] = field(default_factory=list)
    left_out: dict[PurePosixPath, str] = field(default_factory=dict)
    """With the reason. A folder stands for all that is in it."""

    def why_left_out(self, path: PurePosixPath) -> str:
        """Return the reason for which a file, or a folder above it, is left out, or ""."""
        return next((self.left_out[each] for each in (path, *path.parents) if each in self.left_out), "")

    def listing(self) -> list[str]:
        """Return the lines that tell the author what is shipped and what is not."""
        lines = [f"Shipped ({len(self.shipped):,}):", *(f"  {path}" for path in self.shipped)]
        lines.append(f"Left out ({len(self.left_out):,}), unless you name them with --keep:")
        for path, reason in self.left_out.items():
            lines.append(f"  {path}{'/' * (self.folder / path).is_dir()} ({reason})")
        return lines


class _Patterns:
    """The values of one flag. Each is for a path from the game folder, or for a name at any depth."""

    def __init__(self, flag: str, written: Sequence[str]) -> None:
        self._flag = flag
        self._patterns = [
            _composed(each).replace("\\", "/").removeprefix("./").rstrip("/") for each in written
        ]
        self._unused = dict.fromkeys(self._patterns)

    def match(self, path: PurePosixPath) -> bool:
        names = (_composed(str(path)), _composed(path.name))
        matched = [p for p in self._patterns if any(name == p or fnmatchcase(name, p) for name in names)]
        for pattern in matched:
            self._unused.pop(pattern, None)
        return bool(matched)

    def lead_into(self, folder: PurePosixPath) -> bool:
        return any(pattern.startswith(f"{_composed(str(folder))}/") for pattern in self._patterns)

    def warn_of_misses(self, folder: Path) -> None:
        for pattern in self._unused:
            logger.warning("%s %s matches nothing in %s.", self._flag, pattern, folder)


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)


def list_game_files(
    folder: Path, output: Path | None, exclude: Sequence[str] = (), keep: Sequence[str] = ()
) -> GameFiles:
    """Sort a game's files into those to ship and those to leave out. Both folders are resolved.

    `keep` takes back what would be left out, but not what `exclude` names. The files in a folder that is
    kept are still judged one by one. A link that is shipped is replaced by what it points at.
    """
    files = GameFiles(folder)
    excluded, kept = _Patterns("--exclude", exclude), _Patterns("--keep", keep)

    @cache
    def named() -> set[Path]:
        """The files that the game loads by name. Aseprite's own files are shipped only if it does."""
        return {file for _, file, _ in survey(folder, folder).named}

    def walk(here: PurePosixPath, above: tuple[Path, ...], ignored: Ignored, inherited: str) -> None:
        """`above` has the real folders that lead here. `inherited` is set in one that is left out."""
        ignored = ignored.inside(folder / here)
        for entry in sorted((folder / here).iterdir(), key=lambda entry: entry.name):
            path, is_folder = here / entry.name, entry.is_dir()
            if not (is_folder or entry.is_file()):
                files.left_out[path] = "a broken link, or no ordinary file"
                continue
            real, is_kept = entry.resolve(), kept.match(path)
            if is_folder and (real == output or any(held.is_relative_to(real) for held in above)):
                files.left_out[path] = (
                    "the export itself" if real == output else "a link to a folder above it"
                )
                continue
            if excluded.match(path):
                files.left_out[path] = EXCLUDED
                continue
            is_ignored = ignored.holds(entry, is_folder=is_folder)
            reason = "" if is_kept else inherited or why_private(entry, path) or _IGNORED * is_ignored
            if reason == SOURCE_ART and entry.suffix.lower() in ASEPRITE and entry in named():
                reason = _IGNORED * is_ignored
            if not is_kept and real != above[-1] / entry.name and not real.is_relative_to(folder):
                reason = LINKED
            if is_folder and (not reason or kept.lead_into(path)):
                walk(path, (*above, real), Ignored() if is_ignored else ignored, reason)
            elif reason:
                files.left_out[path] = reason
            else:
                files.shipped.append(path)
                reals[path] = real
            if len(files.shipped) > MAX_FILES:
                raise TickwrightError(
                    f"{folder} has over {MAX_FILES:,} files. Leave some out with --exclude."
                )

    reals: dict[PurePosixPath, Path] = {}
    walk(PurePosixPath(), (folder,), Ignored.above(folder), "")
    for path, real in reals.items():  # a link must not bring back what is left out under its own name
        if real != folder / path and real.is_relative_to(folder):
            target = PurePosixPath(real.relative_to(folder).as_posix())
            if (reason := files.why_left_out(target)) and not any(
                map(kept.match, (path, *path.parents[:-1]))
            ):
                files.left_out[path] = f"a link to {target}, which is {reason}"
    files.shipped = [path for path in files.shipped if path not in files.left_out]
    excluded.warn_of_misses(folder)
    kept.warn_of_misses(folder)
    return files


def copy_game(files: GameFiles, target: Path) -> None:
    """Copy the shipped files into a new folder, where the game keeps its title, its id and so its saves."""
    target.mkdir(parents=True)
    for path in files.shipped:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(files.folder / path, target / path)
        if path.suffix.lower() == ".json":
            shorten_image_path(target / path)
    settings, identity = read_settings(files.folder), read_identity(files.folder)
    if read_settings(target).title != settings.title or read_identity(target).folder != identity.folder:
        (target / SETTINGS_FILE).parent.mkdir(exist_ok=True)
        pinned = settings if identity.is_named else replace(settings, id=identity.id)
        (target / SETTINGS_FILE).write_text(json.dumps(pinned.to_data(), indent=2) + "\n", "utf-8")
