"""`tickwright translate`, and what `tickwright check` says of texts."""

import polib
import pytest
from support.checking import expect_code
from support.fonts import ROBOTO
from support.game_folders import write_folder
from support.recordings import command  # noqa: F401
from support.tiled import objects, properties, thing, write_map

import tickwright as tw
from tickwright.analyzer import check_folder
from tickwright.analyzer.check import collect_texts

CODE = """
    import random
    import tickwright as tw
    from tickwright.logic import actuators

    TIPS = ["Jump high", "Run fast"]
    NAMES = [tw.translatable("Sword")]

    class Row:
        def __init__(self, game, label):
            self.text = say(game, label)

    def say(game, words):
        return game.translate(words)

    class Hud(tw.Script):
        def update(self):
            _ = self.game.translate
            _("Play"), _("On" if self.is_on else "Off"), _(TIPS[self.tip]), _(random.choice(NAMES))
            self.game.translate("{n} coin", plural="{n} coins", n=self.coins)
            Row(self.game, label="Volume")
            "Not this".translate(str.maketrans("a", "b"))

    def build(scene):
        scene.spawn(tw.Text("Title", translate=True), tw.Text("Nor this"), actuators.Text("Lives {lives}"))
"""
SCENE = """{"entities": [
    {"components": [{"type": "Text", "text": "Game over", "translate": true}]},
    {"components": [{"type": "Text", "text": "Not translated"}, {"type": "Bricks", "properties": {"a": 1}, "rules": [
        {"sensors": "Always", "actuators": [{"type": "Text", "text": "Score {a}"}, {"type": "Text", "text": "{a}/3"}]}
    ]}]}
]}"""  # noqa: E501


@pytest.fixture
def update(folder, command):  # noqa: F811
    """Runs the command on a game that has these calls, and returns the German file's entries."""

    def run(*calls, arguments=()):
        body = "".join(f"    scene.game.translate({call})\n" for call in calls)
        write_folder(folder, {"scripts/main.py": f"def build(scene):\n{body}    pass\n"})
        status, said = command("translate", folder, *arguments)
        assert status == 0, said
        return {entry.msgid: entry for entry in polib.pofile(str(folder / "locale/de.po"))}

    return run


def test_texts_are_collected_from_code_scene_files_and_maps(folder):
    many = [f"Line {number}" for number in range(100)]
    calls = "".join(f"    say(scene.game, {text!r})\n" for text in many)
    write_folder(folder, {"scripts/main.py": CODE, "scenes/end.json": SCENE})
    write_folder(folder, {"scripts/story.py": f"from main import say\ndef tell(scene):\n{calls}"})
    signs = thing(1, "<text>Exit</text>"), thing(2, properties(translate=False), "<text>ACME</text>")
    write_map(folder, objects(*signs))
    texts = {each.text: each for each in collect_texts(folder)}
    assert set(texts) == {
        *(
            "Jump high",
            "Run fast",
            "Sword",
            "Play",
            "On",
            "Off",
            "{n} coin",
            "Volume",
            "Title",
            "Lives {lives}",
        ),
        *("Game over", "Score {a}", "Exit", *many),
    }
    assert (texts["{n} coin"].plural, texts["Game over"].places) == ("{n} coins", {("scenes/end.json", 2)})


def test_an_update_adds_texts_keeps_every_translation_and_changes_nothing_twice(folder, update):
    calls = '"Play"', '"Quit"', '"Back"', '"{n} coin", "{n} coins", 2', r'"New \"one\"\n\\ ü"'
    entries = update(*calls)
    assert (entries["Play"].msgstr, entries["Play"].tcomment) == ("Spielen", "A translator's note.")
    assert entries["Play"].occurrences == [("scripts/main.py", "2")]
    assert entries["Quit"].fuzzy and entries["Back"].translated() and not entries['New "one"\n\\ ü'].msgstr
    assert entries["{n} coin"].msgstr_plural == {0: "eine Münze", 1: "{n} Münzen"}
    assert entries["[b]Hello[/b], {name}!"].translated()  # It names no place, so it was added by hand.
    template = polib.pofile(str(folder / "locale/messages.pot"))
    assert len(template) == 5 and not template.translated_entries()
    files = {path: path.read_bytes() for path in (folder / "locale").iterdir()}
    update(*calls)
    assert files == {path: path.read_bytes() for path in files}


def test_a_text_that_goes_changes_or_comes_back_keeps_its_translation(update):
    update('"Play"', '"{n} coin", "{n} coins", 2')
    entries = update('"Play!"', '"{n} coin", n=1')
    assert entries["Play"].obsolete and (entries["Play!"].msgstr, entries["Play!"].fuzzy) == ("Spielen", True)
    coin = entries["{n} coin"]
    assert coin.fuzzy and coin.msgstr == "eine Münze" and "{n} Münzen" in coin.tcomment
    update()
    assert update('"Play"')["Play"].translated()


def test_a_new_language_gets_its_rule_for_plurals(folder, update):
    entries = update('"{n} coin", "{n} coins", 2', arguments=["--add", "pl", "--add", "ja", "--add", "DE"])
    assert entries["Play"].msgstr == "Spielen"
    files = {name: polib.pofile(str(folder / f"locale/{name}.po")) for name in ("pl", "ja")}
    assert [len(file[0].msgstr_plural) for file in files.values()] == [3, 1]
    files["pl"][0].msgstr_plural = {0: "moneta", 1: "monety", 2: "monet"}
    files["pl"].save()
    with tw.Game.load(folder) as game:
        game.locale = "pl"
        assert game.locales == ["de", "ja", "pl"]
        assert [game.translate("{n} coin", "{n} coins", n) for n in (1, 22, 25)] == [
            "moneta",
            "monety",
            "monet",
        ]


@pytest.mark.parametrize(
    ("files", "arguments", "said"),
    [
        ({"locale/fr.po": 'msgid "a"\nmsgstr "b'}, [], "locale/fr.po, line 2"),
        ({"scripts/more.py": "def broken("}, [], "more.py:1"),
        ({"scenes/end.json": '{"entities": ['}, [], "end.json:1"),
        ({}, ["--add", "../fr"], "a locale is a name"),
    ],
)
def test_nothing_is_written_if_something_cannot_be_read(folder, command, files, arguments, said):  # noqa: F811
    write_folder(folder, files)
    before = {path: path.read_bytes() for path in (folder / "locale").iterdir()}
    status, output = command("translate", folder, *arguments)
    assert status == 2 and said in output
    assert before == {path: path.read_bytes() for path in (folder / "locale").iterdir()}


def test_check_finds_missing_translations_and_placeholders_that_do_not_match(tmp_path):
    code = """
        def build(scene):
            game = scene.game
            game.translate("Done"), game.translate("Hi {name}", name=1, title=2)
            game.translate("Absent")  #! TW704
            game.translate("Unsure")  #! TW704
            game.translate("{n} cat", "{n} cats", 2)  #! TW704
            game.translate(f"Hello {scene.name}")  #! TW704
            game.translate("Bye {name}")  #! TW705
    """
    french = """
        msgid "Done"
        msgstr "Fait"
        msgid "Done"  #! TW703
        msgstr "Fini"
        msgid "Hi {name}"
        msgstr "Salut {title} {name}"
        #, fuzzy
        msgid "Unsure"
        msgstr "Pas sûr {x}"
        msgid "{n} cat"
        msgid_plural "{n} cats"
        msgstr[0] "un chat"
        msgstr[1] ""
        msgid "Bye {name}"  #! TW705
        msgstr "Adieu {nom}"
        msgid "Take {thing}"  #! TW705
        msgstr "Prends"
        msgid "[b]Run[/b]"  #! TW702 TW505
        msgstr "[g]Cours[img=gone.png]"
    """
    others = {"locale/fr_CA.po": "", "locale/en.po": "", "locale/it.po": '\nmsgid "a #! TW703'}
    findings = expect_code(tmp_path, code, {"locale/fr.po": french} | others)
    assert any(
        "'Absent' has no finished translation in locale/fr.po, locale/fr_CA.po" in str(f) for f in findings
    )


def test_check_finds_bad_markup_and_bad_fonts(tmp_path):
    (tmp_path / "good.ttf").write_bytes(ROBOTO)
    (tmp_path / "cut.ttf").write_bytes(ROBOTO[:999])
    code = """
        class Sign(tw.Script):
            def draw(self, frame):
                frame.text("[colour=red]", (0, 0), markup=True)  #! TW702
                frame.text("[colour=red]", (0, 0), font=["good.ttf", "gone.ttf"])  #! TW505
                tw.Text(self.game.translate("[color={c}]a[/b]", c="red"), markup=True)  #! TW702
                tw.Text("[img=gone.png]", markup=True)  #! TW505
    """
    scene = """{"entities": [{"components": [{"type": "Text", "markup": true,
        "text": "[size=big]",  //! TW702
        "font": ["good.ttf", "cut.ttf"]}]}]}  //! TW701
    """
    expect_code(tmp_path, code, {"scenes/a.json": scene})
    write_map(tmp_path, objects(thing(1, properties(markup=True, font="lost.otf"), "<text>[/i]</text>")))
    assert [each.code for each in check_folder(tmp_path) if each.path.suffix == ".tmx"] == ["TW505", "TW702"]


def test_each_context_has_an_entry_that_is_kept_and_checked(folder, update):
    def entries():
        return {(each.msgctxt, each.msgid): each for each in polib.pofile(str(folder / "locale/de.po"))}

    calls = '"Play"', '"Play", context="drama"', '"In {context}", context="x"'
    update(*calls)
    assert entries()[None, "Play"].msgstr == "Spielen" and entries()["drama", "Play"].msgstr == ""
    assert (None, "In {context}") in entries()
    assert any("'Play' for 'drama' has no finished" in each.message for each in check_folder(folder))

    file = polib.pofile(str(folder / "locale/de.po"))
    file.find("Play", msgctxt="drama").msgstr = "Stück"
    file.save()
    assert not any("'Play'" in each.message for each in check_folder(folder))
    for used in (calls[:1], calls):
        update(*used)
        entry = entries()["drama", "Play"]
        assert (entry.msgstr, bool(entry.obsolete), entry.fuzzy) == ("Stück", used is not calls, False)
