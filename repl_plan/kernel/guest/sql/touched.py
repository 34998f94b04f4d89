"""The rows that a query touched, as few as a small model can read."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from sqlglot import exp

from repl_plan.kernel.guest.sql.previews import rows_near, short, words_of
from repl_plan.kernel.guest.sql.queries import rows_of
from repl_plan.kernel.guest.sql.rewriting import with_plain_names
from repl_plan.kernel.guest.sql.tables import Table, tables_in
from repl_plan.kernel.guest.sql.uses import tables_named, tree_of, uses_in
from repl_plan.kernel.protocol import Rows

_MOST_ROWS = 10
_MOST_COUNTED = 4
_FEW_COLUMNS = 4
_STEM = 4
_CALCULATIONS = (exp.Sum, exp.Avg, exp.Add, exp.Sub, exp.Mul, exp.Div)


def rows_touched(query: str, result: list[Any], variables: Mapping[str, Any], task: str) -> Rows | None:
    """With the rows nearest to the task, so that a wrong condition does not hide the right row."""
    tables = tables_in(variables, tables_named(query))
    query = with_plain_names(query, {name for table in tables for name in table.columns})
    if not tables or not isinstance(tree := tree_of(query), exp.Query):
        return None
    used, ordered = {column.name.lower() for column in tree.find_all(exp.Column)}, uses_in(query).ordered
    needs_all = bool(tree.find(exp.Count, exp.Group))
    takes_an_end = bool(tree.find(exp.Order, exp.Max, exp.Min)) and not tree.find(exp.Offset)
    is_ranking = takes_an_end and bool(ordered) and not needs_all and len(result) == 1
    rows = Rows(text="", columns=[], are_enough=not any(each.find(*_CALCULATIONS) for each in tree.selects))
    for table in tables:
        # If none passes, the first ones show whether the conditions fit the table.
        positions = set(_positions(tree, table, tables)) or set(range(1, len(table.rows) + 1)[:_MOST_ROWS])
        rows.are_enough &= not (tree.find(exp.Count) and len(positions) > _MOST_COUNTED)
        if is_ranking or len(positions) > _MOST_ROWS:
            rows.are_enough &= bool(ordered) and not needs_all
            positions = _ends(table, positions, ordered) | _holding(table, result)
        shown = sorted(
            positions | {index + 1 for index in rows_near(table.rows, task, first_rows=0 if is_ranking else 1)}
        )
        columns = {name: [table.columns[name][row - 1] for row in shown] for name in _columns(table, used, task)}
        lines = [list(columns), *(map(short, row) for row in zip(*columns.values(), strict=True))]
        rows.text += "".join(f"{' | '.join(line)}\n" for line in lines)
        rows.columns += [[name, cells] for name, cells in columns.items()]
    return rows


def _positions(tree: Any, table: Table, tables: list[Table]) -> Iterator[int]:
    """Of the rows that pass the conditions of the query or of one of its parts."""
    for source in tree.find_all(exp.Table):
        if source.name.lower() == table.name and source.parent_select:
            part = source.parent_select.select(exp.column(table.position, source.alias_or_name), append=False)
            for clause in ("distinct", "group", "having", "order", "limit", "offset"):
                part.set(clause, None)
            with suppress(sqlite3.Error):  # The part makes sense only inside the whole.
                yield from (row for (row,) in rows_of(part.sql("sqlite"), tables) if row)


def _ends(table: Table, positions: set[int], ordered: list[str]) -> set[int]:
    """The first and last of them, in each order that the query uses."""
    among, ends = ", ".join(map(str, positions)), set[int]()
    for name in [name for name in ordered if name in table.columns] or [table.position]:
        query = f"SELECT {table.position} FROM {table.name} WHERE {table.position} IN ({among}) AND {name} NOT NULL"
        in_order = [row for (row,) in rows_of(f"{query} ORDER BY {name}", [table])]
        ends.update(in_order[:1], in_order[-1:])
    return ends


def _holding(table: Table, result: list[Any]) -> set[int]:
    """For each text of the result, the first row that has it."""
    values = (value for row in result for value in (row if isinstance(row, tuple) else [row]))
    texts = [value for value in values if isinstance(value, str)]
    return {cells.index(text) + 1 for text in texts for cells in table.columns.values() if text in cells}


def _columns(table: Table, used: set[str], task: str) -> list[str]:
    """Those that the query or the task names, and the first of text, which most often says what a row is."""
    # A small model would give a row's position in place of a count.
    names = [name for name in table.columns if name != table.position or name in used]
    if len(table.columns) <= _FEW_COLUMNS + 1:
        return names
    label = next((name for name in names if any(isinstance(cell, str) for cell in table.columns[name])), "")
    stems = {word[:_STEM] for word in words_of(task)}
    named = {name for name in names if not stems.isdisjoint(word[:_STEM] for word in words_of(name))}
    return [name for name in names if name in {label, *used, *named}] or names
