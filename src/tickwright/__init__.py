"""Tickwright: a 2D game engine built around a game loop that can be trusted."""

# ruff: noqa: F401, F403
from tickwright.assets import *
from tickwright.audio import *
from tickwright.core.color import Color, ColorLike
from tickwright.core.errors import (
    AssetError,
    Cancelled,
    ConfigError,
    DestroyedError,
    GameClosedError,
    TickwrightError,
    WrongThreadError,
)
from tickwright.core.profiler import FrameProfile, Profiler
from tickwright.core.rect import Rect, RectLike
from tickwright.core.settings import Settings, View
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.crossing.commands import command
from tickwright.crossing.invoke import Invocation
from tickwright.crossing.ui import Ui
from tickwright.crossing.view_state import ViewState
from tickwright.events.bus import Events, Subscription
from tickwright.game.game import Game
from tickwright.game.scene import Scene
from tickwright.game.scenes import Scenes
from tickwright.game.services import FramePacing, GameLifetime
from tickwright.game.storage import Storage
from tickwright.graphics import *
from tickwright.input import *
from tickwright.maps import *
from tickwright.physics import *
from tickwright.routines import easing
from tickwright.routines.background import in_asyncio, in_process, in_thread
from tickwright.routines.groups import all_of, first_of
from tickwright.routines.processes import WorkerError
from tickwright.routines.task import Task
from tickwright.routines.waits import next_frame, wait, wait_realtime, wait_steps, wait_until
from tickwright.scripts.script import Script
from tickwright.scripts.system import Phase, System
from tickwright.time.game_time import GameTime
from tickwright.window.run import run
from tickwright.world.batch import Batch
from tickwright.world.component import Component
from tickwright.world.entity import Entity
from tickwright.world.overlaps import overlaps
