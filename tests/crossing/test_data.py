import datetime
import http
import math
import sys
import zoneinfo
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import crossing_types
from support.crossing_types import Bag, Frozen, Loose, Score, Sides, Slim, Suit, Won

import tickwright as tw
from tickwright.crossing import data
from tickwright.crossing.data import decode, encode
from tickwright.crossing.names import DataError, Names, NotDataError
from tickwright.input.events import KeyChanged

NAMES = Names(Path(__file__).parent.parent)
RECORD, ENUM, ARRAY = 8, 9, 10

VALUES = [
    *(None, True, -0.0, math.inf, 2**63 - 1, -(2**63), 2**63, -(10**40), "héllo", "\udc80", b"\0", 1j),
    *([1, (2, [3])], {(1, 2): {"a": None}}, {3}, frozenset({"a"}), bytearray(b"ab"), range(1, 9, 2)),
    *(tw.Vec2(1, 2.5), tw.Color(1, 2, 3, 4), tw.Rect(0, 1, 2, 3), tw.Key.A, KeyChanged(tw.Key.A, True)),
    *(Score((1, "a")), Slim(2), Won(3), Frozen(Won(1)), Loose(1), Suit.SPADES, Sides.LEFT | Sides.RIGHT),
    *(Path("art/hero.png"), Fraction(1, 3), Decimal("1.10"), np.float32(1.5), np.bool_(True)),
    *(datetime.date(2001, 2, 3), datetime.time(4, 5), datetime.timedelta(-1, 2, 3)),
    datetime.datetime(2001, 2, 3, 4, tzinfo=datetime.UTC),
    datetime.datetime(2001, 2, 3, fold=1, tzinfo=datetime.timezone(datetime.timedelta(hours=1), "CET")),
    *(PurePosixPath("a/b"), PureWindowsPath("c:/a")),
    tw.Settings(view=tw.View(320, 180), overlays=("hud:Hud",)),
]


def round_trip(value):
    return decode(encode(value, NAMES), NAMES)


@pytest.mark.parametrize("value", VALUES, ids=lambda value: type(value).__name__)
def test_a_value_comes_back_equal_and_of_its_own_type(value):
    assert repr(round_trip(value)) == repr(value)
    assert type(round_trip(value)) is type(value)


scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
nested = st.recursive(
    scalars | st.frozensets(scalars),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(scalars, inner),
    max_leaves=10,
)


@given(nested)
def test_any_plain_data_comes_back(value):
    assert round_trip(value) == value


@pytest.mark.parametrize(
    "array",
    [
        np.arange(12.0).reshape(3, 4).T,
        np.zeros((0, 2), "f4"),
        np.array(3),
        np.array(["ab"]),
        np.ones(2, ">i2"),
    ],
)
def test_an_array_comes_back_writable_with_its_type_and_shape(array):
    back = round_trip(array)
    np.testing.assert_array_equal(back, array, strict=True)
    assert back.flags.writeable


def test_a_moment_keeps_its_time_zone():
    if "Europe/Paris" not in zoneinfo.available_timezones():
        pytest.skip("this system has no time zones")
    winter = datetime.datetime(2001, 2, 3, tzinfo=zoneinfo.ZoneInfo("Europe/Paris"))
    assert round_trip(winter).replace(month=7).tzname() == "CEST"


@pytest.mark.parametrize(
    ("tree", "value"),
    [
        ([14, "a/b"], Path("a/b")),
        ([22, "04:05:00"], datetime.time(4, 5)),
        ([23, "2001-02-03T00:00:00+00:00"], datetime.datetime(2001, 2, 3, tzinfo=datetime.UTC)),
        ([0, [2, 1, 2], [ARRAY, "|u1", b"\1\2", 2, 1]], [{1, 2}, np.array([[1], [2]], "u1")]),
    ],
)
def test_what_version_1_wrote_is_read(tree, value):
    assert repr(decode(msgspec.msgpack.encode(tree), NAMES)) == repr(value)


def test_equal_sets_give_equal_bytes():
    one, other = set(range(0, 24, 8)), set(range(16, -1, -8))
    assert list(one) != list(other)
    assert encode(one, NAMES) == encode(other, NAMES)


def test_the_format_is_pinned():
    value = [1, (2.0,), {"a": tw.Vec2(1, 2)}, Won(3)]
    tree = [0, 1, [1, 2.0], [7, "a", [4, 1, 2]], [RECORD, "support.crossing_types:Won", "level", 3]]
    assert msgspec.msgpack.decode(encode(value, NAMES)) == tree


def test_a_dataclass_is_restored_without_running_its_constructor():
    bag = Bag([1])
    bag.weight = 5
    crossing_types.calls.clear()
    assert vars(round_trip(bag)) == {"items": [1], "weight": 5, "label": "a bag"}
    assert crossing_types.calls == []


def local_record():
    class Local(msgspec.Struct):
        pass

    return Local()


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ({"hero": [1, Score(object())]}, r"the object is not data \(at \['hero'\]\[1\]\.points\)"),
        (lambda: 0, "the function is not data"),
        (np.array([None]), "array of object"),
        (local_record(), "Local is not defined at the top level"),
        (http.HTTPStatus.OK, "neither the game's own nor the engine's"),
        (1 << 40_000, "integer takes more"),
    ],
    ids=range(6),
)
def test_what_is_not_data_is_named(value, words):
    with pytest.raises(NotDataError, match=words):
        encode(value, NAMES)


def test_limits_hold_both_ways(monkeypatch):
    tower = ()
    for _ in range(data.MAX_DEPTH):
        tower = (tower,)
    with pytest.raises(NotDataError, match="nested more than 64 deep"):
        encode(tower, NAMES)
    deepest = 1
    for _ in range(data.MAX_DEPTH):
        deepest = [deepest]
    assert round_trip(deepest) == deepest
    for depth in (100, 100_000):
        with pytest.raises(DataError):
            decode(b"\x92\x00" * depth + b"\x01", NAMES)
    monkeypatch.setattr(data, "MAX_ITEMS", 10)
    monkeypatch.setattr(data, "MAX_BYTES", 100)
    for large in (list(range(50)), b"x" * 200):
        with pytest.raises(NotDataError, match=r"10 items|limit is 100"):
            encode(large, NAMES)
        with pytest.raises(DataError, match=r"10 items|limit is 100"):
            decode(msgspec.msgpack.encode(large), NAMES)


@pytest.mark.parametrize(
    "tree",
    [
        [RECORD, "colorsys:rgb_to_hsv"],
        [RECORD, "builtins:print"],
        [RECORD, "tickwright.__main__:main"],
        [RECORD, "tickwright.game.game:Game"],
        [RECORD, "tickwright.game.game:Path"],
        [RECORD, "support.crossing_types:note"],
        [RECORD, "support.crossing_types:threading.Thread"],
        [RECORD, "support.crossing_types:Score"],
        [RECORD, "support.crossing_types:Score", "points", "__dict__", 1, [7]],
        [RECORD, "../x:y"],
        [ENUM, "http:HTTPStatus", "OK"],
        [ENUM, "support.crossing_types:note", "x"],
        [ENUM, "support.crossing_types:Suit", "CLUBS"],
        [ARRAY, "|O8", b"\0" * 8, 1],
        [ARRAY, "<f8", b"", 10**12],
        [ARRAY, "<f8", b"\0" * 8, -1],
        [15, 10**12],
        [99],
        {"a": 1},
        [],
    ],
    ids=str,
)
def test_foreign_bytes_import_and_call_nothing(tree, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    crossing_types.calls.clear()
    modules = set(sys.modules)
    with pytest.raises(DataError):
        decode(msgspec.msgpack.encode(tree), NAMES)
    assert set(sys.modules) == modules
    assert crossing_types.calls == []


def test_only_modules_inside_the_game_folder_are_imported(tmp_path, monkeypatch):
    source = "import typing\nclass Coin(typing.NamedTuple):\n    worth: int\n"
    for folder, module in (("game/scripts", "own_coins"), ("elsewhere", "other_coins")):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / f"{module}.py").write_text(source)
    (tmp_path / "game/scripts/main.py").write_text("def build(scene): pass")
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    with tw.Game.load(tmp_path / "game") as game:
        names = Names(game.folder)
        assert decode(msgspec.msgpack.encode([RECORD, "own_coins:Coin", "worth", 5]), names).worth == 5
        with pytest.raises(DataError, match="not one of the game's own"):
            decode(msgspec.msgpack.encode([RECORD, "other_coins:Coin", "worth", 5]), names)
    assert "other_coins" not in sys.modules


GRID = np.arange(4)
WHOLE = encode([*VALUES, GRID, GRID[::-2], VALUES[12:20]], NAMES)


@settings(max_examples=200)
@given(st.integers(0, len(WHOLE) - 1), st.integers(0, 255))
def test_damage_gives_a_value_or_a_data_error_and_nothing_else(place, byte):
    with pytest.raises(DataError):
        decode(WHOLE[:place], NAMES)
    try:
        decode(WHOLE[:place] + bytes([byte]) + WHOLE[place + 1 :], NAMES)
    except DataError as error:
        assert str(error)
