"""Functions that give the same bits on every system, for the rules of a game.

Those of `math` and NumPy differ in their last bit from one C library or processor to the next, which is
enough to make a replay drift. These take numbers or arrays, and a number gives exactly what it gives as an
element of an array. Each is accurate to about one unit in the last place.

A number raises what `math` raises. An array gives float64, with NaN or infinity in the place of an error.
"""

from tickwright.core.math import atan2, cos, exp, hypot, log, pow, sin, tan

__all__ = ["atan2", "cos", "exp", "hypot", "log", "pow", "sin", "tan"]
