"""`tickwright translate`: collect a game's texts, and bring its .po files up to date."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tickwright.core.errors import TickwrightError
from tickwright.core.terminal import say

if TYPE_CHECKING:
    import polib


def translate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder.")] = Path(),
    add: Annotated[
        list[str] | None,
        typer.Option(metavar="LOCALE", help="Begin a language, such as de or pt_BR. It can be repeated."),
    ] = None,
) -> None:
    """Collect the game's texts into locale/messages.pot, and update each .po file. No translation is lost."""
    from tickwright.analyzer.check import collect_texts
    from tickwright.files.textfile import read_bytes
    from tickwright.folder.game_folder import find_folder, read_settings
    from tickwright.translation import template
    from tickwright.translation.catalog import MAX_PO_BYTES, parse_po, plural_forms, plural_rule
    from tickwright.translation.translator import FOLDER, check_locale, lineage, po_files

    texts = collect_texts(folder)
    root = find_folder(folder)
    title = read_settings(root).title
    # Every file is read before any is written, so that one which is damaged leaves all as they were.
    files = {
        path: parse_po(read_bytes(path, max_bytes=MAX_PO_BYTES), f"{FOLDER}/{path.name}")
        for path in po_files(root).values()
    }
    for locale in add or ():
        try:
            check_locale(locale)
        except ValueError as error:
            raise TickwrightError(f"--add: {error}") from None
        if lineage(locale)[0] not in [lineage(path.stem)[0] for path in files]:
            files[root / FOLDER / f"{locale}.po"] = template.new_file(title, Language=locale)
    for path, file in files.items():
        if not plural_forms(file) and not any(any(entry.msgstr_plural.values()) for entry in file):
            file.metadata["Plural-Forms"] = _plural_forms_of(path.stem)
        template.update(file, texts, plural_rule(file, f"{FOLDER}/{path.name}")[0])

    blank = template.new_file(title)
    template.update(blank, texts)
    _write(root / FOLDER / template.TEMPLATE, blank)
    say(f"{FOLDER}/{template.TEMPLATE}: {len(blank):,} {'text' if len(blank) == 1 else 'texts'}")
    for path, file in files.items():
        _write(path, file)
        done, fuzzy, missing = file.translated_entries(), file.fuzzy_entries(), file.untranslated_entries()
        say(f"{FOLDER}/{path.name}: {len(done):,} translated, {len(fuzzy):,} fuzzy, {len(missing):,} missing")


def _plural_forms_of(locale: str) -> str:
    """Return a language's rule for plurals, or English's if the language is not known."""
    from babel import UnknownLocaleError
    from babel.messages.plurals import get_plural

    from tickwright.translation.catalog import DEFAULT_PLURAL_FORMS

    try:
        return get_plural(locale.replace("-", "_")).plural_forms
    except (UnknownLocaleError, ValueError):
        say(f"The plurals of {locale!r} are not known. Check Plural-Forms in its file.", err=True)
        return DEFAULT_PLURAL_FORMS


def _write(path: Path, file: polib.POFile) -> None:
    from tickwright.files.atomic import write_atomically

    content = str(file).encode(errors="replace")
    try:
        if not path.exists() or path.read_bytes() != content:
            write_atomically(path, content)
    except OSError as error:
        raise TickwrightError(f"{path} cannot be written: {error.strerror}") from None
