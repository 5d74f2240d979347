"""The tree of positions agrees with the parser, and paths lead to the right text."""

import json
import random

import pytest

from tickwright.files.json_tree import parse_tree
from tickwright.files.jsonfile import parse_json, parse_large_json
from tickwright.files.mistakes import Item

TEXT = """// a "note" {
{'Parts': [{type: "Box", size: 1}, "Ball", /* ] */ {"type": "box", "si\\u007ae": [2, -3e1]},], # }
 "lone": {"a": null}}"""


def rebuilt(node):
    if node.is_object:
        return {child.key: rebuilt(child) for child in node.children}
    return [rebuilt(child) for child in node.children] if node.is_list else node.data


def random_data(dice, depth=0):
    words = ["", "a:b", 'say "{["', "// no comment", "\\", "é#", "]"]
    if depth > 3 or dice.random() < 0.3:
        return dice.choice([*words, None, True, 0, -1.5e-9])
    items = [random_data(dice, depth + 1) for _ in range(dice.randint(0, 4))]
    return items if dice.random() < 0.5 else dict(zip(dice.sample(words, len(items)), items, strict=True))


def test_the_tree_holds_what_the_parser_reads():
    dice = random.Random(1)
    texts = [json.dumps(random_data(dice), indent=dice.choice((None, 2))) for _ in range(200)]
    for text in (TEXT, *texts):
        assert rebuilt(parse_tree(text)) == parse_json(text, "a test"), text


@pytest.mark.parametrize(
    ("path", "written"),
    [
        (("parts", 0, "SIZE"), "1"),
        (("parts", Item("type", "Box", 1), "size", 1), "-3e1"),
        (("parts", Item("type", "Ball"), "type"), '"Ball"'),
        (("lone", 0, "a"), "null"),
        (("lone", "missing"), '{"a": null}'),
    ],
)
def test_a_path_leads_as_far_as_the_file_has_it(path, written):
    node = parse_tree(TEXT).follow(path)
    assert TEXT[node.start : node.end] == written


def test_text_that_is_cut_short_gives_what_it_has():
    assert parse_tree('}{"a": {"image": "x.png", "b": [1, ').follow(("a", "image")).string == "x.png"


def test_long_lists_of_numbers_are_left_to_the_caller():
    text = '{"data": [1, 2], "b": {"data": [1.5]}, "c": "\\"data\\": [3]"}'
    found = parse_large_json(text, "data", lambda holder, start, end: text[start:end])
    assert found == {"data": "1, 2", "b": {"data": [1.5]}, "c": '"data": [3]'}
