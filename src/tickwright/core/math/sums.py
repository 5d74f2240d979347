"""Adding floats up."""

from collections.abc import Iterable


def total(numbers: Iterable[float]) -> float:
    """Add from left to right. The built-in `sum` does so up to Python 3.11, and rounds otherwise after."""
    result = 0.0
    for number in numbers:
        result += number
    return result
