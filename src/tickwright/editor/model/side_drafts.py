"""Keeping unsaved side files for recovery, at a cost that follows the edits and not the size of the file."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from tickwright.core.errors import AssetError
from tickwright.editor.model.side_files import READERS, Content, SideFiles
from tickwright.files.atomic import write_atomically
from tickwright.files.paths import locate


@lru_cache(16)
def _digest(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()[:32]


class SideDrafts:
    """The bytes that each file began from are written once, beside the draft, which has only the changes."""

    def __init__(self, draft: Path) -> None:
        self._draft = draft

    def store(self, files: Mapping[str, tuple[Content, bytes | None]]) -> dict[str, Any]:
        """Take each content with what was last seen on disk, and return data for the draft."""
        kept = {}
        for path, (content, seen) in files.items():
            base = _digest(content.base)
            if not self._file(base).exists():
                write_atomically(self._file(base), content.base, private=True)
            kept[path] = {
                "kind": content.kind,
                "base": base,
                "seen": _digest(seen),
                "changes": content.changes(),
            }
        return kept

    def restore(self, kept: Mapping[str, Any], files: SideFiles) -> dict[str, Content]:
        """Return the contents, or raise `AssetError`. A file that has changed since counts as stale."""
        found = {}
        for path, each in kept.items():
            try:
                base = self._file(each["base"]).read_bytes()
                found[path] = READERS[each["kind"]](base, locate(files.folder, path), each["changes"])
            except (OSError, ValueError, LookupError, TypeError):
                raise AssetError(f"the copy of {path} is damaged.") from None
            with contextlib.suppress(AssetError):
                files.open(path, each["kind"])
            if _digest(files.on_disk(path)) != each["seen"]:
                files.seen[path] = b""
        return found

    def sweep(self, kept: Mapping[str, Any]) -> None:
        """Remove the bytes that the draft does not need any more."""
        needed = {self._file(each["base"]) for each in kept.values()}
        for file in set(self._draft.parent.glob(self._file("*").name)) - needed:
            with contextlib.suppress(OSError):
                file.unlink()

    def _file(self, digest: str) -> Path:
        return self._draft.with_name(f"{self._draft.stem}-{digest}.base")
