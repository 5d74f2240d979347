"""Calls that stop the game thread, and the calls that only look like them."""

import pytest
from support.checking import expect_code

PLAYER = """
class Player(tw.Script):
    typed: Future[int] | None = None

    def on_start(self):
        self.thread = threading.Thread(target=print)
        self.pool = ThreadPoolExecutor()
        self.future = None
        self.lock = threading.RLock()
        self.ready = threading.Event()
        self.inbox = queue.Queue[int]()
        self.file = Path("saves") / "one.txt"
        self.log = open("log.txt", "w")
        self.socket = socket.socket()
        self.child = None
        self.threads = []
        self.threads.append(threading.Thread())
        self.jobs: dict[str, Future[int]] = {{}}
        self.table = {{"a": 1}}
        self.names = ["a", "b"]
        self.task = self.start_routine(self.think())

    def again(self):
        self.future = self.pool.submit(sum, [1])
        self.child = subprocess.Popen(["ls"])

    async def think(self):
        return 1

    {header}
        {line}
"""
BLOCKS = {
    "TW101": ["time.sleep(1)", "nap = time.sleep; nap(1)", "functools.partial(time.sleep, 1)()"],
    "TW102": [
        "self.thread.join()",
        "self.thread.join(2)",
        "self.future.result()",
        "self.typed.result(timeout=1)",
        "self.pool.submit(sum, []).result()",
        "self.lock.acquire()",
        "with self.lock: pass",
        "with ThreadPoolExecutor() as pool: pool.submit(print)",
        "self.ready.wait()",
        "self.inbox.get()",
        "t = threading.Thread(); t.start(); t.join()",
        "for each in self.threads: each.join()",
        "[job.result() for job in self.jobs.values()]",
        "self.jobs['a'].result()",
        "self.typed.done() and self.future.result()",
    ],
    "TW103": [
        "open('a').read()",
        "with open('a') as file: file.read()",
        "self.file.read_text()",
        "(self.game.folder / 'a').with_suffix('.b').write_bytes(b'')",
        "Path(__file__).parent.joinpath('a').open()",
        "self.log.write('x')",
        "os.listdir('.')",
        "np.load('a.npy')",
    ],
    "TW104": ["urllib.request.urlopen('x')", "requests.get('x')", "self.socket.recv(1)"],
    "TW105": ["subprocess.run(['ls'])", "os.system('ls')", "self.child.wait()"],
    "TW106": ["input('Name? ')"],
}
LOOK_ALIKES = [
    "', '.join(self.names)",
    "os.path.join('a', 'b')",
    "self.table.get('a')",
    "self.task.result()",
    "self.game.invoke_async(print).result()",
    "self.entity.get(tw.Sprite)",
    "self.input.is_down(tw.Key.A)",
    "self.game.storage.load('a', 1); self.game.storage.save('a', 1)",
    "self.future.done() and self.future.result()",
    "if not self.thread.is_alive(): self.thread.join()",
    "while not self.inbox.empty(): self.inbox.get()",
    "self.inbox.get_nowait(); self.inbox.put(1)",
    "self.inbox.get(block=False); self.inbox.get(False); self.inbox.get(True, 0)",
    "self.lock.acquire(blocking=False); self.lock.release()",
    "self.ready.wait(0); self.ready.wait(timeout=0)",
    "self.child.poll() is None or self.child.communicate()",
    "self.socket.setblocking(False); self.socket.recv(1)",
    "self.file.name; self.file.with_suffix('.x'); str(self.file).replace('a', 'b')",
    "np.load(io.BytesIO(b'')); io.StringIO().write('a')",
    "input = self.input; input.is_down(tw.Key.A)",
    "open = lambda: 1; open()",
    "time = self.time; time.sleep",
    "t = threading.Thread(); t = ' '; t.join([])",
    "self.mystery.join(); self.mystery.result(); self.mystery.acquire(); self.mystery.open()",
    "later = lambda: time.sleep(1)",
    "self.pool.submit(time.sleep, 1)",
    "threading.Thread(target=lambda: time.sleep(1)).start()",
    "'time.sleep(1)'  # time.sleep(1)",
]


@pytest.mark.parametrize(("code", "line"), [(code, line) for code, lines in BLOCKS.items() for line in lines])
def test_a_blocking_call_in_update_is_found(tmp_path, code, line):
    expect_code(tmp_path, PLAYER.format(header="def update(self):", line=f"{line}  #! {code}"))


@pytest.mark.parametrize("line", LOOK_ALIKES)
def test_a_look_alike_is_not(tmp_path, line):
    expect_code(tmp_path, PLAYER.format(header="def update(self):", line=line))


@pytest.mark.parametrize(
    "header",
    [
        "def fixed_update(self):",
        "def late_update(self):",
        "def draw(self, frame):",
        "def on_trigger_enter(self, other):",
        "async def routine(self):",
    ],
)
def test_every_part_of_a_frame_is_checked(tmp_path, header):
    expect_code(tmp_path, PLAYER.format(header=header, line="open('a')  #! TW103"))


def test_start_up_code_may_read_files_and_the_end_may_wait(tmp_path):
    code = """
    TEXT = Path("a").read_text()

    @functools.cache
    def table():
        return open("table").read()

    class Loader(tw.Script):
        def __init__(self):
            self.text = open("a").read()
            self.thread = threading.Thread()
        def on_start(self):
            open("a")
            time.sleep(1)  #! TW101
        def update(self):
            table()
        def on_destroy(self):
            self.thread.join()
            open("a", "w")

    def next_level(scene):
        open("b")

    def build(scene):
        open("a")
        subprocess.run(["ls"])
        scene.game.every(1, lambda: scene.game.scenes.replace(scene, next_level))
    """
    expect_code(tmp_path, code)


def test_work_that_is_handed_off_may_block(tmp_path):
    code = """
    def slow(path):
        time.sleep(random.random())
        return open(path).read()

    async def fetch():
        await asyncio.sleep(1)

    class Loader(tw.Script):
        def read(self):
            self.text = Path("a").read_text()
        async def load(self):
            await tw.in_thread(slow, "a")
            await tw.in_thread(self.read)
            await tw.in_thread(time.sleep, 1)
            await tw.in_thread(lambda: slow("a"))
            await tw.in_thread(Path("a").read_text)
            await tw.in_process(functools.partial(slow, "a"))
            await tw.in_asyncio(fetch())
            await tw.in_thread(print, input())  #! TW106
    """
    expect_code(tmp_path, code)


def test_the_finding_names_the_call_the_way_there_and_the_fix(tmp_path):
    code = """
    def rest():
        é = "é"; time.sleep(1)  #! TW101
    class Player(tw.Script):
        def update(self):
            self.think()
        def think(self):
            rest()
    """
    [finding] = expect_code(tmp_path, code)
    assert str(finding) == (
        f"{tmp_path / 'scripts' / 'main.py'}:7:14: TW101 time.sleep() stops the whole game while it sleeps "
        "(in Player.update -> Player.think -> rest). "
        "Use 'await tw.wait(seconds)' in a routine, or self.every."
    )


def test_a_future_that_the_caller_or_a_property_has_found_done_is_not_waited_for(tmp_path):
    code = """
    class Player(tw.Script):
        future: Future[int]
        @property
        def is_ready(self):
            return self.future.done()
        def update(self):
            if self.future.done():
                self.finish()
        def finish(self):
            self.future.result()
        def late_update(self):
            if self.is_ready:
                self.future.result()
        def fixed_update(self):
            self.future.result()  #! TW102
    """
    expect_code(tmp_path, code)
