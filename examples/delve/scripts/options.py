"""Volume, bloom, language and controls, which are kept from one play to the next."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from theme import heading

import tickwright as tw
from tickwright import gui

LANGUAGES = {"English": "en", "日本語": "ja"}


def load_options(game: tw.Game) -> None:
    """Apply the saved options. A player may have edited them, so a wrong one must not stop the game."""
    setters: dict[str, Callable[[Any], None]] = {
        "language": partial(setattr, game, "locale"),
        "bindings": game.input.import_bindings,
        "music": partial(setattr, game.audio.bus("music"), "volume"),
        "effects": partial(setattr, game.audio.bus("effects"), "volume"),
    }
    for name, apply in setters.items():
        try:
            if (value := game.storage.load(name)) is not None:
                apply(value)
        except (TypeError, ValueError, tw.ConfigError, tw.SaveError) as error:
            logging.getLogger("delve").warning("The save '%s' is not used: %s", name, error)


def show_effects(scene: tw.Scene) -> None:
    """Bloom needs a graphics driver, and is slow on one that has no GPU behind it."""
    has_bloom = scene.game.storage.load("bloom", True)
    scene.camera.effects = [tw.effects.Bloom(0.9, threshold=0.62, radius=10)] if has_bloom else []


def show_options(scene: tw.Scene) -> None:
    game = scene.game

    def volume(bus: str, label: str) -> gui.Slider:
        def change(value: float) -> None:
            game.audio.bus(bus).volume = value
            game.storage.save(bus, value)

        return gui.Slider(0, 1, game.audio.bus(bus).volume, change, label=label, format="{:.0%}", name=bus)

    def set_language(locale: str) -> None:
        game.locale = locale
        game.storage.save("language", locale)

    def set_bloom(is_on: bool) -> None:
        game.storage.save("bloom", is_on)
        show_effects(scene)

    scene.gui.open(
        gui.Panel(
            heading(game.translate("Options")),
            volume("music", game.translate("Music")),
            volume("effects", game.translate("Effects")),
            gui.Choice(
                LANGUAGES, game.locale, set_language, label=game.translate("Language"), name="language"
            ),
            gui.Toggle(game.translate("Bloom"), bool(scene.camera.effects), set_bloom, name="bloom"),
            gui.Button(game.translate("Controls"), lambda: show_controls(scene), name="controls"),
            gui.Button(game.translate("Back"), scene.gui.close, name="back"),
            width="22em",
        )
    )


def show_controls(scene: tw.Scene) -> None:
    game = scene.game

    def save(_: object = None) -> None:
        game.storage.save("bindings", game.input.export_bindings())

    def reset() -> None:
        game.input.reset_bindings()
        save()

    def rebind(
        label: str, action: str, direction: Literal["up", "down", "left", "right"] | None = None
    ) -> gui.Rebind:
        prompt = game.translate("Press a key")
        return gui.Rebind(action, direction, save, label=label, prompt=prompt, name=direction or action)

    scene.gui.open(
        gui.Panel(
            heading(game.translate("Controls")),
            gui.Grid(
                rebind(game.translate("Up"), "Move", "up"),
                rebind(game.translate("Attack"), "Attack"),
                rebind(game.translate("Down"), "Move", "down"),
                rebind(game.translate("Dash"), "Dash"),
                rebind(game.translate("Left"), "Move", "left"),
                rebind(game.translate("Talk"), "Talk"),
                rebind(game.translate("Right"), "Move", "right"),
                rebind(game.translate("Spell"), "Cast"),
                gui.Label(""),
                rebind(game.translate("Pause"), "Pause"),
                gui.Button(game.translate("Reset"), reset, name="reset"),
                gui.Button(game.translate("Back"), scene.gui.close, name="done"),
                columns=2,
            ),
        )
    )
