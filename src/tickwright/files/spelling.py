"""How keys and names may be spelled in the files that people write."""

import re
import unicodedata
from functools import lru_cache

COMMENT_KEYS = "^([$#]|//|_*comments?$)"
"""The usual keys that `is_comment_key` accepts, as a pattern for JSON Schemas."""


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Return a name without what does not matter: letter case and width, spaces, "-" and "_"."""
    return re.sub(r"[\s_-]+", "", unicodedata.normalize("NFKC", name)).lower()


def is_comment_key(key: str) -> bool:
    """Tell whether a key is a note for people or editors, such as "$schema", "_comment" or "//"."""
    return key.startswith(("$", "//", "#")) or key.strip("_").lower() in ("comment", "comments", "")
