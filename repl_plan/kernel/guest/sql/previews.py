"""A table as a small model needs it to write a query: the header, the first rows, and those nearest to the task."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from repl_plan._util.text import counted, one_line
from repl_plan.kernel.guest.sql.tables import Cell, Table, fold, tables_in
from repl_plan.kernel.protocol import LONGEST_CELL

_FIRST_ROWS = 2
_NEAR_ROWS = 2
_MOST_TABLES_WITH_ROWS = 3
_VALUES_NAMED = 4
_SHORTEST_WORD = 3


def preview_for_sql(variables: Mapping[str, Any], task: str) -> dict[str, str]:
    """By the name of each variable that holds tables."""
    tables = tables_in(variables)
    previews: dict[str, list[str]] = {}
    for table in tables:
        lines = previews.setdefault(table.variable, [])
        size = counted(len(table.rows), "row") + " without its row of totals" * table.lacks_total
        source = f"{type(variables[table.variable]).__name__} {table.variable}"
        lines += [f"Table {table.name}, {size}, from the {source}:", " | ".join(table.columns)]
        if len(tables) <= _MOST_TABLES_WITH_ROWS:
            rows = table.rows
            lines += [" | ".join(map(short, rows[index])) for index in rows_near(rows, task, first_rows=_FIRST_ROWS)]
        if table.units:
            lines.append(f"Units: {', '.join(f'{name} in {unit}' for name, unit in table.units.items())}")
        if named := _values_named(table, task):
            lines.append(f"The task names: {', '.join(named)}")
    return {variable: "\n".join(lines) for variable, lines in previews.items()}


def rows_near(rows: Sequence[tuple[Cell, ...]], task: str, *, first_rows: int) -> list[int]:
    """The indices of the first rows and the nearest. A word of the task that few rows have says more."""
    asked = words_of(task)
    shared = [asked & words_of(" ".join(map(str, row[1:]))) for row in rows]
    spread = Counter(word for words in shared for word in words)
    shown = list(range(min(first_rows, len(rows))))
    for _ in range(_NEAR_ROWS):
        seen = set().union(*(shared[index] for index in shown))
        scores = [sum(1 / spread[word] for word in words - seen) for words in shared]
        shown += [scores.index(max(scores))] if any(scores) else []
    return sorted(shown)


def _values_named(table: Table, task: str) -> list[str]:
    """As the table spells them, the longest first."""
    asked, named = f" {_phrase(task)} ", []
    for name, cells in table.columns.items():
        for text in (cell for cell in dict.fromkeys(cells) if isinstance(cell, str) and len(cell) <= LONGEST_CELL):
            phrase = _phrase(re.sub(r"\(.*\)|\[.*\]", "", text))
            if len(phrase) >= _SHORTEST_WORD and f" {phrase} " in asked:
                named.append((-len(phrase), f"{name} = {text!r}"))
    return [each for _, each in sorted(named)[:_VALUES_NAMED]]


def _phrase(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(text)))


def words_of(text: str) -> set[str]:
    return {word for word in _phrase(text).split() if len(word) >= _SHORTEST_WORD} - {"the", "and"}


def short(cell: Cell) -> str:
    return "" if cell is None else one_line(str(cell), LONGEST_CELL)
