"""Widgets: the menus, dialogs and HUD of a game. Add them to `scene.gui`, or to entities."""

from tickwright.gui.containers import Column, Grid, Panel, Row
from tickwright.gui.controls import Button, Choice, Slider, Toggle
from tickwright.gui.displays import Bar, Label, Picture
from tickwright.gui.rebind import Rebind
from tickwright.gui.scroll import Scroll
from tickwright.gui.subsystem import Gui
from tickwright.gui.text_field import TextField
from tickwright.gui.theme import Theme
from tickwright.gui.widget import Widget

__all__ = [
    "Bar",
    "Button",
    "Choice",
    "Column",
    "Grid",
    "Gui",
    "Label",
    "Panel",
    "Picture",
    "Rebind",
    "Row",
    "Scroll",
    "Slider",
    "TextField",
    "Theme",
    "Toggle",
    "Widget",
]
