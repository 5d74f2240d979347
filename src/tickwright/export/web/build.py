"""A web export from start to finish."""

import html
import json
import string
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tickwright.browser.bridge import GAME_FOLDER
from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.export.downloads import DownloadError
from tickwright.export.game_files import GameFiles
from tickwright.export.imports import Import
from tickwright.export.layout import LICENSES
from tickwright.export.targets import Order
from tickwright.export.web import media, parts
from tickwright.export.web.libraries import Libraries, gather
from tickwright.export.web.licenses import write_web_licenses
from tickwright.export.web.obstacles import GUARD, find_web_obstacles, guarded_places, is_qt
from tickwright.export.web.packs import Files, fingerprint, gzipped, pack, read_folder, tightly, write_folder
from tickwright.export.web.runtime import BROWSER, assemble
from tickwright.export.web.trial import try_on_pyodide
from tickwright.folder.game_folder import read_identity, read_settings

PAGE = "index.html"
_ICON = "icon.png"
_PILLOW_BYTES = 1_000_000
"""About what Pillow adds to a download. Photographs that would grow by more are left for it to decode."""

_NO_ID = (
    'The game has no "id" in config/game.json, so a browser keeps its saves by the address of its page. '
    "Give it one that no other game has, and they will outlive a new upload."
)


def check_for_web(files: GameFiles) -> None:
    """Raise `TickwrightError` if the game's own code shows that it cannot work in a browser."""
    _refuse(find_web_obstacles(files.folder, files.shipped), f"\n{GUARD}")


def build_web(order: Order) -> Path:
    """Make the static folder, and return its page."""
    order.say("Gathering Pyodide, the libraries and the engine...")
    imports = _imports_of(order)
    libraries = gather(imports)
    _refuse(libraries.obstacles, f"\n{GUARD}")
    game, manifest = _prepare(order.copy, libraries, order.say)
    runtime = assemble(parts.pyodide(), libraries.files(), {each.package for each in imports})

    order.say("Trying it on the browser's Python, and compiling, which takes longest the first time...")
    required = [each for each in imports if not each.is_optional and each.is_installed]
    trial = try_on_pyodide(runtime, game, manifest, required, order.work / "web-trial")
    _refuse([*trial.failed_imports, *trial.errors])

    python, modules = runtime.files_with(trial.bytecode)
    player = f"player-{fingerprint(*runtime.scripts.values())}"
    site = {f"{player}/{path}": content for path, content in runtime.scripts.items()}
    packs = {
        "python": gzipped(pack(python)),
        "libraries": tightly(pack(modules)),
        "game": gzipped(pack(game)),
    }
    manifest["packs"] = {}
    for name, content in packs.items():
        site[file := f"{name}-{fingerprint(content)}.pack"] = content
        manifest["packs"][name] = {"file": file, "size": len(content)}
    if (order.copy / _ICON).is_file():
        site[_ICON] = (order.copy / _ICON).read_bytes()
    site[PAGE] = _page(order.title, player, manifest, _ICON in site)
    write_folder(site, folder := order.work / "web")
    write_web_licenses(libraries.distributions, order.title, folder / LICENSES, order.work / "web-licenses")
    return folder / PAGE


def _refuse(obstacles: Sequence[str], advice: str = "") -> None:
    if obstacles:
        lines = ["Nothing was exported, as the game would not work in a browser.", *dict.fromkeys(obstacles)]
        raise TickwrightError("\n  ".join(lines) + advice)


def _imports_of(order: Order) -> list[Import]:
    """Return what the game imports in a browser. What it does under a guard is optional, and Qt is absent."""
    guarded = guarded_places(order.files.folder, order.files.shipped)
    return [
        each._replace(is_optional=True) if each.place in guarded else each
        for each in (*order.imports, *(Import(name, (), "--include") for name in order.include))
        if not is_qt(each.module) and not (each.module == "tickwright" and "ui" in each.names)
    ]


def _prepare(copy: Path, libraries: Libraries, say: Callable[[str], object]) -> tuple[Files, dict[str, Any]]:
    """Return the game's files as a browser gets them, and what the page must know of the game."""
    game, settings = read_folder(copy), read_settings(copy)
    game |= _converted_images(game, libraries)
    sounds, lengths = media.playable_sounds(game)
    if not settings.id:
        say(_NO_ID)
    manifest = {
        "pyodide": parts.lock()["info"],
        "id": read_identity(copy).id,
        "hasId": bool(settings.id),
        "renderer": "webgl" if settings.renderer == "cpu" else "auto",
        "start": {"soundLengths": lengths, "hasPillow": libraries.has_pillow},
    }
    return {f"{GAME_FOLDER}/{path}": content for path, content in (game | sounds).items()}, manifest


def _converted_images(game: Files, libraries: Libraries) -> Files:
    """Return the images that change, and add Pillow if it is needed or makes the download smaller."""
    must_be_exact = libraries.has_pillow or media.reads_pixels(game | libraries.of_the_game())
    for_pillow = media.exact_photographs(game) if must_be_exact else {}
    if holders := media.holders_of_pictures(game):
        libraries.add_pillow(f"{holders[0]} has pictures inside it")
    if libraries.has_pillow:
        return for_pillow
    plain = media.plain_images(game)
    if sum(len(plain[path]) - len(for_pillow.get(path, game[path])) for path in plain) > _PILLOW_BYTES:
        try:
            libraries.add_pillow("The game has many photographs")
        except DownloadError as error:
            logger.warning("%s\nWithout Pillow the images are stored as PNG, which is larger.", error)
    return for_pillow if libraries.has_pillow else plain


def _page(title: str, player: str, manifest: dict[str, Any], has_icon: bool) -> bytes:
    template = string.Template((BROWSER / "page" / PAGE).read_text("utf-8"))
    return template.substitute(
        title=html.escape(title),
        player=player,
        manifest=json.dumps(manifest).replace("<", "\\u003c"),
        icon=_ICON if has_icon else "data:,",
        logo=f'<img src="{_ICON}" alt="">' * has_icon,
    ).encode()
