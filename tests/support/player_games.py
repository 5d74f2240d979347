"""Small game folders for tests of the command."""

import json
import textwrap


def write_game(folder, main="def build(scene): pass", *, files=(), **settings):
    """Write a game folder whose `scripts/main.py` has `tw` imported, and return it."""
    settings = {"title": "Trial", "windowWidth": 160, "windowHeight": 90, "renderer": "cpu"} | settings
    sources = {"scripts/main.py": "import tickwright as tw\n" + textwrap.dedent(main), **dict(files)}
    for name, text in {"config/game.json": json.dumps(settings), **sources}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))
    return folder
