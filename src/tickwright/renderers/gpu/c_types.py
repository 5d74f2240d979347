"""Makes wgpu start sooner, by a patch to cffi. Neither library has a public way to do this."""

import re
from functools import cache
from typing import Any


@cache
def quicken_lookups() -> None:
    """Have cffi read each C type that wgpu names with only the typedefs that the name mentions.

    Left alone, it parses all of wgpu's several hundred typedefs again for each new type, which is most of the
    time to the first picture. This reaches into cffi, for wgpu's instance only; if cffi changes, the slow way
    still works.
    """
    try:
        from wgpu.backends.wgpu_native._ffi import ffi

        parser = ffi._parser
        parse_slowly = parser._parse
    except (ImportError, AttributeError):
        return

    def parse(source: str, *others: Any, **options: Any) -> Any:
        try:
            brief, known = type(parser)(), parser._declarations
            names = (f"typedef {word}" for word in re.findall(r"\w+", source))
            brief._declarations = {name: known[name] for name in names if name in known}
            return brief._parse(source, *others, **options)
        except Exception:
            return parse_slowly(source, *others, **options)

    parser._parse = parse
