"""Where a game's saves would be."""

from tickwright.folder.identity import Identity
from tickwright.saves import store
from tickwright.settings import Settings


def save_folder(name):
    """Return the folder of saves of the game that has this id or title."""
    return store.save_folder(Identity(Settings(id=name)))
