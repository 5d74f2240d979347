import difflib
import json
import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickwright.core.errors import ConfigError
from tickwright.fields.frozen import freeze
from tickwright.scene_files.model import ComponentData, EntityData, Override, SceneDocument
from tickwright.scene_files.reader import parse_scene, read_scene
from tickwright.scene_files.writer import dump_scene

VERSION_1 = Path(__file__).parent / "kept" / "version_1.json"
TEXT = VERSION_1.read_text(encoding="utf-8")

numbers = st.floats(allow_nan=False, allow_infinity=False)
pairs = st.tuples(numbers, numbers)
words = st.text(max_size=6) | st.sampled_from(
    ["type", "Fields", "rules", "// no", "/* x */", "a\\b", "it's #1"]
)
data = st.recursive(
    st.none() | st.booleans() | st.integers() | numbers | words,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)
extras = st.dictionaries(words.map("x-{}".format), data, max_size=1).map(freeze)
components = st.lists(
    st.builds(
        ComponentData, st.sampled_from(["Sprite", "a:B", "Unknown"]), st.dictionaries(words, data, max_size=2)
    ),
    max_size=2,
).map(tuple)
overrides = st.builds(
    Override, words, st.none() | words, st.none() | pairs, components=components, extra=extras
)
entities = st.builds(
    EntityData,
    st.just(""),
    words,
    pairs,
    numbers,
    pairs,
    st.integers(0, 9),
    components,
    prefab=st.sampled_from(["", "a/b.json"]),
    overrides=st.lists(overrides, max_size=1).map(tuple),
    extra=extras,
)


@st.composite
def documents(draw):
    document = SceneDocument(settings=draw(extras), systems=draw(components))
    for number in range(draw(st.integers(0, 3))):
        parent = draw(st.sampled_from([None, *(entity.id for entity in document.walk())]))
        document = document.with_entity(replace(draw(entities), id=f"e{number}"), parent)
    return document


@given(documents())
def test_saving_and_loading_gives_the_same_scene_and_the_same_text(document):
    text = dump_scene(document)
    assert parse_scene(text) == document
    assert dump_scene(parse_scene(text)) == text
    assert json.loads(text)["version"] == 1


def test_a_version_1_file_is_saved_as_it_was():
    assert dump_scene(read_scene(VERSION_1)) == TEXT


def test_one_edit_changes_one_line():
    moved = dump_scene(parse_scene(TEXT).with_changes("hat", position=(1.0, 2.0)))
    changes = [line for line in difflib.ndiff(TEXT.splitlines(), moved.splitlines()) if line[0] == "+"]
    assert changes == ['+         {"id": "hat", "name": "hat", "position": [1, 2]}']


def test_a_file_typed_by_hand_is_understood_and_its_comments_survive():
    document = parse_scene(
        """// level one
        {Entities: [{Name: 'a', Position: {X: "1", y: 2}, Scale: 2, skippedTicks: "3",
                     components: ["Sprite"],},
                    {id: 1}, {id: 1 /* copied */}]}"""
    )
    first = EntityData("2", "a", (1, 2), 0, (2, 2), 3, (ComponentData("Sprite"),))
    assert document.entities == (first, EntityData("1"), EntityData("3"))
    assert "used twice" in document.notices[0].message
    assert json.loads(dump_scene(document))["_comments"] == ["level one", "copied"]
    assert parse_scene("") == SceneDocument()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"version": 3, "entities": 5}', "newer Tickwright, in format 3"),
        ('{"version": 0}', "version is 0"),
        ("[]", "must be an object"),
        ('{"tilesets": []}', "Tiled map"),
        ('{"components": []}', "one entity"),
        ('{"entities": 5}', "must be a list"),
        (
            '{"entities": [{"name": "a", "position": [1]}]}',
            "entity 'a': position is .1., but must be two numbers",
        ),
        ('{"entities": [{"rotation": NaN}]}', "finite"),
        ('{"entities": [{"skipped_ticks": -1}]}', "from 0 to"),
        ('{"entities": [{"id": "a/b"}]}', "cannot contain"),
        ('{"entities": [{"components": [{}]}]}', 'needs a "type"'),
        ('{"entities": [{"name": "a", "Name": "b"}]}', "twice"),
        ('{"entities": [' + '{"children": [' * 51 + "]}" * 51 + "]}", "limit of 50"),
        ('{"entities": [' + "{}," * 100_001 + "]}", "limit is 100,000"),
        (TEXT[:300], "line 1[0-9]"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(text, cause):
    with pytest.raises(ConfigError, match=f"^scenes/a.json.*{cause}"):
        parse_scene(text, "scenes/a.json")


def test_edits_return_new_documents_that_share_the_rest():
    document = parse_scene(TEXT)
    moved = document.without_entity("hat").with_entity(document.find("hat"), "house")
    assert (moved.place_of("hat"), document.place_of("hat")) == (("house", 0), ("hero", 0))
    assert moved.without_entity("hat").with_entity(moved.find("hat"), "hero", 0) == document
    assert document.without_entity("hat").find("house") is document.find("house")
    assert document.with_setting("Gravity", None).with_setting("gravity", [0, 500]) == document
    assert pickle.loads(pickle.dumps(document)) == document
    with pytest.raises(ValueError, match="already"):
        document.with_entity(EntityData("hat"))
    with pytest.raises(TypeError):
        document.settings["gravity"] = 1


def test_a_pasted_copy_refers_to_its_own_children():
    part = ComponentData("a:B", {"own": {"entity": "kid"}, "far": {"entity": "house"}})
    copy = EntityData("top", components=(part,), children=(EntityData("kid"),)).with_new_ids()
    assert not {copy.id, copy.children[0].id} & {"top", "kid"}
    assert copy.components[0].fields == {"own": {"entity": copy.children[0].id}, "far": {"entity": "house"}}
