"""Rows of data as aligned lines."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rich.text import Text

from repl_plan._util.text import counted
from repl_plan.outputs.tables import cell_text

from .look import MUTED, line

Layout = dict[int, int]
"""The width of each column that is on show, by its index."""

_GAP = 2
_WIDEST, _NARROWEST = 60, 14
_ROWS_MEASURED = 2_000
_ROWS_PREVIEWED = 10
_MOST_PADDING_ZEROS = 4
_MIDNIGHT = re.compile(r"^(\d{4}-\d\d-\d\d)T00:00:00$")


class _Column:
    def __init__(self, name: str, sample: Sequence[Any]) -> None:
        self.is_figures = all(type(value) in (int, float) or value is None for value in sample)
        decimals = (len(_text(value).partition(".")[2]) for value in sample if isinstance(value, float))
        self._decimals = min(max(decimals, default=0), _MOST_PADDING_ZEROS)
        self.width = min(max(line(self.text(value)).cell_len for value in [name, *sample]), _WIDEST)

    def text(self, value: Any) -> str:
        """Zeros line the points up. Nothing is rounded for that."""
        padded = f"{value:.{self._decimals}f}" if isinstance(value, float) and "e" not in _text(value) else ""
        return max(padded, _text(value), key=len)


def _text(value: Any) -> str:
    """A float has 15 sure digits; the rest is the noise of 0.1 + 0.2."""
    return f"{value:.15g}" if isinstance(value, float) else _MIDNIGHT.sub(r"\1", cell_text(value))


class Table:
    def __init__(self, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
        self.columns = columns
        self.rows = rows
        sample = [*rows[:_ROWS_MEASURED], *rows[-1:]]
        self._columns = [_Column(name, [row[number] for row in sample]) for number, name in enumerate(columns)]

    def layout(self, width: int, first: int = 0) -> Layout:
        """The columns that fit, from `first` on. Long texts give way before a column is left out."""
        for widest in range(_WIDEST, _NARROWEST - 1, -2):
            widths: Layout = {}
            room = width + _GAP
            for number, column in enumerate(self._columns[first:], start=first):
                size = column.width if column.is_figures else min(column.width, widest)
                if (room := room - size - _GAP) < 0 and widths:
                    break
                widths[number] = size
            if room >= 0:
                break
        return widths

    def preview(self, width: int, hint: str) -> Iterator[Text]:
        """The first rows. `hint` says how to see the rest."""
        layout = self.layout(width)
        yield self.heading(layout)
        yield Text((" " * _GAP).join("─" * size for size in layout.values()), MUTED)
        yield from (self.line(row, layout) for row in self.rows[:_ROWS_PREVIEWED])
        more = {"row": len(self.rows) - _ROWS_PREVIEWED, "column": len(self.columns) - len(layout)}
        if left_out := [counted(count, f"more {noun}") for noun, count in more.items() if count > 0]:
            yield Text(f"… {', '.join(left_out)} · {hint}", MUTED)

    def heading(self, layout: Layout) -> Text:
        return self.line(self.columns, layout, "bold")

    def line(self, row: Sequence[Any], layout: Layout, style: str = "") -> Text:
        cells = []
        for number, size in layout.items():
            column = self._columns[number]
            cell = line(column.text(row[number]), style)
            cell.truncate(size, overflow="ellipsis")
            cell.align("right" if column.is_figures else "left", size)
            cells.append(cell)
        return Text(" " * _GAP).join(cells)
