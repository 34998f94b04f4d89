"""Telling what a value is, without importing the library that made it."""

from typing import Any


def library_of(kind: type) -> str:
    return str(kind.__module__).partition(".")[0]


def is_pandas(value: Any) -> bool:
    return library_of(type(value)) == "pandas"


def is_table(value: Any) -> bool:
    """A DataFrame or a Series."""
    return is_pandas(value) and hasattr(value, "to_csv")


def is_picture(value: Any) -> bool:
    return library_of(type(value)) == "PIL" and hasattr(value, "thumbnail")


def is_model(value: Any) -> bool:
    return hasattr(type(value), "__pydantic_fields__") and hasattr(value, "model_dump")
