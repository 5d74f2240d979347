"""From a string to placed glyphs and their pictures. The game measures with it, and renderers draw with it.

`layout.lay_out` is the way in. It reads `markup`, finds the reading order (`bidi`), picks a font for each
character (`fonts`), has HarfBuzz shape the pieces (`shaping`) and breaks lines (`segments`). `raster` makes
the pictures of glyphs, and `editing` answers what a text field asks.
"""
