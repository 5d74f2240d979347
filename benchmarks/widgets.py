"""What widgets add to a frame: a menu that stands still, a long list that scrolls, and a HUD that changes."""

import tickwright as tw
from benchmarks.harness import Local, Row, race, require_same
from tickwright import gui
from tickwright.testing import Driver


def empty() -> Local:
    game = tw.Game()
    return Local(lambda: game.tick(1 / 60), lambda: None)


def still_menu() -> Local:
    """A panel and a grid with 198 widgets in it, all on the screen, with the focus and the pointer on one."""
    game = tw.Game()
    kinds = (gui.Label, gui.Button, gui.Toggle)
    cells = [kinds[number % 3](f"Item {number}", name=str(number)) for number in range(198)]
    game.scene.gui.add(gui.Panel(gui.Grid(*cells, columns=11), theme=gui.Theme(font_size=12)))
    Driver(game).click_on("1")
    assert all(0 < cell.rect.x < cell.rect.right < 1280 and cell.rect.bottom < 720 for cell in cells)
    return Local(lambda: game.tick(1 / 60), lambda: None)


def long_list(rows: int, by_keys: bool) -> Local:
    """Goes 40 rows down and back, a row a frame, in the middle of the list."""
    game = tw.Game()
    driver, middle = Driver(game), rows // 2 - 20
    buttons = [gui.Button(f"Row {number % 100}") for number in range(rows)]
    scroll = game.scene.gui.add(gui.Scroll(*buttons, width=300, height=480))
    buttons[middle].focus()
    driver.move_pointer(*scroll.rect.center)
    start = scroll.position

    def frame() -> None:
        is_down = game.time.frame_count % 80 < 40
        if by_keys:
            driver.tap(tw.Key.DOWN if is_down else tw.Key.UP)
        else:
            driver.scroll(y=-0.6 if is_down else 0.6)
        game.tick(1 / 60)

    return Local(frame, lambda: [scroll.position - start])


def changing_hud() -> Local:
    game = tw.Game()
    time = game.time
    bars = [gui.Bar(lambda: time.frame_count % 100, maximum=100) for _ in range(3)]
    game.scene.gui.add(gui.Column(*bars, gui.Label(lambda: f"Score {time.frame_count}"), anchor="top_left"))
    game.scene.gui.add(gui.Row(*(gui.Button(str(slot)) for slot in range(8)), anchor="bottom"))
    return Local(lambda: game.tick(1 / 60), lambda: None)


def run(quick: bool) -> list[Row]:
    rounds = 2 if quick else 15
    bare, still = race(empty(), still_menu(), rounds=rounds, frames=2000)
    rows = [Row("A still menu of 200 widgets", still, "ms", bare, "an empty frame", at_most=1.2)]
    for how, by_keys in (("the wheel", False), ("the keys", True)):
        sides = long_list(10_000, by_keys), long_list(100, by_keys)
        long, short = race(*sides, rounds=rounds, frames=80)
        require_same("scrolling", *sides)
        rows.append(Row(f"10,000 rows scrolled by {how}", long, "ms", short, "100 rows", at_most=1.2))
    (hud,) = race(changing_hud(), rounds=rounds, frames=200)
    return [*rows, Row("A HUD whose three bars and score change in every frame", hud, "ms")]
