"""A web export as far as it goes without Pyodide. tests/web has the rest."""

import functools
import hashlib
import io
import json
import socket
import sys
import threading
import urllib.error
import urllib.request
import wave
from http.server import ThreadingHTTPServer
from importlib import metadata
from pathlib import PurePosixPath

import numpy as np
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import ExifTags, Image
from support.fonts import FONTS

from tickwright.assets.image_file import decode_image
from tickwright.browser import plain_png
from tickwright.cli.demo import FOLDER as DEMO
from tickwright.core.errors import TickwrightError
from tickwright.export.build import export_game
from tickwright.export.downloads import DownloadError, Part
from tickwright.export.imports import Import
from tickwright.export.layout import AUTHORS_LIBRARIES
from tickwright.export.targets import Target
from tickwright.export.web import build, libraries, media, parts, serve
from tickwright.export.web.obstacles import find_web_obstacles
from tickwright.export.web.packs import read_folder, write_folder, zipped

SOURCE = """
import sys, threading, webbrowser
import tickwright as engine
from concurrent.futures import ProcessPoolExecutor as Pool
from PySide6 import QtGui

lock = threading.Lock()
def idle(thread: threading.Thread): ...

async def think():
    if sys.platform != "emscripten":
        threading.Thread().start()
    await engine.in_process(print)
    Pool(), QtGui.QColor(), webbrowser.open('credits.html')
"""


def test_what_cannot_work_is_named_with_its_line_and_its_cure(tmp_path):
    config = b'{"overlays": ["hud:Hud"]}'
    files = {
        "scripts/main.py": SOURCE.encode(),
        "ui/hud.py": b"import PySide6\nPySide6.x",
        "config/game.json": config,
    }
    write_folder(files, tmp_path)
    found = find_web_obstacles(tmp_path, [*map(PurePosixPath, files)])
    assert [
        line.removeprefix(str(tmp_path))[1:].replace("\\", "/").split(" needs ")[0] for line in sorted(found)
    ] == [
        "config/game.json: the overlay 'hud:Hud'",
        "scripts/main.py:13: tw.in_process",
        "scripts/main.py:14: PySide6",
        "scripts/main.py:14: concurrent.futures.ProcessPoolExecutor",
        "scripts/main.py:14: webbrowser",
    ]
    with pytest.raises(TickwrightError, match=r"(?s)tickwright\.gui.*tw\.in_thread"):
        export_game(tmp_path, None, target=Target.WEB, dry_run=True)


def test_images_and_sounds_become_what_any_browser_reads():
    Image.radial_gradient("L").save(photo := io.BytesIO(), "JPEG")
    with wave.open(slow := io.BytesIO(), "wb") as writer:
        writer.setparams((2, 1, 3000, 0, "NONE", ""))
        writer.writeframes(bytes([128, 192, 64, 128] * 50))
    files = {"a.JPG": photo.getvalue(), "b.png": b"damaged", "c.Wav": slow.getvalue(), "d.wav": b"RIFF"}
    files["e.ogg"] = (DEMO / "sounds" / "wood.ogg").read_bytes()

    [(path, image)] = media.plain_images(files).items()
    assert path == "a.JPG" and np.array_equal(plain_png.decode(image), Image.open(photo).convert("RGBA"))
    converted, lengths = media.playable_sounds(files)
    assert (list(converted), list(lengths), lengths["c.Wav"]) == (["c.Wav"], ["c.Wav", "e.ogg"], (3000, 100))
    with wave.open(io.BytesIO(converted["c.Wav"])) as reader:
        assert reader.getparams()[:4] == (2, 2, 9000, 300)
        assert np.allclose(
            np.frombuffer(reader.readframes(4), "<i2")[-4:] / 32768, [0, 0.5, -0.5, 0], atol=0.01
        )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_pictures_inside_maps_and_fonts_are_found(encoding):
    holders = {
        "a.TSX": '<image format="png">\r\n <data encoding="base64">',
        "b.xml": "<image source = 'data:image/png;base64,AA'/>",
        "c.tmj": '{"image": "data:image\\/png;base64,AA"}',
    }
    others = {"d.tmx": '<image source="a.JPG"/><data>', "e.json": '{"image": "data/a.png"}', "f.json": "\0"}
    files = {path: text.encode(encoding) for path, text in (holders | others).items()}
    assert media.holders_of_pictures(files | read_folder(FONTS)) == ["emoji-pictures.ttf", *holders]


@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
def test_a_photograph_that_must_be_exact_keeps_its_pixels_and_its_turn(mode):
    (exif := Image.Exif())[ExifTags.Base.Orientation] = 6
    files = {"a.png": photograph(20, mode, exif=exif), "b.jpg": photograph(20)[:-99], "c.jpg": b""}
    [(path, exact)] = media.exact_photographs(files).items()
    assert exact.startswith(b"\x89PNG") and decode_image(exact, path).shape == (20, 10, 4)
    assert np.array_equal(decode_image(exact, path), decode_image(files[path], path))


def photograph(width, mode="RGB", **options):
    noise = np.random.default_rng(0).integers(0, 256, (width // 2, width, 3), np.uint8)
    Image.fromarray(noise).convert(mode).save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A local server stands for Pyodide's distribution, with `quick` and Pillow. No index has anything."""
    wheel = zipped({"quick/__init__.py": b"", "quick/core.so": b"\0asm"})
    write_folder({"quick-2.0.whl": wheel, "changed-1.0.whl": wheel + b"!"}, tmp_path / "server")
    write_folder({"pillow-1.0.whl": (pillow := zipped({"PIL/ImageFile.py": b""}))}, tmp_path / "server")
    facts = {"sha256": hashlib.sha256(wheel).hexdigest(), "depends": ["numpy"]}
    lock = {
        name: facts | {"version": version, "file_name": f"{name}-{version}.whl"}
        for name, version in (("quick", "2.0"), ("changed", "1.0"), ("gone", "1.0"), ("pillow", "1.0"))
    }
    lock["pillow"] |= {"sha256": hashlib.sha256(pillow).hexdigest(), "depends": []}
    monkeypatch.setattr(parts, "pyodide", lambda: {"pyodide-lock.json": json.dumps({"packages": lock})})
    monkeypatch.setattr(parts, "published_files", lambda project: [])
    monkeypatch.setattr(parts, "engine_wheels", lambda: {"numpy": {"numpy/__init__.py": b""}})
    monkeypatch.setattr(libraries, "_ENGINES_PURE", ())
    monkeypatch.setenv("TICKWRIGHT_CACHE", str(tmp_path / "cache"))
    handler = functools.partial(serve.ExportHandler, directory=str(tmp_path / "server"))
    with ThreadingHTTPServer((serve.ADDRESS, 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        monkeypatch.setenv(parts.MIRROR, address := f"http://{serve.ADDRESS}:{server.server_port}/")
        yield address
        server.shutdown()
        thread.join()


def test_pyodides_wheels_are_fetched_by_its_lock_file_unless_one_was_built(published):
    assert parts.wheels_for("quick", present={"numpy"})["quick"]["quick/core.so"] == b"\0asm"
    with pytest.raises(DownloadError, match="not the file that its makers published"):
        parts.wheels_for("changed")
    with pytest.raises(DownloadError, match="404"):
        parts.wheels_for("gone")
    built = parts.built_path(parts.locked_part("gone"))
    write_folder({built.name: zipped({"gone.py": b""})}, built.parent)
    assert parts.wheels_for("gone", present={"numpy"}) == {"gone": {"gone.py": b""}}


def test_a_compiled_library_is_the_installed_version_or_pyodides_or_the_newest(
    published, tmp_path, monkeypatch
):
    def on_pypi(project):
        for version in ("1.0", "1.10", "1.9", "3.0rc1", "2.0"):
            platform = "win_amd64" if version == "2.0" else "pyemscripten_2026_0_wasm32"
            name, wheel = f"{project}-{version}-cp314-cp314-{platform}.whl", zipped({version: b""})
            write_folder({name: wheel}, tmp_path / "server")
            yield Part(name, published + name, hashlib.sha256(wheel).hexdigest())

    monkeypatch.setattr(parts, "published_files", on_pypi)
    assert parts.wheels_for("quick", "1.9") == {"quick": {"1.9": b""}}
    assert "quick/core.so" in parts.wheels_for("quick", "5.0", {"numpy"})["quick"]
    assert parts.wheels_for("other", "5.0") == {"other": {"1.10": b""}}


HOLDER = {"map.tsx": b"<image><data>"}
READER = {"scripts/main.py": b"heights = image.pixels[..., 0]"}


def shipped(files, *imports):
    """Return whether a game with these files and a photograph gets Pillow, and the photograph's format."""
    game, found = {"a.jpg": photograph(40)} | files, libraries.gather(imports)
    game |= build._converted_images(game, found)
    return found.has_pillow, Image.open(io.BytesIO(game["a.jpg"])).format


def test_a_photograph_is_left_to_pillow_only_if_no_rule_can_depend_on_its_pixels(
    published, tmp_path, monkeypatch
):
    write_folder({"terrain.py": READER["scripts/main.py"]}, tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(libraries.metadata, "packages_distributions", lambda: {"PIL": ["pillow"]})
    assert shipped({}) == (False, "PNG")
    assert shipped(HOLDER) == (True, "JPEG")
    assert shipped(HOLDER | READER) == shipped(HOLDER, Import("terrain")) == (True, "PNG")
    assert shipped({}, Import("PIL.Image")) == (True, "PNG")
    monkeypatch.setattr(build, "_PILLOW_BYTES", 1000)
    assert shipped({}) == (True, "JPEG")
    assert shipped(READER) == (False, "PNG")


def test_a_pillow_that_is_changed_or_out_of_reach_is_named_with_why_it_is_wanted(
    published, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(libraries.metadata, "packages_distributions", lambda: {"PIL": ["pillow"]})
    (tmp_path / "server/pillow-1.0.whl").write_bytes(zipped({"PIL/ImageFile.py": b"changed"}))
    with pytest.raises(DownloadError, match=r"(?s)^map\.tsx has pictures inside it.*not the file that its"):
        shipped(HOLDER)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(parts.MIRROR, f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DownloadError, match=r"(?s)^main\.py:3 imports PIL.*Are you offline.*put it in"):
            shipped({}, Import("PIL.Image", place="main.py:3"))
        monkeypatch.setattr(build, "_PILLOW_BYTES", 1000)
        assert shipped({}) == (False, "PNG")
        assert "many photographs" in caplog.text and "Are you offline" in caplog.text


def test_a_games_libraries_come_with_what_they_need(published, tmp_path, monkeypatch):
    def install(name, code, *needs):
        facts = f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n" + "".join(
            f"Requires-Dist: {n}\n" for n in needs
        )
        files = {
            f"{name}/__init__.py": b"",
            f"{name}/{code}": b"native",
            f"{name}-1.0.dist-info/METADATA": facts.encode(),
        }
        files[f"{name}-1.0.dist-info/RECORD"] = "".join(f"{path},,\n" for path in files).encode()
        write_folder(files, tmp_path / "site")

    install("maze", "walls.txt", "Quick>=1", "native; sys_platform == 'linux'", "native; extra == 'fast'")
    install("quick", "core.so")
    install("native", "core.so")
    install("wrapper", "more.py", "native")
    write_folder({"loose.py": b"x = 1"}, tmp_path / "site")
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(libraries.metadata, "packages_distributions", dict)

    found = libraries.gather(
        [Import("maze"), Import("loose"), Import("json"), Import("native", is_optional=True)]
    )
    files = found.files()
    assert (files["maze/walls.txt"], files["quick/core.so"], files["loose.py"]) == (
        b"native",
        b"\0asm",
        b"x = 1",
    )
    assert not found.obstacles and not found.has_pillow and "native/__init__.py" not in files
    [obstacle] = libraries.gather([Import("wrapper", place="main.py:3")]).obstacles
    assert obstacle.startswith("main.py:3: native (for wrapper) is compiled, and has no WebAssembly wheel")
    assert "maze" not in sys.modules


def test_the_server_answers_only_to_this_computers_names(published):
    assert urllib.request.urlopen(published + "quick-2.0.whl").headers["Cache-Control"] == "no-cache"
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(urllib.request.Request(published, headers={"Host": "other.example"}))


def test_each_library_of_the_engine_is_shipped_or_known_to_be_done_without():
    """A new dependency must be given a place in `export/web/libraries.py`, or be named here."""
    needed = map(Requirement, metadata.requires("tickwright"))
    names = {canonicalize_name(each.name) for each in needed if each.marker is None}
    placed = {
        *libraries._ENGINES_PURE,
        *libraries._STAND_INS,
        *(name.split("-")[0] for name in parts._WHEELS),
    }
    on_desktops = {
        "cloudpickle",
        "miniaudio",
        "pillow",
        "pysdl2",
        "pysdl2-dll",
        "pyside6-essentials",
        "typer",
    }
    assert names - placed - on_desktops - AUTHORS_LIBRARIES == set()
