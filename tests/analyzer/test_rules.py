"""Lost waits, asyncio, replay, phases and threads."""

from support.checking import expect_code


def test_waits_and_coroutines_that_are_never_awaited(tmp_path):
    code = """
    async def blink(): pass
    def pause(): return tw.wait(1)
    def started(function): return function

    class Player(tw.Script):
        def on_start(self):
            self.routine()  #! TW202
            blink()  #! TW202
            tw.wait(1)  #! TW201
            self.start_routine(self.routine)  #! TW202
            self.every(1, self.routine)  #! TW204
            self.every(1, lambda: self.routine())  #! TW202
            self.start_routine(self.routine())
            self.decorated()
        @started
        async def decorated(self): pass
        def coroutine_of_unity(self):
            yield tw.wait(1)  #! TW201
        async def routine(self):
            tw.next_frame()  #! TW201
            pause()  #! TW201
            text = tw.in_thread(print)  #! TW201
            if tw.wait_until(bool): pass  #! TW201
            await tw.in_thread(blink)  #! TW204
            kept = tw.wait(1)
            await kept
            await tw.first_of(tw.wait(1), blink(), *[blink() for _ in "ab"])
            self.tween(self.entity, "x", to=1, duration=1)
            self.entity.get(tw.Animator).play("walk")
            self.game.scenes.replace(self.scene, build)
            return blink()
        async def update(self): pass  #! TW204

    async def build(scene):
        await tw.wait(1)
        time.sleep(1)  #! TW101
    """
    expect_code(tmp_path, code)


def test_asyncio_belongs_inside_in_asyncio(tmp_path):
    code = """
    async def shared():
        await asyncio.sleep(1)  #! TW203

    class Net(tw.Script):
        async def fetch(self):
            await asyncio.gather(self.part(), asyncio.sleep(1))
        async def part(self):
            await asyncio.sleep(1)
        def update(self):
            asyncio.run(self.part())  #! TW203
        async def routine(self):
            await asyncio.sleep(1)  #! TW203
            asyncio.sleep(1)  #! TW203
            asyncio.create_task(self.part())  #! TW203
            await asyncio.Queue().get()  #! TW203
            async with asyncio.timeout(1): pass  #! TW203
            await tw.all_of(asyncio.sleep(1))  #! TW203
            await shared()
            await tw.in_asyncio(self.fetch())
            await tw.in_asyncio(asyncio.wait_for(self.part(), 1))
            nap = asyncio.sleep(1)
            await tw.in_asyncio(nap)
            await tw.in_thread(lambda: asyncio.run(self.fetch()))
    """
    expect_code(tmp_path, code)


def test_what_breaks_a_replay(tmp_path):
    code = """
    from random import choice as pick
    START = time.time()  #! TW302

    class Dice(tw.Script):
        bonus: float = random.random()  #! TW301
        def update(self):
            pick([1])  #! TW301
            random.Random()  #! TW301
            np.random.rand(3)  #! TW301
            np.random.default_rng()  #! TW301
            uuid.uuid4()  #! TW301
            time.perf_counter()  #! TW302
            datetime.datetime.now()  #! TW302
            time.strftime("%H")  #! TW302
            self.random.random(), self.scene.random.choice([1]), self.time.total_time
            random.Random(1).random(), np.random.default_rng(self.random.getrandbits(32)).random()
            np.random.Generator(np.random.PCG64(seed=1)).random()
            time.strftime("%H", time.gmtime(1)), datetime.timedelta(1), datetime.date(2000, 1, 1)
        def called_in_some_way(self):
            return random.random()  #! TW301

    def build(scene):
        random.seed(1)  #! TW301
    """
    overlay = """
    import random, time
    from tickwright.ui import Overlay
    BEGUN = time.time()
    class Clock(Overlay):
        def show_time(self):
            open("a"), time.time(), random.random()
    """
    expect_code(tmp_path, code, {"ui/clock.py": overlay})


def test_forces_belong_in_fixed_steps(tmp_path):
    code = """
    class Ship(tw.Script):
        def on_start(self):
            self.body = self.entity.get(tw.RigidBody)
        def update(self):
            self.body.apply_force((1, 0))  #! TW401
            self.unknown.apply_torque(1)  #! TW401
            self.body.apply_impulse((1, 0))
        def fixed_update(self):
            self.body.apply_force((1, 0))
        async def push(self):
            await tw.wait_steps(1)
            self.body.apply_force((1, 0))

    class Wind(tw.System):
        def update(self):
            for entity in self.scene.query(tw.RigidBody):
                entity.get(tw.RigidBody).apply_force((1, 0))  #! TW401

    class Pull(tw.System):
        phase = tw.Phase.FIXED_UPDATE
        def update(self):
            self.scene.find("a").get(tw.RigidBody).apply_force((1, 0))
    """
    expect_code(tmp_path, code)


def test_the_games_own_apply_force_is_not_the_engines(tmp_path):
    code = """
    class Boid:
        def apply_force(self, force): pass
    class Flock(tw.Script):
        def update(self):
            Boid().apply_force(1), self.unknown.apply_force(1)
    """
    expect_code(tmp_path, code)


def test_drawing_belongs_in_pre_render(tmp_path):
    code = """
    def bar(frame):
        frame.rect((0, 0, 1, 1), "red")

    class Painter(tw.Script):
        def draw(self, frame):
            self.last = frame
            bar(frame)
        def update(self):
            self.last.circle((0, 0), 1, "red")  #! TW402
            self.last.measure_text("a"), self.last.size

    class Film(tw.Script):
        frame: str = "a"
        def update(self):
            self.frame.text()

    class Early(tw.System):
        def update(self):
            self.frame.line((0, 0), (1, 1), "red")  #! TW402

    class Base(tw.System):
        def update(self):
            bar(self.frame)
    class ByClass(Base):
        phase = tw.Phase.PRE_RENDER
    class ByInit(tw.System):
        def __init__(self):
            self.phase = tw.Phase.PRE_RENDER
        def update(self):
            bar(self.frame)
    class ByCaller(tw.System):
        def update(self):
            bar(self.frame)

    def build(scene):
        system = ByCaller()
        system.phase = tw.Phase.PRE_RENDER
    """
    expect_code(tmp_path, code)


def test_background_work_leaves_the_game_alone(tmp_path):
    code = """
    def work(entity, game, size):
        entity.x = size  #! TW404
        game.post(entity.move, 1, 1)
        game.post(lambda: entity.destroy())
        game.post(functools.partial(entity.move, 1, 1))
        game.events.enqueue(1), game.quit(), game.settings.title

    class Own(threading.Thread):
        def __init__(self, scene: tw.Scene):
            self.scene = scene
        def run(self):
            self.scene.spawn()  #! TW404

    class Miner(tw.Script):
        size: int = 3
        def dig(self):
            self.scene.spawn()  #! TW404
            self.entity.position  #! TW404
            self.random.random()  #! TW404
            self.game.is_paused = True  #! TW404
            self.game.post(self.done, self.entity)
            return self.size
        def done(self, entity):
            entity.destroy()
        def other(self):
            self.entity.move(1, 1)  #! TW404
        async def routine(self):
            await tw.in_thread(self.dig)
            await tw.in_thread(work, self.entity, self.game, self.entity.x)
            await tw.in_thread(self.entity.destroy)  #! TW404
            await tw.in_process(lambda: self.entity.x)  #! TW404
            await tw.in_thread(lambda spot: spot.x, self.entity.position)
            threading.Thread(target=self.other).start()
    """
    expect_code(tmp_path, code)


def test_overlays_leave_the_game_alone(tmp_path):
    code = """
    player = None

    class Player(tw.Script):
        LIVES = 3
        health: int = 3
        def on_start(self):
            Player.one = self
            state = tw.ViewState(self.game.ui, 1)
            state.subscribe(lambda value: self.entity.destroy())  #! TW403

    @tw.command
    def pause(game):
        game.is_paused = True

    def build(scene):
        global player
        player = scene.spawn(Player())
    """
    overlay = """
    import main
    import tickwright as tw
    from tickwright.ui import Overlay

    class Hud(Overlay):
        def __init__(self):
            super().__init__()
            self.button.clicked.connect(lambda: self.post(main.pause))
            self.button.clicked.connect(lambda: main.player.destroy())  #! TW403
            self.watch(int, self.show_status)
        def show_status(self, status):
            self.game.is_paused = True  #! TW403
            main.player.x  #! TW403
            main.Player.one.health = 1  #! TW403
            status.game.time, self.x(), self.move(1, 1), main.Player.LIVES, tw.Vec2(1, 2).x
        async def ask(self):
            await self.invoke_async(main.pause)

    class Map(Overlay):
        def __init__(self):
            self.scene = object()
        def clear(self):
            self.scene.clear()
    """
    expect_code(tmp_path, code, {"ui/hud.py": overlay})


def test_arithmetic_that_differs_between_machines(tmp_path):
    code = """
    import math
    from math import atan2 as heading

    def wave(seconds):
        return math.cos(seconds)  #! TW303

    class Bob(tw.Script):
        def update(self):
            self.entity.y = math.sin(1) + wave(2)  #! TW303
            heading(1, 2)  #! TW303
            np.arctan2(self.ys, 1)  #! TW303
            list(map(math.exp, self.ys))  #! TW303
            tw.math.sin(1), math.sqrt(2), math.floor(math.pi), np.sqrt(self.ys), math.radians(3)
        def draw(self, frame):
            frame.circle((math.sin(1), self.sway()), 2, "red")
        def sway(self):
            return np.cos(1)
    """
    expect_code(tmp_path, code)
