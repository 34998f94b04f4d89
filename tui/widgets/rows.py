"""A list with a cursor."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip

from .pane import Pane

T = TypeVar("T")


class Rows(Pane, Generic[T]):
    """A pane of items, one a line, with a cursor."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", show=False),
        Binding("down,j", "move(1)", show=False),
        Binding("pageup", "move_pages(-1)", show=False),
        Binding("pagedown", "move_pages(1)", show=False),
        Binding("home", "edge(-1)", show=False),
        Binding("end", "edge(1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    class Moved(Message):
        """The user moved the cursor."""

    class Chosen(Message):
        """By Enter or a double click."""

    def __init__(self, draw: Callable[[T, int], Strip], *, id: str | None = None) -> None:
        """`draw` gets an item and the width."""
        super().__init__(id=id)
        self.items: Sequence[T] = ()
        self.cursor = 0
        self._draw = draw

    @property
    def current(self) -> T | None:
        return self.items[self.cursor] if self.items else None

    def show(self, items: Sequence[T], cursor: int = 0) -> None:
        self.items = items
        self.set_length(len(items))
        self.point_at(cursor)

    def point_at(self, index: int) -> None:
        index = max(min(index, len(self.items) - 1), 0)
        if index != self.cursor:  # Or each redraw would undo the mouse wheel.
            self.cursor = index
            self._reveal_cursor()
        self.repaint_changes()

    def lay_out(self) -> None:
        self._reveal_cursor()

    def _reveal_cursor(self) -> None:
        self.scroll_to_region(Region(0, self.cursor, 1, 1), animate=False, force=True, immediate=True, x_axis=False)

    def action_move(self, rows: int) -> None:
        self.point_at(self.cursor + rows)
        self.moved()

    def action_move_pages(self, pages: int) -> None:
        self.action_move(pages * self.size.height)

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def action_choose(self) -> None:
        if self.items:
            self.post_message(self.Chosen())

    def moved(self) -> None:
        self.post_message(self.Moved())

    def on_click(self, click: events.Click) -> None:
        if (offset := click.get_content_offset(self)) is None:
            return
        if (index := self.scroll_offset.y + offset.y) < len(self.items):
            self.action_move(index - self.cursor)
            if click.chain == 2:
                self.action_choose()

    def line_at(self, index: int) -> Strip:
        strip = self._draw(self.items[index], self.line_width)
        return strip.apply_style(self.get_component_rich_style("rows--cursor")) if index == self.cursor else strip
