"""The licences that a web export ships."""

from importlib import metadata
from pathlib import Path

from tickwright.export.licenses import TEXTS, Part, part_of, python_part, write_licenses
from tickwright.export.web import parts
from tickwright.export.web.packs import Files, write_folder


def write_web_licenses(distributions: dict[str, Files], title: str, target: Path, work: Path) -> None:
    """Write those of Pyodide, its Python and each library. `work` is a new folder."""
    python = python_part()
    python.version = parts.lock()["info"]["python"]
    texts = {name: (TEXTS / name).read_bytes() for name in ("Pyodide.txt", "MPL-2.0.txt")}
    texts["Pyodide.txt"] = texts["Pyodide.txt"].replace(b"{version}", parts.PYODIDE_VERSION.encode())
    found = [python, Part("Pyodide", parts.PYODIDE_VERSION, "MPL-2.0", texts)]
    for name, files in distributions.items():
        write_folder({path: content for path, content in files.items() if _may_be_licence(path)}, work / name)
        facts = next((work / name).glob("*.dist-info"), None)
        found.append(part_of(metadata.Distribution.at(facts)) if facts else Part(name))
        if name == "pillow":  # only the desktop's wheels have the notices of the codecs that are compiled in
            found[-1].texts |= part_of(metadata.distribution(name)).texts
    write_licenses(sorted(found, key=lambda part: part.name.lower()), title, target)


def _may_be_licence(path: str) -> bool:
    return ".dist-info/" in path or any(
        word in path.lower() for word in ("licen", "copy", "notice", "authors")
    )
