"""A table or a figure over the whole screen."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.message import Message
from textual.strip import Strip

from repl_plan.errors import UsageError
from repl_plan.outputs.tables import cell_text

from ..look import line, plain
from ..tables import Table
from ..widgets.bars import Bar
from ..widgets.page import Page
from ..widgets.pane import fitted
from ..widgets.pictures import picture_lines, sharp_picture
from ..widgets.rows import Rows
from .dialogs import Dialog, Field, Filled, Form
from .reading import TextDialog


class _TableRows(Rows[Sequence[Any]]):
    class Resized(Message):
        """Other columns may fit now."""

    def lay_out(self) -> None:
        super().lay_out()
        self.post_message(self.Resized())


class TableDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move_columns(-1)", priority=True),
        Binding("right,l", "move_columns(1)", priority=True),
        Binding("slash", "find"),
    ]
    ENTER = "the whole row"

    def __init__(self, title: str, table: Table) -> None:
        super().__init__()
        self.table = table
        self.rows = _TableRows(self._row)
        self._frame = self.frame(title, "")
        self._heading = Bar()
        self._first = 0
        self._sought = ""
        self._layout_shown: dict[int, int] = {}

    def compose(self) -> ComposeResult:
        with self._frame:
            yield self._heading
            yield self.rows

    @on(Rows.Moved)
    @on(_TableRows.Resized)
    def redraw(self) -> None:
        table, rows = self.table, self.rows
        layout = self._layout_shown = table.layout(rows.scrollable_content_region.width, self._first)
        self._heading.show(table.heading(layout))
        rows.show(table.rows, rows.cursor)
        columns = f" · ← → columns {min(layout) + 1}-{max(layout) + 1} of {len(table.columns)}"
        place = f"row {rows.cursor + 1:,} of {len(table.rows):,}{columns * (len(layout) < len(table.columns))}"
        self._frame.border_subtitle = f"{place} · / find · enter {self.ENTER} · esc close"

    def action_move_columns(self, columns: int) -> None:
        if columns < 0 or len(self.table.columns) - 1 not in self._layout_shown:
            self._first = max(self._first + columns, 0)
            self.redraw()

    def action_find(self) -> None:
        def find(filled: Filled) -> Callable[[], object]:
            self._sought, rows = filled.values["sought"], self.table.rows
            for index in (*range(self.rows.cursor + 1, len(rows)), *range(self.rows.cursor + 1)):
                if any(self._sought.casefold() in cell_text(value).casefold() for value in rows[index]):
                    return partial(self.rows.action_move, index - self.rows.cursor)
            raise UsageError(f"no row holds {self._sought!r}")

        self.app.push_screen(Form("Find the next", [Field("sought", "Text", self._sought)], find, verb="Find"))

    def on_rows_chosen(self) -> None:
        self.choose(self.rows.cursor)

    def choose(self, index: int) -> None:
        pairs = zip(self.table.columns, self.table.rows[index], strict=True)
        texts = [Text.assemble(line(name, "bold"), "  ", plain(cell_text(value))) for name, value in pairs]
        self.app.push_screen(TextDialog(f"Row {index + 1:,}", texts))

    def _row(self, row: Sequence[Any], width: int) -> Strip:
        return fitted(self.table.line(row, self._layout_shown), width)


class _Picture(Page):
    def __init__(self, png: str) -> None:
        super().__init__()
        self._png = png

    def lay_out(self) -> None:
        self.set_strips(picture_lines(self._png, *self.scrollable_content_region.size))


class FigureDialog(Dialog[None]):
    def __init__(self, png: str, path: Path) -> None:
        super().__init__()
        self._picture = sharp_picture(self.app, png) or _Picture(png)
        self._path = path

    def compose(self) -> ComposeResult:
        with self.frame(str(self._path), "esc close"):
            yield self._picture
