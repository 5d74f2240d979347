"""Tickwright: a 2D game engine built around a game loop that can be trusted.

The public names are those of `tickwright` and of its modules `gui`, `ui`, `logic`, `effects`, `math`,
`extend` and `testing`. Every other module, and every name that begins with an underscore, is private.
"""

from tickwright import effects
from tickwright import math as math  # not in __all__, where a star import would hide the standard one
from tickwright.assets import Animation, Assets, Font, Image, SpriteSheet
from tickwright.audio import Audio, Bus, Sound, SoundSource, Voice
from tickwright.core.color import Color, ColorLike
from tickwright.core.errors import (
    AssetError,
    Cancelled,
    ConfigError,
    DestroyedError,
    GameClosedError,
    SaveError,
    StateError,
    TickwrightError,
    WrongThreadError,
)
from tickwright.core.profiler import FrameProfile, Profiler
from tickwright.core.rect import Rect, RectLike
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
from tickwright.game.states import keeper as _keeper  # noqa: F401  (or else the first save drops a frame)
from tickwright.game.states.slots import Slot, Slots
from tickwright.game.states.state import GameState
from tickwright.graphics import (
    Animator,
    Camera,
    Cursor,
    Frame,
    Light,
    Material,
    ParticleEmitter,
    ShadowCaster,
    Sprite,
    Text,
)
from tickwright.input import Binding, Gamepad, GamepadAxis, GamepadButton, Input, Key, MouseButton, Place
from tickwright.maps import Autotiler, MapLayer, MapLevel, MapLink, MapObject, Tile, TileMap
from tickwright.navigation import Agent, Crowd, FlowField, Impact, NavGrid
from tickwright.physics import (
    BoxCollider,
    CapsuleCollider,
    CharacterController,
    CircleCollider,
    Collider,
    Contact,
    DistanceJoint,
    HingeJoint,
    Hit,
    Joint,
    Physics,
    PolygonCollider,
    RigidBody,
    SliderJoint,
    SpringJoint,
    Walker,
    WeldJoint,
)
from tickwright.routines import easing
from tickwright.routines.background import in_asyncio, in_process, in_thread
from tickwright.routines.groups import all_of, first_of
from tickwright.routines.processes import WorkerError
from tickwright.routines.task import Task
from tickwright.routines.waits import next_frame, wait, wait_realtime, wait_steps, wait_until
from tickwright.saves.storage import SaveFailed, Storage
from tickwright.scripts.script import Script
from tickwright.scripts.system import Phase, System
from tickwright.settings import Settings, View
from tickwright.text.markup import escape_markup
from tickwright.time.game_time import GameTime
from tickwright.translation.translator import translatable
from tickwright.window.run import run
from tickwright.world.batch import Batch
from tickwright.world.component import Component
from tickwright.world.entity import Entity
from tickwright.world.overlaps import overlaps

__all__ = [
    "Agent",
    "Animation",
    "Animator",
    "AssetError",
    "Assets",
    "Audio",
    "Autotiler",
    "Batch",
    "Binding",
    "BoxCollider",
    "Bus",
    "Camera",
    "Cancelled",
    "CapsuleCollider",
    "CharacterController",
    "CircleCollider",
    "Collider",
    "Color",
    "ColorLike",
    "Component",
    "ConfigError",
    "Contact",
    "Crowd",
    "Cursor",
    "DestroyedError",
    "DistanceJoint",
    "Entity",
    "Events",
    "FlowField",
    "Font",
    "Frame",
    "FramePacing",
    "FrameProfile",
    "Game",
    "GameClosedError",
    "GameLifetime",
    "GameState",
    "GameTime",
    "Gamepad",
    "GamepadAxis",
    "GamepadButton",
    "HingeJoint",
    "Hit",
    "Image",
    "Impact",
    "Input",
    "Invocation",
    "Joint",
    "Key",
    "Light",
    "MapLayer",
    "MapLevel",
    "MapLink",
    "MapObject",
    "Material",
    "MouseButton",
    "NavGrid",
    "ParticleEmitter",
    "Phase",
    "Physics",
    "Place",
    "PolygonCollider",
    "Profiler",
    "Rect",
    "RectLike",
    "RigidBody",
    "SaveError",
    "SaveFailed",
    "Scene",
    "Scenes",
    "Script",
    "Settings",
    "ShadowCaster",
    "SliderJoint",
    "Slot",
    "Slots",
    "Sound",
    "SoundSource",
    "SpringJoint",
    "Sprite",
    "SpriteSheet",
    "StateError",
    "Storage",
    "Subscription",
    "System",
    "Task",
    "Text",
    "TickwrightError",
    "Tile",
    "TileMap",
    "Ui",
    "Vec2",
    "VecLike",
    "View",
    "ViewState",
    "Voice",
    "Walker",
    "WeldJoint",
    "WorkerError",
    "WrongThreadError",
    "all_of",
    "command",
    "easing",
    "effects",
    "escape_markup",
    "first_of",
    "in_asyncio",
    "in_process",
    "in_thread",
    "next_frame",
    "overlaps",
    "run",
    "translatable",
    "wait",
    "wait_realtime",
    "wait_steps",
    "wait_until",
]
