"""The manual, read from the pages that are installed with Tickwright."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QColor, QImage, QTextBlock, QTextCursor, QTextFormat, QTextTable
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

import tickwright
from tickwright.editor.look import theme
from tickwright.editor.look.chooser import Chooser, Entry
from tickwright.editor.look.outside import open_outside
from tickwright.editor.look.widgets import action, column, label, row, tool

_LINK = re.compile(r"\]\(docs/([\w-]+\.md)\)")
_PICTURE_WIDTH = 700


def manual_folder() -> Path:
    """Return the folder of the README, the licence and docs/: the wheel's copy, or else the checkout."""
    packages = Path(tickwright.__file__).parents[1]
    installed = packages / "tickwright_manual"
    return installed if installed.is_dir() else packages.parent


def pages() -> Iterator[tuple[str, Path]]:
    """Return each page with its heading in the README's table, in the order of that table."""
    folder = manual_folder()
    left = set(folder.glob("docs/*.md"))
    for line in _read(folder / "README.md").splitlines():
        for name in _LINK.findall(line) if line.startswith("|") else ():
            if (page := folder / "docs" / name) in left:
                left.remove(page)
                yield line.split("|")[1].strip(), page
    yield from (("More", page) for page in sorted(left))


def _read(file: Path) -> str:
    return file.read_text("utf-8") if file.is_file() else ""


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class _Page(QTextBrowser):
    def loadResource(self, type: int, name: Any) -> Any:
        if not name.path().endswith(".png"):
            return None
        image = QImage(str(Path(self.searchPaths()[0]) / name.path()))
        if image.isNull():
            return None
        ratio, smooth = self.devicePixelRatioF(), Qt.TransformationMode.SmoothTransformation
        image = image.scaledToWidth(round(min(image.width(), _PICTURE_WIDTH) * ratio), smooth)
        image.setDevicePixelRatio(ratio)
        return image

    def blocks(self) -> Iterator[QTextBlock]:
        block = self.document().begin()
        while block.isValid():
            yield block
            block = block.next()

    def show_file(self, file: Path) -> None:
        self.setSearchPaths([str(file.parent)])
        self.setMarkdown(re.sub(r"<!--.*?-->", "", _read(file), flags=re.DOTALL))
        self.document().setDocumentMargin(18)
        whole = QTextCursor(self.document())
        whole.beginEditBlock()
        for block in self.blocks():
            form, cursor = block.blockFormat(), QTextCursor(block)
            if form.headingLevel():
                form.setTopMargin(20 * bool(block.position()))
                form.setBottomMargin(8)
            elif form.hasProperty(QTextFormat.Property.BlockCodeLanguage):
                form.setBackground(QColor(theme.FIELD))
            elif not cursor.currentTable() and not block.textList():
                form.setTopMargin(8)
                form.setBottomMargin(8)
            cursor.setBlockFormat(form)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setBorderBrush(QColor(theme.OUTLINE))
                style.setCellPadding(5)
                style.setTopMargin(10)
                style.setBottomMargin(10)
                table.setFormat(style)
        whole.endEditBlock()

    def scroll_to(self, anchor: str) -> None:
        for block in self.blocks():
            if block.blockFormat().headingLevel() and _anchor(block.text()) == anchor:
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.document().size()  # lays out all of it, so that the scroll bar reaches that far
                return self.verticalScrollBar().setValue(round(top) - 8)
        return None


class Manual(QDialog):
    """The search looks through the titles first, and then through the text of every page."""

    def __init__(self, parent: QWidget, first: str = "editor.md") -> None:
        super().__init__(parent)
        self.setWindowTitle("Tickwright manual")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._trail: list[tuple[Path, int]] = []
        self.file = manual_folder() / "docs" / first
        listed = [(group, page, _read(page)) for group, page in pages()]
        entries = [
            Entry(text.partition("\n")[0].lstrip("# "), partial(self._find_in, page), tip=text, group=group)
            for group, page, text in listed
        ]
        at = next((at for at, each in enumerate(listed) if each[1] == self.file), 0)
        self.contents, self.page = Chooser(entries, at), _Page(openLinks=False)
        self.contents.setFixedWidth(250)
        self.notice = label("", "muted", wrap=True)
        self._back = tool("left", "Back (Alt+Left)", self.go_back, "Back")
        action(self, "Back", self.go_back, "Alt+Left")
        self.page.anchorClicked.connect(self.follow)
        head = row(self._back, spacing=12)
        head.addWidget(self.notice, 1)
        row(self.contents, column(head, self.page), on=self, margin=8, spacing=8)
        self.resize(min(1060, self.screen().availableSize().width()), min(720, parent.height()))
        self._show(self.file)

    def follow(self, url: QUrl) -> None:
        if not url.isRelative():
            return open_outside(url, self.notice.setText)
        file = (self.file.parent / url.path()).resolve() if url.path() else self.file
        if file.suffix not in (".md", "") or not file.is_file():
            return self.notice.setText(
                f"{url.path().lstrip('./')} is in Tickwright's source, not in the manual."
            )
        self._go(file)
        return self.page.scroll_to(url.fragment())

    def go_back(self) -> None:
        if self._trail:
            file, scrolled = self._trail.pop()
            self._show(file)
            self.page.document().size()
            self.page.verticalScrollBar().setValue(scrolled)

    def _find_in(self, file: Path) -> None:
        self._go(file)
        if words := self.contents.search.text().split():
            self.page.find(" ".join(words)) or self.page.find(words[0])

    def _go(self, file: Path) -> None:
        self._trail.append((self.file, self.page.verticalScrollBar().value()))
        self._show(file)

    def _show(self, file: Path) -> None:
        self.file = file
        self.page.show_file(file)
        self.notice.setText("" if file.is_file() else f"The manual is not installed: there is no {file}.")
        self._back.setEnabled(bool(self._trail))
