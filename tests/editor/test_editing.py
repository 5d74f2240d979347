"""Edits and files, with no window."""

from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.editor_game import SCENE, write_game

from tickwright.core.errors import ConfigError
from tickwright.editor.model import edits, parts, rules, starters
from tickwright.editor.model.parts import UNSET, Slot
from tickwright.editor.model.replacement import ConflictError
from tickwright.editor.model.session import EditSession
from tickwright.editor.model.start_scene import set_start_scene
from tickwright.fields.frozen import freeze
from tickwright.files.jsonfile import read_json
from tickwright.scene_files.model import ComponentData
from tickwright.scene_files.reader import read_scene


def opened(folder):
    session = EditSession(write_game(folder))
    session.open("scenes/main.json")
    return session


@pytest.fixture
def session(qapp, tmp_path):
    return opened(tmp_path)


numbers = st.integers(-999, 999) | st.floats(-1e3, 1e3).map(edits.tidy)
values = numbers | st.booleans() | st.text(max_size=4) | st.tuples(numbers, numbers) | st.just(UNSET)


def any_edit(draw, outline):
    choices = [partial(edits.add, entities=[starters.new_entity(name, name)]) for name in ("Empty", "Crate")]
    choices.append(lambda o: o.document.with_setting("gravity", (0, 5)))
    if outline.entities:
        id, other = (draw(st.sampled_from(list(outline.entities))) for _ in range(2))
        choices += [
            partial(edits.remove, ids=[id, other]),
            partial(edits.move, ids=[id], parent=other, before=None),
            partial(edits.move, ids=[id], parent=outline.parents[other], before=other),
            partial(edits.unpack, id=id),
            partial(edits.duplicate, made={id: edits.copies([edits.as_written(outline, id)])[0]}),
            partial(edits.change, changes={id: {"position": draw(st.tuples(numbers, numbers))}}),
            partial(edits.change, changes={id: {"name": draw(st.text(max_size=4))}}),
            partial(parts.add, ids=[id], part=ComponentData("Light")),
        ]
        for slot in parts.slots(parts.shown(outline, id)):
            choices.append(partial(parts.remove, ids=[id], slot=slot))
            choices.append(partial(parts.shift, id=id, slot=slot, by=1))
            choices.append(partial(parts.set_fields, ids=[id], slot=slot, values={"size": draw(values)}))
    return draw(st.sampled_from(choices))


@given(st.data())
def test_any_edits_undone_give_the_first_file_back(qapp, tmp_path_factory, data):
    session = opened(tmp_path_factory.mktemp("game"))
    file = session.store.file
    first = file.read_bytes()
    for _ in range(data.draw(st.integers(1, 12))):
        session.edit(
            "Edit", any_edit(data.draw, session.outline), merge=data.draw(st.sampled_from([None, "a"]))
        )
        data.draw(st.sampled_from([int, int, session.undo, session.redo, session.save]))()
    session.save()
    last, steps = file.read_bytes(), len(session.history.done)
    assert read_scene(file) == session.document
    for _ in range(steps):
        session.undo()
    session.save()
    assert file.read_bytes() == first
    for _ in range(steps):
        session.redo()
    session.save()
    assert file.read_bytes() == last


def test_one_and_true_are_different_edits(session):
    for value in (1, True):
        session.edit(
            "Set", partial(parts.set_fields, ids=["rock"], slot=Slot("Gizmo"), values={"teeth": value})
        )
    assert session.outline.entities["rock"].components[1].fields["teeth"] is True


def test_a_new_parent_leaves_an_entity_where_it_is(session):
    before = session.outline.pose("hat")
    session.edit("Move", partial(edits.move, ids=["hat"], parent="rock", before=None))
    after = session.outline.pose("hat")
    assert session.outline.parents["hat"] == "rock"
    assert (*after.position, after.rotation, *after.scale) == pytest.approx((*before.position, 0, 1, 1))
    assert not session.edit("Move", partial(edits.move, ids=["rock"], parent="hat", before=None))


def test_an_instance_holds_only_what_differs(session):
    first = session.document
    light = partial(parts.set_fields, ids=["lamp/bulb"], slot=Slot("Light"))
    session.edit("Set", partial(light, values={"color": "red"}))
    (override,) = session.outline.written["lamp"].overrides
    assert (override.target, override.components[0].fields) == ("bulb", {"color": "red"})
    assert session.outline.entities["lamp/bulb"].components[0].fields == {"radius": 90, "color": "red"}
    session.edit("Reset", partial(light, values={"color": UNSET}))
    assert session.document == first
    assert not session.edit("Delete", partial(edits.remove, ids=["lamp/bulb"]))
    assert not session.edit("Remove", partial(parts.remove, ids=["lamp"], slot=Slot("Sprite")))


def test_references_follow_an_unpacked_entity(session):
    session.edit("Follow", lambda o: o.document.with_setting("camera", {"follow": {"entity": "lamp/bulb"}}))
    session.edit("Unpack", partial(edits.unpack, id="lamp"))
    assert session.outline.written[session.document.settings["camera"]["follow"]["entity"]].name == "bulb"


def test_a_brick_is_rewired_to_another_rule():
    old = freeze([{"sensors": ["Always", {"type": "Delay"}]}, {"sensors": "Random"}])
    new = rules.rewired(old, rules.Spot(0, "sensors", 1), rules.Spot(1, "sensors", 0))
    assert new == freeze([{"sensors": ["Always"]}, {"sensors": [{"type": "Delay"}, "Random"]}])


@pytest.mark.parametrize("theirs", [SCENE + " ", "<<<<<<< HEAD"])
def test_a_file_that_changed_is_not_replaced_unasked(session, theirs):
    session.edit("Clear", lambda outline: replace(outline.document, entities=()))
    session.store.file.write_text(theirs)
    with pytest.raises(ConflictError):
        session.save()
    assert session.store.file.read_text() == theirs and session.is_dirty


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{// "startScene": "x"\r\n start_scene: \'m:b\', /* c */}',
         '{// "startScene": "x"\r\n start_scene: "s.json", /* c */}'),
        ('// {\n{\n  "title": "A" // b\n}', '// {\n{\n  "title": "A", // b\n  "startScene": "s.json"\n}'),
        ("{}", '{\n  "startScene": "s.json"\n}'),
        ("", '{\n  "startScene": "s.json"\n}\n'),
    ],
)  # fmt: skip
def test_setting_the_start_scene_changes_nothing_else(tmp_path, old, new):
    (tmp_path / "config").mkdir()
    (file := tmp_path / "config/game.json").write_bytes(old.encode())
    set_start_scene(tmp_path, "s.json")
    assert file.read_bytes().decode() == new and "s.json" in read_json(file).values()


def test_broken_settings_are_left_with_advice(tmp_path):
    (tmp_path / "config").mkdir()
    (file := tmp_path / "config/game.json").write_text("{title")
    with pytest.raises(ConfigError, match=r'Set "startScene": "s\.json"'):
        set_start_scene(tmp_path, "s.json")
    assert file.read_text() == "{title"
