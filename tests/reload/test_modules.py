import sys

import pytest

NOTHING = "\ndef build(scene): pass\n"


def test_constants_reach_all_that_is_made_of_them(live):
    game = live(
        "import tuning\nfrom tuning import SPEED\nFAST = SPEED * 2\nJUMP = tuning.SPEED + 1\n"
        "class Thing(tw.Script):\n    speed: float = SPEED\n    def go(self, by=FAST): return by\n",
        tuning="SPEED = 1",
    )
    game.edit("1", "5", "tuning")
    assert (game.main.FAST, game.main.JUMP, game.thing.speed, game.thing.go()) == (10, 6, 5, 10)


def test_variables_keep_their_values_until_their_line_is_edited(live):
    game = live("""
    score = 0
    class State:
        def __init__(self): self.level = 1
        def show(self): return "old"
    state = State()
    def make(): return [1]
    TABLE = make()
    FILLED = []
    FILLED.append(1)
    class Thing(tw.Script):
        instance = None
        def on_start(self): Thing.instance = Thing.late = self
    """).run()
    main = game.main
    main.score, main.state.level = 30, 4
    game.write("[1]", "[2]")
    game.write("(self): self.level = 1", "(self, lives=3): self.level = 1; self.lives = lives")
    game.edit("old", "new")
    assert (main.score, main.state.level, main.state.lives, main.state.show()) == (30, 4, 3, "new")
    assert (main.TABLE, main.FILLED) == ([2], [1])
    assert main.Thing.instance is main.Thing.late is game.thing
    assert game.edit("score = 0", "score = 1").main.score == 1


def test_enums_keep_their_members(live):
    text = "import enum\nclass Mood(enum.Enum):\n    CALM = 1\n    SAD = 2\nSTART = {Mood.CALM: 'a'}"
    game = live(text + NOTHING)
    calm = game.main.Mood.CALM
    mood = game.edit("CALM = 1\n    SAD = 2", "CALM = 5\n    MAD = 6").main.Mood
    assert (mood.CALM, mood(5), mood["CALM"], calm.value) == (calm, calm, calm, 5)
    assert [member.name for member in mood] == ["CALM", "MAD"]
    assert isinstance(mood.MAD, mood)
    assert game.main.START[calm] == "a"


@pytest.mark.parametrize(
    "head",
    [
        "class Box:",
        "class Box(abc.ABC):",
        "class Box(typing.NamedTuple):",
        "class Box(typing.Generic[typing.AnyStr]):",
        "@dataclasses.dataclass(frozen=True)\nclass Box:",
        "@dataclasses.dataclass(slots=True)\nclass Box:",
    ],
)
def test_each_kind_of_class_is_patched(live, head):
    body = """
    size: int = 1
    def plain(self): return "old"
    @property
    def read(self): return "old"
    @staticmethod
    @functools.cache
    def cached(): return "old"
    @classmethod
    def shared(cls): return "old"
"""
    game = live(f"import abc, dataclasses, functools, typing\n{head}{body}{NOTHING}")
    box = game.main.Box()
    held = [box.plain, box.cached, box.shared]
    assert [call() for call in held] == ["old"] * 3
    game.edit("old", "new")
    assert [box.read, box.size, *(call() for call in held)] == ["new", 1, "new", "new", "new"]
    assert type(box) is type(game.main.Box()) is game.main.Box


def test_a_tuple_that_gains_a_field_keeps_its_subscribers(live, caplog):
    game = live("import typing\nclass Hit(typing.NamedTuple):\n    a: int" + NOTHING)
    heard = []
    game.game.events.subscribe(game.main.Hit, heard.append)
    game.edit("a: int", "a: int\n    b: int")
    game.game.events.publish(game.main.Hit(1, 2))
    assert heard == [(1, 2)]
    assert "objects made before keep the old class" in caplog.text


def test_decorators_and_registries_hold_the_live_definitions_once(live):
    game = live(
        "from kinds import register, twice\n@register\nclass Bat: pass\n@twice\ndef one(): return 1"
        + NOTHING,
        kinds="ALL = []\ndef register(c):\n    ALL.append(c)\n    return c\n"
        "def twice(f): return lambda: 2 * f()",
    )
    bat, held = game.main.Bat, game.main.one
    game.edit("return 1", "return 5")
    assert (sys.modules["kinds"].ALL, held()) == ([bat], 10)


def test_packages_cycles_and_new_files(live):
    game = live(
        "from pack.tools import worth\nimport other" + NOTHING,
        pack__tools="from .numbers import N\ndef worth(): return N",
        pack__numbers="N = 1",
        other="import main",
    )
    (game.folder / "scripts/fresh.py").write_text("M = 8")
    assert game.edit("N = 1", "from fresh import M as N", "pack/numbers").main.worth() == 8


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("def broken(:", "SyntaxError"),
        ("1 / 0", "ZeroDivisionError"),
        ("raise SystemExit", "SystemExit"),
        ("from tuning import GONE", "ImportError"),
        ("class Bad(tw.Script): entity = 1", "TypeError"),
    ],
)
def test_an_error_leaves_all_the_old_code_and_names_its_line(live, caplog, line, cause):
    game = live(
        """
        import enum
        from tuning import worth
        class Mood(enum.Enum): CALM = 1
        class Thing(tw.Script):
            n = 0
            def update(self): self.n += worth() + Mood.CALM.value
        # last
        """,
        tuning="GONE = N = 1\ndef worth(): return N",
    ).run()
    files = [game.write("GONE = N = 1\ndef worth(): return N", "N = 2\ndef worth(): return 10 * N", "tuning")]
    game.write("CALM = 1", "CALM = 100")
    game.write("def update(self): self.n +=", "def late_update(self): self.n -=")
    outcome = game.reloader.apply([*files, game.write("# last", line)])
    assert outcome.reloaded == ()
    assert outcome.problems[0].startswith(f"scripts/main.py:9: {cause}")
    assert "main.py:9" in caplog.text
    assert game.run().thing.n == 4
    assert game.edit(line, "").run().thing.n == 4 - 120


def test_undoing_a_bad_edit_clears_the_problem_and_a_missing_file_is_no_change(live):
    game = live("A = 1" + NOTHING)
    assert game.reloader.apply([game.write("A = 1", "A = \0")]).problems
    file = game.write("A = \0", "A = 1")
    assert game.reloader.apply([file])[:2] == ((), ())
    file.unlink()
    assert game.reloader.apply([file])[:2] == ((), ())
