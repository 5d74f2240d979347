"""Take the manual's pictures of the editor again, in real windows under Xvfb.

    python tools/editor_pictures.py [tutorial] [template] [problems]

With no names it takes them all. `tutorial` needs what `./dev web setup` installs.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image, ImageOps

ROOT = Path(__file__).parent.parent
IMAGES = ROOT / "docs" / "images"
sys.path.insert(0, str(ROOT / "tests"))

from support.editor_window import RealEditor  # noqa: E402
from support.tutorial import BRICKS_BOX, Tutorial  # noqa: E402
from support.x11 import Desktop  # noqa: E402


def new(folder: Path, template: str) -> Path:
    subprocess.run([sys.executable, "-m", "tickwright", "new", folder, "-t", template], check=True)
    return folder


def edit(desktop: Desktop, folder: Path) -> RealEditor:
    editor = RealEditor(desktop, folder, "Tickwright", folder.parent / "widgets.json")
    editor.find("SceneView")
    editor.window.focus()
    return editor


def replace_in(file: Path, old: str, new: str) -> None:
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new, 1))


def tutorial(desktop: Desktop, home: Path) -> None:
    Tutorial(desktop, home / "Hop").follow()


def template(desktop: Desktop, home: Path) -> None:
    editor = edit(desktop, folder := new(home / "Foxtrot", "bricks"))
    editor.click("tab Tiles")
    editor.picture("editor-tiles", box=(254, 32, 1440, 700))
    editor.click("row hero")
    for name in ("tab Bricks", "Show handles", "Frame the camera's view (Home)"):
        editor.click(name)
    editor.picture("editor")
    editor.window.tap("F5")
    editor.click("live hero")
    editor.click("GameView")
    for key in ("Right", "space"):
        editor.window.press(key)
    editor.program.wait_until(lambda: (editor.live("position") or [0])[0] > 200, "the hero at the step")
    editor.window.release("Right")
    editor.picture("play-mode")
    editor.picture("editor-playing", box=BRICKS_BOX)
    editor.window.release("space")
    editor.window.tap("F8")
    editor.find("SceneView")
    replace_in(folder / "prefabs/hero.json", '[{"type": "Jump"}]', '[{"type": "Jump", "height": -5}]')
    editor.program.wait_until(lambda: any("-5" in name for name in editor.places()), "the mistake")
    editor.click("tab Bricks")
    editor.picture("editor-bricks", box=BRICKS_BOX)


def problems(desktop: Desktop, home: Path) -> None:
    folder = new(home / "Ledges", "platformer")
    (folder / "scripts/fuse.py").write_text(
        "import random\nimport time\n\nimport tickwright as tw\n\n\nclass Fuse(tw.Script):\n"
        "    def update(self) -> None:\n        time.sleep(random.random())\n"
    )
    editor = edit(desktop, folder)
    editor.click("row hero")
    editor.program.wait_until(lambda: any("tab Problems " in name for name in editor.places()), "a problem")
    editor.click(next(name for name in editor.places() if name.startswith("tab Problems")))
    editor.click("Frame the camera's view (Home)")
    desktop.xdotool("mousemove", 1150, 62 + 12, "click", "--repeat", 60, "--delay", 10, 5)
    editor.picture("editor-problems")


def keep(picture: Image.Image, name: str) -> None:
    small = picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE)
    small.save(IMAGES / name, optimize=True)


def front_page() -> None:
    """Lay the demo over a corner of the editor, for the README."""
    editor, demo = (Image.open(IMAGES / f"{name}.png").convert("RGB") for name in ("editor", "demo"))
    page = Image.new("RGBA", (1110 + demo.width, 450 + demo.height))
    page.paste(editor)
    page.paste(ImageOps.expand(demo, 3, "#626a80"), (1104, 444))
    page.save(IMAGES / "editor-and-demo.png", optimize=True)


def main(names: list[str]) -> None:
    takers = {each.__name__: each for each in (tutorial, template, problems)}
    for name in names or takers:
        with tempfile.TemporaryDirectory(prefix="games-") as made:
            home = Path(made)
            os.environ |= {f"XDG_{kind}_HOME": str(home / kind) for kind in ("DATA", "STATE", "CONFIG")}
            os.environ["SCREENSHOTS"] = str(home / "pictures")
            with Desktop(1440, 900) as desktop:
                takers[name](desktop, home)
            for file in (home / "pictures").iterdir():
                keep(Image.open(file), file.name)
    front_page()


if __name__ == "__main__":
    main(sys.argv[1:])
