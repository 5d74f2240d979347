"""Play mode sees a map as it is in the editor."""

from support import tiled
from support.painting import Hand

READER = """
import tickwright as tw

class Walker(tw.Script):
    def on_start(self):
        self.seen = None
    def update(self):
        ground = self.scene.maps[0].layer("Ground")
        if self.seen != (seen := ground.cells.tolist()):
            self.seen = seen
            print("sees", seen, dict(ground[0, 0].properties))
"""


def test_a_map_that_has_never_been_saved_is_played_rewound_and_reloaded(playing):
    tiled.write_sheet(playing.folder / "tiles.png")
    (playing.folder / "scripts/walker.py").write_text(READER)
    playing.window.project.library.refresh()
    hand = Hand(playing.window)
    hand.click("New map")
    hand.fill_in("Create", Tile_width=8, Tile_height=8, Columns=2, Rows=1)
    hand.pick((1, 1))
    hand.click("Solid")
    hand.drag((0, 0))
    playing.start()
    playing.wait(lambda: playing.said("sees [[3, -1]] {'solid': True}"))
    playing.rewind(2)
    assert not (playing.folder / "maps").exists()
    playing.window.show_panel(playing.window.viewport)
    playing.window.show_panel(hand.panel)
    hand.drag((1, 0))
    playing.window.documents.save()
    playing.wait(lambda: playing.said("sees [[3, 3]]"))
    assert not playing.said("", "error") and not playing.said("rewind did not")
