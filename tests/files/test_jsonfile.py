import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickwright.core.errors import AssetError, ConfigError
from tickwright.files.jsonfile import parse_json, read_json
from tickwright.files.textfile import read_text

TEXT = '{\n  "title": "Café",\n  "rate": 60 // a note\n}\n'


@pytest.fixture
def file(tmp_path):
    return tmp_path / "data.json"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_any_encoding_and_line_end_gives_the_same_data(file, encoding, line_end):
    file.write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert read_json(file) == {"title": "Café", "rate": 60}
    assert read_text(file) == TEXT


def test_comments_trailing_commas_and_loose_quotes():
    text = """# top\n{/* a\n b **/ a: [1, 2,], 'b': "x // y # z", "c": "it's", // don't\n}"""
    assert parse_json(text, "f") == {"a": [1, 2], "b": "x // y # z", "c": "it's"}


@pytest.mark.parametrize("contents", [b"", b" \r\n", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, b"// later"])
def test_an_empty_file_is_the_default_or_is_refused(file, contents):
    file.write_bytes(contents)
    assert read_json(file, empty={}) == {}
    with pytest.raises(ConfigError, match=r"data\.json: the file is empty"):
        read_json(file)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('{\n"a": 1\n"b": 2}', 3, "expected a comma"),
        ('/* one\ntwo */ {\n"a" 1}', 3, "expected a colon"),
        ('{\n"a": [1,\n2', 2, "list is never closed"),
        ('{\n"a": "x\n}', 2, "string is never closed"),
        ('{\n"a": 1 /* x', 2, "comment is never closed"),
        ('{\n"a": 1,,}', 2, "comma too many"),
        ('{"a": 1}\n}', 2, "more text after the end"),
        ('{\n"a": True}', 2, "lower case"),
        ('{\n"a": fit}', 2, "quotes"),
        ('{\n"a": nearest}', 2, "quotes"),
        ("{\n\u201ca\u201d: 1}", 2, "typographic quote"),
        ('{\n"a": "art\\hero.png"}', 2, r"\\h is not an escape"),
        ('{\n"a": "C:\\users"}', 2, r"\\u is not an escape"),
        ('{\n"a": 1e999}', 2, "a: '1e999' is not a number"),
        ('{"a": 1,\n"b": {"a": 1},\na: 2}', 3, "'a' is already given on line 1"),
        ('{"a": {},\n"a": {"b": 1}}', 2, "already given"),
        ("\n" + "[" * 100_000, 2, "deeper than the limit of 64"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_named_with_its_line(text, line, cause):
    with pytest.raises(ConfigError, match=rf"^f\.json, line {line}, column \d+: .*{cause}"):
        parse_json(text, "f.json")


def test_mistakes_are_still_found_after_a_long_run_of_numbers():
    cells = "1, 22,\n" * 20_000
    assert len(parse_json(f"{{a: [{cells}], // cells\n}}", "f")["a"]) == 40_000
    with pytest.raises(ConfigError, match=r"line 20001, .*already given"):
        parse_json(f"{{a: [{cells}], a: 1}}", "f")


def test_a_repeat_that_loses_nothing_is_allowed():
    assert parse_json('{"a": 1, "//": "x", "a": 1, "//": "y"}', "f") == {"a": 1, "//": "y"}


def test_what_is_not_a_readable_text_file_raises_the_callers_error(file):
    with pytest.raises(AssetError, match="no such file"):
        read_json(file, error=AssetError)
    with pytest.raises(AssetError, match="a folder"):
        read_json(file.parent, error=AssetError)
    file.write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(AssetError, match="not a text file"):
        read_json(file, error=AssetError)
    with pytest.raises(AssetError, match="limit of 10 bytes"):
        read_json(file, max_bytes=10, error=AssetError)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=8,
)


@given(VALUES, st.booleans())
def test_strict_json_always_reads_as_it_was_written(value, escaped):
    assert parse_json(json.dumps(value, ensure_ascii=escaped), "f") == value


def test_a_file_cut_or_holed_anywhere_gives_data_or_a_plain_error():
    text = """{"a": [1.5, true, null, "x\\n\\u00e9"], /* c */ b: {'c': -2e3}} // d"""
    refusals = 0
    for cut in range(len(text)):
        for damaged in (text[:cut], text[:cut] + text[cut + 1 :]):
            try:
                parse_json(damaged, "f")
            except ConfigError:
                refusals += 1
    assert refusals > len(text)
