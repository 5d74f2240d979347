"""A game that would be broken for its players is not exported, and a stopped export leaves nothing."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support.game_folders import write_folder

from tickwright.export import processes
from tickwright.export.game_files import copy_game, list_game_files
from tickwright.export.needs import find_obstacles

HEAD = "import glob, importlib, os\nfrom pathlib import Path\nimport tickwright as tw\n"
BUILD = "def build(scene):\n    pass\n"
PRIVATE = {
    ".gitignore": "made/\nlevels/2.txt\nscores.txt\nscripts/local.py\nscripts/foes/boss.py\n",
    **dict.fromkeys(["made/a.png", "levels/1.txt", "levels/2.txt", "levels/draft.psd", "scores.txt"], ""),
    **dict.fromkeys(["tools/table.csv", "prod.env", "game.log", "scripts/foes/boss.py", "a.png"], ""),
    "scripts/foes/bat.py": "",
    "scripts/local.py": "import tickwright as tw\nclass Spikes(tw.Script): pass",
    "../private/a.png": "",
    "../private/a.json": '{"entities": [{}]}',
}
MAP = '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">\n%s</map>'


def obstacles(tmp_path, files, **flags):
    folder = write_folder(tmp_path / "game", {"scripts/main.py": BUILD, **PRIVATE, **files})
    listed = list_game_files(folder, tmp_path / "out", **flags)
    copy = tmp_path / f"work{len(flags)}/_game"
    copy_game(listed, copy)
    return [line.removeprefix(f"{folder}{os.sep}") for line in find_obstacles(listed, copy)]


def later(*lines):
    return {"scripts/main.py": HEAD + "def later(scene, n):\n" + "".join(f"    {s}\n" for s in lines) + BUILD}


def scene(*components, **keys):
    return {"scenes/second.json": json.dumps({"entities": [{"components": components}], **keys})}


def brick(kind, **fields):
    return {"type": "Bricks", "rules": [{"actuators": [{"type": kind, **fields}]}]}


@pytest.mark.parametrize(
    ("files", "needed"),
    [
        (later("tw.Sprite('made/a.png')"), "made/a.png"),
        (later("scene.game.cursor.image = 'made/a.png'"), "made/a.png"),
        (later("open('prod.env')"), "prod.env"),
        (later("open(f'levels/{n}.txt')"), "levels/2.txt"),
        (later("open('levels/%d.txt' % n)"), "levels/2.txt"),
        (later("open(os.path.join('tools', 'table.csv'))"), "tools/table.csv"),
        (later("(Path(__file__).parent.parent / 'tools' / 'table.csv').read_text()"), "tools/table.csv"),
        (later("(scene.game.folder / 'scores.txt').read_text()"), "scores.txt"),
        (later("name = 'scores.txt'", "print(open(name))"), "scores.txt"),
        (later("print('Best: ' + open('scores.txt').read())"), "scores.txt"),
        (later("if os.path.exists('mods'): pass", "open('scores.txt')"), "scores.txt"),
        (later("os.listdir('made')"), "made"),
        (later("glob.glob('made/*.png')"), "made/a.png"),
        (later("import local"), "scripts/local.py"),
        (later("from foes import boss"), "scripts/foes/boss.py"),
        (later("importlib.import_module('foes.boss')"), "scripts/foes/boss.py"),
        (scene({"type": "Sprite", "image": "made/a.png"}), "made/a.png"),
        (scene({"type": "Theme", "panel_image": "made/a.png"}), "made/a.png"),
        (later("tw.gui.Picture('made/a.png')"), "made/a.png"),
        (scene({"type": "local:Spikes"}), "scripts/local.py"),
        ({"data/folk.json": '{"ada": {"portraits": ["made/a.png"]}}'}, "made/a.png"),
        (
            {"maps/a.tmx": MAP % '<objectgroup><object id="1" class="spikes"/></objectgroup>'},
            "scripts/local.py",
        ),
        ({"maps/a.tmx": MAP % '<imagelayer><image source="../made/a.png"/></imagelayer>'}, "made/a.png"),
    ],
)
def test_a_left_out_file_that_the_game_names_is_refused_with_a_cure_that_works(tmp_path, files, needed):
    [said] = obstacles(tmp_path, files)
    assert said.startswith(os.path.normpath(next(iter(files)))) and f"--keep {needed}." in said
    assert obstacles(tmp_path, files, keep=[needed]) == []


@pytest.mark.parametrize(
    "files",
    [
        scene({"type": "Sprite", "image": "../private/a.png"}),
        scene({"type": "Sprite", "image": "../game/a.png"}),
        scene({"type": "Sprite", "image": "TMP/game/a.png"}),
        scene(brick("Spawn", prefab="../private/a.json")),
        scene(brick("Sound", path="TMP/private/a.png")),
        scene(music="..\\private\\a.png"),
        {"worlds/9.json": '{"entities": [{"prefab": "../private/a.json"}]}'},
        {"maps/a.tmx": MAP % '<imagelayer><image source="../../private/a.png"/></imagelayer>'},
        {"maps/a.tmx": MAP % '<properties><property name="a" value="../../private/a.png"/></properties>'},
        {"art/a.json": '{"frames": [], "meta": {"image": "../../private/a.png"}}'},
        {"art/a.json": '{"textures": [{"frames": [], "image": "../../private/a.png"}]}'},
        {"config/game.json": '{"inputProfile": "TMP/private/a.json"}'},
        later("scene.game.scenes.add('b', '../private/a.json')"),
        later("open('../private/a.png')"),
        later("open('TMP/private/a.png')"),
        later("tw.Sprite(f'../private/{n}.png')"),
        later("open(Path(__file__).resolve().parents[2] / 'private' / 'a.png')"),
    ],
)
def test_a_file_outside_the_folder_is_refused(tmp_path, files):
    files = {name: text.replace("TMP", tmp_path.as_posix()) for name, text in files.items()}
    [said] = obstacles(tmp_path, files)
    assert said.startswith(os.path.normpath(next(iter(files)))) and "not a path within the game's" in said


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (scene({"type": "Sprite", "image": "none.png"}), "no such file"),
        (scene({"type": "Sprite", "image": "A.png"}), "letter case"),
        (scene({"type": "Light", "radius": "wide"}), "must be"),
        (scene({"type": "main:Gone"}), "has no 'Gone'"),
        ({"prefabs/a.json": '{"entities": [,]}'}, "not JSON"),
        ({"maps/a.tmx": "<map"}, "cut short"),
    ],
)
def test_a_later_scene_that_cannot_load_is_refused(tmp_path, files, cause):
    [said] = obstacles(tmp_path, files)
    assert cause in said


def test_a_broken_shader_is_refused_if_the_game_uses_it(tmp_path):
    text = "fn effect(color: vec4f, uv: vec2f) -> vec4f {\n    return color\n}"
    [said] = obstacles(tmp_path, later("tw.Material('used.wgsl')") | {"used.wgsl": text, "draft.wgsl": text})
    assert said == "used.wgsl:2: A ';' is missing."


@pytest.mark.skipif(os.name == "nt", reason="makes a symbolic link")
def test_art_behind_a_link_is_asked_for_by_the_link(tmp_path):
    (write_folder(tmp_path / "game", {}) / "art").symlink_to("../private")
    [said] = obstacles(tmp_path, later("tw.Sprite('art/a.png')"))
    assert said.endswith("--keep art.")
    assert obstacles(tmp_path, later("tw.Sprite('art/a.png')"), keep=["art"]) == []


@pytest.mark.parametrize("name", ["config/game.json", "config/input.json", "maps/game.tiled-project"])
def test_files_that_the_engine_reads_unasked_are_needed(tmp_path, name):
    [said] = obstacles(tmp_path, {"config/game.json": '{"title": "A"}', name: "{}", ".gitignore": name})
    assert said.endswith(f"--keep {name}.")


def test_what_a_game_can_do_without_stops_nothing(tmp_path):
    code = later(
        '"""Made by tools/table.csv"""',
        "print('tools', 'made', n / 2, '...', '/', f'{n}.txt', f'{n}/{n}', f'levels/{n}')",
        "open('scores.txt', 'w'), Path('scores.txt').write_text(''), print('game.log')",
        "open('prod.env')  # noqa: TW505",
        "os.chdir(Path(__file__).parent.parent.parent)",
        "try: import local",
        "except ImportError: pass",
    )
    optional = "import os\nFILE = 'scores.txt'\nif os.path.exists(FILE):\n    open(FILE)\n"
    files = {
        "scripts/best.py": optional,
        "hero.json": '{"frames": {"a": {"filename": "levels/draft.psd"}}, "meta": {"image": "a.png"}}',
        "config/game.json": '{"$schema": "../.schemas/game.json"}',
        ".schemas/game.json": "",
        "made/draft.json": '{"entities": [{"prefab": "gone.json"}]}',
    }
    assert obstacles(tmp_path, code | files | scene({"type": "Light", "unknown": 1})) == []


def command(folder, *flags):
    return [sys.executable, "-m", "tickwright", "export", folder, "-o", folder.parent / "out", *flags]


def test_an_overlay_that_raises_is_refused_and_the_files_are_listed(tmp_path):
    hud = "from tickwright.ui import Overlay\nclass Hud(Overlay):\n    def __init__(self):\n        1 / 0\n"
    files = {"scripts/main.py": BUILD, "ui/hud.py": hud, "config/game.json": '{"overlays": ["hud:Hud"]}'}
    folder = write_folder(tmp_path / "game", files | {"prod.env": ""})
    done = subprocess.run(command(folder, "--dry-run"), capture_output=True, text=True)
    assert done.returncode == 1 and not (tmp_path / "out").exists()
    assert f"{folder / 'ui/hud.py'}:4: ZeroDivisionError" in done.stderr
    shipped, _, left_out = done.stdout.partition("Left out")
    assert all(name in shipped for name in files) and "prod.env (a secret" in left_out


SLOW_PYINSTALLER = """
import os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
open("half-built", "w").close()
open(os.environ["PIDS"] + ".new", "w").write(f"{os.getpid()} {child.pid}")
os.rename(os.environ["PIDS"] + ".new", os.environ["PIDS"])
time.sleep(600)
"""
WITHOUT_TRIAL = (
    "from tickwright.export import build; build.try_game = print; import tickwright.cli as c; c.main()"
)


def wait_until(condition):
    while not condition():
        time.sleep(0.02)


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="looks for processes in /proc")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_stopped_export_ends_pyinstaller_and_removes_its_folder(tmp_path, name):
    number, pids = getattr(signal, name), tmp_path / "pids"
    fake = {"PyInstaller/__init__.py": "", "PyInstaller/__main__.py": SLOW_PYINSTALLER}
    places = {"PYTHONPATH": write_folder(tmp_path / "fake", fake), "TMPDIR": write_folder(tmp_path / "t", {})}
    arguments = command(write_folder(tmp_path / "game", {"scripts/main.py": BUILD}))[3:]
    with subprocess.Popen(
        [sys.executable, "-c", WITHOUT_TRIAL, *arguments],
        env=os.environ | places | {"PIDS": pids},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as export:
        wait_until(lambda: pids.exists() or export.poll() is not None)
        assert list((tmp_path / "t").glob("*/half-built"))
        export.send_signal(number)
    assert export.returncode == 128 + number
    wait_until(lambda: not any(map(is_running, pids.read_text().split())))
    assert not list((tmp_path / "t").iterdir()) and not (tmp_path / "out").exists()


def test_every_error_of_the_trial_reads_alike(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "run_helper", lambda *_: (1, "error: one\nerror: two"))
    with pytest.raises(processes.GameFailedError, match=r"^one\ntwo\nMend it$"):
        processes.try_game([], tmp_path / "copy", tmp_path, "Mend it")
