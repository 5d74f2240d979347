from typing import NamedTuple


class Phase(NamedTuple):
    name: str
