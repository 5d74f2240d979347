"""Names of files and folders that every system accepts."""

import re
import unicodedata

_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³])(?= *(\.|$))", re.IGNORECASE)
_LONGEST = 50


def avoid_devices(name: str) -> str:
    """Put "~" after a name that Windows takes for a device, such as "aux"."""
    return _WINDOWS_DEVICE.sub(r"\1~", name)


def name_from(text: str) -> str:
    """Return the words of any text, joined by "-", as the name of a file or a folder."""
    letters = unicodedata.normalize("NFC", text)
    spaced = "".join(letter if unicodedata.category(letter)[0] in "LMN" else " " for letter in letters)
    return avoid_devices("-".join(spaced.split())[:_LONGEST]) if re.search(r"[^\W_]", spaced) else "game"
