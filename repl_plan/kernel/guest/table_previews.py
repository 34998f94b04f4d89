"""A table as a model needs it before its first cell: every column, what it holds, and rows from both ends."""

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from repl_plan._util.text import counted, one_line

_FIRST_ROWS = 3
_MOST_COLUMNS_DESCRIBED = 30
_MOST_TABLES_DESCRIBED = 6
_FEW_VALUES = 8
_LONGEST_VALUE = 60
_LONGEST_ROW = 500


def preview_tables(name: str, tables: Mapping[Any, Any]) -> list[str]:
    lines = [f"{{...}}  # dict of {counted(len(tables), 'DataFrame')}"]
    for number, (key, table) in enumerate(tables.items()):
        first, *details = preview_table(table, in_detail=number < _MOST_TABLES_DESCRIBED)
        lines += [f"{name}[{key!r}] = {first}", *(f"  {line}" for line in details)]
    return lines


def preview_table(table: Any, *, in_detail: bool = True) -> list[str]:
    """The last row is shown since it is so often a total."""
    lines = [f"<pandas table>  # {type(table).__name__}, {counted(len(table), 'row')}"]
    if any(table.index.names) or table.index.dtype.kind not in "iu":
        lines.append(f"index {', '.join(map(repr, table.index.names))}: {row_of(table.index[:_FIRST_ROWS])}, ...")
    if in_detail and table.shape[1] <= _MOST_COLUMNS_DESCRIBED:
        lines += [f"column {name!r} {column.dtype}{_contents(column)}" for name, column in table.items()]
    else:
        lines.append(f"columns: {', '.join(f'{name!r} {dtype}' for name, dtype in table.dtypes.items())}")
    shown = {*range(min(_FIRST_ROWS, len(table))), len(table) - 1} if in_detail and len(table) else ()
    for number in sorted(shown):
        [row] = table.iloc[[number]].itertuples(index=False, name=None) if table.shape[1] else [()]
        lines.append(f"{'last row' if number >= _FIRST_ROWS else f'row {number}'}: {row_of(row)}")
    return lines


def row_of(values: Iterable[Any]) -> str:
    row = ", ".join(map(_short, values))
    return row if len(row) <= _LONGEST_ROW else f"{row[:_LONGEST_ROW]}..."


def _short(value: Any) -> str:
    if isinstance(value, str | bytes):
        return repr(value[:_LONGEST_VALUE]) + "..." * (len(value) > _LONGEST_VALUE)
    return one_line(str(value).removesuffix(" 00:00:00"), _LONGEST_VALUE)


def _contents(column: Any) -> str:
    present, facts = column.dropna(), []
    if missing := len(column) - len(present):
        facts.append(f"{missing:,} empty")
    with suppress(Exception):  # Lists, for one, can be neither counted nor ordered.
        facts += [_values(present)] if len(present) else []
    return f": {'; '.join(facts)}" if facts else ""


def _values(column: Any) -> str:
    if column.dtype.kind in "iufmM":
        return f"from {_short(column.min())} to {_short(column.max())}"
    if column.dtype == object and (kinds := Counter(map(type, column))).keys() != {str}:
        examples = {kind: next(each for each in column if type(each) is kind) for kind in kinds}
        return ", ".join(f"{count:,} {kind.__name__} such as {_short(examples[kind])}" for kind, count in kinds.items())
    distinct = column.unique()
    return f"values {row_of(distinct)}" if len(distinct) <= _FEW_VALUES else f"{len(distinct):,} different values"
