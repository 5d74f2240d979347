"""An instance's changes to its prefab's rules."""

import itertools
import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.game_folders import write_folder

import tickwright as tw
from tickwright.analyzer import check_folder
from tickwright.fields.frozen import freeze, thaw
from tickwright.reload.reloader import Reloader
from tickwright.scene_files.reader import scene_from_data
from tickwright.scene_files.rule_changes import ID, changes_between, tagged, untagged, with_changes
from tickwright.scene_files.schema import scene_schema
from tickwright.scene_files.writer import scene_to_data


def rule(x, y=0, sensor=None, **more):
    return {
        "sensors": [sensor or {"type": "Always"}],
        "actuators": [{"type": "Motion", "move": [x, y]}],
    } | more


def key(name):
    return {"type": "Keyboard", "key": name}


def moves(rules):
    return [each["actuators"][0]["move"][0] for each in rules]


def setting(rules, at, x):
    """Return the changes that give one rule's first actuator another move."""
    old = tagged(freeze(rules))
    new = thaw(old)
    new[at]["actuators"][0]["move"] = [x, 0]
    return changes_between(old, freeze(new))


def bricks(prefab=None, **fields):
    entity = {"id": "it", "name": "it", "components": [{"type": "Bricks", **thaw(fields)}]}
    return {"entities": [entity | ({"prefab": prefab} if prefab else {})]}


def write(folder, **files):
    texts = {f"{name.replace('_', '/')}.json": json.dumps(data) for name, data in files.items()}
    return write_folder(folder, {"config/game.json": '{"startScene": "scenes/main.json"}', **texts})


def step_of(game, entity):
    game.tick(1 / 60)
    before = entity.position
    game.tick(1 / 60)
    return entity.position - before


FAMILIES = {
    "named": [rule(x, name=f"Rule {x}") for x in (1, 2, 3, 4)],
    "told apart by their sensors": [rule(x, sensor=key(k)) for x, k in enumerate("WASD", 1)],
    "alike but for a value": [rule(x) for x in (1, 2, 3, 4)],
    "of one name": [rule(x, name="Go") for x in (1, 2, 3, 4)],
}


@pytest.mark.parametrize("family", FAMILIES)
def test_a_change_stays_with_its_rule_as_others_come_go_and_move(family):
    rules = FAMILIES[family]
    changes = setting(rules[:3], 1, 99)
    for count in range(5):
        for later in itertools.permutations(rules, count):
            made, unused = with_changes(freeze(later), changes)
            assert moves(made) == [99 if x == 2 else x for x in moves(later)]
            assert len(unused) == (rules[1] not in later)


@pytest.mark.parametrize("family", ["named", "told apart by their sensors"])
def test_the_rest_of_a_changed_rule_and_brick_follows_the_prefab(family):
    changes, later = setting(FAMILIES[family], 1, 99), thaw(FAMILIES[family])
    later[1]["actuators"] = ["Destroy", {"type": "Motion", "move": [7, 7], "turn": 5}]
    later[1]["states"] = ["awake"]
    made, unused = with_changes(freeze(later[::-1]), changes)
    assert not unused and made[2]["states"] == ("awake",)
    assert untagged(made)[2]["actuators"] == freeze(
        [{"type": "Destroy"}, {"type": "Motion", "move": [99, 0], "turn": 5}]
    )


def test_a_key_does_not_depend_on_how_a_rule_is_written():
    loose = {"Actuators": {"Move": [2.0, 0], "type": "Motion"}, "sensors": "Always", "_comment": "why"}
    made, unused = with_changes(freeze([loose, rule(1)]), setting([rule(1), rule(2)], 1, 99))
    assert not unused and made[0]["Actuators"][0]["Move"] == (99, 0)


def test_a_change_is_read_as_leniently_as_the_rest_of_a_file():
    typed = {"Change": "Go", "_comment": "faster", "Actuators": {"CHANGE": "Motion", "Set": {"Move": [9, 0]}}}
    made, unused = with_changes(freeze([rule(1, name="Go")]), freeze([typed]))
    assert not unused and moves(made) == [9]


small_rules = st.lists(
    st.fixed_dictionaries(
        {"actuators": st.lists(st.builds(dict, type=st.sampled_from("AB"), n=st.integers(0, 1)), max_size=3)},
        optional={"name": st.sampled_from("xy")},
    ),
    max_size=4,
)


def edited(draw, rules):
    """Return tagged rules with some removed, moved, changed and added."""

    def some(items):
        return [item for item in draw(st.permutations(items)) if draw(st.integers(0, 3))]

    made = some(thaw(rules))
    for each in made:
        each["name"] = draw(st.sampled_from([each.get("name"), "x", "z"]))
        each["actuators"] = [
            brick | {"n": draw(st.integers(0, 2))} for brick in some(each.get("actuators", []))
        ]
        each["actuators"].insert(draw(st.integers(0, 3)), {"type": "A", "n": 0})
    made = [{key: value for key, value in each.items() if value} for each in made + draw(small_rules)]
    return tagged(freeze(draw(st.permutations(made))))


@given(small_rules, st.data())
def test_any_edit_is_given_back_by_its_changes(rules, data):
    old = tagged(freeze(rules))
    new = edited(data.draw, old)
    made, unused = with_changes(freeze(rules), changes_between(old, new))
    assert not unused and changes_between(new, made) == ()


@given(small_rules, st.data())
def test_every_key_outlives_edits_of_the_prefab_that_keep_ids(rules, data):
    """Each brick carries a mark that keys do not see, and the instance copies that mark into a value."""
    for number, brick in enumerate(brick for each in rules for brick in each["actuators"]):
        brick["_comment"] = number
    first = tagged(freeze(rules))
    marked = [r | {"actuators": [b | {"mark": b["_comment"]} for b in r["actuators"]]} for r in first]
    changes, saved = changes_between(first, freeze(marked)), freeze(rules)
    for _ in range(2):
        now = tagged(saved)
        saved = untagged(edited(data.draw, now), data.draw(st.sampled_from([first, now])))
    for each in with_changes(saved, changes)[0]:
        for brick in each.get("actuators", ()):
            assert "_comment" not in brick or brick.get("mark") == brick["_comment"]


def test_ids_are_written_only_where_a_key_would_be_lost():
    known = tagged(freeze(FAMILIES["named"]))
    later = thaw(known)
    later[0]["actuators"][0]["move"] = [8, 8]
    later[1]["name"] = "Renamed"
    assert [ID in json.dumps(each) for each in untagged(freeze(later), known)] == [False, True, False, False]


def test_changes_act_in_a_game_through_nested_prefabs_and_after_a_hot_reload(tmp_path):
    rules = [rule(1), rule(10)]
    inner = setting(rules, 0, 2)
    outer = setting(with_changes(freeze(rules), inner)[0], 1, 20)
    write(
        tmp_path,
        prefabs_a=bricks(rules=rules),
        prefabs_b=bricks("prefabs/a.json", rule_changes=inner),
        prefabs_c=bricks("prefabs/b.json", rule_changes=outer),
        scenes_main=bricks("prefabs/c.json"),
    )
    assert list(check_folder(tmp_path)) == []
    with tw.Game.load(tmp_path) as game:
        assert step_of(game, game.scene.find("it")) == (22, 0)
        write(tmp_path, prefabs_a=bricks(rules=[rule(0, 5), *rules[::-1]]))
        Reloader(game).apply([game.folder / "prefabs/a.json"])
        assert step_of(game, game.scene.spawn_prefab("prefabs/c.json")) == (22, 5)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"change": "Wlak", "set": {"name": "x"}}, "no rule 'Wlak'"),
        ({"change": "Walk", "actuators": [{"change": "Sound", "set": {}}]}, "no actuator 'Sound'"),
        ({"change": "Walk", "set": 5}, "no change to a rule"),
        ({"chnage": "Walk"}, "no change to a rule"),
        ({"change": ["Walk"]}, "no rule"),
        ("Walk", "no change to a rule"),
    ],
)
def test_a_change_that_finds_nothing_is_told_of(tmp_path, caplog, change, cause):
    scene = bricks("prefabs/a.json", rule_changes=[change])
    write(tmp_path, prefabs_a=bricks(rules=[rule(1, name="Walk")]), scenes_main=scene)
    (found,) = check_folder(tmp_path)
    with tw.Game.load(tmp_path) as game:
        assert step_of(game, game.scene.find("it")) == (1, 0)
    assert cause in found.message and cause in caplog.text and "scenes/main.json" in caplog.text


def test_only_a_file_with_changes_is_version_2_and_the_schema_knows_them():
    old = tagged(freeze([rule(1, name="a"), rule(2, name="b"), rule(3, name="c")]))
    changes = changes_between(old, tagged((freeze(rule(4)), old[1].with_item("name", "z"), old[0])))
    changes += setting(old, 0, 5)
    assert {next(iter(change)) for change in changes} == {"add", "remove", "order", "change"}
    inside = {"target": "x", "components": [{"type": "Bricks", "rule_changes": changes}]}
    for data, version in (
        (bricks("p.json", rule_changes=changes), 2),
        ({"entities": [{"prefab": "p.json", "overrides": [inside]}]}, 2),
        (bricks("p.json", rules=[rule(1)]), 1),
    ):
        saved = thaw(scene_to_data(scene_from_data(data)))
        assert saved["version"] == version
        jsonschema.validate(saved, scene_schema())
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(bricks("p.json", rule_changes=[{"chnage": "a"}]), scene_schema())


def test_a_list_of_rules_in_an_instance_replaces_the_prefabs(tmp_path):
    scene = {"version": 1, **bricks("prefabs/a.json", rules=[rule(3)])}
    write(tmp_path, prefabs_a=bricks(rules=[rule(1), rule(0, 5)]), scenes_main=scene)
    with tw.Game.load(tmp_path) as game:
        assert step_of(game, game.scene.find("it")) == (3, 0)
