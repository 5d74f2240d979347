"""The sums follow the format's formulas, and the tables that a replay makes late are the recorded ones."""

import random
from pathlib import Path

import pytest
from support.recordings import file_of, make_game, recording, replaying

from tickwright.recording import checksum
from tickwright.recording.checksum import PRIME, Checksum, field_number, weight_of
from tickwright.recording.reader import read_recording
from tickwright.recording.writer import RecordingWriter

KEPT_GAME = Path(__file__).parent / "kept"
GAME = """
    class Walker(tw.Script):
        def update(self):
            if self.random.random() < 0.3:
                self.luck = self.random.random()
                self.entity.move(self.luck, 0)

    class Wind(tw.System):
        def update(self):
            if self.time.frame_count % 7 == 0:
                self.scene.query(tw.Sprite).positions += 1
            if self.time.frame_count == 20:
                self.scene.query(Walker)[0].destroy()

    def build(scene):
        for _ in range(5):
            scene.spawn(Walker())
        scene.spawn_many(np.ones(({crowd}, 2)), tw.Sprite(size=(1, 1)))
        scene.add_system(Wind())
"""


def test_the_sums_of_many_changes_of_either_sign():
    source, book, expected = random.Random(0), Checksum(), [0, 0, 0, 0]
    for _ in range(2000):
        e, field, h = source.randrange(PRIME), f"f{source.randrange(9)}", source.randrange(-PRIME, PRIME)
        f = field_number(field)
        if source.random() < 0.5:
            book.add(weight_of(e, field), h)
        else:
            book.add_column(field, h, h * e, h * e * e)
        expected = [a + h * b for a, b in zip(expected, (1, e, f, (e + f) ** 2), strict=True)]
        assert book.sums == tuple(total % PRIME for total in expected)


def recorded(tmp_path, crowd):
    folder = make_game(tmp_path, GAME.format(crowd=crowd))
    with recording(folder) as driver:
        driver.run(130)
    return folder


def tables_of(play):
    frames = enumerate(play.frames)
    return {n: frame.extras.table for n, frame in frames if frame.extras and frame.extras.table}


def assert_same_tables(replay):
    tables = tables_of(replay.recording)
    assert any(table.trails for table in tables.values())
    for frame, table in tables.items():
        replay.run_to(frame)
        assert replay._hasher.checksum.table() == table


@pytest.mark.parametrize("crowd", [3, 100, 2000])
def test_a_replay_makes_the_recorded_tables(tmp_path, crowd):
    with replaying(recorded(tmp_path, crowd)) as replay:
        assert_same_tables(replay)


def test_it_makes_those_of_the_kept_recording():
    with replaying(KEPT_GAME, KEPT_GAME / "recordings" / "version-2.twrec") as replay:
        assert_same_tables(replay)


def test_only_so_many_notes_wait(tmp_path, monkeypatch):
    monkeypatch.setattr(checksum, "_MOST_POSTPONED", 30)
    with replaying(recorded(tmp_path, 3)) as replay:
        replay.run_to(59)
        assert len(replay._hasher.checksum._postponed) < 20
        replay.step()
        assert replay._hasher.checksum.table() == tables_of(replay.recording)[60]


def test_going_live_within_a_table_keeps_its_earlier_notes(tmp_path):
    folder = recorded(tmp_path, 3)
    with replaying(folder) as replay:
        replay.run_to(90)
        recorder = replay.go_live(RecordingWriter(file_of(folder)))
        for _ in range(30):
            replay.game.tick(1 / 60)
        recorder.close()
    assert tables_of(read_recording(file_of(folder)))[120] == tables_of(replay.recording)[120]
