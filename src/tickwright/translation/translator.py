"""A game's chosen language, and the lookup of texts in it."""

from __future__ import annotations

import math
import numbers
import os
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from tickwright.assets.cache import Entry
from tickwright.assets.store import AssetStore
from tickwright.core.faults import logger
from tickwright.translation.catalog import Catalog
from tickwright.translation.placeholders import fill, placeholders

_T = TypeVar("_T")

FOLDER = "locale"
DEFAULT_LOCALE = "en"

_LOCALE = re.compile(r"[A-Za-z]{2,20}(?:[-_@][A-Za-z\d]{1,20}){0,3}")
_A_FRACTION = 2  # Rules take whole numbers. In most languages 1.5 of a thing has the form that 2 have.


class Translated(str):
    """What `game.translate` returns: a string that can look itself up again, after the language changed."""

    __slots__ = ("_request", "_revision", "_translator")

    _translator: Translator
    _request: tuple[str, str | None, float | None, Mapping[str, object]]
    _revision: object

    def again(self) -> Translated:
        """Return the same text, with the same values, in the language that the game has now."""
        translator = self._translator
        return self if self._revision == translator.revision else translator.translate(*self._request)

    def __reduce__(self) -> tuple[Any, ...]:
        """Copies, and what goes to other processes, are plain strings."""
        return str, (str(self),)


def request_of(text: Translated) -> tuple[object, ...]:
    """Return the arguments that a text was translated from, with its values as pairs."""
    return *text._request[:3], tuple(text._request[3].items())


def translatable(text: str) -> str:
    """Return a text as it is. `tickwright translate` collects it, for a `game.translate` that comes later."""
    return text


def check_locale(locale: object) -> str:
    """Return the name of a language, or raise."""
    if not isinstance(locale, str):
        raise TypeError(f'a locale is a name such as "de" or "pt_BR", not {locale!r:.60}')
    if not _LOCALE.fullmatch(locale):
        raise ValueError(f'a locale is a name such as "de" or "pt_BR", not {locale!r:.60}')
    return str(locale)


def po_files(game_folder: Path) -> dict[str, Path]:
    """Return a game's .po files, by the names of their locales."""
    try:
        paths = [game_folder / FOLDER / name for name in sorted(os.listdir(game_folder / FOLDER))]
    except OSError:
        return {}
    return {
        path.stem: path
        for path in paths
        if path.suffix.lower() == ".po" and _LOCALE.fullmatch(path.stem) and path.is_file()
    }


def lineage(locale: str) -> list[str]:
    """Return a locale and the more general ones, such as "pt_br" and "pt", in one spelling."""
    parts = re.split("[-_@]", locale.lower())
    return ["_".join(parts[:count]) for count in range(len(parts), 0, -1)]


class Translator:
    """The inside of `game.locale` and `game.translate`."""

    def __init__(self, assets: AssetStore) -> None:
        self._assets = assets
        self.locale = DEFAULT_LOCALE
        self._entries: list[Entry] = []
        self._read_at: object = None

    @property
    def revision(self) -> object:
        """Is different whenever a text may have another translation."""
        return self.locale, self._assets.reloads

    @property
    def locales(self) -> list[str]:
        return list(po_files(self._assets.cache.folder))

    def choose(self, locale: str) -> None:
        """Change the language, and read its files at once."""
        self.locale = check_locale(locale)
        self._catalogs()

    def translate(
        self, text: str, plural: str | None = None, n: float | None = None, values: Mapping[str, object] = {}
    ) -> Translated:
        if not (isinstance(text, str) and isinstance(plural, str | None)):
            raise TypeError(
                f"translate takes a text and perhaps its plural, not {text!r:.60} and {plural!r:.60}"
            )
        if not isinstance(n, numbers.Real) and (n is not None or plural is not None):
            raise TypeError(f"translate needs n, the number of things, and was given {n!r:.60}")
        values = {name: _settled(value) for name, value in values.items()}
        filling = values if n is None else {**values, "n": n}
        count = None if n is None else abs(int(n)) if math.isfinite(n) and n % 1 == 0 else _A_FRACTION
        context = str(values.get("context", ""))
        found = self.look_up(text, partial(fill, values=filling), plural, count, filling, context)
        result = Translated(found)
        result._translator, result._request, result._revision = self, (text, plural, n, values), self.revision
        return result

    def name_of_key(self, name: str) -> str:
        """Return the name of a key or a button in the game's language."""
        return self.look_up(name, str, context="key")

    def look_up(
        self,
        text: str,
        use: Callable[[str], _T],
        plural: str | None = None,
        count: int | None = None,
        given: Iterable[str] = (),
        context: str = "",
    ) -> _T:
        """Return what `use` makes of a text's translation, or else of the text itself.

        A translation is passed over, with a warning, if `use` raises ValueError for it, or if it has a
        placeholder that is neither `given` nor in the text. One for the `context` comes before one with none.
        """
        for sense, catalog in product((context, "") if context else ("",), self._catalogs()):
            if (found := catalog.find(text, count, sense)) is None:
                continue
            translation, line = found
            try:
                if unknown := placeholders(translation).difference(given, placeholders(f"{text} {plural}")):
                    raise ValueError(f"the game gives no value for {{{min(unknown)}}}")
                return use(translation)
            except ValueError as error:
                if self._assets.is_news((catalog.name, translation)):
                    logger.warning(
                        "%s, line %s: %s, so this translation is not used.", catalog.name, line, error
                    )
        return use(text if plural is None or count == 1 else plural)

    def _catalogs(self) -> list[Catalog]:
        if self._read_at != self.revision:
            self._read_at = self.revision
            self._entries = self._read()
        return [entry.value for entry in self._entries]

    def _read(self) -> list[Entry]:
        assets = self._assets
        files = po_files(assets.cache.folder)
        by_name = {lineage(name)[0]: path for name, path in files.items()}
        paths = [by_name[name] for name in lineage(self.locale) if name in by_name]
        if not paths:
            wanted = f"{FOLDER}/{self.locale}.po"
            assets.await_file(wanted, Catalog)
            if lineage(self.locale)[-1] != DEFAULT_LOCALE and assets.is_news(wanted):
                others = f" The game has {', '.join(files)}." if files else ""
                logger.warning("There is no %s, so texts show as they are written.%s", wanted, others)
        entries = (assets.entry_if_sound(path, Catalog, "Its translations are not used") for path in paths)
        return [entry for entry in entries if entry is not None]


def _settled(value: object) -> object:
    """Return a value as it will show, so that a later change to an object does not alter the text."""
    if isinstance(value, Translated):
        return value.again()
    return value if isinstance(value, numbers.Number) else format(value)
