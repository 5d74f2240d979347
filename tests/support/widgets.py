"""Small menus, and what they draw."""

from tickwright import gui
from tickwright.frame import packet
from tickwright.game.runtime import runtime_of


def buttons(names, log=None):
    """Return a button for each name, which appends that to `log`."""
    log = [] if log is None else log
    return [gui.Button(name, lambda name=name: log.append(name), name=name) for name in names]


def drawn(game, kind=packet.Text):
    """Return the items of a kind that the widgets of the last frame drew."""
    groups = [group for scene in runtime_of(game).presenter.packet.scenes for group in scene.groups]
    return [item for group in groups for item in group.items if isinstance(item, kind)]


def texts(game):
    return [item.text for item in drawn(game)]


def chord(driver, *keys):
    """Tap the last key while the others are held, in one frame."""
    for key in keys:
        driver.press(key)
    for key in reversed(keys):
        driver.release(key)
    driver.run(1)
