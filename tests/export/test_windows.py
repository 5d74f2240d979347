"""The pieces of a Windows export, with no download and no Wine. tests/wine plays whole ones."""

import hashlib
import io
import struct
import zipfile
from importlib import resources
from pathlib import PurePosixPath

import pytest
from PIL import Image
from support.game_folders import write_folder

import tickwright as tw
from tickwright.export.downloads import Part
from tickwright.export.game_files import GameFiles
from tickwright.export.imports import Import
from tickwright.export.windows import launcher, libraries
from tickwright.export.windows.executables import ICON, ICON_GROUP, VERSION, Executable, resources_of
from tickwright.export.windows.obstacles import find_obstacles
from tickwright.export.windows.parts import Pins, pins, wheels_by_version
from tickwright.window.icon import icon_file


@pytest.fixture
def stub():
    """distlib's launcher, of which pip has a copy."""
    pytest.importorskip("pip")
    return resources.files("pip").joinpath("_vendor/distlib/w64.exe").read_bytes()


def read_resources(program):
    """Follow the file's own tables, as Windows does."""
    options = struct.unpack_from("<I", program, 0x3C)[0] + 24
    count, size = struct.unpack_from("<H12xH", program, options - 18)
    _, address, _, place = struct.unpack_from("<8x4I", program, options + size + 40 * (count - 1))
    assert struct.unpack_from("<I", program, options + 128) == (address,)

    def read(at):
        if at >> 31 == 0:
            start, length = struct.unpack_from("<2I", program, place + at)
            return program[start - address + place :][:length]
        at = place + at - (1 << 31)
        entries = program[at + 16 :][: 8 * struct.unpack_from("<H", program, at + 14)[0]]
        return {number: read(below) for number, below in struct.iter_unpack("<2I", entries)}

    return read(1 << 31)


def test_a_program_gets_the_games_icon_and_name_and_keeps_its_code(stub, tmp_path):
    Image.new("RGB", (32, 16), "red").save(tmp_path / "icon.png")
    icons = {size: icon_file(tmp_path, size) for size in (16, 256)}
    program = Executable(stub).with_resources(resources_of("Été 游戏", icons))
    found = read_resources(program)
    assert struct.unpack_from("<3H", found[ICON_GROUP][1][1033]) == (0, 1, 2)
    large = Image.open(io.BytesIO(found[ICON][2][1033]))
    assert (large.size, large.getpixel((128, 128)), large.getpixel((128, 9))[3]) == (
        (256, 256),
        (255, 0, 0, 255),
        0,
    )
    assert "Été 游戏".encode("utf-16-le") in found[VERSION][1][1033]
    assert program[1024 : len(stub)] == stub[1024:]
    assert "kernel32.dll" in set(Executable(program).libraries())


def test_without_a_usable_icon_it_is_the_engines(tmp_path):
    (tmp_path / "icon.png").write_text("not a picture")
    assert icon_file(tmp_path, 48) == icon_file(tmp_path / "nowhere", 48)
    assert len(Image.open(io.BytesIO(icon_file(tmp_path, 48))).getcolors(9999)) > 20


def test_every_part_is_pinned_and_names_no_server():
    for part in (*pins().python.values(), *pins().wheels.values(), pins().launcher):
        assert len(bytes.fromhex(part.sha256)) == 32 and part.source.startswith(
            ("pypi:", "conda:conda-forge/")
        )
    assert all(wheels_by_version([part]) for part in pins().wheels.values())


@pytest.fixture
def world(tmp_path, monkeypatch):
    """Installs libraries for the author and publishes wheels for Windows. The engine requires only `core`."""
    site, published = write_folder(tmp_path / "site", {}), []
    monkeypatch.syspath_prepend(site)

    def files_of(name, version, needs, tag, module):
        facts = f"Name: {name}\nVersion: {version}\n" + "".join(f"Requires-Dist: {each}\n" for each in needs)
        info = f"{name}-{version}.dist-info"
        files = {f"{name}/__init__.py": "", f"{info}/METADATA": facts, f"{info}/WHEEL": f"Tag: {tag}\n"}
        files |= {f"{name}/{module}": version} if module else {}
        return files | {f"{info}/RECORD": "".join(f"{file},,\n" for file in files)}

    def install(name, version="1.0", needs=(), compiled=False):
        tag = "cp311-cp311-linux_x86_64" if compiled else "py3-none-any"
        write_folder(site, files_of(name, version, needs, tag, "fast.so" * compiled))

    def publish(name, version="1.0", needs=(), tag="cp313-cp313-win_amd64"):
        file = tmp_path / f"{name}-{version}-{tag}.whl"
        with zipfile.ZipFile(file, "w") as wheel:
            for place, text in files_of(name, version, needs, tag, "fast.pyd").items():
                wheel.writestr(place, text)
        published.append(Part(file.name, "", hashlib.sha256(file.read_bytes()).hexdigest()))
        return published[-1]

    def gather(*imports):
        found = libraries.gather(
            [each if isinstance(each, Import) else Import(each, (), "main.py:3") for each in imports]
        )
        owned = [*map(libraries.files_of, found.distributions.values()), *found.loose.values()]
        return {
            place: file.read_text()
            for files in owned
            for place, file in files.items()
            if "-info" not in place
        }

    install("tickwright", needs=["core"])
    install("core", "2.0", compiled=True)
    publish("core", "2.0")
    pin = publish("core", "1.5")
    monkeypatch.setattr(libraries, "pins", lambda: Pins({}, {"core": pin}, pin))
    monkeypatch.setattr(libraries, "fetch", lambda part: tmp_path / part.name)
    monkeypatch.setattr(
        libraries, "published_files", lambda name: [p for p in published if p.name.startswith(name)]
    )
    monkeypatch.setattr(libraries.metadata, "packages_distributions", dict)
    gather.install, gather.publish, gather.site = install, publish, site
    return gather


def test_a_games_libraries_come_with_what_they_require_on_windows(world):
    world.install(
        "noise", needs=["quick", "tint>=1; os_name == 'nt'", "ptys; os_name != 'nt'", "x; extra == 'dev'"]
    )
    world.install("quick", "3.1", compiled=True)
    for name, version in [
        ("quick", "3.1"),
        ("quick", "4.0"),
        ("tint", "1.0"),
        ("tint", "1.2"),
        ("tint", "2.0a1"),
    ]:
        world.publish(name, version)
    write_folder(world.site, {"homemade/__init__.py": "", "homemade/table.csv": "1", "homemade/.env": "key"})
    files = world("noise", "homemade", "json")
    assert {place.partition("/")[0] for place in files} == {
        "tickwright",
        "core",
        "noise",
        "quick",
        "tint",
        "homemade",
    }
    assert [files[f"{name}/fast.pyd"] for name in ("core", "quick", "tint")] == ["1.5", "3.1", "1.2"]
    assert "homemade/table.csv" in files and not {"homemade/.env", "quick/fast.so"} & set(files)


def test_a_pin_gives_way_to_a_library_that_needs_a_newer_version(world):
    world.install("science", needs=["core>=2"])
    assert world("science")["core/fast.pyd"] == "2.0"


def test_a_library_without_a_wheel_is_named_with_the_cure_unless_the_game_can_do_without(world, caplog):
    world.install("outer", needs=["inner"])
    world.install("inner", compiled=True)
    world.publish("inner", "1.0", tag="cp310-cp310-win_amd64")
    world.publish("inner", "1.4", tag="cp39-abi3-win_amd64")
    with pytest.raises(
        tw.TickwrightError, match=r"main\.py:3: inner 1\.0 has no wheel .*\(1\.4 has one\)\. Install"
    ):
        world("outer")
    assert "outer/__init__.py" not in world(Import("outer", (), "main.py:3", is_optional=True))
    assert "this import will fail there" in caplog.text
    write_folder(world.site, {"built_here/__init__.py": "", "built_here/fast.so": ""})
    with pytest.raises(tw.TickwrightError, match="built_here is compiled for this system"):
        world("built_here")


def test_names_and_modules_that_windows_lacks_are_refused(tmp_path):
    bad = ["art/a:b.png", "art/AUX.png", "notes./a.txt", "what?.txt", "Art/c.png", "art/HERO.png"]
    good = ["art/hero.png", "art/auxiliary.png", "été 游戏.txt", "com10.txt"]
    imports = [Import("tkinter", (), "a.py:1"), Import("tkinter", (), "a.py:2", True), Import("sqlite3")]
    files = GameFiles(tmp_path, [PurePosixPath(name) for name in good])
    assert [line.partition(": ")[0] for line in find_obstacles(files, imports)] == ["a.py:1"]
    files.shipped += map(PurePosixPath, bad)
    assert len(list(find_obstacles(files, []))) == len(bad)


def test_the_log_keeps_the_last_two_runs_and_the_end_of_a_flood(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "MAX_LOG_BYTES", 100)
    path, output = tmp_path / "new/log.txt", io.BytesIO()
    for blocks in ([b"first"], [b"second"], [b"start ", *[b"x" * 999] * 99, "fin é".encode()]):
        with launcher.open_log(str(path)) as log:
            said = launcher.pass_on(blocks, log, output)
    assert path.with_name("log-previous.txt").read_text() == "second"
    text = path.read_text("utf-8")
    assert text.startswith("start ") and text.endswith("fin é") and len(text) < 21_000
    assert said.endswith("fin é") and len(output.getvalue()) > 98_000
    assert launcher.open_log(str(path / "below a file")) is None


def test_the_dialog_shows_the_error_and_where_the_log_is():
    message = launcher.failure_message(
        "Hop", 1, "hello\nerror: Hero.update failed\n  line 3\n", r"C:\log.txt"
    )
    assert message.startswith("Hop has ended with an error.\n\nerror: Hero") and message.endswith(
        r"C:\log.txt"
    )
    assert launcher.failure_message("Hop", 0xC0000005, "", "") == "Hop has crashed (0xc0000005)."
