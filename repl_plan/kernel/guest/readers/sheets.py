"""Finding the table in a sheet that was laid out for people."""

import datetime
import math
import re
from collections.abc import Sequence
from itertools import chain, count
from typing import TYPE_CHECKING

from repl_plan._util.text import counted, one_line
from repl_plan.kernel.guest.readers import headers
from repl_plan.kernel.guest.readers.columns import column_of, is_number
from repl_plan.kernel.guest.readers.headers import Row, is_filled, label
from repl_plan.kernel.guest.readers.reading import Reading

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_ROWS_JUDGED = 60
_TOTAL_WORDS = r"(totals?|totale|totaal|sum|summe|suma|somme|gesamt\w*|итого|合计|合計)\b"
_TOTAL = re.compile(rf"(?i)\s*(grand )?{_TOTAL_WORDS}")
_ANY_TOTAL = re.compile(rf"(?i)\b(sub|zwischen)?{_TOTAL_WORDS}")
_COLUMNS_WITH_LABELS = 3
_LONGEST_LABEL = 40

Merged = tuple[range, range]
"""The rows and the columns of a merged cell."""


def table_in(sheet: "CalamineSheet", knows_merged: bool) -> Reading | None:
    grid = sheet.to_python()
    top, left = sheet.start or (0, 0)
    ranges = sheet.merged_cell_ranges if knows_merged else []
    merged = [
        (range(row - top, last_row - top + 1), range(column - left, min(last_column - left + 1, len(grid[0]))))
        for (row, column), (last_row, last_column) in ranges
        if 0 <= row - top < len(grid) and 0 <= column - left < len(grid[0])
    ]
    return table_in_grid(grid, merged, top, left)


def table_in_grid(grid: list[Row], merged: Sequence[Merged] = (), top: int = 0, left: int = 0) -> Reading | None:
    """None if it is empty. The rows that are left out are kept in `attrs`."""
    if not (filled := [number for number, row in enumerate(grid) if any(map(is_filled, row))]):
        return None
    rows = [grid[number] for number in filled]
    first, height, header = _header(grid, filled[:_ROWS_JUDGED], merged)
    above, body = rows[:first], rows[first + height :]
    total, *below = _take_total(body) or [[]]
    unfilled = _fill_down(grid, [each for each in merged if each[0].start >= filled[first] + height])
    table = _table(header, body, left, unfilled)
    if not height:
        table.notes.append("it seems to have no header, so its columns have the sheet's letters")
    if above:
        table.value.attrs["above_header"] = list(map(_labels, above))
        table.notes.append(f"it begins in row {top + filled[first] + 1}, under {counted(first, 'row')}: {_text(above)}")
    if total:
        table.value.attrs["total_row"] = _labels(total)
        table.notes.append(f"its row of totals is left out: {_text([total])}")
    if below:
        table.value.attrs["below_total"] = list(map(_labels, below))
        table.notes.append(f"what stands under its totals is left out: {_text(below)}")
    if not total and _ends_in_bare_sum(body):
        table.notes.append("its last row has no label and is the sum of the others, so it may be a total")
    table.notes += _totals_among(body)
    return table


def _header(grid: list[Row], filled: list[int], merged: Sequence[Merged]) -> tuple[int, int, Row]:
    """In which of the filled rows the table begins, how many of them are its header, and its columns' names."""
    first, rows = headers.first_of_table(grid, filled), [grid[number] for number in filled]
    for upper in range(max(first - 1, 0), min(first + 1, len(rows) - 1)):
        groups = [across for down, across in merged if down == range(filled[upper], filled[upper + 1]) and across[1:]]
        if names := headers.joined(rows[upper], rows[upper + 1], groups):
            return upper, 2, names
    if headers.is_header(rows[first], rows[first + 1 :]):
        return first, 1, rows[first]
    return first, 0, [""] * len(grid[0])


def _table(header: Row, body: list[Row], left: int, unfilled: set[int]) -> Reading:
    import pandas as pd

    columns: dict[str, Reading] = {}
    for number, (title, *cells) in enumerate(zip(header, *body, strict=True)):
        if is_filled(title) or any(map(is_filled, cells)):
            name, column = label(title) or _letters(left + number), column_of(cells)
            if number in unfilled:
                column.notes.append("has numbers in cells that are merged downwards; each is only in its first row")
            names = chain([name], (f"{name}.{repeat}" for repeat in count(1)))  # As pandas names them.
            columns[next(each for each in names if each not in columns)] = column
    notes = [f"column {name!r} {note}" for name, column in columns.items() for note in column.notes]
    return Reading(pd.DataFrame({name: column.value for name, column in columns.items()}), notes=notes)


def _take_total(body: list[Row]) -> list[Row]:
    """Removes a last row of totals, and the remarks under it, such as `Source: ...`."""
    end = len(body)
    while end and [type(cell) for cell in filter(is_filled, body[end - 1])] == [str]:
        end -= 1
    if not _ends_in_total(body[:end]):
        return []
    taken, body[end - 1 :] = body[end - 1 :], []
    return taken


def _ends_in_total(body: list[Row]) -> bool:
    """The last row must both say so and add up, since Total is also a company's name."""
    return _adds_up(body) and any(isinstance(cell, str) and _TOTAL.match(cell) for cell in body[-1])


def _adds_up(body: list[Row]) -> bool:
    """Whether a number in the last row is its column's sum. Ranks 1, 2 and 3 do not count."""
    return len(body) >= 3 and any(
        math.isclose(cell, sum(row[column] for row in body[:-1] if type(row[column]) in (int, float)), abs_tol=0.005)
        for column, cell in enumerate(body[-1])
        if type(cell) in (int, float) and cell and [row[column] for row in body[:4]] != [1, 2, 3]
    )


def _ends_in_bare_sum(body: list[Row]) -> bool:
    return bool(body and body[-1]) and not is_filled(body[-1][0]) and _adds_up(body)


def possible_totals(body: list[Row]) -> list[int]:
    """The indexes of the rows that say so, and of a last one that is a sum with no label."""
    labels = set(_labels_of_totals(body))
    found = [index for index, row in enumerate(body) if not labels.isdisjoint(row[:_COLUMNS_WITH_LABELS])]
    return sorted({*found, len(body) - 1}) if _ends_in_bare_sum(body) else found


def _labels_of_totals(body: list[Row]) -> list[str]:
    texts = dict.fromkeys(cell for row in body for cell in row[:_COLUMNS_WITH_LABELS] if type(cell) is str)
    return [text for text in texts if len(text) <= _LONGEST_LABEL and _ANY_TOTAL.search(text)]


def _totals_among(body: list[Row]) -> list[str]:
    """A note of the rows that say so and stay: a sum of their column would count twice."""
    found = _labels_of_totals(body)
    return [f"rows that may be totals are still in it: {one_line(', '.join(map(repr, found)), 300)}"] if found else []


def _fill_down(grid: list[Row], merged: list[Merged]) -> set[int]:
    """A merged label or date holds for each of its rows. Gives the columns with a merged number, which counts once."""
    unfilled: set[int] = set()
    for down, across in merged:
        if is_number(value := grid[down.start][across.start]):
            unfilled.update(across[:1] if down[1:] else ())
        elif isinstance(value, str | datetime.date):
            for row in grid[down.start + 1 : down.stop]:
                row[across.start] = value
    return unfilled


def _text(rows: list[Row]) -> str:
    return one_line(" / ".join(" | ".join(_labels(row)) for row in rows), 300)


def _labels(row: Row) -> list[str]:
    return [label(cell) for cell in row if is_filled(cell)]


def _letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)
