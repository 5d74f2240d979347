"""docs/first-platformer.md, done with the real pointer and keys. A method is a section of that page.

With `$SCREENSHOTS`, the page's pictures are kept in that folder. `tools/editor_pictures.py` does that.
"""

import json

from support.editor_window import RealEditor

TILE = 16
GROUND = [((0, 9), (6, 13)), ((7, 7), (13, 13)), ((14, 12), (20, 13)), ((21, 3), (24, 13))]
PLANKS = (14, 7), (20, 7)
HERO, DOOR = (48, 144), (256, 192)
COINS = [(96, 128), (208, 96), (256, 96), (304, 96)]
_PLANK, _BUSH, _FLOWERS = ["tile 1,4"] * 2, ["tile 7,4", "tile 8,4"], ["tile 5,4"] * 2
_MIDDLE, _RIGHT, _BOTTOM = 254, 1104, 602  # where the window's areas begin, for cutting pictures
BRICKS_BOX = _MIDDLE, _BOTTOM, _RIGHT, 900


class Tutorial:
    def __init__(self, desktop, folder):
        self.desktop, self.folder = desktop, folder
        assert desktop.tickwright("new", folder, "--template", "bricks").wait() == 0
        self.editor = RealEditor(desktop, folder, folder.name, folder.parent / "widgets.json")
        self.window, self.wait = self.editor.window, self.editor.program.wait_until
        self.editor.find("SceneView")
        self.window.focus()

    def follow(self):
        """Do it all, and return the words that the won game showed."""
        self.start_a_level()
        self.paint()
        self.place_the_cast()
        self.bind_a_key()
        self.add_a_door()
        words = self.play()
        self.export()
        return words

    def start_a_level(self):
        self.window.tap("ctrl+n")
        self._save_as("meadow")
        self._click("bar File", "menu Set as start scene")
        self.wait(lambda: self._read("config/game.json")["startScene"] == "scenes/meadow.json", "the start")

    def paint(self):
        editor = self.editor
        self._click("tab Tiles", "New map", "Create")
        editor.find("Tile palette")
        self.window.focus()
        editor.drag(*self._cells((0, 13), (24, 13)))
        self.window.tap("r")
        for corners in GROUND:
            editor.drag(*self._cells(*corners))
        self.window.tap("b")
        for tiles, strokes in (_PLANK, [PLANKS]), (_BUSH, [[(8, 6)]]), (_FLOWERS, [[(1, 8)], [(22, 2)]]):
            editor.drag(*map(editor.find, tiles))
            for cells in strokes:
                editor.drag(*self._cells(cells[0], cells[-1]))
        self._click("row Ground")
        editor.picture("platformer-painted", box=(_MIDDLE, 32, 1440, 700))

    def place_the_cast(self):
        self._search("hills")
        self._drop("hills", (200, 128))
        self._click("layer")
        self.window.tap("ctrl+a")
        self._enter("-100")
        self._click("Snap to the grid (hold Ctrl for the opposite)")
        self._search("prefabs")
        self._drop("hud", (0, 0))
        self._drop("coin", *COINS)
        self._drop("hero", HERO)
        self._click("tab Bricks", "Frame the camera's view (Home)")
        self.editor.picture("platformer-cast")

    def bind_a_key(self):
        editor = self.editor
        self.window.tap("ctrl+k")
        bindings = self.desktop.window("Input bindings")
        self._click("New action")
        self._enter("Drop")
        editor.find("row Drop")
        self._click("Press to bind")
        editor.find("Press here")
        self.desktop.window("Press to bind").tap("Down")
        self.wait(lambda: self._read("config/input.json")["actions"]["Drop"].get("bindings"), "the binding")
        self.wait(lambda: "Press here" not in editor.places(), "the question to go")
        editor.picture("platformer-binding", bindings)
        self._close(bindings)

        self._click("Add a rule")
        editor.find("not in the prefab")
        editor.click("Add to the sensors", -1)
        self._click("menu Action", "Choose an action", "menu Drop")
        editor.find("Undo: Set action")
        editor.click("Add to the actuators", -1)
        self._click("menu Drop")
        editor.find("Undo: Add Drop")
        editor.picture("platformer-rule", box=BRICKS_BOX)

    def add_a_door(self):
        editor = self.editor
        self.window.tap("ctrl+n")
        editor.wait_for_title("New scene")
        editor.click("SceneView", button=3)
        self._click("menu Add here", "menu Win screen")
        editor.find("row ending")
        self._save_as("win")
        self._click("tab meadow*")
        editor.wait_for_title("meadow")
        self._drop("door", DOOR)
        self._click("Scene")
        editor.find("Path")
        self._click("Choose a file", "menu scenes/win.json")
        editor.find("Undo: Set path")
        self.window.tap("ctrl+s")
        editor.wait_for_title("meadow.json - ")
        editor.picture("platformer-door", box=(_MIDDLE, 32, _RIGHT, 900))

    def play(self):
        """Return the words on the screen at the end. Every key is held until the game has answered."""
        editor, window = self.editor, self.window
        window.tap("F5")
        self._click("live hero")
        self._hero_is("standing", lambda x, y: (x, y) == HERO)
        self._click("GameView")
        window.press("Right")
        self._hero_is("at the step", lambda x, y: x > 104)
        editor.picture("platformer-playing")
        window.press("space")
        self._hero_is("on the planks, at the far wall", lambda x, y: x > 328 and y == 112)
        window.release("space")
        window.release("Right")
        window.press("Down")
        self._hero_is("under the planks", lambda x, y: y == DOOR[1])
        window.release("Down")
        window.press("Left")
        editor.find("live ending")
        window.release("Left")
        self._click("live ending")
        words = self.wait(lambda: editor.live("text"), "the win screen's words")
        editor.picture("platformer-won", box=(_MIDDLE, 32, _RIGHT, _BOTTOM))
        window.tap("F8")
        editor.find("SceneView")
        return words

    def export(self):
        editor = self.editor
        self.window.tap("ctrl+e")
        dialog = self.desktop.window("Export")
        self._click("Web", "Start the export")
        ends = self.wait(
            lambda: [name for name in editor.places() if name.startswith(("Exported", "Not exported"))],
            "the export",
            timeout=600,
        )
        assert ends == ["Exported"]
        editor.find("Play in a browser")
        editor.picture("platformer-export", dialog)
        self._close(dialog)

    def _click(self, *names):
        for name in names:
            self.editor.click(name)

    def _enter(self, text):
        self.window.type(text)
        self.window.tap("Return")

    def _close(self, dialog):
        self._click("Close")
        self.wait(lambda: dialog.id not in self.desktop.windows(), "the dialog to close")
        self.window.focus()

    def _save_as(self, name):
        self.window.tap("ctrl+s")
        self.desktop.window("Save as")
        self._enter(name)
        self.editor.wait_for_title(f"scenes/{name}.json")
        self.window.focus()

    def _cells(self, *cells):
        return self.editor.in_world(*(((x + 0.5) * TILE, (y + 0.5) * TILE) for x, y in cells))

    def _search(self, text):
        self._click("Find files")
        self.window.tap("ctrl+a")
        self.window.type(text)
        self.editor.settle()

    def _drop(self, file, *points):
        """Drag a file from Assets into the scene. Each time, the entities get a row of its name."""
        editor, row = self.editor, f"row {file}"
        start = editor.find(row)
        for count, end in enumerate(editor.in_world(*points), 1):
            editor.carry(start, end)
            editor.find(row, count)

    def _hero_is(self, what, test):
        self.wait(lambda: (at := self.editor.live("position")) and test(*map(round, at)), f"a hero {what}")

    def _read(self, path):
        return json.loads((self.folder / path).read_text())
