"""Checking a game's .po files against the texts that it translates."""

from __future__ import annotations

from pathlib import Path

import polib

from tickwright.analyzer.json_files import report_unreadable
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.texts import Texts
from tickwright.core.errors import AssetError
from tickwright.files.textfile import read_bytes
from tickwright.text.markup import parse_markup
from tickwright.translation.catalog import MAX_PO_BYTES, Catalog, forms_of, parse_po
from tickwright.translation.placeholders import placeholders
from tickwright.translation.template import SourceText
from tickwright.translation.translator import DEFAULT_LOCALE, FOLDER, lineage, po_files


def check_translations(texts: Texts, report: Report) -> None:
    """Report files that cannot be read, translations that do not fit their texts, and missing ones."""
    files = po_files(report.folder)
    catalogs: dict[str, Catalog] = {}
    for locale, path in files.items():
        report.named.append((f"{FOLDER}/{path.name}", path, Place(path)))
        try:
            file = parse_po(read_bytes(path, max_bytes=MAX_PO_BYTES, error=AssetError), str(path))
            catalog = catalogs[lineage(locale)[0]] = Catalog(file, str(path))
        except AssetError as error:
            report_unreadable(path, error, "TW703", report)
            continue
        for entry in file:
            if not (entry.obsolete or entry.fuzzy) and any(forms_of(entry)):
                written = SourceText(entry.msgid, entry.msgid_plural, entry.msgctxt or "")
                _check_entry(entry, texts.found.get(written.key, written), catalog, path, texts, report)

    for source in texts.found.values():
        lacking = [
            report.name(path)
            for locale, path in files.items()
            if lineage(locale)[0] in catalogs
            and lineage(locale)[-1] != DEFAULT_LOCALE
            and not any(_has(catalogs[name], source) for name in lineage(locale) if name in catalogs)
        ]
        if lacking:
            named = f"{source.text!r:.60}" + (source.context and f" for {source.context!r:.40}")
            message = f"{named} has no finished translation in {', '.join(lacking)}."
            message += " 'tickwright translate' adds its entry."
            report.add(texts.places[source.key], "TW704", message, source.text + source.context)


def _has(catalog: Catalog, source: SourceText) -> bool:
    message = catalog.messages.get(source.key)
    needed = catalog.form_count if source.plural else 1
    return message is not None and len(message.forms) >= needed and all(message.forms[:needed])


def _check_entry(
    entry: polib.POEntry, source: SourceText, catalog: Catalog, path: Path, texts: Texts, report: Report
) -> None:
    place = Place(path, entry.linenum)
    first = catalog.messages[source.key].line
    if first != entry.linenum:
        report.add(
            place, "TW703", f"{entry.msgid!r:.60} is translated on line {first} too, and that one counts."
        )
        return
    wanted = placeholders(f"{source.text} {source.plural}")
    # A form may spell its number out, and a value that only the plural shows need not be in every form.
    needed = placeholders(source.text) - {"n"} if source.plural else wanted
    has_tags = parse_markup(source.text).text != source.text
    for form in filter(None, forms_of(entry)):
        found = placeholders(form)
        if (unknown := found - wanted - source.values) and "**" not in source.values:
            hint = report.suggest(min(unknown), wanted)
            report.add(place, "TW705", f"{form!r:.60} has {{{min(unknown)}}}, but its text does not.{hint}")
        elif lacking := needed - found:
            report.add(place, "TW705", f"{form!r:.60} lacks the {{{min(lacking)}}} of its text.")
        if has_tags:
            texts.check_markup(form, place)
