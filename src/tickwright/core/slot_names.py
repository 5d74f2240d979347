"""The names of save slots, and of the saves in `game.storage` that hold them."""

import re
import unicodedata

SLOT_LIST = "slot-list"
_NAME = re.compile(r"\w[\w .-]{0,29}")


def slot_name(name: object) -> str:
    if not (isinstance(name, str) and _NAME.fullmatch(name := unicodedata.normalize("NFC", name))):
        raise ValueError(
            f"{name!r:.60} cannot name a slot. Use 1 to 30 letters, digits, spaces, '_', '-' and '.', "
            "beginning with a letter or a digit."
        )
    return name


def slot_saves(name: str) -> tuple[str, str]:
    """Return the names of a slot's state and of its picture."""
    return f"slot.{name}", f"slot-picture.{name}"
