"""Actions are changed in the file as it was written, and renaming one mends what names it."""
# ruff: noqa: F811

import codecs
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.linked_game import contents, no_inspection, project  # noqa: F401

import tickwright as tw
from tickwright.editor.model.input_actions import InputActions, conflicts
from tickwright.editor.project.controls import USUAL
from tickwright.input.profile import Action, InputProfile
from tickwright.testing import Driver

B = tw.Binding
PROFILE = """{
  // Controls.
  "actions": {
    "_comment": "mine",
    "Jump": ["Space", "GamepadA"], // short
    Fire: 'Ctrl+F',
    "Run": [{"type": "axis", /* keys */ "negative": "a", "positive": "d", "note": 1}],
    "Look": {"KIND": "vector", "bindings": {"stick": "right"}},
    "Idle": {},
  },
  "extra": 7
}"""
SCENE = """{"entities": [{"id": "h", "name": "Jump", "components": [  // the hero
  {"type": "Bricks", "rules": [{"sensors": [{"type": "Action", "action": "Jump"}],
    "actuators": [{"type": "Teleport", "x": 9}]}]}]},
  {"id": "r", "components": [{"type": "Rebind", "action": "Jump", "label": "Jump", "enabled": false}]}]}"""


@pytest.fixture
def file(project):
    (file := project.folder / "config/input.json").write_bytes(PROFILE.encode())
    return file


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [(b"", "utf-8"), (codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_BE, "utf-16-be"), (b"", "cp1252")],
)
def test_only_what_is_edited_changes_and_undo_gives_the_bytes_back(project, file, mark, encoding):
    def saved(text):
        return mark + text.replace("Controls", "Contrôles").replace("\n", "\r\n").encode(encoding)

    file.write_bytes(saved(PROFILE))
    InputActions(project).bind("Jump", None, B.key("PlaceW"))
    InputActions(project).bind("Fire", None, B.gamepad_button("X", pad=1))
    InputActions(project).bind("Run", 0, B.axis("Left", "D"))
    InputActions(project).remove("Idle")
    expected = (
        PROFILE.replace('"GamepadA"', '"GamepadA", "PlaceW"')
        .replace("'Ctrl+F'", """['Ctrl+F', {"type": "gamepadButton", "button": "X", "pad": 1}]""")
        .replace('"a"', '"Left"')
        .replace('    "Idle": {},\n', "")
    )
    assert file.read_bytes() == saved(expected)
    for _ in range(4):
        project.session.undo()
    assert file.read_bytes() == saved(PROFILE)


_NAMES = st.sampled_from(["Jump", "Fire", "Run", "Look", "Idle", "jump", "Día 1"])
_BINDINGS = st.sampled_from(
    [*USUAL.values(), B.key("Plus", "Ctrl"), B.mouse("Back", "LeftAlt"), B.gamepad_button("A"), None]
    + [B.gamepad_axis("LeftY", dead_zone=0.5, invert=True, pad=3)] * 3
)
_EDITS = st.one_of(
    st.tuples(st.just("bind"), _NAMES, st.sampled_from([None, 0, 1]), _BINDINGS),
    st.tuples(st.just("set_kind"), _NAMES, st.sampled_from(["button", "axis", "vector"])),
    st.tuples(st.just("rename"), _NAMES, _NAMES),
    st.tuples(st.sampled_from(["add", "remove"]), _NAMES),
)


@settings(max_examples=12)
@given(edits=st.lists(_EDITS, min_size=3, max_size=8))
def test_any_edits_mean_what_they_say_and_are_undone(project, file, edits):
    first, wanted = contents(project.folder), dict(InputProfile.load(file).actions)
    for method, name, *rest in edits:
        try:
            getattr(InputActions(project), method)(name, *rest)
        except tw.ConfigError:
            method = "refused"
        if method == "bind":
            bindings = list(wanted[name].bindings)
            at = len(bindings) if rest[0] is None else rest[0]
            bindings[at : at + 1] = filter(None, rest[1:])
            wanted[name] = Action(wanted[name].kind, tuple(bindings))
        elif method in ("add", "set_kind"):
            wanted[name] = Action(*rest, wanted[name].bindings) if rest else Action("button", ())
        elif method in ("remove", "rename"):
            wanted = {(rest[0] if k == name else k): v for k, v in wanted.items() if rest or k != name}
        assert list(InputProfile.load(file).actions.items()) == list(wanted.items())
    while project.session.history.done:
        project.session.undo()
    assert contents(project.folder) == first


def test_a_rename_mends_bricks_and_widgets_and_lists_scripts(project, file):
    (scene := project.folder / "scenes/main.json").write_text(SCENE)
    (project.folder / "scripts/hero.py").write_text("\nKEY = 'Jump'\n")
    project.session.reload()
    first = contents(project.folder)
    assert InputActions(project).rename("Jump", " Leap ") == "Leap"
    assert file.read_bytes().decode() == PROFILE.replace("Jump", "Leap")
    assert scene.read_text() == SCENE.replace('"action": "Jump"', '"action": "Leap"')
    assert "scripts/hero.py:2" in project.said[-1] and not project.session.is_dirty
    with tw.Game.load(project.folder) as game:
        (driver := Driver(game)).press(tw.Key.SPACE)
        driver.run(3)
        assert game.scene.find("Jump").position.x == 9
    project.session.undo()
    assert contents(project.folder) == first
    InputActions(project).remove("Jump")
    assert "scenes/main.json still uses the action 'Jump'" in project.said[-1]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (("add", " "), "1 to 100"),
        (("add", "x" * 101), "1 to 100"),
        (("add", "JUMP"), "already an action 'Jump'"),
        (("add", "$a"), "cannot name an action"),
        (("rename", "Run", "Fire"), "already"),
        (("bind", "Jump", None, B.key("Space")), "already"),
        (("bind", "Look", None, B.key("Space")), "cannot drive"),
        (("set_kind", "Run", "vector"), "cannot drive"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(project, file, call, cause):
    with pytest.raises(tw.ConfigError, match=cause):
        getattr(InputActions(project), call[0])(*call[1:])
    assert file.read_bytes() == PROFILE.encode() and not project.session.history.done


def test_a_missing_file_is_made_and_another_programs_change_outlives_undo(project):
    file = project.folder / "config/input.json"
    InputActions(project).add("Go")
    project.session.undo()
    assert not file.exists()
    project.session.redo()
    assert json.loads(file.read_text()) == {"actions": {"Go": {"kind": "button", "bindings": []}}}
    file.write_text(PROFILE)
    project.session.undo()
    assert file.read_text() == PROFILE and "another program" in project.said[-1]


@pytest.mark.parametrize("later", [("add", "Duck"), ("rename", "Go", "Duck")])
def test_edits_in_two_tabs_are_undone_in_the_reverse_of_their_order(project, file, later):
    session, first = project.session, project.session.tab
    InputActions(project).add("Go")
    session.open("scenes/other.json")
    getattr(InputActions(project), later[0])(*later[1:])
    for tab in (first, session.tab, first):
        session.switch(tab)
        session.undo()
    assert file.read_bytes() == PROFILE.encode() and "scenes/other.json since" in project.said[-1]


@pytest.mark.parametrize(
    ("one", "other", "is_shared"),
    [
        (B.key("W"), B.vector("PlaceW", "S", "A", "D"), True),
        (B.key("Z"), B.key("Z", "Ctrl"), False),
        (B.key("Z", "LeftCtrl"), B.key("Z", "Ctrl"), True),
        (B.key("A"), B.gamepad_button("A"), False),
        (B.gamepad_button("A", pad=0), B.gamepad_button("A", pad=1), False),
        (B.gamepad_button("A", pad=0), B.gamepad_button("A"), True),
        (B.gamepad_axis("LeftY"), B.gamepad_axis("LeftY", invert=True), False),
        (B.gamepad_axis("LeftY"), B.gamepad_stick("left"), True),
        (B.gamepad_axis("LeftTrigger"), B.gamepad_button("LT"), True),
    ],
)
def test_conflicts(one, other, is_shared):
    found = conflicts({"a": Action("button", (one,)), "b": Action("button", (other,))})
    assert found == ({("a", 0): ["b"], ("b", 0): ["a"]} if is_shared else {})
