"""One rule for every file that a user asks for: it replaces only its own kind, whole or not at all."""

import gc
import itertools
import json
import os
import random
import subprocess
import sys
import threading

import numpy as np
import pytest
from PIL import Image
from support.player_games import write_game

import tickwright as tw
from tickwright.cli import main
from tickwright.core.errors import TickwrightError
from tickwright.core.profiler import FrameProfile
from tickwright.files.atomic import Draft, write_atomically
from tickwright.files.file_names import name_from
from tickwright.host.trace import Trace
from tickwright.testing.pictures import assert_same_picture

RUN = "run game --headless --frames 2"
COMMANDS = {
    "report.json": f"{RUN} --report",
    "trace.json": f"{RUN} --trace",
    "play.twrec": f"{RUN} --record",
    **{f"shot.{ending}": f"{RUN} --screenshot" for ending in ("png", "jpg", "webp", "bmp")},
    "clip.gif": "replay game given.twrec --gif",
    "map.png": "view game/level.tmx --screenshot",
}
MAP = '<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8"/>'
STRANGERS = [
    b'import tickwright as tw\nKEYS = {"traceEvents": [], "frameMs": 1, "fixedStepsPerFrame": 2}\n',
    b'{"title": "Trial"}',
    b'{"frames": [], "meta": {"app": "aseprite"}}',
    '{"title": "Trial"}'.encode("utf-16"),
    b"BMX bikes",
    b"RIFF\0\0\0\0WAVEfmt ",
    b"\n",
]


def command(line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    return stop.value.code or 0


def prepare(folder):
    write_game(folder / "game", files={"level.tmx": MAP})
    assert command(f"{RUN} --record given.twrec") == 0


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The bytes of a file of each kind."""
    folder = tmp_path_factory.mktemp("made")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        prepare(folder)
        assert not any(command(f"{line} {name}") for name, line in COMMANDS.items())
    return {name: (folder / name).read_bytes() for name in COMMANDS}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    prepare(tmp_path)


def listing(folder):
    return sorted(set(os.listdir(folder)) - {"game", "given.twrec"})


@pytest.mark.parametrize("name", COMMANDS)
def test_an_output_replaces_no_other_kind_of_file_whatever_its_name(tmp_path, made, caplog, name):
    others = [
        data for other, data in made.items() if other != name and {other, name} != {"shot.png", "map.png"}
    ]
    for content in (*STRANGERS, *others):
        (tmp_path / name).write_bytes(content)
        caplog.clear()
        assert command(f"{COMMANDS[name]} {name}") == 2
        assert f"{name}: " in caplog.text and "would replace a file that is not a" in caplog.text
        assert (tmp_path / name).read_bytes() == content and listing(tmp_path) == [name]


@pytest.mark.parametrize("name", COMMANDS)
def test_an_output_replaces_its_own_kind_even_cut_short_and_an_empty_file(tmp_path, made, name):
    for content in (made[name][:-9], b""):
        (tmp_path / name).write_bytes(content)
        assert command(f"{COMMANDS[name]} {name}") == 0
        assert len((tmp_path / name).read_bytes()) > 50 and (tmp_path / name).read_bytes() != content
        assert listing(tmp_path) == [name]


@pytest.mark.parametrize("name", COMMANDS)
@pytest.mark.parametrize("room", [0, 40])
def test_on_a_full_disk_the_earlier_file_stays(tmp_path, made, monkeypatch, name, room):
    write = Draft.write

    def write_some(draft, data):
        write(draft, data[:room])
        raise OSError(28, "No space left on device")

    (tmp_path / name).write_bytes(made[name])
    monkeypatch.setattr(Draft, "write", write_some)
    assert command(f"{COMMANDS[name]} {name}") == 2
    assert (tmp_path / name).read_bytes() == made[name] and listing(tmp_path) == [name]


@pytest.mark.skipif(os.name != "posix", reason="links and pipes")
def test_a_link_is_judged_by_its_target_and_a_pipe_is_written(tmp_path):
    script = tmp_path / "game" / "scripts" / "main.py"
    before = script.read_text()
    (tmp_path / "link.json").symlink_to(script)
    assert command(f"{RUN} --trace link.json") == 2 and script.read_text() == before
    assert command(f"{RUN} --trace a.json --report game/../a.json") == 2
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert command(f"{RUN} --report pipe") == 0
    assert json.loads(os.read(reader, 1 << 16))["frames"] == 2
    os.close(reader)


@pytest.mark.parametrize("flag", ["--report", "--trace"])
def test_a_file_that_appears_during_the_run_stays(tmp_path, flag):
    write_game(
        tmp_path / "late",
        f"def build(scene): scene.game.post(lambda: open({str(tmp_path / 'out')!r}, 'w').write('notes'))",
    )
    assert command(f"run late --headless --frames 2 {flag} out") == 2
    assert (tmp_path / "out").read_text() == "notes" and listing(tmp_path) == ["late", "out"]


@pytest.mark.parametrize("name", ["shot.png", "shot.jpg", "shot.webp", "clip.gif", "map.png"])
def test_a_picture_replaces_an_earlier_one_but_not_the_games_art(tmp_path, name):
    (tmp_path / "game" / "art").mkdir()
    for folder, status in {"game/art": 2, "game": 0, ".": 0}.items():
        Image.new("RGB", (4, 4), "red").save(tmp_path / folder / name)
        assert command(f"{COMMANDS[name]} {folder}/{name}") == status
        with Image.open(tmp_path / folder / name) as picture:
            assert (picture.size == (4, 4)) == (status == 2)
    (tmp_path / "game" / name).replace(tmp_path / "game" / "art" / name)
    assert command(f"{COMMANDS[name]} game/art/{name}") == 0


def test_a_screenshot_does_not_replace_an_image_that_the_game_has_loaded(tmp_path):
    write_game(tmp_path / "flat", "def build(scene): scene.spawn(tw.Sprite('hero.png'))")
    Image.new("RGB", (4, 4), "red").save(tmp_path / "flat" / "hero.png")
    before = (tmp_path / "flat" / "hero.png").read_bytes()
    assert command("run flat --headless --frames 2 --screenshot flat/hero.png") == 2
    assert (tmp_path / "flat" / "hero.png").read_bytes() == before


def test_the_demo_the_schemas_and_reference_pictures_follow_the_rule(tmp_path):
    names = ["tickwright-demo.png", "game/.schemas/scene.schema.json", "wanted.png", "good.actual.png"]
    for name in names:
        write_atomically(tmp_path / name, "notes")
    assert command("demo --headless --frames 1") == command("schemas game") == 2
    picture = np.zeros((2, 2, 3), np.uint8)
    with pytest.raises(TickwrightError, match="not a PNG"):
        assert_same_picture(picture, tmp_path / "wanted.png", update=True)
    assert_same_picture(picture, tmp_path / "good.png", update=True)
    assert {(tmp_path / name).read_text() for name in names} == {"notes"}
    assert os.listdir(tmp_path / "game" / ".schemas") == ["scene.schema.json"]


def test_drafts_are_swept_when_their_process_is_dead_and_only_then(tmp_path):
    script = """if True:
        import sys
        from tickwright.files.atomic import Draft
        draft = Draft("old.txt")
        draft.write(b"half")
        print(flush=True)
        sys.stdin.read()
    """
    for name in ("old.txt", ".notes.2024-01.tmp"):
        (tmp_path / name).write_text("mine")
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        write_atomically(tmp_path / "new.txt", "")
        while_alive = listing(tmp_path)
        other.kill()
    write_atomically(tmp_path / "new.txt", "")
    assert len(while_alive) == 4 and listing(tmp_path) == [".notes.2024-01.tmp", "new.txt", "old.txt"]
    assert (tmp_path / "old.txt").read_text() == "mine"


@pytest.mark.parametrize(("ending", "left"), [(Draft.commit, "new, and more"), (Draft.discard, "old")])
def test_a_published_draft_can_be_read_and_still_taken_back(tmp_path, ending, left):
    file = tmp_path / "file"
    file.write_text("old")
    draft = Draft(file, private=True)
    draft.write(b"new")
    draft.publish()
    draft.write(b", and more")
    write_atomically(tmp_path / "sweeper", "")
    assert file.read_text() == "new, and more"
    assert os.name != "posix" or file.stat().st_mode & 0o777 == 0o600
    ending(draft)
    assert file.read_text() == left and listing(tmp_path) == ["file", "sweeper"]


@pytest.mark.parametrize(
    ("title", "name"), [("Aux", "Aux~"), ("कील!", "कील"), ("🚀", "game"), ("../Night Run: 2", "Night-Run-2")]
)
def test_the_folder_of_a_players_screenshots_can_be_made_on_every_system(title, name):
    assert name_from(title) == name


@pytest.mark.parametrize("seed", range(5))
def test_the_spans_of_every_track_nest_and_none_is_left_out(tmp_path, seed):
    generator = random.Random(seed)
    spans = [(f"Span {n}", *sorted(generator.randrange(30) / 1000 for _ in "ab")) for n in range(20)]
    trace = Trace(tmp_path / "trace.json", "Trial")
    trace.add(
        FrameProfile(duration=0.03, spans=spans[:14], thread_spans=[((7, "Worker"), *s) for s in spans[14:]])
    )
    trace.close()
    events = [e for e in json.loads((tmp_path / "trace.json").read_text())["traceEvents"] if e["ph"] == "X"]
    assert sorted((e["name"], e["ts"]) for e in events[1:]) == sorted(
        (n, round(t * 1e6)) for n, t, _ in spans
    )
    for a, b in itertools.permutations(events, 2):
        assert a["tid"] != b["tid"] or not a["ts"] < b["ts"] < a["ts"] + a["dur"] < b["ts"] + b["dur"]


def test_a_trace_has_a_track_for_each_thread(game, tmp_path):
    def collect():
        with game.profiler.measure("Work"):
            gc.collect(0)

    class Busy(tw.Script):
        def update(self):
            for name in ("Loader", "Finder"):
                worker = threading.Thread(target=collect, name=name)
                worker.start()
                worker.join()
            collect()

    game.scene.spawn(Busy())
    trace = Trace(tmp_path / "trace.json", "Trial")
    gc.disable()
    try:
        game.tick(1 / 60)
    finally:
        gc.enable()
    trace.add(game.profiler.frames[-1])
    trace.close()
    events = json.loads((tmp_path / "trace.json").read_text())["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    for marker in ("Work", "GarbageCollection"):
        tracks = [names[event["tid"]] for event in events if event["name"] == marker]
        assert sorted(tracks) == ["Finder", "Game thread", "Loader"]
    assert game.profiler.frames[-1].collections == 3
