"""How code is reached: imports, base classes, helpers and callbacks."""

import argparse
import dataclasses
import difflib
import fractions
import heapq
import inspect
import textwrap

import pytest
from support.checking import expect_code, expect_marked


@pytest.mark.parametrize(
    ("imports", "base", "call"),
    [
        ("import tickwright, time", "tickwright.Script", "time.sleep"),
        ("import tickwright as e, time as t", "e.Script", "t.sleep"),
        ("from tickwright import Script as S; from time import sleep as z", "S", "z"),
        ("from tickwright import *; from time import *", "Script", "sleep"),
        ("from tickwright.scripts.script import Script; import time; z = time.sleep", "Script", "z"),
        ("from kit import Base, doze", "Base", "doze"),
        ("from kit import *", "Base", "doze"),
        ("import kit.parts as p", "p.Base", "p.doze"),
    ],
)
def test_aliases(tmp_path, imports, base, call):
    files = {
        "scripts/player.py": f"{imports}\nclass P({base}):\n  def update(self):\n    {call}(1)  #! TW101",
        "scripts/kit/__init__.py": "from .parts import *",
        "scripts/kit/parts.py": "from tickwright import Script as Base\nfrom time import sleep as doze",
    }
    expect_marked(tmp_path, files)


def test_bases_mixins_and_helpers_across_modules(tmp_path):
    files = {
        "scripts/actor.py": """
            import tickwright as tw
            class Actor(tw.Script):
                def update(self):
                    self.act()
                def act(self):
                    pass
        """,
        "scripts/saving.py": """
            import time
            class Saves:
                def late_update(self):
                    open("a")  #! TW103
                def fixed_update(self):
                    time.sleep(1)  #! TW101
                def draw(self, frame):
                    time.sleep(1)
            class NotAScript:
                def update(self):
                    time.sleep(1)
        """,
        "scripts/ai/paths.py": """
            from . import waiting
            def plan(n, jobs):
                return replan(n - 1, jobs) if n else waiting.drain(jobs)
            def replan(n, jobs):
                return plan(n, jobs)
        """,
        "scripts/ai/waiting.py": "def drain(jobs):\n    jobs.get()  #! TW102\n",
        "scripts/boss.py": """
            import queue
            from actor import Actor
            from saving import Saves
            class Boss(Saves, Actor):
                def act(self):
                    from ai import paths
                    paths.plan(3, jobs=queue.Queue())
                def fixed_update(self):
                    super().fixed_update()
                def draw(self, frame):
                    pass
        """,
    }
    first = expect_marked(tmp_path, files)[0]
    assert "(in Boss.update -> Boss.act -> plan -> drain)" in first.message


def test_objects_properties_and_closures(tmp_path):
    code = """
    class Store:
        def __init__(self, path):
            self.path = path
        @property
        def text(self):
            return self.path.read_text()  #! TW103
        @text.setter
        def text(self, value):
            self.path.write_text(value)  #! TW103
        @staticmethod
        def nap():
            time.sleep(1)  #! TW101
        @classmethod
        def make(cls):
            return cls(Path("a"))
        def __enter__(self):
            os.system("ls")  #! TW105
        def unused(self):
            time.sleep(1)

    class Enemy(tw.Script):
        def hit(self):
            input()  #! TW106

    def twice(action):
        action()

    class Player(tw.Script):
        def on_start(self):
            self.store = Store.make()
        def update(self):
            self.store.text = self.store.text
            Store.nap()
            with self.store:
                pass
            def inner():
                time.sleep(2)  #! TW101
            twice(inner)
            sorted([1], key=lambda n: open("a"))  #! TW103
        def on_trigger_enter(self, other):
            other.get(Enemy).hit()
    """
    expect_code(tmp_path, code)


def test_functions_that_are_given_to_the_engine(tmp_path):
    code = """
    from tickwright.logic import controllers

    def decide(entity, levels):
        time.sleep(1)  #! TW101
    def named(entity, levels):
        time.sleep(1)  #! TW101
    def posted(thread):
        thread.join()  #! TW102

    @tw.command
    def save(game):
        open("a")  #! TW103

    class Player(tw.Script):
        def on_start(self):
            self.every(1, self.tick)
            self.every(1, input)  #! TW106
            self.every_steps(2, action=lambda: open("a"))  #! TW103
            self.subscribe(int, lambda event: open("a"))  #! TW103
            self.game.events.subscribe(int, functools.partial(self.heard, 1))
            self.game.post(posted, threading.Thread())
            self.start_routine(tw.wait_until(lambda: open("a")))  #! TW103
        def tick(self):
            open("a")  #! TW103
        def heard(self, n, event):
            open("a")  #! TW103

    async def inner():
        open("a")  #! TW103
    async def outer():
        await tw.all_of(inner())

    def build(scene):
        controllers.Python(decide), controllers.Python("main:named")
        scene.start_routine(outer())
    """
    expect_code(tmp_path, code)


def test_the_games_own_names_win_over_the_librarys(tmp_path):
    code = """
    from time import sleep
    def sleep(n): pass
    def open(door): pass
    class Queue:
        def get(self): pass
    class Player(tw.Script):
        def update(self):
            sleep(1), open(1), Queue().get(), self.input()
            [time.sleep(1) for time in self.others]
            self.greet(self.random)
        def greet(self, random):
            random.random()
    """
    expect_code(tmp_path, code)


def test_tests_and_tools_are_not_game_code_unless_the_game_imports_them(tmp_path):
    bad = "import time, tickwright as tw\nclass P(tw.Script):\n    def update(self): time.sleep(1)"
    files = {
        "tests/test_game.py": bad,
        "tools/make_art.py": bad + "\nsyntax error",
        "scripts/test_player.py": bad,
        "scripts/autoplay.py": f"from tickwright.testing import Driver\n{bad}",
        "scripts/make_level.py": "import random\nrandom.random()",
        "scripts/player.py": "import tickwright, random\nif __name__ == '__main__':\n    random.random()",
        "scripts/test_level.py": f"{bad}  #! TW101",
        "scripts/main.py": "import test_level\ndef build(scene): pass",
    }
    expect_marked(tmp_path, files)


def test_circles_of_imports_bases_and_names_end(tmp_path):
    files = {
        "scripts/a.py": "from b import *\nfrom b import B, y\nclass A(B): pass\nx = y\nx()",
        "scripts/b.py": """
            import time, tickwright as tw
            from a import *
            from a import A, x
            y = x
            class B(A, tw.Script):
                def update(self):
                    self.next = self.next.next
                    self.grow([self])
                    time.sleep(1)  #! TW101
                def grow(self, items):
                    return self.grow([items]) or self.grow({"a": lambda: items}) or self.grow(B(items))
        """,
    }
    expect_marked(tmp_path, files)


def test_a_long_chain_of_helpers_is_followed_and_told_briefly(tmp_path):
    helpers = "".join(f"def f{n}(): return f{n + 1}()\n" for n in range(1200))
    code = f"{helpers}def f1200(): input()  #! TW106\nclass P(tw.Script):\n    def update(self): f0()"
    [finding] = expect_code(tmp_path, code)
    assert "(in P.update -> f0 -> f1 -> ... -> f1199 -> f1200)" in finding.message


def test_real_code_of_every_style_is_read_without_a_false_alarm(tmp_path):
    """Libraries that only compute, each function of which is called from `update`."""
    modules = [argparse, dataclasses, difflib, fractions, heapq, textwrap]
    files = {f"scripts/own_{each.__name__}.py": inspect.getsource(each) for each in modules}
    calls = [f"own_{each.__name__}.{name}()" for each in modules for name in each.__all__]
    imports = "".join(f"import own_{each.__name__}\n" for each in modules)
    code = f"{imports}class P(tw.Script):\n    def update(self):\n        {'; '.join(calls)}\n"
    expect_code(tmp_path, f"{code}        input()  #! TW106", files)


def test_state_machines_and_tables_of_functions(tmp_path):
    code = """
    def walk(): pass
    def save(): open("a")  #! TW103
    def load(): open("a")
    TABLE = {"walk": walk, "save": save}
    PAIR = (walk, load)

    class Guard(tw.Script):
        def on_start(self):
            self.state = self.idle
        def idle(self):
            self.state = self.rest
        def rest(self):
            time.sleep(1)  #! TW101
        def update(self):
            self.state()
            TABLE[self.name]()
            PAIR[0]()
    """
    expect_code(tmp_path, code)
