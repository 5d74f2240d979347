"""How all menus look, sound and are worked."""

import tickwright as tw
from tickwright import gui

GOLD, MUTED = "#ffc94d", "#a59ec4"
FONTS = ["fonts/mplus-medium.otf", "fonts/mplus-bold.otf"]
THEME = gui.Theme(
    font=FONTS,
    font_size=8,
    text_color="#f4efe2",
    accent_color=GOLD,
    control_color="#2e2849",
    panel_color="#1d1830",
    radius=1,
    panel_image="art/panel.png",
    control_image="art/control.png",
    focused_image="art/focused.png",
    field_image="art/field.png",
    image_scale=1,
    focus_sound="sounds/tick.wav",
    change_sound="sounds/tick.wav",
    press_sound="sounds/press.wav",
)
OUTLINED = gui.Theme(text_outline=1)


def set_up_gui(scene: tw.Scene) -> None:
    scene.gui.theme = THEME
    scene.gui.use_actions(move="Move", press="Talk")


def heading(text: str, color: str = GOLD) -> gui.Label:
    return gui.Label(text, size="1.5em", weight=700, color=color, align="center", name="heading")
