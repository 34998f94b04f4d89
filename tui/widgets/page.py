"""Wrapped, scrolling text."""

from collections.abc import Iterable

from rich.text import Text
from textual.strip import Strip

from .pane import CONSOLE, Pane, strip_of


def wrapped(texts: Iterable[Text], width: int) -> list[Strip]:
    return [strip_of(row) for text in texts for row in text.wrap(CONSOLE, max(width, 2), overflow="fold")]


class Page(Pane):
    """A pane of wrapped text."""

    def __init__(self, texts: Iterable[Text] = (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.texts = list(texts)
        self._strips: list[Strip] = []

    def show(self, texts: Iterable[Text]) -> None:
        self.texts = list(texts)
        self.lay_out()

    def lay_out(self) -> None:
        if width := self.scrollable_content_region.width:
            self.set_strips(wrapped(self.texts, width))

    def set_strips(self, strips: list[Strip]) -> None:
        self._strips = strips
        self.set_length(len(strips))
        self.repaint_changes()

    def line_at(self, index: int) -> Strip:
        return self._strips[index]
