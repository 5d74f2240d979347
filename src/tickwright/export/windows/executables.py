"""Reading what a Windows program links to, and giving one other resources."""

import itertools
import struct
from collections.abc import Iterator, Mapping, Sequence

ICON, ICON_GROUP, VERSION, MANIFEST = 3, 14, 16, 24
_IMPORTS, _RESOURCES, _SIGNATURE, _DELAYED_IMPORTS = 1, 2, 4, 13
_SECTION = struct.Struct("<8s4I12xI")
"""Name, size in memory, address, size in the file, place in the file, and flags."""
_READABLE_DATA = 0x40000040
_SUBFOLDER = 1 << 31
_ENGLISH, _UNICODE = 1033, 1200

_MANIFEST = b"""<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<assembly xmlns="urn:schemas-microsoft-com:asm.v1" manifestVersion="1.0">
  <trustInfo xmlns="urn:schemas-microsoft-com:asm.v3">
    <security><requestedPrivileges>
      <requestedExecutionLevel level="asInvoker" uiAccess="false"/>
    </requestedPrivileges></security>
  </trustInfo>
  <compatibility xmlns="urn:schemas-microsoft-com:compatibility.v1">
    <application><supportedOS Id="{8e0f7a12-bfb3-4fe8-b9a5-48fd50a15a9a}"/></application>
  </compatibility>
  <application xmlns="urn:schemas-microsoft-com:asm.v3"><windowsSettings>
    <longPathAware xmlns="http://schemas.microsoft.com/SMI/2016/WindowsSettings">true</longPathAware>
  </windowsSettings></application>
</assembly>
"""
"""It needs no administrator, knows Windows 10 and 11, and takes long paths."""


class Executable:
    """A 64-bit .exe, .dll or .pyd file."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._header = self._number(0x3C) + 4
        self._options = self._header + 20
        count, size = struct.unpack_from("<2xH12xH", data, self._header)
        self._table = self._options + size
        self._sections = list(_SECTION.iter_unpack(data[self._table : self._table + count * _SECTION.size]))

    def _number(self, place: int) -> int:
        return int.from_bytes(self._data[place : place + 4], "little")

    def _directory(self, index: int) -> int:
        return self._options + 112 + 8 * index

    def _place(self, address: int) -> int:
        for _, _, start, size, place, _ in self._sections:
            if start <= address < start + size:
                return int(address - start + place)
        return len(self._data)

    def libraries(self) -> Iterator[str]:
        """Yield the names, in lower case, of the libraries that it links to."""
        for index, stride, name_at in ((_IMPORTS, 20, 12), (_DELAYED_IMPORTS, 32, 4)):
            for entry in itertools.count(self._place(self._number(self._directory(index))), stride):
                if not (address := self._number(entry + name_at)):
                    break
                start = self._place(address)
                yield self._data[start : start + 260].partition(b"\0")[0].decode("latin-1").lower()

    def with_resources(self, resources: Mapping[int, Sequence[bytes]]) -> bytes:
        """Return the file with only these resources, in a new last section. Each kind is numbered from 1."""
        in_memory, in_file = self._number(self._options + 32), self._number(self._options + 36)
        address = _rounded(max(start + size for _, size, start, *_ in self._sections), in_memory)
        end = max(place + size for *_, size, place, _ in self._sections)
        entry = self._table + len(self._sections) * _SECTION.size
        if entry + _SECTION.size > self._number(self._options + 60) or any(
            self._data[entry:][: _SECTION.size]
        ):
            raise ValueError("the program's header has no room for another section")
        tree = _tree(resources, address)
        data, body = bytearray(_padded(self._data[:end], in_file)), _padded(tree, in_file)
        _SECTION.pack_into(data, entry, b".rsrc2", len(tree), address, len(body), len(data), _READABLE_DATA)
        struct.pack_into("<H", data, self._header + 2, len(self._sections) + 1)
        struct.pack_into("<I", data, self._options + 56, _rounded(address + len(tree), in_memory))
        struct.pack_into("<I", data, self._options + 64, 0)  # the checksum, which only drivers need
        struct.pack_into("<2I", data, self._directory(_RESOURCES), address, len(tree))
        struct.pack_into("<2I", data, self._directory(_SIGNATURE), 0, 0)
        return bytes(data + body)


def resources_of(title: str, icons: Mapping[int, bytes]) -> dict[int, list[bytes]]:
    """Return the resources of a game's programs. `icons` has a square PNG file for each size."""
    group = struct.pack("<3H", 0, 1, len(icons))
    for number, (size, png) in enumerate(icons.items(), 1):
        group += struct.pack("<2B2x2HIH", size % 256, size % 256, 1, 32, len(png), number)
    return {
        ICON: list(icons.values()),
        ICON_GROUP: [group],
        VERSION: [_version(title)],
        MANIFEST: [_MANIFEST],
    }


def _version(title: str) -> bytes:
    """Return the block from which Explorer and the Task Manager take a program's name."""

    def block(key: str, value: bytes | str, *children: bytes) -> bytes:
        is_text = isinstance(value, str)
        raw = f"{value}\0".encode("utf-16-le", "replace") if isinstance(value, str) else value
        parts = [bytes(6) + f"{key}\0".encode("utf-16-le"), raw, *children]
        whole = b"".join(_padded(part, 4) for part in parts[:-1]) + parts[-1]
        return struct.pack("<3H", len(whole), len(raw) // (1 + is_text), is_text or not raw) + whole[6:]

    names = (block(key, title[:200]) for key in ("FileDescription", "ProductName"))
    return block(
        "VS_VERSION_INFO",
        struct.pack("<13I", 0xFEEF04BD, 0x10000, 0, 0, 0, 0, 0x3F, 0, 0x40004, 1, 0, 0, 0),
        block("StringFileInfo", b"", block(f"{_ENGLISH:04X}{_UNICODE:04X}", b"", *names)),
        block("VarFileInfo", b"", block("Translation", struct.pack("<2H", _ENGLISH, _UNICODE))),
    )


def _tree(resources: Mapping[int, Sequence[bytes]], address: int) -> bytes:
    """Lay out three levels of folders (kind, number and language), and the data that they lead to."""
    tree = bytearray()

    def add(node: dict[int, object] | object) -> int:
        tree.extend(bytes(-len(tree) % 8))
        place = len(tree)
        if isinstance(node, bytes):
            tree.extend(struct.pack("<4I", address + place + 16, len(node), 0, 0) + node)
            return place
        assert isinstance(node, dict)
        tree.extend(struct.pack("<14xH", len(node)) + bytes(8 * len(node)))
        for index, (number, child) in enumerate(sorted(node.items())):
            struct.pack_into("<2I", tree, place + 16 + 8 * index, number, add(child))
        return place | _SUBFOLDER

    add({kind: {n: {_ENGLISH: item} for n, item in enumerate(items, 1)} for kind, items in resources.items()})
    return bytes(tree)


def _rounded(size: int, unit: int) -> int:
    return size + -size % unit


def _padded(data: bytes, unit: int) -> bytes:
    return data.ljust(_rounded(len(data), unit), b"\0")
