"""The rows and columns in an answer."""

import json
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Table:
    """Rows of JSON values, under column names. It has no names when the answer gave none."""

    columns: list[str]
    rows: list[list[Any]]


def as_table(answer: Any) -> Table | None:
    """The answer as a table, if it is one: a list of dicts, which is also how a DataFrame arrives."""
    if not answer or not _is_list_of(dict, answer):
        return None
    columns = list(dict.fromkeys(name for row in answer for name in row))
    return Table(columns, [[row.get(name) for name in columns] for row in answer]) if columns else None


def laid_out(answer: Any) -> Table:
    """Any answer in rows and columns, for a file that can hold nothing else."""
    if table := as_table(answer):
        return table
    if isinstance(answer, list):
        return Table([], answer if _is_list_of(list, answer) else [[item] for item in answer])
    if not isinstance(answer, dict):
        return Table([], [[answer]])
    values = list(answer.values())
    if _is_list_of(list, values) and len(set(map(len, values))) == 1 and values[0]:
        return Table(list(answer), [list(row) for row in zip(*values, strict=True)])
    if table := as_table(values):
        return Table(["key", *table.columns], [[key, *row] for key, row in zip(answer, table.rows, strict=True)])
    return Table(["key", "value"], [[key, value] for key, value in answer.items()])


def cell_text(value: Any) -> str:
    """Text as it is, nothing for a missing value, and anything else as JSON."""
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)
