"""The pause menu, the settings, the controls, and the journey's end. Escape and B go back from each."""

from collections.abc import Callable
from functools import partial
from typing import Any

import options
from look import AMBER, MIST, clock

import tickwright as tw
from tickwright import gui


def page(title: str, *widgets: gui.Widget, **layout: Any) -> gui.Panel:
    heading = gui.Label(title, name="heading", size="2em", weight=700, color=AMBER)
    return gui.Panel(heading, *widgets, padding="1.5em", **layout)


def button(text: str, on_click: Callable[[], object]) -> gui.Button:
    return gui.Button(text, on_click, name=text)


def shortcuts(game: tw.Game, restart: str) -> gui.Label:
    """Two keys that work in the menus. A gamepad has none."""
    prompt = game.input.prompt
    text = f"{prompt('Restart')} {restart}  ·  {prompt('Quit')} quits"
    return gui.Label(text, size="0.9em", color=MIST, opacity=lambda: game.input.last_device == "keyboard")


def pause(scene: tw.Scene, restart: Callable[[], object]) -> gui.Panel:
    return page(
        "Paused",
        button("Resume", scene.gui.close),
        button("Settings", lambda: scene.gui.open(settings(scene))),
        button("Controls", lambda: scene.gui.open(controls(scene))),
        button("Restart", restart),
        button("Quit", scene.game.quit),
        shortcuts(scene.game, "restarts"),
        width="19em",
    )


def settings(scene: tw.Scene) -> gui.Panel:
    game = scene.game

    def option(name: str) -> dict[str, Any]:
        """Make a control show an option and change it. So it also follows F11, which sets `fullscreen`."""
        value, change = partial(options.get, game, name), partial(options.change, game, name)
        return {"name": name, "value": value, "on_change": change}

    def slider(label: str, lowest: float, highest: float, **rest: Any) -> gui.Slider:
        return gui.Slider(lowest, highest, label=label, step=0.1, format="{:.0%}", **rest)

    def try_rumble(scale: float) -> None:
        options.change(game, "rumble", scale)
        game.input.rumble()

    limits = {*options.FRAME_LIMITS, options.get(game, "frame_limit")}
    return page(
        "Settings",
        slider("Music", 0, 1, **option("music")),
        slider("Effects", 0, 1, **option("effects")),
        slider("Rumble", 0, 1, **option("rumble") | {"on_change": try_rumble}),
        slider("Time scale", 0.2, 2, **option("time_scale")),
        gui.Choice(
            {f"{limit:g} fps" if limit else "None": limit for limit in sorted(limits)},
            label="Frame limit",
            **option("frame_limit"),
        ),
        gui.Toggle("VSync", **option("vsync")),
        gui.Toggle("Fullscreen", **option("fullscreen")),
        gui.TextField(
            options.get(game, "name"),
            partial(options.change, game, "name"),
            name="name",
            label="Your name",
            max_length=options.LONGEST_NAME,
        ),
        button("Back", scene.gui.close),
        width="26em",
    )


def controls(scene: tw.Scene) -> gui.Panel:
    game = scene.game

    def rebind(label: str, action: str, direction: Any = None) -> gui.Rebind:
        return gui.Rebind(action, direction, lambda _: options.save_bindings(game), label=label, name=label)

    def reset() -> None:
        game.input.reset_bindings()
        options.save_bindings(game)

    return page(
        "Controls",
        rebind("Run left", "Run", "left"),
        rebind("Run right", "Run", "right"),
        rebind("Jump", "Jump"),
        rebind("Drop", "Drop"),
        button("Reset", reset),
        button("Back", scene.gui.close),
        width="26em",
    )


def ending(
    scene: tw.Scene, restart: Callable[[], object], seconds: float, best: float, tally: str
) -> gui.Panel:
    """`best` is the shortest time before this one."""
    name = options.get(scene.game, "name").strip()
    record = "a new best" if seconds < best else f"best {clock(best, 2)}"
    return page(
        f"{name} lit the beacon" if name else "The beacon is lit",
        gui.Label(f"{clock(seconds, 2)}  ·  {record}", name="result", size="1.4em", weight=700),
        gui.Label(tally, name="tally"),
        button("Play again", restart),
        button("Quit", scene.game.quit),
        shortcuts(scene.game, "plays again"),
        on_back=lambda: None,  # there is nothing to go back to
    )
