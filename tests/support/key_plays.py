"""Plays that a bot finds on the desktop with the keyboard alone, to be pressed again in a browser."""

import contextlib

import tickwright as tw
from tickwright.crossing.inbox import Tap
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import open_game
from tickwright.game.runtime import runtime_of
from tickwright.input.events import KeyChanged, Resized, TextTyped
from tickwright.recording.reader import read_recording
from tickwright.recording.replay import Replay, open_recorded
from tickwright.routines.workers import Workers
from tickwright.testing import Driver


class _Log(Tap):
    def __init__(self):
        self.frames = []

    def input(self, events):
        self.frames.append([event for event in events if not isinstance(event, Resized)])
        return events


class KeyDriver(Driver):
    """Runs frames as a held tab does, and notes the input of each."""

    def __init__(self, folder, seed=0, size=(480, 270)):
        game = open_game(GameFolder(folder), seed=seed, workers=Workers())
        self.log = runtime_of(game).inbox.tap = _Log()
        runtime_of(game).build_start()
        super().__init__(game)
        self.resize(*size)
        self.run(1)

    def run(self, frames=1, fps=60):
        super().run(frames * round(60 / fps))


def _code(key):
    """Return a key's `KeyboardEvent.code`."""
    if len(key.value) == 1:
        return f"Key{key.value}"
    if key.value.startswith(("Left", "Right")) and key not in (tw.Key.LEFT, tw.Key.RIGHT):
        side = "Left" if key.value.startswith("Left") else "Right"
        return key.value.removeprefix(side).replace("Ctrl", "Control") + side
    return f"Arrow{key.value}" if key.value in ("Left", "Right", "Up", "Down") else key.value


def press_again(tab, frames):
    """Give a tab that has run its first frame the keys of the later ones."""
    due = 0
    for events in frames:
        if events and due:
            tab.step(due)
            due = 0
        for event in events:
            if isinstance(event, TextTyped):
                tab.keyboard.insert_text(event.text)
            else:
                assert isinstance(event, KeyChanged), f"the bot used more than the keyboard: {event}"
                (tab.keyboard.down if event.down else tab.keyboard.up)(_code(event.key))
        due += 1
    tab.step(due)


@contextlib.contextmanager
def verified(folder, file):
    """Replay a recording on the desktop, fail if any frame differs, and give the game as it ends."""
    recording = read_recording(file)
    assert recording.header.versions["platform"] == "emscripten-wasm32"
    with open_recorded(folder, recording) as game:
        replay = Replay(game, recording)
        replay.start()
        assert replay.verify() is None
        assert replay.is_over and not runtime_of(game).faults.count
        yield game
