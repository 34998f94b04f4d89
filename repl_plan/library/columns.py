"""What `map` takes and gives: lists, Series, and tables whose columns are named after the parameters."""

from collections.abc import Mapping, Sequence
from typing import Any

from repl_plan._util.kinds import is_table
from repl_plan._util.text import one_line
from repl_plan.errors import UsageError
from repl_plan.library.declaration import Arguments, Declaration


def calls_from(declaration: Declaration, given: Sequence[Any]) -> list[Arguments]:
    if not given or any(isinstance(each, str | bytes) for each in given):
        raise UsageError("map takes a list of items for each parameter; for one text, call the function")
    if len(given) == 1 and (columns := _columns_for(declaration, given[0])):
        rows = zip(*columns.values(), strict=True)
        return [declaration.bound(**dict(zip(columns, row, strict=True))) for row in rows]
    lists = [each.to_dict("records") if _is_frame(each) else list(each) for each in given]
    if len(lengths := {len(each) for each in lists}) > 1:
        raise UsageError(f"map takes lists of one length, not of {min(lengths):,} and {max(lengths):,} items")
    if not are_aligned(given):
        raise UsageError("map pairs items by position, and these Series have different indexes; align them first")
    return [declaration.bound(*row) for row in zip(*lists, strict=True)]


def are_aligned(given: Sequence[Any]) -> bool:
    """Whether the tables among them all have one index."""
    indices = [each.index for each in given if is_table(each)]
    return all(index.equals(indices[0]) for index in indices)


def shaped_like(given: Sequence[Any], answers: list[Any], name: str) -> Any:
    """A Series with the index of a table that was given, or else the list."""
    if (table := next(filter(is_table, given), None)) is None:
        return answers
    import pandas as pd

    is_uniform = {type(each) for each in answers} in ({bool}, {int}, {float}, {str})
    return pd.Series(answers, index=table.index, name=name, dtype=None if is_uniform else object)


def _columns_for(declaration: Declaration, table: Any) -> dict[str, list[Any]] | None:
    """By parameter. None if the items are not to be taken from columns."""
    if not (_is_frame(table) or isinstance(table, Mapping)):
        return None
    parameters, names = declaration.signature.parameters, list(table.keys())
    if isinstance(table, Mapping) and not any(name in parameters or _is_column(table[name]) for name in names):
        return None  # Its keys are the items, as for the builtin.
    required = [name for name, each in parameters.items() if each.default is each.empty]
    if set(required) <= set(names) and (found := [name for name in parameters if name in names]):
        if repeated := [name for name in found if names.count(name) > 1]:
            raise UsageError(f"the table has several columns named {repeated[0]}")
        return {name: _items_of(table[name], name) for name in found}
    if len(required) == len(names) == 1 and _is_frame(table):
        return {required[0]: _items_of(table[names[0]], names[0])}
    if len(required) == 1 and _is_frame(table) and declaration.hints.get(required[0]) not in (str, str | None):
        return None  # It takes whole rows.
    missing = next((name for name in required if name not in names), "any parameter")
    known = one_line(", ".join(map(str, names)), 300)
    raise UsageError(f"{declaration.name} needs a column for {missing}, and there are {known}")


def _items_of(column: Any, name: object) -> list[Any]:
    if not _is_column(column):
        raise UsageError(f"map takes a dict of columns, and {name} is not a list")
    return list(column.tolist() if hasattr(column, "tolist") else column)


def _is_column(value: Any) -> bool:
    return hasattr(value, "__iter__") and not isinstance(value, str | Mapping)


def _is_frame(value: Any) -> bool:
    return is_table(value) and value.ndim == 2
