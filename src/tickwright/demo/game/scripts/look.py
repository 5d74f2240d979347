"""What the HUD and the menus have in common."""

from tickwright import gui

AMBER, MIST = "#ffc24a", "#a9b6e0"


def theme() -> gui.Theme:
    return gui.Theme(
        font_size=8,
        text_color="#fff3dc",
        accent_color=AMBER,
        control_color="#262b55",
        panel_color="#121432",
        shade_color="#06081a78",
        focus_sound="sounds/step.wav",
        change_sound="sounds/step.wav",
        press_sound="sounds/pop.wav",
    )


def clock(seconds: float, decimals: int = 0) -> str:
    """Write a time as 1:05, or as 1:05.25."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    return f"{minutes:.0f}:{rest:0{3 + decimals if decimals else 2}.{decimals}f}"
