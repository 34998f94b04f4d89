"""Finding the table in a sheet that was laid out for people."""

import datetime
import math
import re
from collections.abc import Sequence
from itertools import chain, count, pairwise
from typing import TYPE_CHECKING, Any

from repl_plan._util.text import counted, one_line
from repl_plan.kernel.guest.readers.columns import column_of, whole
from repl_plan.kernel.guest.readers.reading import Reading

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ROWS_JUDGED = 60
_YEARS = range(1900, 2101)
_TOTAL = re.compile(r"(?i)\s*(grand )?(totals?|totale|totaal|sum|summe|suma|somme|gesamt\w*|итого|合计|合計)\b")

Row = list[Any]
"""An empty cell is an empty text."""


def table_in(sheet: "CalamineSheet") -> Reading | None:
    """None if the sheet is empty. The rows that are left out are kept in `attrs`."""
    grid = sheet.to_python()
    if not (filled := [number for number, row in enumerate(grid) if any(map(_is_filled, row))]):
        return None
    top, left = sheet.start or (0, 0)
    first = _first_of_table(grid, filled[:_ROWS_JUDGED])
    rows = [grid[number] for number in filled]
    has_header = _is_header(rows[first : first + 2])
    above, body = rows[:first], rows[first + has_header :]
    total = body.pop() if _ends_in_total(body) else None
    for (start, column), (end, _) in sheet.merged_cell_ranges or ():
        if filled[first] + has_header <= start - top < len(grid) and 0 <= column - left < len(grid[0]):
            _fill_down(grid[start - top : end - top + 1], column - left)
    table = _table(rows[first] if has_header else [""] * len(grid[0]), body, left)
    if not has_header:
        table.notes.append("it seems to have no header, so its columns have the sheet's letters")
    if above:
        table.value.attrs["above_header"] = labels = list(map(_labels, above))
        text = one_line(" / ".join(map(" | ".join, labels)), 300)
        table.notes.append(f"it begins in row {top + filled[first] + 1}, under {counted(first, 'row')}: {text}")
    if total:
        table.value.attrs["total_row"] = _labels(total)
        table.notes.append(f"its row of totals is left out: {one_line(' | '.join(_labels(total)), 300)}")
    return table


def _table(header: Row, body: list[Row], left: int) -> Reading:
    import pandas as pd

    columns: dict[str, Reading] = {}
    for number, (title, *cells) in enumerate(zip(header, *body, strict=True)):
        if _is_filled(title) or any(map(_is_filled, cells)):
            name = _label(title) or _letters(left + number)
            names = chain([name], (f"{name}.{repeat}" for repeat in count(1)))  # As pandas names them.
            columns[next(each for each in names if each not in columns)] = column_of(cells)
    notes = [f"column {name!r} {note}" for name, column in columns.items() for note in column.notes]
    return Reading(pd.DataFrame({name: column.value for name, column in columns.items()}), notes=notes)


def _is_filled(cell: object) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _first_of_table(grid: list[Row], filled: list[int]) -> int:
    """Which of the filled rows begins the table. A title, or a line such as `Date: 3 May`, is narrower than that."""
    rows = [list(filter(_is_filled, grid[number])) for number in filled]
    usual_width = sorted(map(len, rows))[len(rows) * 3 // 4]
    for index, (row, below) in enumerate(pairwise(rows)):
        has_wider_labels = any(len(each) > len(row) and _are_labels(each) for each in rows[index + 1 : index + 4])
        if len(below) == len(row) + 1 and not _is_filled(grid[filled[index]][0]) and not has_wider_labels:
            return index  # A header with an empty corner.
        stands_apart = filled[index + 1] > filled[index] + 1
        is_caption = str(row[0]).rstrip().endswith(":") or not _are_labels(row)
        if len(row) * 2 > usual_width and not (has_wider_labels and (stands_apart or is_caption)):
            return index
    return len(rows) - 1


def _are_labels(cells: Sequence[object]) -> bool:
    return all(isinstance(cell, str) or cell in _YEARS for cell in cells)


def _is_header(rows: list[Row]) -> bool:
    """Whether the first is. A header may have dates or figures, but then the row under it is not just like it."""
    first, second = rows[0], rows[-1]
    return _are_labels(first) or list(map(_kind, first)) != list(map(_kind, second))


def _kind(cell: object) -> type:
    return float if type(cell) is int else datetime.date if isinstance(cell, datetime.date) else type(cell)


def _ends_in_total(body: list[Row]) -> bool:
    """The last row must both say so and add up, since Total is also a company's name."""
    if len(body) < 3 or not any(isinstance(cell, str) and _TOTAL.match(cell) for cell in body[-1]):
        return False
    return any(
        math.isclose(cell, sum(row[column] for row in body[:-1] if _kind(row[column]) is float), abs_tol=0.005)
        for column, cell in enumerate(body[-1])
        if _kind(cell) is float and cell
    )


def _fill_down(rows: list[Row], column: int) -> None:
    """A merged label or date holds for each of its rows. A merged amount does not, or it would be summed twice."""
    if isinstance(value := rows[0][column], str | datetime.date):
        for row in rows[1:]:
            row[column] = value


def _labels(row: Row) -> list[str]:
    return [_label(cell) for cell in row if _is_filled(cell)]


def _label(cell: object) -> str:
    return " ".join(str(whole(cell)).split())


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
