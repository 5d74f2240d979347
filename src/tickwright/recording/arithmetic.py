"""Telling whether two machines compute alike.

IEEE 754 fixes the results of + - * / and sqrt. The last bits of other functions depend on the C library, and
on the instructions that it and NumPy choose for the processor. So a recording keeps digests of their results.
"""

import functools
import math
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

_SAMPLES = 8192
"""Two versions of a function may differ in only one result of a thousand."""
_OF_MATH = ("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "exp", "log", "pow")
_OF_NUMPY = (
    "sin",
    "cos",
    "tan",
    "arcsin",
    "arccos",
    "arctan",
    "arctan2",
    "tanh",
    "exp",
    "log",
    "power",
    "hypot",
)


@functools.cache
def digests() -> str:
    """Return "name:digest" for each function, with spaces between them."""
    unit = np.arange(1, _SAMPLES + 1) * 0.6180339887498949 % 1
    wide = unit[::-1] * 8
    arguments: dict[str, Sequence[Any]] = dict.fromkeys(("asin", "acos", "arcsin", "arccos"), (unit,))
    arguments |= dict.fromkeys(("atan2", "arctan2", "pow", "power", "hypot"), (unit * 8, wide))
    results = {}
    for name in _OF_MATH:
        columns = [column.data for column in arguments.get(name, [wide])]
        results[f"math.{name}"] = np.fromiter(map(getattr(math, name), *columns), float).tobytes()
    for name in _OF_NUMPY:
        given = arguments.get(name, [wide])
        both = (getattr(np, name)(*(column.astype(kind) for column in given)) for kind in "df")
        results[f"np.{name}"] = b"".join(result.tobytes() for result in both)
    table = wide[:1024].reshape(32, 32)
    results["np.matmul"] = (table @ table).tobytes() + (table @ table[0]).tobytes()
    return " ".join(f"{name}:{zlib.crc32(result):08x}" for name, result in results.items())


def differing(recorded: str) -> list[str]:
    """Return the functions whose results here are not those of a recording's `digests`."""
    then, here = (dict(word.partition(":")[::2] for word in text.split()) for text in (recorded, digests()))
    return [name for name, digest in here.items() if then.get(name, digest) != digest]
