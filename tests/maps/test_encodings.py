"""Maps, tilesets, templates and scripts are read in the encodings that they declare."""

import pytest
from support.tiled import element, objects, properties, thing, tileset, write_map

import tickwright as tw

WORDS = {
    "windows-1251": "Пещера",
    "KOI8-R": "Пещера",
    "ISO-8859-2": "Żółć",
    "windows-1253": "Σπηλιά",
    "ISO-8859-1": "Château",
    "UTF-8": "洞窟",
    "UTF-16": "洞窟",
}


def write(folder, word, declared, saved_as, before=""):
    """Write a map whose layer, tileset and template each hold the word."""
    path = write_map(
        folder,
        objects(thing(1, template="thing.tx"), name=word),
        tilesets=element("tileset", firstgid=1, source="t.tsx"),
    )
    bodies = {
        path.name: path.read_text(encoding="utf-8").partition("\n")[2],
        "t.tsx": tileset(name=word),
        "thing.tx": element("template", element("object", properties(sign=word), name=word)),
    }
    for name, body in bodies.items():
        text = f"{before}<?xml version='1.0' encoding='{declared}'?>\r\n{body}"
        (folder / name).write_bytes(text.encode(saved_as))
    return path


def words_in(level):
    return {level.layers[0].name, level.tile(0).tileset, level.get(1).name, level.get(1).properties["sign"]}


@pytest.mark.parametrize("before", ["", "\r\n "])
@pytest.mark.parametrize("encoding", WORDS)
def test_xml_is_read_as_declared(game, tmp_path, caplog, encoding, before):
    path = write(tmp_path, WORDS[encoding], encoding, encoding, before)
    assert words_in(game.scene.load_map(path)) == {WORDS[encoding]}
    assert not caplog.records


@pytest.mark.parametrize(
    ("declared", "saved_as"),
    [("UTF-8", "utf-8-sig"), ("UTF-8", "utf-16"), ("UTF-8", "cp1252"), ("windows-1251", "utf-8-sig")],
)
def test_a_text_editor_may_have_saved_it_otherwise(game, tmp_path, declared, saved_as):
    assert words_in(game.scene.load_map(write(tmp_path, "Château", declared, saved_as))) == {"Château"}


@pytest.mark.parametrize("declared", ["Shift_JIS", "klingon", "rot13"])
def test_an_encoding_that_cannot_be_read_is_named_as_the_cause(game, tmp_path, declared):
    with pytest.raises(
        tw.AssetError, match=r"level\.tmx, line 3: .* encoding that it declares .* Save it as UTF-8"
    ):
        game.scene.load_map(write(tmp_path, "洞窟", declared, "shift_jis", before="\n\n"))


@pytest.mark.parametrize("encoding", ["cp1251", "koi8-r", "utf-8"])
def test_a_class_is_found_in_a_script_that_declares_its_encoding(tmp_path, caplog, encoding):
    for name in ("config", "scripts"):
        (tmp_path / name).mkdir()
    (tmp_path / "config/game.json").write_text('{"startScene": "level.tmx"}')
    source = f"# coding: {encoding}\nimport tickwright as tw\nclass Монета(tw.Script): pass\n"
    (tmp_path / "scripts/things.py").write_bytes(source.encode(encoding))
    (tmp_path / "scripts/damaged.py").write_bytes(b"# coding: klingon\nclass Other: pass\n")
    write_map(tmp_path, objects(thing(1, type="Монета")))
    with tw.Game.load(tmp_path) as game:
        assert type(game.scene.get(tw.Script)).__name__ == "Монета"
    assert not caplog.records
