"""Writing small game folders."""

import textwrap
from pathlib import Path


def write_folder(folder: Path, files: dict[str, str]) -> Path:
    """Write files, by their paths in the folder, and return the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text), encoding="utf-8")
    return folder
