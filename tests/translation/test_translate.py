import copy
import pickle

import pytest
from support.art import published
from support.fonts import width
from support.frames import script
from support.game_folders import write_folder
from support.recordings import (
    command,  # noqa: F401
    file_of,
    make_game,
    recording,
)

import tickwright as tw
from tickwright.crossing.data import decode, encode
from tickwright.crossing.names import Names
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.reload.reloader import Reloader
from tickwright.testing import Driver

HELLO = "[b]Hello[/b], {name}!"
RUSSIAN = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"
"Plural-Forms: nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n%10>=2 && "
"n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\n"

msgid "{n} coin"
msgid_plural "{n} coins"
msgstr[0] "{n} монета"
msgstr[1] "{n} монеты"
msgstr[2] "{n} монет"
"""


def coins(game, *counts):
    return [game.translate("{n} coin", "{n} coins", n) for n in counts]


def test_a_text_is_translated_or_else_stays_as_given(game, caplog):
    assert (game.locale, game.locales, game.translate("Play")) == ("en", ["de"], "Play")
    assert coins(game, 0, 1, 1.0, -1, 1.5) == ["0 coins", "1 coin", "1.0 coin", "-1 coin", "1.5 coins"]
    game.locale = "de"
    assert game.translate(HELLO, name="Ada") == "[b]Grüß dich[/b], Ada!"
    assert coins(game, 1, 2) == ["eine Münze", "2 Münzen"]
    texts = ["Play", "Quit", "Options", "Back", "New", ""]
    assert list(map(game.translate, texts)) == ["Spielen", *texts[1:]]
    assert not caplog.messages


@pytest.mark.parametrize("encoding", ["UTF-8", "KOI8-R", "windows-1251"])
def test_plurals_follow_the_files_rule_in_the_encoding_that_it_names(game, folder, encoding):
    (folder / "locale/ru.po").write_bytes(RUSSIAN.replace("UTF-8", encoding).encode(encoding))
    game.locale = "ru"
    forms = [text.split()[1][5:] for text in coins(game, 0, 1, 2, 5, 11, 21, 24, 1.5, 10**30)]
    assert forms == ["", "а", "ы", "", "", "а", "ы", "ы", ""]  # noqa: RUF001


def test_a_region_falls_back_on_its_language_and_a_missing_language_warns_once(game, folder, caplog):
    write_folder(folder, {"locale/de_AT.po": f'msgid "{HELLO}"\nmsgstr "Servus, {{name}}!"'})
    for spelling in ("de_AT", "de-at"):
        game.locale = spelling
        assert (game.translate(HELLO, name="A"), game.translate("Play")) == ("Servus, A!", "Spielen")
    for locale in ("fr", "en_GB", "fr"):
        game.locale = locale
        assert game.translate("Play") == "Play"
    assert caplog.messages == [
        "There is no locale/fr.po, so texts show as they are written. The game has de, de_AT."
    ]


@pytest.mark.parametrize("locale", ["", "../de", "de.po", "de/x", None])
def test_a_locale_is_a_name_and_not_a_path(game, locale):
    with pytest.raises((TypeError, ValueError), match="a locale is a name"):
        game.locale = locale
    assert game.locale == "en"


def test_placeholders_take_a_format_and_reach_nothing_else(game):
    assert game.translate("{t:.1f} {n:,} {{x}} {y}", n=1200, t=1.26) == "1.3 1,200 {x} {y}"
    assert game.translate("{a} {b}", a="{b}", b="{a}") == "{b} {a}"
    for text in ("{a.__class__}", "{a[0]}", "{a!r}", "{a:999999999}", "{", "{0}"):
        assert game.translate(text, a="x") == text
    with pytest.raises(TypeError, match="needs n"):
        game.translate("coin", "coins")


@pytest.mark.parametrize("name", ["[size=99]Ada", "[/b][img=x.png]", "[AFK] Ada", "[", "[lb]"])
@pytest.mark.parametrize("locale", ["en", "de"])
def test_a_value_shows_as_typed_with_markup_on_or_off(game, caplog, locale, name):
    game.locale = locale
    text = game.translate("Hi {name}b]", name=name)
    for shown, markup in ((text, False), (text, True), (f"{text}", True), ("[color=red]" + text, True)):
        label = game.scene.spawn(tw.Text(shown, markup=markup)).get(tw.Text)
        assert label.measure().x == pytest.approx(width(f"Hi {name}b]"))
    assert not caplog.messages


def test_texts_on_entities_follow_the_language_but_a_plain_string_is_never_looked_up(game, folder):
    write_folder(folder, {"locale/nl.po": 'msgid "Left: {a + 1}"\nmsgstr "{a + 1} over"'})
    for text in (tw.Text("Play"), tw.Text("Play", translate=True), tw.Text(game.translate("Play"))):
        game.scene.spawn(text)
    game.scene.spawn(tw.Text(game.translate("<{what}>", what=game.translate("Play"))))
    rule = Rule([sensors.Always()], [actuators.Text("Left: {a + 1}")])
    game.scene.spawn(tw.Text(), Bricks([rule], {"a": 1}))
    for locale, expected in (
        ("de", "Play|Spielen|Spielen|<Spielen>|Left: 2"),
        ("nl", "Play|Play|Play|<Play>|2 over"),
    ):
        game.locale = locale
        Driver(game).run(2)
        assert "|".join(item.text for item in published(game).items) == expected
    assert published(game).items[0].style.language == "nl"


def test_a_translation_is_an_ordinary_string_wherever_it_goes(game):
    game.locale = "de"
    text = game.translate("Play")
    game.storage.save("last", {text: [text]})
    assert game.storage.load("last") == {"Spielen": ["Spielen"]}
    assert type(copy.deepcopy(text)) is type(pickle.loads(pickle.dumps(text))) is str
    assert decode(encode([text, {text: 1}], Names(None)), Names(None)) == ["Spielen", {"Spielen": 1}]
    holder = game.scene.spawn(probe := script())
    probe.words = text
    translated, probe.words = game.state_hash(), "Spielen"
    assert game.state_hash() == translated and holder.is_alive


def test_the_language_is_hashed_and_replayed(tmp_path, command):  # noqa: F811
    code = """
        class Sign(tw.Script):
            def update(self):
                if self.input.was_pressed(tw.Key.L):
                    self.game.locale = "de"
                self.words = self.game.translate("Play")

        def build(scene):
            scene.spawn(Sign(), tw.Text("[shake]Play", markup=True))
    """
    folder = make_game(tmp_path, code, {"locale/de.po": 'msgid "Play"\nmsgstr "Spielen"'})
    with recording(folder) as driver:
        driver.run(2)
        driver.tap(tw.Key.L)
        driver.run(5, fps=47)
    assert command("replay", folder, file_of(folder), "--headless")[0] == 0
    write_folder(folder, {"locale/de.po": 'msgid "Play"\nmsgstr "Los"'})
    status, said = command("replay", folder, file_of(folder), "--headless")
    assert status == 1 and "words" in said
    with tw.Game() as game:
        before, game.locale = game.state_hash(), "en_GB"
        assert game.state_hash() != before


def test_a_file_that_is_saved_mended_or_added_is_reloaded(game, folder):
    reloader = Reloader(game)
    game.scene.spawn(tw.Text("Play", translate=True))

    def save(locale, words):
        write_folder(folder, {f"locale/{locale}.po": f'msgid "Play"\nmsgstr {words}'})
        outcome = reloader.apply([folder / f"locale/{locale}.po"])
        return published(game).items[0].text, len(outcome.problems)

    game.locale = "de"
    assert save("de", '"Los"') == ("Los", 0)
    assert save("de", '"Kaputt') == ("Los", 1)
    assert save("de", '"Start"') == ("Start", 0)
    game.locale = "fr"
    assert save("fr", '"Jouer"') == ("Jouer", 0)
    save("it", '"Rotto')
    game.locale = "it"
    assert save("it", '"Gioca"') == ("Gioca", 0)


def test_a_translation_that_cannot_be_filled_is_passed_over_with_its_line(game, folder, caplog):
    entries = 'msgid "Hi {name}"\nmsgstr "Hej {namn}"\n\n# Note\nmsgid "Bye {name}"\nmsgstr "Hej då {name:d}"'
    write_folder(folder, {"locale/sv.po": entries})
    game.locale = "sv"
    for _ in range(2):
        assert [game.translate(text, name="A") for text in ("Hi {name}", "Bye {name}")] == ["Hi A", "Bye A"]
    assert [message.partition(":")[0] for message in caplog.messages] == [
        *("locale/sv.po, line 1", "locale/sv.po, line 5")
    ]


def header(rule):
    return f'msgid ""\nmsgstr ""\n"Plural-Forms: {rule}\\n"\n'


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ('msgid "Play"\nmsgstr "Spielen', "line 2: the closing quote is missing"),
        ('msgid "Play"\nmsgstr "Spielen\\"', "line 2: the closing quote is missing"),
        ('msgid "Play"\nmsgstr "Sag "los""', "line 2: a quote inside"),
        ('msgid "Play"\nmsgstr “Spielen”', "line 2: expected msgid"),
        ('msgid "Play"\n\nmsgtsr "Spielen"', "line 3: expected msgid"),
        ('msgstr "Spielen"', "line 1: this line is out of place"),
        ('msgid "A"\nmsgid "Play"\nmsgstr "Spielen"', "line 2: this line is out of place"),
        ('<<<<<<< HEAD\nmsgid "Play"', "line 1: expected msgid"),
        ('msgid "a"\nmsgid_plural "b"\nmsgstr[0] "c"\nmsgstr[1] "d"\nmsgstr[2] "e"', "line 1: this has 3"),
        (header("nplurals=2; plural=__import__('os').getpid();"), "line 3: Plural-Forms cannot be used"),
        (header("nplurals=2; plural=n;"), "line 3: Plural-Forms cannot be used: it picks msgstr[2] for 2"),
        (header("nplurals=2; plural=1/n;"), "line 3: Plural-Forms cannot be used"),
        (header("two"), "line 3: Plural-Forms cannot be used"),
        ("\0\1\2", "this is not a text file"),
    ],
)
def test_a_damaged_file_is_named_with_its_line_and_the_game_goes_on(game, folder, caplog, content, said):
    write_folder(folder, {"locale/de.po": content})
    for _ in range(2):
        game.locale = "de"
        assert game.translate("Play") == "Play"
    (message,) = caplog.messages
    assert message.startswith("locale/de.po") and said in message


@pytest.mark.parametrize(
    "content",
    [
        '\ufeffmsgid "Café"\r\nmsgstr "Süß \\"a\\"\\\\"\r\n'.encode(),
        'msgid "Café"\nmsgstr "Süß \\"a\\"\\\\"'.encode("utf-16"),
        'msgid "Café"\rmsgstr "Süß \\"a\\"\\\\"'.encode("cp1252"),
        '#note\n  msgid"Cafe\u0301"  # note\n\tmsgstr  "Süß "\n "\\"a\\"\\\\" \n#end'.encode(),
    ],
    ids=["Notepad", "UTF-16", "Windows-1252", "by hand"],
)
def test_a_file_reads_the_same_however_it_was_saved(game, folder, content):
    (folder / "locale/de.po").write_bytes(content)
    game.locale = "de"
    assert game.translate("Café") == 'Süß "a"\\'


def test_a_context_chooses_among_the_senses_of_a_text(folder, game):
    senses = 'msgctxt "drama"\nmsgid "Play"\nmsgstr "Stück"\n\nmsgid "In {context}"\nmsgstr "Bei {context}"\n'
    with open(folder / "locale/de.po", "a", encoding="utf-8") as file:
        file.write(f'\n{senses}\nmsgctxt "door"\nmsgid "Open"\nmsgstr "Offen"\n')
    before = game.translate("Play", context="drama")
    game.locale = "de"
    assert (before, before.again()) == ("Play", "Stück")
    assert [game.translate("Play"), game.translate("Play", context="music")] == ["Spielen"] * 2
    assert game.translate("Open") == "Open"
    assert game.translate("In {context}", context="Nacht") == "Bei Nacht"


@pytest.mark.parametrize(
    ("written", "shown"),
    [(r"Gr\303\274n", "Grün"), (r"Gr\xc3\xbcn", "Grün"), (r"\42a\134n\12", '"a\\n\n'), (r"\\303", r"\303")],
)
def test_letters_may_be_written_as_codes(folder, game, written, shown):
    (folder / "locale/de.po").write_text(f'msgid "Green"\nmsgstr "{written}"\n')
    game.locale = "de"
    assert game.translate("Green") == shown


def test_a_code_that_is_no_letter_is_named(folder, game, caplog):
    (folder / "locale/de.po").write_text('msgid "Green"\nmsgstr "Gr\\374n"\n')
    game.locale = "de"
    assert game.translate("Green") == "Green" and "line 2" in caplog.text and "not UTF-8" in caplog.text


def test_prompts_and_labels_agree_and_are_translated(folder, game):
    names = 'msgid "Ctrl"\nmsgstr "Strg"\n\nmsgid "Space"\nmsgstr "Weltraum"\n\n'
    (folder / "locale/de.po").write_text(names + 'msgctxt "key"\nmsgid "Space"\nmsgstr "Leertaste"\n')
    game.locale = "de"
    for binding, name in [
        ("Ctrl+Space", "Strg+Leertaste"),
        (tw.GamepadButton.Y, "Y"),
        (tw.Key.ESCAPE, "Esc"),
    ]:
        game.input.define("Use", binding)
        assert game.input.prompt("Use") == game.input.label(binding) == name
