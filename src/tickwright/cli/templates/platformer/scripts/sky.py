import tickwright as tw

HIGH, LOW = (43, 45, 92), (240, 140, 125)
BANDS = 60
# Colour, height on the screen, and how much of the camera's motion each follows.
HILLS = [("#9a6591", 215, 0.1), ("#694f86", 250, 0.25), ("#473d6f", 285, 0.5)]


class Sky(tw.Script):
    """Draws the dusk behind the level. Far hills move less than near ones."""

    def draw(self, frame: tw.Frame) -> None:
        left, top, width, height = self.scene.camera.visible_rect
        for band in range(BANDS):
            mix = min(1.0, band / BANDS * 1.5) ** 1.5
            red, green, blue = (round(a + (b - a) * mix) for a, b in zip(HIGH, LOW, strict=True))
            y = top + height * band / BANDS
            frame.rect((left - 20, y, width + 40, height / BANDS + 1), (red, green, blue), layer=-1)
        frame.circle((left + width * 0.72, top + 190), 44, "#ffe0b0", layer=-1)
        for color, level, pace in HILLS:
            along = range(-20, int(width) + 40, 10)
            ridge = [
                (left + x, top + level + 22 * tw.math.sin((x + left * pace) / 70 + level)) for x in along
            ]
            foot = top + height + 20
            frame.polygon([*ridge, (ridge[-1][0], foot), (left - 20, foot)], color, layer=-1)
