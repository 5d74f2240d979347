import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tickwright.core.errors import ConfigError
from tickwright.files.textfile import decode, decode_text

SHAPES = st.sampled_from(['{"%s": 1}', '"%s"', "// %s\n{}", '{"entities": [{"name": "%s"}]}'])
ANY_TEXT = st.text(st.characters(codec="utf-8", exclude_characters="\0"))


@settings(max_examples=300)
@given(SHAPES, ANY_TEXT, st.sampled_from(["utf-8", "utf-16-le", "utf-16-be"]), st.booleans())
@example('{"a":"%s"}', "ąęłżźćń", "utf-8", False)
@example('["%s"]', "±▒", "utf-8", False)
@example("// %s\n{}", "coding: cp1252 é", "utf-8", False)
def test_unicode_is_never_taken_for_something_else(shape, words, encoding, is_marked):
    mark = "\ufeff" if is_marked or encoding != "utf-8" else ""
    assert decode((mark + shape % words).encode(encoding), "f").text == shape % words


@given(SHAPES, st.text("abc éèàßÄ€“”½", min_size=0))
def test_windows_1252_is_read(shape, words):
    text = shape % (words + " é ")
    assert decode(text.encode("cp1252"), "f") == (text, "cp1252")


@pytest.mark.parametrize("data", ['"Привет"'.encode("cp1251"), '"Café Мир'.encode() + b'\xe9"'])
def test_a_guess_is_told_and_can_be_written_back_as_it_was(data, caplog):
    decode_text(data, "scenes/a.json")
    assert "scenes/a.json is not UTF-8, so it is read as Windows-1252" in caplog.text
    text, encoding = decode(data, "f")
    assert text.encode(encoding) == data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_gets_no_warning(encoding, caplog):
    assert decode_text("Мир\r\n".encode(encoding), "f") == "Мир\n"
    assert not caplog.records


@pytest.mark.parametrize(
    "data",
    [
        *("{}".encode(encoding) for encoding in ("utf-16-le", "utf-16-be", "utf-32")),
        "{}".encode("utf-16")[:-1],
        '"с'.encode() + b'\xe9"',  # noqa: RUF001
        bytes(40),
    ],
)
def test_other_bytes_are_refused_with_the_cure(data):
    with pytest.raises(ConfigError, match=r"^a\.json: this is not a text file in UTF-8.* Save it as UTF-8"):
        decode(data, "a.json")
