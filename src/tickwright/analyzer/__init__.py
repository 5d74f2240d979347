"""Finding the usual mistakes in a game folder, without running or importing its code."""

from tickwright.analyzer.check import check_folder
from tickwright.analyzer.finding import CODES, Finding

__all__ = ["CODES", "Finding", "check_folder"]
