"""Small files that unpack to too much get one refusal, before they are decoded. Honest large ones open."""

import struct
import subprocess
import sys
import tracemalloc
import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.recordings import file_of, make_game, recording, replaying

from tickwright.crossing.data import decode, encode
from tickwright.crossing.data.tags import BYTEARRAY, GRAPH, LIST, REFERENCE, SAME, SET, TUPLE, VIEW
from tickwright.crossing.items import count_items
from tickwright.crossing.names import DataError, Names, NotDataError
from tickwright.input.events import PointerMoved
from tickwright.recording import limits, model
from tickwright.recording.encoder import Encoder, encode_header
from tickwright.recording.model import Ending, Extras, Frame, RecordingError
from tickwright.recording.reader import parse_recording, read_recording

KEPT = Path(__file__).parent / "kept"
HEADER = encode_header(read_recording(KEPT / "recordings" / "version-2.twrec").header)
PATH = Path("bomb.twrec")
MANY = 20_000_000


def many(count, item=b"\x01"):
    return msgspec.Raw(b"\xdd" + struct.pack(">I", count) + item * count)


def data_of(count, item=b"\x01"):
    return b"\xdd" + struct.pack(">I", count + 1) + b"\x00" + item * count


def file_with(*extras, ending=None):
    encoder = Encoder()
    records = [encoder.frame(Frame(0, True, True, model.NO_SUMS, value)) for value in (None, *extras)]
    return HEADER + b"".join(records) + encoder.ending(ending or Ending())


BOMBS = {
    "calls": lambda: file_with({"calls": many(MANY)}),
    "input": lambda: file_with({"input": many(MANY // 4, b"\x92\xa5focus\xc3")}),
    "gaps": lambda: file_with({"gaps": many(MANY, b"\xa0")}),
    "classes": lambda: file_with({"calls": [["failure", 1, many(MANY, b"\xa0"), b""]]}),
    "owners": lambda: file_with({"table": [[["x", 0, 0, many(MANY), b""]], [], 0]}),
    "ending": lambda: file_with(ending={"table": [[["x", 0, 0, many(MANY), b""]], [], 0]}),
    "short lists": lambda: file_with({"other": many(400, bytes(many(50_000)))}),
    "behind a save": lambda: file_with({"saves": {"a": bytes(9 << 20)}, "events": many(MANY)}),
    "text": lambda: file_with({"calls": [["command", "a." * (MANY // 2), b""]]}),
    "result": lambda: file_with({"calls": [["result", 1, data_of(MANY, b"\x90")]]}),
    "event": lambda: file_with({"events": [data_of(MANY, b"\x80")]}),
    "results": lambda: file_with({"calls": [["result", 1, data_of(7_000_000)]] * 3}),
    "save": lambda: file_with({"saves": {"a": b"[" + b"0," * (33 << 20) + b"0]"}}),
}


@pytest.mark.parametrize("name", BOMBS)
def test_a_bomb_is_refused_before_it_is_decoded(name):
    data = BOMBS[name]()
    tracemalloc.start()
    try:
        with pytest.raises(RecordingError, match=r"^bomb\.twrec is too large to open: .* limit"):
            parse_recording(data, PATH)
        assert tracemalloc.get_traced_memory()[1] < 8 * MANY  # what the list alone would take
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("frames", "each"), [(8, 3_000_000), (2400, 10_000)])
def test_a_bomb_that_is_spread_over_frames_is_refused(frames, each):
    with pytest.raises(RecordingError, match="16 times its size"):
        parse_recording(file_with(*[{"events": many(each)}] * frames), PATH)


@pytest.mark.skipif(sys.platform != "linux", reason="limits the address space")
def test_450_million_numbers_get_one_message_within_2_gb(tmp_path):
    import resource

    def piece(plain):
        packer = zlib.compressobj(9, zlib.DEFLATED, -15)
        return packer.compress(plain) + packer.flush(zlib.Z_SYNC_FLUSH)

    packed = piece(b"\x81\xa5calls\xdd" + struct.pack(">I", 450_000_000)) + piece(b"\x01" * 10**6) * 450
    size = len(packed) - 4
    record = bytes([model.FRAME | model.HAS_EXTRAS, size & 127 | 128, size >> 7 & 127 | 128, size >> 14])
    record += packed[:size]
    (tmp_path / "f").write_bytes(HEADER + record + bytes([zlib.crc32(record) & 255]))
    done = subprocess.run(
        [sys.executable, "-m", "tickwright", "replay", KEPT, tmp_path / "f", "--headless"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "limit of 4,000,000 items" in done.stderr and done.stderr.count("\n") == 1


def test_data_is_counted_before_it_is_decoded(monkeypatch):
    monkeypatch.setattr(msgspec.msgpack, "decode", None)
    with pytest.raises(DataError, match="more than 2,000,000 items"):
        decode(data_of(MANY, b"\x90"), Names())


def doubling(tag, last):
    """Return 60 entries, each of which holds the next one twice."""
    return [*([tag, [REFERENCE, n], [REFERENCE, n]] for n in range(1, 60)), last]


def view(shape, strides, offset=0):
    return [VIEW, "|u1", 0, offset, True, [TUPLE, *shape], [TUPLE, *strides]]


FIRST = [REFERENCE, 0]
REFERENCE_BOMBS = {
    "doubling": ([GRAPH, FIRST, *doubling(LIST, [LIST])], "limit"),
    "behind a cycle": (
        [GRAPH, [REFERENCE, 60], *doubling(LIST, [LIST]), [LIST, [REFERENCE, 60], FIRST]],
        "limit",
    ),
    "text": ([GRAPH, [LIST, *[FIRST] * 1000], [LIST, "a" * 100_000]], "limit"),
    "entries": ([GRAPH, None, *[[LIST]] * 500_001], "limit of 500,000 shared objects"),
    "broadcast": ([GRAPH, view([10**6, 10**6], [0, 0]), [BYTEARRAY, b"a"]], "limit"),
    "many views": ([GRAPH, [LIST, *[view([10**5], [1])] * 1000], [BYTEARRAY, bytes(10**5)]], "limit"),
    "hashing": ([GRAPH, [SET, FIRST], *doubling(TUPLE, [LIST, FIRST])], "a tuple is in the table"),
    "short spelling": ([LIST, [SAME, 0, [TUPLE, 1, 2]], [SAME, 0, [TUPLE]]], "two uses of one object differ"),
    "after its memory": ([GRAPH, view([2], [1]), [BYTEARRAY, b"a"]], "outside its memory"),
    "before its memory": ([GRAPH, view([2], [-1]), [BYTEARRAY, b"ab"]], "outside its memory"),
    "no memory": ([GRAPH, view([8], [1]), [BYTEARRAY, b""]], "outside its memory"),
    "no entry": ([LIST, FIRST], "does not have"),
}


@pytest.mark.parametrize("name", REFERENCE_BOMBS)
def test_references_do_not_get_round_the_limits(name):
    tree, words = REFERENCE_BOMBS[name]
    with pytest.raises(DataError, match=words):
        decode(msgspec.msgpack.encode(tree), Names())


def test_references_are_not_written_if_they_would_not_be_read():
    value = []
    for _ in range(60):
        value = [value, value]
    with pytest.raises(NotDataError, match="limit of 8,000,000 items"):
        encode(value, Names())


def test_large_saves_and_results_open():
    grid = encode([0] * 1_999_999, Names())
    array = encode(np.zeros(30 << 20, np.uint8), Names())
    extras = [
        Extras(saves={"world": b"[" + b"0," * (10 << 20) + b"0]"}),
        Extras(calls=[model.Result(job, grid) for job in range(1, 7)]),
        Extras(calls=[model.Result(7, array)], events=[grid]),
        *[Extras(calls=[model.Result(job, grid)]) for job in range(8, 20)],
    ]
    assert [frame.extras for frame in parse_recording(file_with(*extras), PATH).frames[1:]] == extras


def test_the_recorder_stops_before_the_reader_would_refuse(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(limits, "FREE_STRUCTURE_BYTES", 100_000)
    folder = make_game(tmp_path, "def build(scene): pass")
    with recording(folder) as driver:
        for _ in range(40):
            for _ in range(500):
                driver.game._runtime.inbox.input.put(PointerMoved(1.0, 2.0))
            driver.run(1)
    assert "has reached its limit" in caplog.text
    with replaying(folder, file_of(folder)) as replay:
        assert replay.verify() is None and 5 < replay.frame < 40


LEAVES = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(2**63), 2**64 - 1),
    st.floats(),
    st.text(),
    st.sampled_from([bytes(300), b"\xdd" * 70_000, "\x99" * 40_000]),
    st.builds(msgspec.msgpack.Ext, st.just(1), st.binary(max_size=17)),
)


def items_in(value):
    parts = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    return 1 + sum(map(items_in, parts))


@given(
    st.lists(
        st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner), max_leaves=8),
        max_size=6,
    ),
    st.sampled_from([0, 15, 16, 300]),
)
@example([], 70_000)
def test_items_are_counted_exactly(values, length):
    value = [*values, [0] * length, dict.fromkeys(range(length), 0), [[1]]]
    assert count_items(msgspec.msgpack.encode(value), 10**9) == items_in(value)
