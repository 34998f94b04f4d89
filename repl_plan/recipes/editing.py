"""Finding what is wrong in a table of a header, which a person may have edited."""

from collections.abc import Callable, Mapping
from typing import Any

Check = Callable[[str, Any, str], str | None]
"""Gives what is wrong with a key and its value. The third argument names their place."""


def problem_in_table(table: object, place: str, check: Check) -> str | None:
    if not isinstance(table, Mapping):
        return f"{place} must be a table of keys"
    for key, value in table.items():
        if problem := check(key, value, f"{place}.{key}"):
            return problem
    return None
