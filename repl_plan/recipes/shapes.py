"""The shape of a recipe's answer: its kind and its names, without its data."""

import math
from collections.abc import Collection, Mapping
from typing import Any

from repl_plan.outputs.tables import as_table
from repl_plan.recipes.editing import problem_in_table
from repl_plan.values.tags import untag

_KINDS = {
    "nothing": "empty",
    "boolean": "true or false",
    "number": "a number",
    "text": "text",
    "list": "a list",
    "table": "a table",
    "record": "a record",
    "binary": "an image or bytes",
}


def shape_of(answer: Any, named: Collection[str] = ()) -> dict[str, Any]:
    """A key is a field or a sheet only if the code names it. Other keys may be data, so they are not kept."""
    shape: dict[str, Any] = {"kind": _kind(answer)}
    if table := as_table(answer):
        # A pivot's columns are data too.
        shape["columns"] = [name for name in table.columns if name in named]
    elif shape["kind"] == "record":
        shape["fields"] = {key: shape_of(value, named) for key, value in answer.items() if key in named}
    return {key: value for key, value in shape.items() if value}


def shape_difference(expected: Mapping[str, Any], answer: Any, place: str = "the answer") -> str | None:
    found = _kind(answer)
    kind = expected.get("kind", found)
    # A table with no rows arrives as an empty list, so an empty list may be either.
    if (kind == "table" and answer == []) or (kind == "list" and found == "table"):
        return None
    if kind not in (found, "nothing"):
        return f"{place} was {_KINDS[kind]}, and is now {_KINDS[found]}"
    if table := as_table(answer):
        for name in expected.get("columns", []):
            if name not in table.columns:
                return f"{place} no longer has the column {name}"
    if found == "record":
        for name, shape in expected.get("fields", {}).items():
            if name not in answer:
                return f"{place} no longer has {name}"
            if difference := shape_difference(shape, answer[name], f"{name} in {place}"):
                return difference
    return None


def problem_in(expected: object, place: str = "answer") -> str | None:
    """What is wrong with a shape that a person edited."""
    return problem_in_table(expected, place, _problem_in_key)


def _problem_in_key(key: object, value: object, place: str) -> str | None:
    if key == "kind":
        is_kind = isinstance(value, str) and value in _KINDS
        return None if is_kind else f"{place} must be one of {', '.join(_KINDS)}"
    if key == "columns":
        is_names = isinstance(value, list) and all(isinstance(name, str) for name in value)
        return None if is_names else f"{place} must be a list of names"
    if key != "fields":
        return f"{place} is not a known key"
    return problem_in_table(value, place, lambda _, part, its_place: problem_in(part, its_place))


def _kind(answer: Any) -> str:
    if answer is None or (isinstance(answer, float) and not math.isfinite(answer)):
        return "nothing"
    if isinstance(answer, bool):
        return "boolean"
    if isinstance(answer, int | float):
        return "number"
    if isinstance(answer, str):
        # This is how an answer's JSON spells a float that is not finite.
        return "nothing" if answer in ("nan", "inf", "-inf") else "text"
    if isinstance(answer, list):
        return "table" if as_table(answer) else "list"
    return "binary" if untag(answer) else "record"
