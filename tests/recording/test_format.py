"""Files: cut, damaged, foreign and hostile ones."""

import contextlib
import struct
import sys
import zlib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.recordings import file_of, make_game, recording, replaying, started

from tickwright.crossing.data import encode
from tickwright.crossing.names import Names
from tickwright.input import events
from tickwright.recording import model
from tickwright.recording.encoder import Encoder, encode_header
from tickwright.recording.model import Ending, Extras, Frame, RecordingError
from tickwright.recording.reader import parse_recording, read_recording
from tickwright.recording.replay import open_recorded, warnings_for
from tickwright.recording.verdict import verdict
from tickwright.recording.writer import RecordingWriter

KEPT_GAME = Path(__file__).parent / "kept"
KEPT = KEPT_GAME / "earlier" / "version-1.twrec"
PATH = Path("some.twrec")
BYTES = KEPT.read_bytes()
WHOLE = parse_recording(BYTES, PATH)


def file_with(frames, header=WHOLE.header):
    encoder = Encoder()
    return encode_header(header) + b"".join(map(encoder.frame, frames)) + encoder.ending(Ending())


@pytest.mark.parametrize("version", range(1, model.VERSION + 1))
def test_a_recording_of_each_format_version_still_plays(version):
    [path] = KEPT_GAME.glob(f"*/version-{version}.twrec")
    assert struct.unpack_from("<H", path.read_bytes(), 8) == (version,)
    with replaying(KEPT_GAME, path) as replay:
        is_current = version == model.VERSION
        assert (replay.verify() is None) == is_current
        assert ("--update" in verdict(replay)) != is_current
        assert replay.frame == 70
        assert replay.game.scene.find("pawn").position == (35, 51)


def test_a_file_cut_anywhere_gives_its_whole_frames():
    lengths = []
    for size in range(len(BYTES)):
        try:
            cut = parse_recording(BYTES[:size], PATH)
        except RecordingError:
            assert not lengths
            continue
        assert cut.ending is None and cut.frames == WHOLE.frames[: len(cut.frames)]
        lengths.append(cut.length)
    assert sorted(set(lengths)) == list(range(71))
    assert any("cut short" in warning for warning in warnings_for(cut))


def test_zeros_after_a_power_cut_are_not_damage():
    assert 0 < parse_recording(BYTES[:-400] + bytes(4096), PATH).length < 70


def test_no_changed_byte_goes_unnoticed():
    for place in range(len(BYTES)):
        with pytest.raises(RecordingError, match=r"^some\.twrec is "):
            parse_recording(BYTES[:place] + bytes([BYTES[place] ^ 1 << place % 8]) + BYTES[place + 1 :], PATH)


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"", "is empty"),
        (b"\x80\x04cos\nsystem\n", "is not a Tickwright recording"),
        (BYTES[:8] + b"\x03" + BYTES[9:], "format 3, from a newer Tickwright"),
        (BYTES + b"more", "more follows its end"),
        (file_with([]), "before its first frame"),
        (file_with([Frame(float("nan"), True, True, model.NO_SUMS, None)]), "not a number"),
    ],
    ids=range(6),
)
def test_bad_files_get_one_plain_message(tmp_path, data, text):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(RecordingError, match=text):
        read_recording(tmp_path / "f")


def test_limits(monkeypatch):
    bomb = file_with([Frame(0, True, True, model.NO_SUMS, Extras(saves={"a": bytes(3 << 20)}))])
    monkeypatch.setattr(model, "MAX_UNPACKED_BYTES", 2 << 20)
    with pytest.raises(RecordingError, match="limit of 2 MB"):
        parse_recording(bomb, PATH)
    monkeypatch.setattr(model, "MAX_FRAMES", 50)
    with pytest.raises(RecordingError, match="limit of 50 frames"):
        parse_recording(BYTES, PATH)


def test_a_full_tape_keeps_a_file_that_plays(tmp_path, caplog):
    folder = make_game(tmp_path, "import os\n@tw.command\ndef take(game, data): pass\ndef build(scene): pass")
    with recording(folder, writer=RecordingWriter(file_of(folder), at_once=True, max_bytes=2000)) as driver:
        driver.run(10)
        driver.post(sys.modules["main"].take, driver.game.random.randbytes(3000))
        driver.run(10)
    assert "reached its limit, and ends at frame 10" in caplog.text
    with replaying(folder) as replay:
        assert (replay.verify(), replay.frame) == (None, 10)


@pytest.mark.parametrize(
    "start", ["main:os.abort", "os:abort", "../outside.json", "tickwright.cli:main", "\0:x"]
)
def test_a_start_scene_outside_the_game_is_refused(tmp_path, start):
    folder = make_game(tmp_path, "def build(scene): pass")
    (tmp_path / "outside.json").write_text("{}")
    header = msgspec.structs.replace(WHOLE.header, settings={"startScene": start})
    with pytest.raises(RecordingError):
        open_recorded(folder, parse_recording(file_with(WHOLE.frames, header), PATH))


@pytest.mark.parametrize("name", ["os:mkdir", "main:os.mkdir", "main:plain", "this:s"])
def test_only_the_games_own_commands_can_be_named(tmp_path, name):
    folder = make_game(tmp_path, "def plain(game, path): os.mkdir(path)\ndef build(scene): pass")
    with recording(folder) as driver:
        driver.run(1)
    played = read_recording(file_of(folder))
    call = model.Command(name, encode((str(tmp_path / "made"),), Names()))
    frames = [played.frames[0], played.frames[1]._replace(extras=Extras(calls=[call]))]
    with started(folder, parse_recording(file_with(frames, played.header), PATH)) as replay:
        assert replay.verify().frame == 1
    assert not (tmp_path / "made").exists() and "this" not in sys.modules


EDITS = st.lists(st.tuples(st.integers(0, len(BYTES)), st.integers(0, 9), st.binary(max_size=9)), max_size=4)


def edited(data, edits):
    for place, count, new in edits:
        place %= len(data) + 1
        data = data[:place] + new + data[place + count :]
    return data


def read_edited(edits):
    with contextlib.suppress(RecordingError):
        frames = parse_recording(edited(BYTES, edits), PATH).frames
        assert frames[:-1] == WHOLE.frames[: len(frames) - 1]


class Forger(Encoder):
    """Edits what is packed before it is sealed, so that the checksums hold and the edits reach the game."""

    def __init__(self, target, edits):
        super().__init__()
        self.left, self.edits = target, edits

    def _pack(self, value):
        self.left -= 1
        plain = msgspec.msgpack.encode(value)
        return super()._pack(msgspec.Raw(edited(plain, self.edits) if self.left == -1 else plain))


def play_forged(target, edits):
    forger, text = Forger(target, edits), msgspec.json.encode(WHOLE.header)
    text = edited(text, edits) if target < 0 else text
    start = model.MAGIC + struct.pack("<HI", 1, len(text)) + text
    start += struct.pack("<I", zlib.crc32(start))
    play(start + b"".join(map(forger.frame, WHOLE.frames)) + forger.ending(WHOLE.ending))


def play(data):
    """Whatever the bytes, they are refused, or diverge, or match."""
    with contextlib.suppress(RecordingError), started(KEPT_GAME, parse_recording(data, PATH)) as replay:
        replay.verify()
        assert all(
            line.isprintable() for line in (*warnings_for(replay.recording), *verdict(replay).split("\n"))
        )


NUMBER, WHOLE_NUMBER = st.floats(), st.integers(-(2**63), 2**63 - 1)
ODD_INPUT = st.one_of(
    st.builds(events.Resized, WHOLE_NUMBER, WHOLE_NUMBER, NUMBER),
    st.builds(events.PointerMoved, NUMBER, NUMBER),
    st.builds(events.WheelTurned, NUMBER, NUMBER),
    st.builds(events.GamepadConnected, WHOLE_NUMBER),
    st.builds(events.GamepadDisconnected, WHOLE_NUMBER),
    st.builds(events.GamepadAxisMoved, WHOLE_NUMBER, st.sampled_from(events.GamepadAxis), NUMBER),
    st.builds(
        events.GamepadButtonChanged, WHOLE_NUMBER, st.sampled_from(events.GamepadButton), st.booleans()
    ),
)


def play_odd_frame(seconds, scale, sums, inputs):
    frame = Frame(seconds, True, True, sums, Extras(inputs, control=model.Control(False, scale, False)))
    play(file_with([*WHOLE.frames[:58], frame, *WHOLE.frames[59:]]))


SMALL_EDITS = st.lists(
    st.tuples(st.integers(0, 999), st.just(1), st.binary(min_size=1, max_size=1)), max_size=2
)
FUZZERS = {
    "bytes": (read_edited, EDITS),
    "forged": (play_forged, st.integers(-1, 9), SMALL_EDITS | EDITS),
    "odd frames": (
        play_odd_frame,
        NUMBER,
        NUMBER,
        st.tuples(*[st.integers(0, 2**24 - 1)] * 4),
        st.lists(ODD_INPUT),
    ),
}


@pytest.mark.parametrize("examples", [40, pytest.param(3000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", FUZZERS)
def test_fuzzing(name, examples):
    function, *strategies = FUZZERS[name]

    @settings(max_examples=examples)
    @given(st.tuples(*strategies))
    def fuzz(arguments):
        function(*arguments)

    fuzz()
