"""A tool's result on its way to the journal and the kernel."""

from typing import Any


def to_json(value: Any) -> Any:
    from pydantic_core import to_jsonable_python

    return to_jsonable_python(value, fallback=lambda other: other.tolist() if hasattr(other, "tolist") else repr(other))
