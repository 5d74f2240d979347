"""Lambdas keep their own code, and what cannot take new code is named in the log."""

import itertools

import pytest

MAKER = "def build(scene): pass\ndef make():\n    return [{}]\n"


def lambdas(*numbers):
    return ", ".join(f"lambda: {number}" for number in numbers)


@pytest.mark.parametrize("order", [*itertools.permutations((1, 2, 3)), (0, 1, 2, 3), (1, 3), (2, 3, 4)][1:])
def test_a_lambda_never_gets_its_neighbours_code(live, order):
    game = live(MAKER.format(lambdas(1, 2, 3)))
    held = game.main.make()
    game.edit(lambdas(1, 2, 3), lambdas(*order))
    assert [call() for call in held] == [1, 2, 3]


@pytest.mark.parametrize("edited", [(1, 20, 3), (10, 20, 30), (1, 3, 3)])
def test_lambdas_that_are_edited_in_place_get_the_new_code(live, caplog, edited):
    game = live(MAKER.format(lambdas(1, 2, 3)))
    held = game.main.make()
    game.edit(lambdas(1, 2, 3), lambdas(*edited))
    assert tuple(call() for call in held) == edited and "keeps" not in caplog.text


def test_a_lambda_follows_edits_after_another_was_added(live):
    game = live(MAKER.format(lambdas(1)))
    (held,) = game.main.make()
    game.edit(lambdas(1), lambdas(7, 1)).edit("lambda: 1", "lambda: 5")
    assert held() == 5


SOURCE = """
class Thing(tw.Script):
    def on_start(self):
        self.start_routine(self.patrol())
    async def patrol(self):
        step = 1
        self.call = lambda: step
        while True:
            await tw.wait(9)
"""


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("wait(9)", "wait(8)", "Thing.patrol is running"),
        ("lambda: step", "lambda: self", "<lambda> cannot be found"),
        ("Thing", "Other", "Thing has been renamed"),
    ],
)
def test_what_keeps_old_code_is_named(live, caplog, old, new, said):
    game = live(SOURCE).run()
    game.edit("class Thing", "\n\nclass Thing")
    assert "keep" not in caplog.text
    game.edit(old, new)
    assert said in caplog.text
