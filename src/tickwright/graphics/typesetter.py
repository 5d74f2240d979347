"""From what a game says about a text to what is measured and drawn, with a warning for what cannot be."""

from __future__ import annotations

from typing import Any

from tickwright.assets.font import Font, font_data
from tickwright.assets.image import source_of, texture_of, trim_of
from tickwright.assets.store import SceneAssets
from tickwright.core.errors import AssetError
from tickwright.core.faults import call_site, logger
from tickwright.fields.checks import to_amount, to_number
from tickwright.frame import packet
from tickwright.frame.packet import Align, InlinePicture, TextStyle
from tickwright.frame.resources import FontData
from tickwright.graphics.values import FontsLike, to_align, to_font, to_weight
from tickwright.text.fonts import REGULAR, face_of, fallbacks
from tickwright.text.layout import MAX_TEXT_LENGTH, Layout, layout_of
from tickwright.text.markup import Styled, parse_markup
from tickwright.time.game_time import GameTime
from tickwright.translation.translator import Translator

_MAX_STYLES = 1024
_MOST_NAMED = 8


class Typesetter:
    """Finds the fonts and pictures of one scene's texts. It is a resource of the scene's world.

    `owner` is the entity or the map object that shows a text, which warnings name.
    """

    def __init__(self, assets: SceneAssets, translator: Translator, time: GameTime) -> None:
        self.translator = translator
        self._assets, self._time = assets, time
        self._styles: dict[tuple[Any, ...], TextStyle] = {}
        self._seen: dict[tuple[FontData, ...], set[str]] = {}
        """The characters that have been looked for in some fonts."""
        self._made_at = self.revision

    @property
    def revision(self) -> object:
        """Changes with a hot reload or the language. Styles and items must then be made again."""
        return self.translator.revision

    def style(
        self,
        font: FontsLike = None,
        size: float = 16.0,
        weight: float = REGULAR,
        align: Align = "start",
        wrap: float = 0.0,
        line_spacing: float = 1.0,
        markup: bool = False,
    ) -> TextStyle:
        """Check the arguments and load the fonts. A damaged font is reported and left out."""
        if self._made_at != self.translator.revision or len(self._styles) > _MAX_STYLES:
            self._styles, self._seen, self._made_at = {}, {}, self.revision
        font = None if font is None else to_font(font)
        key = font, size, weight, align, wrap, line_spacing, markup
        try:
            return self._styles[key]
        except (KeyError, TypeError):  # The checks below name what cannot be a key.
            pass
        given = font if isinstance(font, tuple) else () if font is None else (font,)
        style = self._styles[key] = TextStyle(
            tuple(font_data(found) for found in map(self._font, given) if found),
            *(to_amount(size, "size"), round(to_weight(weight)), to_align(align), to_amount(wrap, "wrap")),
            *(to_number(line_spacing, "line_spacing"), bool(markup), self.translator.locale),
        )
        return style

    def lay_out(self, text: str, style: TextStyle, owner: object = None) -> Layout:
        """Return a text as it would be drawn."""
        return layout_of(self.item(text, style, 0.0, 0.0, owner))

    def item(self, text: str, style: TextStyle, x: float, y: float, owner: object = None) -> packet.Text:
        """Return a text to draw. One with [wave] or [shake] has a `time`, and is made again in each frame."""
        item = packet.Text(shown := str(text)[:MAX_TEXT_LENGTH], x, y, style)
        if style.markup and "[" in shown:
            styled = parse_markup(shown)
            self._report_markup(shown, styled, owner)
            item.pictures = tuple(self._picture(path, owner) for _, path in styled.pictures)
            item.time = self._time.unscaled_total_time if styled.moves else None
            shown = styled.text
        seen = self._seen.get(style.fonts)
        if seen is None or not seen.issuperset(shown):
            self._report_missing(shown, style.fonts, owner)
        return item

    def _font(self, font: str | Font) -> Font | None:
        if isinstance(font, Font):
            return self._assets.font(font)
        return self._assets.use_if_sound(font, Font, "Its texts are drawn with the next font")

    def _picture(self, path: str, owner: object) -> InlinePicture:
        try:
            image = self._assets.image(path)
        except (AssetError, ValueError) as error:
            self._warn(("img", path), f"[img={path:.80}] is left out: {error}", owner)
            return InlinePicture()
        width, (left, top, across, down) = image.width / image.height, trim_of(image)
        box = (left * width, top, across * width, down)
        return InlinePicture(texture_of(image), source_of(image), width, box)

    def _report_markup(self, text: str, styled: Styled, owner: object) -> None:
        for problem in styled.problems[:_MOST_NAMED]:
            self._warn(problem.cause, problem.describe(text), owner)

    def _report_missing(self, text: str, fonts: tuple[FontData, ...], owner: object) -> None:
        seen = self._seen.setdefault(fonts, set())
        faces = fallbacks(tuple(map(face_of, fonts)), REGULAR, False)
        store = self._assets.store
        missing = [letter for letter in faces.lacking(text) if store.is_news(("glyph", letter))]
        seen.update(text)
        if missing:
            names = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in missing[:_MOST_NAMED])
            more = f" and {len(missing) - _MOST_NAMED} more" if len(missing) > _MOST_NAMED else ""
            message = f"No font has a glyph for {names}{more} in {text!r:.60}. Add a fallback font."
            self._warn(message, message, owner)

    def _warn(self, key: object, message: str, owner: object) -> None:
        if self._assets.store.is_news(key):
            places = [self._assets.spawning] if self._assets.spawning else [call_site(), owner]
            place = ", ".join(str(each) for each in places if each not in (None, ""))
            logger.warning("%s%s", place and f"{place}: ", message)
