import pytest
from support.game_folders import write_folder

import tickwright as tw

GERMAN = r"""
    msgid ""
    msgstr ""
    "Content-Type: text/plain; charset=UTF-8\n"
    "Plural-Forms: nplurals=2; plural=(n != 1);\n"

    # A translator's note.
    msgid "Play"
    msgstr "Spielen"

    msgid "[b]Hello[/b], {name}!"
    msgstr ""
    "[b]Grüß dich[/b], "
    "{name}!"

    msgid "{n} coin"
    msgid_plural "{n} coins"
    msgstr[0] "eine Münze"
    msgstr[1] "{n} Münzen"

    #, fuzzy
    msgid "Quit"
    msgstr "Quittung"

    msgid "Options"
    msgstr ""

    #~ msgid "Back"
    #~ msgstr "Zurück"
"""


@pytest.fixture
def folder(tmp_path):
    return write_folder(tmp_path, {"scripts/main.py": "def build(scene): pass", "locale/de.po": GERMAN})


@pytest.fixture
def game(folder):
    with tw.Game.load(folder) as game:
        yield game
