"""What git ignores. A game needs no repository, and the machine no git, for its `.gitignore` to count."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from tickwright.core.errors import TickwrightError
from tickwright.files.textfile import read_text


@dataclass(frozen=True)
class _IgnoreFile:
    base: Path
    for_folders: GitIgnoreSpec
    for_files: GitIgnoreSpec


@dataclass(frozen=True)
class Ignored:
    """The ignore files that hold in a folder, the strongest first. Ask of a folder before its files."""

    files: tuple[_IgnoreFile, ...] = ()

    @classmethod
    def above(cls, folder: Path) -> Ignored:
        """Return the rules that a folder gets from its repository, or none if that ignores all of it."""
        root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
        if root is None:
            return cls()
        rules = cls()._with(_users_file(root), root)._with(root / ".git/info/exclude", root)
        for part in folder.relative_to(root).parts:
            rules = rules.inside(root)
            root /= part
            if rules.holds(root, is_folder=True):
                return cls()
        return rules

    def inside(self, folder: Path) -> Ignored:
        """Return these rules with those of a folder's own `.gitignore`."""
        return self._with(folder / ".gitignore", folder)

    def holds(self, path: Path, *, is_folder: bool) -> bool:
        """Tell whether git ignores a path."""
        for file in self.files:
            name = unicodedata.normalize("NFC", path.relative_to(file.base).as_posix())
            verdict = (file.for_folders if is_folder else file.for_files).check_file(name)
            if verdict.include is not None:
                return verdict.include
        return False

    def _with(self, file: Path, base: Path) -> Ignored:
        if not file.is_file():
            return self
        lines = unicodedata.normalize("NFC", read_text(file)).split("\n")
        # Each path is matched by its own name alone: to git, "!art/" says nothing of the files in art/.
        for_files = [line for line in lines if not line.rstrip().endswith("/")]
        for_folders = [re.sub(r"(?<=[^!])/ *$", "", line) for line in lines]
        try:
            read = _IgnoreFile(base, *map(GitIgnoreSpec.from_lines, (for_folders, for_files)))
        except ValueError as error:
            raise TickwrightError(f"{file}: {error}. Correct that line.") from None
        return Ignored((read, *self.files))


def _users_file(repository: Path) -> Path:
    """Return the ignore file that the author has for all repositories."""
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
    if not shutil.which("git"):
        return usual
    command = ["git", "config", "--path", "core.excludesFile"]
    named = subprocess.run(command, cwd=repository, capture_output=True, check=False).stdout.strip()
    return repository / os.fsdecode(named) if named else usual
