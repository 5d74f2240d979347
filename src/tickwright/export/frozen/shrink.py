"""Makes the Linux libraries of a build smaller. Nothing in them moves, as `strip` would have it do."""

import itertools
import re
import struct
from pathlib import Path

_ELF_64 = b"\x7fELF\x02\x01"
_LOADED, _SYMBOLS = 2, 2
_OF_ICU_FOR_ALL = re.compile(
    rb"""[^/]+/( (?!unames)\w+\.(icu|nrm) | coll/(root|res_index|ucadata)\.\w+
    | (?![a-z]{2,3}[_.])\w+\.res | (en|en_US|res_index)\.res )""",
    re.VERBOSE,
)
_NEEDS_ICU = re.compile(rb"QCollator|QTimeZone|QString(De|En)coder|QStringConverter|localeAwareCompare")


def shrink(libraries: Path, game: Path) -> None:
    """Take the debugger's data out of each library, and out of ICU what the game has no use for."""
    needs_icu = any(_NEEDS_ICU.search(file.read_bytes()) for file in game.rglob("*.py"))
    for file in libraries.rglob("*.so*"):
        # Qt finds its plugins' descriptions by their sections.
        if file.is_file() and not file.is_symlink() and "plugins" not in file.relative_to(libraries).parts:
            before = file.read_bytes()
            after = without_symbols(before)
            if file.name.startswith("libicudata") and not needs_icu:
                after = without_languages(after)
            if after != before:
                file.write_bytes(after)


def without_symbols(library: bytes) -> bytes:
    """Return a library without the sections that are never loaded, if its symbols are among them."""
    if not library.startswith(_ELF_64):
        return library
    segments, sections, segment_size, segment_count, size, count = struct.unpack_from("<32x2Q6x4H", library)
    found = [struct.unpack_from("<4xIQ8x2Q", library, sections + index * size) for index in range(count)]
    if not segment_count or all(kind != _SYMBOLS for kind, *_ in found):
        return library
    places = range(segments, segments + segment_count * segment_size, segment_size)
    kept = bytearray(library[: max(sum(struct.unpack_from("<8xQ16xQ", library, at)) for at in places)])
    for _, flags, start, length in found:
        if not flags & _LOADED:
            kept[start : start + length] = bytes(len(kept[start : start + length]))
    struct.pack_into("<Q", kept, 40, 0)  # where the table of sections lies
    struct.pack_into("<2H", kept, 60, 0, 0)  # how many there are, and which has their names
    return bytes(kept)


def without_languages(library: bytes) -> bytes:
    """Return ICU's data without its names, dictionaries and old encodings, which are left as zeros.

    Qt has its own tables of languages, and the engine its own rules for text.
    """
    header = re.search(rb"(?s)(..)\xda\x27.{8}CmnD", library)
    if header is None:
        return library
    contents = header.start() + int.from_bytes(header[1], "little")
    (count,) = struct.unpack_from("<I", library, contents)
    entries = list(struct.iter_unpack("<2I", library[contents + 4 : contents + 4 + 8 * count]))
    result, kept = bytearray(library), []
    for (name, start), (_, end) in itertools.pairwise(entries):
        if _OF_ICU_FOR_ALL.fullmatch(library[contents + name : library.index(0, contents + name)]):
            kept.append((name, start))
        else:
            result[contents + start : contents + end] = bytes(end - start)
    kept.append(entries[-1])  # nothing says where it ends
    struct.pack_into(f"<{1 + 2 * len(kept)}I", result, contents, len(kept), *itertools.chain(*kept))
    return bytes(result)
