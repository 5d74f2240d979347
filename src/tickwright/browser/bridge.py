"""The one way out of Python: named messages for the worker's JavaScript, which passes most on to the page."""

from collections.abc import Callable

import msgspec

from tickwright.core.terminal import as_text

GAME_FOLDER = "/game"
"""Where the game's files lie in Pyodide's file system."""


class Bridge:
    """`post` takes a message's name, its JSON, and bytes that go with it."""

    def __init__(self, post: Callable[[str, str, bytes | bytearray | None], object]) -> None:
        self.post = post

    def send(self, name: str, data: object = None, attached: bytes | bytearray | None = None) -> None:
        try:
            text = msgspec.json.encode(data)
        except UnicodeEncodeError:  # half of a surrogate pair, in a title or a copied text
            text = msgspec.json.encode(as_text(str(data)))
        self.post(name, text.decode(), attached)

    def log(self, text: str, level: str) -> None:
        """Show a line of the engine's log, with the game's files named from its folder."""
        self.send("log", {"level": level, "text": text.replace(f"{GAME_FOLDER}/", "")})
