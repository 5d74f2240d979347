"""Classes and functions that cross the link in tests. They need a module that both ends can import."""

import enum
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

import tickwright as tw

calls = []


@dataclass(frozen=True)
class Score:
    points: object


@dataclass
class Bag:
    items: object
    weight: int = field(init=False, default=0)

    def __post_init__(self):
        calls.append("Bag made")
        self.label = "a bag"


@dataclass(frozen=True, slots=True)
class Slim:
    value: int


class Won(NamedTuple):
    level: int


class Lost(NamedTuple):
    level: int


class Frozen(msgspec.Struct, frozen=True):
    value: object


class Loose(msgspec.Struct):
    value: int


class Suit(enum.Enum):
    HEARTS = "h"
    SPADES = ("s", object)


class Sides(enum.IntFlag):
    LEFT = 1
    RIGHT = 2


class NoCoins(Exception):
    pass


class Fussy(Exception):
    def __init__(self, one, two):
        super().__init__(f"{one} and {two}")


def note(*args):
    calls.append((args, threading.current_thread().name))


def fail(*_):
    raise ValueError("on purpose")


@tw.command
def add(game, a, b):
    return a + b, game.is_game_thread


@tw.command
def raise_error(game, kind):
    raise {"coins": NoCoins("none left", 3), "fussy": Fussy(1, 2), "key": KeyError("door")}[kind]


@tw.command
def get_scene(game):
    return game.scene
