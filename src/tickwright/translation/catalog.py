"""Reading a .po file: the translations into one language, and its rule for plurals."""

from __future__ import annotations

import contextlib
import gettext
import re
import unicodedata
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import polib

from tickwright.assets.loader import Loader, Source, register
from tickwright.core.errors import AssetError
from tickwright.files.mistakes import Mistake
from tickwright.files.textfile import decode_text

Key: TypeAlias = tuple[str, str]
"""A text and its context, which is "" if it has none."""

MAX_PO_BYTES = 16 * 2**20
DEFAULT_PLURAL_FORMS = "nplurals=2; plural=(n != 1);"

_MAX_FORMS = 10
_STATEMENT = re.compile(r'(msgctxt|msgid_plural|msgid|msgstr(?:\s*\[\s*\d\s*\])?|)\s*(".*)')
_STRING = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(#.*)?')
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{2})+)|\\.")
_OTHER_LINE_ENDS = re.compile("[\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_PLURAL_FORMS = re.compile(r"nplurals\s*=\s*(\d{1,2})\s*[;,]\s*plural\s*=([^;]+)")
_CHARSET = re.compile(rb'"Content-Type:[^"\n]*charset=([\w-]+)')
_MOST_OF_ANY_RULE = 200  # Rules for plurals repeat after this number.


class Message(NamedTuple):
    """The translation of one text: one form, or one for each plural. An empty form is not translated."""

    forms: tuple[str, ...]
    line: int


class Catalog:
    """The finished translations of one file. Those marked fuzzy are left out, as gettext does."""

    def __init__(self, file: polib.POFile, name: str) -> None:
        self.name = name
        self.form_count, self._rule = plural_rule(file, name)
        self.messages: dict[Key, Message] = {}
        for entry in file:
            if not (entry.obsolete or entry.fuzzy) and any(forms := forms_of(entry)):
                self.messages.setdefault(key_of(entry.msgid, entry.msgctxt), Message(forms, entry.linenum))

    def find(self, text: str, count: int | None, context: str) -> tuple[str, int] | None:
        """Return the translation of a text for a number of things, and its line."""
        message = self.messages.get(key_of(text, context))
        if message is None:
            return None
        try:
            index = 0 if count is None or len(message.forms) == 1 else self._rule(count)
            return (message.forms[index], message.line) if message.forms[index] else None
        except (IndexError, ArithmeticError):
            return None

    def refresh(self, fresh: Catalog) -> None:
        vars(self).update(vars(fresh))


def key_of(text: str, context: str | None = None) -> Key:
    """Return a text as it is looked up. Systems differ in whether an accent is a character of its own."""
    return unicodedata.normalize("NFC", text), unicodedata.normalize("NFC", context or "")


def forms_of(entry: polib.POEntry) -> tuple[str, ...]:
    forms = entry.msgstr_plural
    return tuple(forms.get(index, "") for index in range(max(forms) + 1)) if forms else (entry.msgstr,)


def parse_po(data: bytes, name: str) -> polib.POFile:
    """Read a .po or .pot file. An entry's `linenum` is that of its msgid. Raise `AssetError` if damaged."""
    lines = [
        _plain_line(line, name, number) for number, line in enumerate(_decode(data, name).split("\n"), 1)
    ]
    try:
        # The last line keeps polib from taking the text for a path.
        file = polib.pofile("\n".join([*lines, "", ""]), encoding="utf-8", wrapwidth=0)
    except OSError as error:
        number = int(re.findall(r"\(line (\d+)\)", str(error))[0])
        cause = (
            "this line is out of place. An entry is msgid and msgstr, or msgid, msgid_plural and msgstr[0]"
        )
        raise _error(name, number, cause) from None
    for entry in file:
        number = max(entry.linenum, 1)
        while number < len(lines) and not lines[number - 1].lstrip("#~ ").startswith("msgid "):
            number += 1
        entry.linenum = number
    file.header_line = next((n for n, line in enumerate(lines, 1) if "plural-forms" in line.lower()), 1)
    return file


def plural_forms(file: polib.POFile) -> str:
    """Return a file's rule for plurals as it is written, or "" if it has none."""
    written = next((value for key, value in file.metadata.items() if key.lower() == "plural-forms"), "")
    return "" if "INTEGER" in written else str(written)  # as gettext's own templates have it


def plural_rule(file: polib.POFile, name: str) -> tuple[int, Callable[[int], int]]:
    """Return how many plural forms a file has, and the function that picks one for a number."""
    written = plural_forms(file)
    try:
        if not (match := _PLURAL_FORMS.match(written or DEFAULT_PLURAL_FORMS)):
            raise ValueError(f"it should look like {DEFAULT_PLURAL_FORMS!r}")
        # The standard library accepts only n, numbers and C's operators here.
        count, rule = int(match[1]), gettext.c2py(match[2].strip())
        if not 1 <= count <= _MAX_FORMS:
            raise ValueError(f"nplurals is 1 to {_MAX_FORMS}")
        for number in range(_MOST_OF_ANY_RULE):
            if not 0 <= rule(number) < count:
                raise ValueError(f"it picks msgstr[{rule(number)}] for {number}, but nplurals is {count}")
    except (ValueError, ArithmeticError, SyntaxError) as error:
        raise _error(name, file.header_line, f"Plural-Forms cannot be used: {error}") from None
    for entry in file if not written else ():
        if len(entry.msgstr_plural) > count and not entry.obsolete:
            cause = (
                f"this has {len(entry.msgstr_plural)} plural forms, but no Plural-Forms says when to use each"
            )
            raise _error(name, entry.linenum, cause)
    return count, rule


def _decode(data: bytes, name: str) -> str:
    """A file that is not UTF-8 may name its own encoding, such as KOI8-R or Shift_JIS."""
    charset = match[1].decode() if (match := _CHARSET.search(data)) else ""
    try:
        data.decode()
    except UnicodeDecodeError:
        with contextlib.suppress(LookupError, ValueError):
            data = data.decode(charset).encode()
    return decode_text(data, name, error=AssetError)


def _plain_line(line: str, name: str, number: int) -> str:
    """Return a line as polib wants it. It would take one that lacks a quote, and lose a letter."""
    line = _OTHER_LINE_ENDS.sub(r"\\n", line.strip())
    if not line or line.startswith("#"):
        return re.sub(r"^#([:,.]|(?![|~#:,.]))(?=\S)", r"#\1 ", line)
    if not (statement := _STATEMENT.fullmatch(line)):
        raise _error(name, number, f'expected msgid "...", msgstr "..." or a # comment, not {line!r:.60}')
    if not (string := _STRING.fullmatch(statement[2])):
        is_closed = _STRING.match(statement[2])
        cause = 'a quote inside a text is written \\"' if is_closed else "the closing quote is missing"
        raise _error(name, number, cause)
    try:
        text = _ESCAPE.sub(_without_codes, string[1])
    except UnicodeDecodeError:
        raise _error(name, number, "a code such as \\374 is not UTF-8; write the letter itself") from None
    return f'{"".join(statement[1].split())} "{text}"'.lstrip()


def _without_codes(escape: re.Match[str]) -> str:
    """Spell out the bytes that gettext writes as \\303\\274, which polib would leave as they are."""
    if not escape[1]:
        return escape[0]
    letters = escape[1].encode().decode("unicode_escape").encode("latin-1").decode()
    return _OTHER_LINE_ENDS.sub(r"\\n", polib.escape(letters))


def _error(name: str, line: int, cause: str) -> Exception:
    return Mistake(name, "", f": {cause}", line=line).error(AssetError)


def _read(source: Source) -> Catalog:
    return Catalog(parse_po(source.read_bytes(), source.name), source.name)


register(Loader(Catalog, "a translation", (".po",), _read, refresh=Catalog.refresh, max_bytes=MAX_PO_BYTES))
