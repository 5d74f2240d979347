import json
import os
import queue
import sys
import threading
from pathlib import Path

import pytest
from support.art import BLUE, RED, sheet_data, shown_color, write_image, write_sheet
from support.sounds import sine, wav_bytes
from support.tiled import layer, write_map

import tickwright as tw
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import open_game
from tickwright.host.flight_recorder import record_session
from tickwright.host.session import Session
from tickwright.recording.reader import read_recording
from tickwright.recording.replay import warnings_for
from tickwright.reload.reloader import reload_on_save
from tickwright.reload.watcher import FolderWatcher

NOTHING = "def build(scene): pass"


def test_a_half_written_image_leaves_the_old_one(live, tmp_path):
    file = tmp_path / "art/a.png"
    write_image(file, color=RED)
    game = live("def build(scene): scene.spawn(tw.Sprite('art/a.png'), position=(9, 9))")
    write_image(file, color=BLUE)
    whole = file.read_bytes()
    file.write_bytes(whole[:45])
    assert game.reloader.apply([file]).problems[0].startswith("art/a.png: is damaged")
    assert shown_color(game.game) == RED
    file.write_bytes(whole)
    assert game.reloader.apply([file.parent])[:2] == (("art/a.png",), ())
    assert shown_color(game.game) == BLUE


def test_sheets_sounds_prefabs_and_maps(live, tmp_path):
    def write(n):
        write_sheet(sheet_data(durations=(100 * n,) * 4), tmp_path / "art")
        (tmp_path / "a.wav").write_bytes(wav_bytes(sine(n / 10)))
        (tmp_path / "p.json").write_text(json.dumps({"entities": [{"name": f"v{n}"}]}))
        write_map(tmp_path, layer([[n]]), size=(1, 1))
        return [file for file in tmp_path.rglob("*.*") if file.suffix != ".py"]

    level_file = next(file for file in write(1) if file.suffix in (".tmx", ".tmj"))
    game = live(NOTHING)
    scene, assets = game.game.scene, game.game.assets
    sheet, level = assets.load("art/hero.json"), scene.load_map(level_file)
    first_tile = level.layer("Ground")[0, 0].id
    assert (scene.spawn_prefab("p.json").name, assets.load("a.wav").duration) == ("v1", 0.1)
    assert game.reloader.apply(write(2)).problems == ()
    assert (scene.spawn_prefab("p.json").name, assets.load("a.wav").duration) == ("v2", 0.2)
    assert sheet.animations["idle"].durations == (0.2,)
    assert level.layer("Ground")[0, 0].id == first_tile + 1


def test_a_jump_a_kept_score_and_a_prefab_of_walking_bricks(live, tmp_path):
    def write(speed):
        bricks = {
            "type": "Bricks",
            "kept": {"score": 0},
            "rules": [{"sensors": ["Always"], "actuators": ["Walk"]}],
        }
        parts = [{"type": "Walker", "speed": speed}, {"type": "BoxCollider", "width": 8, "height": 8}, bricks]
        (tmp_path / "p.json").write_text(json.dumps({"entities": [{"components": parts}]}))
        return [tmp_path / "p.json"]

    write(30)
    game = live("""
class Thing(tw.Script):
    def fixed_update(self):
        self.game.properties["score"] += 1
def build(scene):
    scene.spawn(tw.BoxCollider(900, 8), position=(0, 8))
    scene.spawn_prefab("p.json").add(Thing())
""").run(5)
    (first,) = game.game.scene.query(tw.Walker)
    first.get(tw.Walker).jump(50)
    game.run(5).edit("+= 1", "+= 100")
    assert game.reloader.apply(write(70)).problems == ()
    second = game.game.scene.spawn_prefab("p.json", position=(200, 0))
    heights = [game.run() and first.y for _ in range(30)]
    assert min(heights) == pytest.approx(-50, abs=0.1) and game.game.properties["score"] == 3010
    assert [each.get(tw.Walker).velocity.x for each in (first, second)] == [30, 70]


def test_the_watcher_sees_a_save_by_rename_and_skips_hidden_files(tmp_path):
    told = queue.SimpleQueue()
    watcher = FolderWatcher(tmp_path, told.put)
    watcher.start()
    try:
        assert told.get(timeout=30) == []
        (tmp_path / ".main.py.swp").write_text("new")
        (tmp_path / ".main.py.swp").replace(tmp_path / "main.py")
        assert told.get(timeout=30) == [tmp_path / "main.py"]
    finally:
        watcher.close()


def test_a_session_reloads_between_frames_and_its_recording_says_so(tmp_path):
    file = tmp_path / "game/scripts/main.py"
    file.parent.mkdir(parents=True)
    file.write_text(
        "import tickwright as tw\nseen = set()\nclass Thing(tw.Script):\n"
        "    def update(self): self.word = 'old'\n"
        "    def late_update(self): seen.add((self.word, 'old'))\n"
        "def build(scene): scene.spawn(Thing())"
    )
    game = open_game(GameFolder(tmp_path / "game"))
    session, running = Session(game), threading.Event()
    session.on_load.append(game._runtime.build_start)
    record_session(session, tmp_path / "play.twrec")
    reload_on_save(session)

    def look(_profile):
        running.set()
        look.seen = game._runtime.folder.modules.loaded("main").seen
        if ("new", "new") in look.seen:
            game.quit()

    session.loop.after_frame.append(look)
    session.start()
    try:
        assert running.wait(30)
        file.write_text(file.read_text().replace("old", "new"))
        assert session.join(30)
    finally:
        session.stop()
    assert look.seen == {("old", "old"), ("new", "new")}
    assert "hot reload of scripts/main.py" in warnings_for(read_recording(tmp_path / "play.twrec"))[0]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("is_there_at_first", [False, True])
def test_the_watcher_outlives_names_that_are_not_utf8(tmp_path, is_there_at_first):
    if is_there_at_first:
        (tmp_path / os.fsdecode(b"\xe9t\xe9")).mkdir()
    told = queue.SimpleQueue()
    watcher = FolderWatcher(tmp_path, told.put)
    watcher.start()
    try:
        assert told.get(timeout=30) == []
        for number, make in enumerate((Path.touch, Path.mkdir, Path.touch)):
            make(tmp_path / os.fsdecode(b"caf\xe9%d" % number))
            (file := tmp_path / f"saved with it {number}.py").touch()
            while file not in (paths := told.get(timeout=30)):
                pass
            assert all(path.name.startswith("saved") for path in paths if path != tmp_path)
    finally:
        watcher.close()
