"""One value of a file changes, and its comments and layout stay."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickwright.editor.model.json_edits import with_key, with_value, without
from tickwright.files.jsonfile import parse_json


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{"a": 1}', '{"a": 1, "b": 2}'),
        ("{a: 1,}", '{a: 1, "b": 2,}'),
        ('{\r\n\t"a": 1 // one\r\n}', '{\r\n\t"a": 1, // one\r\n\t"b": 2\r\n}'),
        ('{\n    "a": 1,\n    /* }\n */\n}', '{\n    "a": 1,\n    /* }\n */\n    "b": 2,\n}'),
        ('{\r  # c\r  "a": 1\r}', '{\r  # c\r  "a": 1,\r  "b": 2\r}'),
        ('{\n  "x": 0, "a": [1]\n}', '{\n  "x": 0, "a": [1],\n  "b": 2\n}'),
        ("{}", '{\n  "b": 2\n}'),
    ],
)
def test_a_key_is_added_in_the_style_of_the_file_and_goes_without_a_trace(old, new):
    assert with_value(old, ["b"], 2) == new
    assert without(new, ["b"]) == old


def test_keys_are_found_in_any_spelling_and_objects_are_made():
    assert with_value("{V_Sync: 'no', vsync: 'no'}", ["vSync"], True) == "{V_Sync: true, vsync: true}"
    assert with_value("// c", ["a", "b"], 1) == '// c\n{\n  "a": {\n    "b": 1\n  }\n}\n'
    assert with_value('{"a": null}', ["a", 0], "x") == '{"a": ["x"]}'
    assert with_key("{'a:b' /* c */ : 1}", ["a:b"], "é") == '{"é" /* c */ : 1}'


_GAPS = st.sampled_from(["", " ", "\n", "\n  ", " // a, }\n", "/* [, */", "\n# b\n\t"])
_VALUES = st.sampled_from([1, "a,}", None, [1, 2], {}, {"x": [{}]}])


def comments_in(text):
    return re.findall(r"// a, }|/\* \[, \*/|# b", text)


@given(st.dictionaries(st.sampled_from("abcd"), _VALUES), st.sampled_from(["\n", "\r\n"]), st.data())
def test_any_edits_of_any_layout_mean_what_they_should_and_keep_every_comment(data, end, draws):
    def gap():
        return draws.draw(_GAPS)

    items = [f'{gap()}"{key}": {json.dumps(value)}{gap()}' for key, value in data.items()]
    comma = draws.draw(st.sampled_from(["", ","])) * bool(items)
    text = f"{gap()}{{{','.join(items)}{comma}{gap()}}}{gap()}".replace("\n", end)
    comments = comments_in(text.replace(end, "\n"))
    for key, value in draws.draw(st.lists(st.tuples(st.sampled_from("abcde"), _VALUES | st.just(...)))):
        text = without(text, [key]) if value is ... else with_value(text, [key], value)
        data = {k: v for k, v in (data | {key: value}).items() if v is not ...}
        plain = text.replace(end, "\n")
        assert list(parse_json(plain, "it").items()) == list(data.items())
        assert comments_in(plain) == comments
