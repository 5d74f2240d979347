import pytest

import tickwright as tw
from tickwright.testing import Driver

COUNTER = """
class Thing(tw.Script):
    n: int = 0
    pace: int = 1
    def fixed_update(self):
        self.n += self.pace
    # more
"""


def test_new_code_runs_with_the_old_values(live):
    game = live(COUNTER).run(3)
    thing, cls = game.thing, game.main.Thing
    game.edit("+= self.pace", "+= 100 * self.pace").run(2)
    assert (game.thing, game.main.Thing, thing.n) == (thing, cls, 203)
    assert len(game.game.scene.query(game.main.Thing)) == 1


def test_a_changed_default_reaches_only_what_was_never_set(live):
    game = live(COUNTER).run()
    other = game.main.Thing(pace=7)
    game.game.scene.spawn(other)
    game.edit("pace: int = 1", "pace: int = 10").run()
    assert (game.thing.n, other.n) == (11, 7)


def test_update_methods_come_and_go(live):
    game = live(COUNTER).run(2)
    game.edit("def fixed_update", "def helper").run(2)
    assert (game.thing.n, game.thing.entity.interpolate) == (2, False)
    game.edit("# more", "def update(self):\n        self.n += 10").run(2)
    assert game.thing.n == 22
    game.edit("def helper", "skipped_ticks = 1\n    def fixed_update").run(4)
    assert (game.thing.n, game.thing.entity.interpolate) == (64, True)
    assert not hasattr(game.thing, "helper")


def test_new_fields_and_new_lines_of_set_up_reach_live_scripts(live):
    game = live(COUNTER.replace("# more", "def on_start(self):\n        self.a = 1\n        # start")).run()
    game.thing.a = 5
    game.write("    n: int = 0\n", "    n: int = 0\n    bag: list = []\n")
    game.edit("# start", "self.b, self.a = self.a * 2, 0\n        self.__c = 3")
    thing = game.thing
    assert (thing.a, thing.b, thing._Thing__c, thing.bag) == (5, 10, 3, [])
    assert thing.bag is not game.main.Thing.bag


def test_a_dataclass_script_keeps_its_values(live):
    game = live("""
    from dataclasses import dataclass, field
    @dataclass
    class Thing(tw.Script):
        a: int = 1
        b: int = 1
    """).run()
    game.thing.a = 9
    game.edit(
        "a: int = 1\n    b: int = 1", "a: int = 2\n    b: int = 2\n    c: list = field(default_factory=list)"
    )
    assert (game.thing.a, game.thing.b, game.thing.c, game.main.Thing().a) == (9, 2, [], 2)


def test_handlers_timers_and_lambdas_run_the_new_code(live):
    game = live("""
    log = []
    class Ping: pass
    class Base(tw.Script):
        def on_ping(self, event): log.append("base")
    class Thing(Base):
        def on_start(self):
            self.subscribe(Ping, self.on_ping)
            self.every(1 / 60, lambda: log.append("old timer"))
        def on_ping(self, event):
            log.append("old ping")
    """).run()
    game.edit("old ", "new ")
    game.edit('log.append("new ping")', 'super().on_ping(event); log.append("new ping")')
    game.edit("new ping", "newer ping").run()
    game.game.events.publish(game.main.Ping())
    assert game.main.log == ["new timer", "base", "newer ping"]


def test_a_routine_goes_on_and_calls_new_helpers(live):
    game = live("""
    def worth(): return 1
    class Thing(tw.Script):
        n: int = 0
        def on_start(self): self.start_routine(self.count())
        async def count(self):
            while True:
                await tw.next_frame()
                self.n += worth()
    """).run(3)
    assert game.edit("return 1", "return 10").run(2).thing.n == 22


def test_a_subclass_in_another_module_follows_its_base(live):
    game = live(
        "from base import Base\nclass Thing(Base):\n    def worth(self): return 2 * super().worth()\n",
        base="import tickwright as tw\nclass Base(tw.Script):\n    n = 0\n    def worth(self): return 1\n",
    ).run()
    game.edit("return 1\n", "return 4\n    def update(self): self.n += self.worth()\n", "base").run()
    assert game.thing.n == 8


def test_a_script_that_errors_disabled_comes_back_but_not_one_that_the_game_disabled(live):
    game = live(COUNTER.replace("self.pace\n", "self.step\n").replace("# more", "def on_start(self): 1 / 0"))
    resting = game.main.Thing(enabled=False)
    game.game.scene.spawn(resting)
    assert not game.run(5, errors=4).thing.enabled
    game.edit("1 / 0", "self.step = 3").run(2)
    assert (game.thing.n, resting.enabled) == (6, False)


def test_systems_come_back_and_change_phase(live):
    game = live("""
    class Count(tw.System):
        n = 0
        def update(self): self.n += nothing
    system = Count()
    def build(scene): scene.add_system(system)
    """).run(4, errors=3)
    assert game.edit("nothing", "1").run(2).main.system.n == 2
    game.game.is_paused = True
    assert game.edit("n = 0", "n = 0; phase = tw.Phase.FIXED_UPDATE").run(2).main.system.n == 2


def test_columns_keep_their_values(live):
    game = live("""
    class Body(tw.Component):
        speed: float = 1.0
        mass: float = 2.5
        gone: int = 0
    def build(scene): scene.spawn_many([(0, 0)] * 3, Body())
    """)
    cls = game.main.Body
    batch = game.game.scene.query(cls)
    batch.column(cls, "speed")[0] = 9
    game.write("gone: int = 0", "heat: tw.Vec2 = tw.Vec2(1, 2)")
    game.edit("speed: float = 1.0\n    mass: float = 2.5", "speed: float = 4.0\n    mass: int = 1")
    assert batch.column(cls, "speed").tolist() == [9, 4, 4]
    assert batch.column(cls, "mass").tolist() == [2, 2, 2]
    assert batch[1].get(cls).heat == (1, 2)
    with pytest.raises(KeyError):
        batch.column(cls, "gone")


def test_a_new_contact_method_is_called(live):
    game = live("""
    class Thing(tw.Script):
        hits: int = 0
    def build(scene):
        scene.spawn(tw.BoxCollider(200, 10), position=(0, 60))
        scene.spawn(Thing(), tw.RigidBody(), tw.CircleCollider(5), name="it")
    """).run(2)
    game.edit("= 0\n", "= 0\n    def on_collision_enter(self, contact): self.hits += 1\n").run(40)
    assert game.thing.hits == 1


def test_commands_and_workers_run_the_new_code(live):
    game = live("""
    @tw.command
    def ask(game): return "old"
    def work(): return "old"
    def build(scene): pass
    """)
    command, driver = game.main.ask, Driver(game.game)

    def from_worker():
        async def call():
            return await tw.in_process(game.main.work)

        task = game.game.start_routine(call())
        driver.settle()
        game.run()
        return task.result()

    assert from_worker() == "old"
    game.edit("old", "new")
    answer = game.game._runtime.command(command, ())
    assert (from_worker(), answer.result(0)) == ("new", "new")


def test_a_class_that_goes_and_comes_back_is_the_same(live):
    game = live(COUNTER).run()
    text = (game.folder / "scripts/main.py").read_text()
    game.edit(text, "# emptied").run()
    assert game.edit("# emptied", text.replace("= 1", "= 5")).run().thing.n == 7
