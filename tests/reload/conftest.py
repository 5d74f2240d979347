"""A running game whose files a test edits."""

import sys

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.reload.reloader import Reloader


class Live:
    """`main` gets `import tickwright as tw`, and unless it has one, a `build` that spawns a `Thing`."""

    def __init__(self, folder, main, **modules):
        self.folder = folder
        files = {f"scripts/{name.replace('__', '/')}.py": text for name, text in modules.items()}
        write_folder(folder, {"scripts/main.py": main, **files})
        file = folder / "scripts/main.py"
        build = "" if "def build" in main else "\ndef build(scene):\n    scene.spawn(Thing(), name='it')\n"
        file.write_text(f"import tickwright as tw\n{file.read_text()}{build}")
        self.game = tw.Game.load(folder)
        self.reloader = Reloader(self.game)
        self.main = sys.modules["main"]

    @property
    def thing(self):
        return self.game.scene.find("it").get(self.main.Thing)

    def run(self, frames=1, errors=0):
        before = self.game._runtime.faults.count
        for _ in range(frames):
            self.game.tick(1 / 60)
        assert self.game._runtime.faults.count - before == errors
        return self

    def write(self, old, new, module="main"):
        file = self.folder / f"scripts/{module}.py"
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new))
        return file

    def edit(self, old, new, module="main"):
        outcome = self.reloader.apply([self.write(old, new, module)])
        assert outcome.problems == ()
        assert f"scripts/{module}.py" in outcome.reloaded
        return self


@pytest.fixture
def live(tmp_path):
    made = []

    def start(main, **modules):
        made.append(Live(tmp_path, main, **modules))
        return made[-1]

    yield start
    for each in made:
        each.game.close()
