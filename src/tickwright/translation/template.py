"""The template of a game's texts, and bringing a .po file up to date with it."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field

import polib

from tickwright.translation.catalog import Key, forms_of, key_of
from tickwright.translation.placeholders import placeholders

TEMPLATE = "messages.pot"

_BRACES = "python-brace-format"  # Translators' editors then check the placeholders.
_ALIKE = 0.75
_HEADER = {
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
}


@dataclass
class SourceText:
    """A text as the game has it."""

    text: str
    plural: str | None = None
    context: str = ""
    values: set[str] = field(default_factory=set)
    """The names of the values that it is given. "**" stands for any."""
    places: set[tuple[str, int]] = field(default_factory=set)
    """Files, from the game folder, and lines."""

    @property
    def key(self) -> Key:
        return key_of(self.text, self.context)


def new_file(title: str, **header: str) -> polib.POFile:
    file = polib.POFile(wrapwidth=0)
    file.metadata = {"Project-Id-Version": " ".join(title.split()), **_HEADER, **header}
    return file


def update(file: polib.POFile, texts: Iterable[SourceText], form_count: int = 2) -> None:
    """Give a file an entry for each text, in the game's order. No translation is lost.

    One whose text has left the game is kept as a #~ comment, and comes back with the text. If a new text is
    much like it, that starts from a copy marked fuzzy. Entries that name no place were added by hand, for
    texts that cannot be found in the game's files, and stay in use.
    """
    unused = list(file)
    by_text: dict[Key, polib.POEntry] = {}
    for entry in sorted(unused, key=lambda entry: (not any(forms_of(entry)), entry.obsolete, entry.fuzzy)):
        by_text.setdefault(key_of(entry.msgid, entry.msgctxt), entry)
    sources = {source.key: source for source in sorted(texts, key=lambda each: min(each.places))}
    kept = {id(by_text[key]) for key in sources if key in by_text}
    unused = [entry for entry in unused if id(entry) not in kept]
    gone = {entry.msgid: entry for entry in unused if entry.occurrences and any(forms_of(entry))}

    file[:] = []
    for key, source in sources.items():
        entry = by_text[key] if key in by_text else _new_entry(source.text, gone)
        _follow(entry, source, form_count)
        file.append(entry)
    for entry in unused:
        is_by_hand = not entry.occurrences
        entry.obsolete = entry.obsolete or not is_by_hand
        if is_by_hand or entry.tcomment or any(forms_of(entry)):
            file.append(entry)
    file.metadata = {key: value for key, value in file.metadata.items() if key.lower() != "content-type"}
    file.metadata |= _HEADER


def _new_entry(text: str, gone: dict[str, polib.POEntry]) -> polib.POEntry:
    for like in difflib.get_close_matches(text, list(gone), 1, _ALIKE):
        old = gone[like]
        return polib.POEntry(
            msgid=text,
            msgid_plural=old.msgid_plural,
            msgstr=old.msgstr,
            msgstr_plural=dict(old.msgstr_plural),
            flags=["fuzzy"],
            previous_msgid=like,
        )
    return polib.POEntry(msgid=text)


def _follow(entry: polib.POEntry, source: SourceText, form_count: int) -> None:
    """Give an entry its text's places and plural. If the plural changed, a translator must look again."""
    forms, plural = forms_of(entry), source.plural or ""
    if any(forms) and key_of(entry.msgid_plural) != key_of(plural) and not entry.fuzzy:
        entry.flags.append("fuzzy")
    if plural:
        entry.msgstr, entry.msgstr_plural = "", dict(enumerate(forms + ("",) * (form_count - len(forms))))
    else:
        others = (f"Another form: {form}" for form in forms[1:] if form)
        entry.tcomment = "\n".join(filter(None, (entry.tcomment, *others)))
        entry.msgstr, entry.msgstr_plural = forms[0], {}
    entry.msgid, entry.msgid_plural, entry.obsolete = source.text, plural, False
    entry.msgctxt = source.context or None
    entry.occurrences = [(name.replace(" ", "%20"), str(line)) for name, line in sorted(source.places)]
    names = placeholders(f"{source.text} {plural}")
    if names and all(map(str.isidentifier, names)) and _BRACES not in entry.flags:
        entry.flags.append(_BRACES)
