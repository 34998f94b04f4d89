"""Wrapped, scrolling text."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

_CONSOLE = Console()


def strip_of(row: Text) -> Strip:
    return Strip(Text.assemble(row).render(_CONSOLE))  # Assembling keeps the style of a text with no spans.


def wrapped(texts: Iterable[Text], width: int) -> list[Strip]:
    return [strip_of(row) for text in texts for row in text.wrap(_CONSOLE, max(width, 2), overflow="fold")]


class Page(ScrollView, can_focus=True):
    ALLOW_MAXIMIZE = True

    def __init__(self, texts: Iterable[Text] = (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.texts = list(texts)
        self._strips: list[Strip] = []

    def show(self, texts: Iterable[Text]) -> None:
        self.texts = list(texts)
        self.lay_out()

    def on_resize(self) -> None:
        self.lay_out()

    def lay_out(self) -> None:
        if width := self.scrollable_content_region.width:
            self.set_strips(wrapped(self.texts, width))

    def set_strips(self, strips: list[Strip]) -> None:
        self._strips = strips
        self.virtual_size = Size(0, len(strips))
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y
        strip = self._strips[index] if index < len(self._strips) else Strip([])
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)
