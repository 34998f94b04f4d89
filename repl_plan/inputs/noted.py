"""An input that carries its file, and what the user must be told, so that every way of starting a run has them."""

from collections.abc import Mapping
from dataclasses import dataclass

from repl_plan.events import Notice


@dataclass(frozen=True)
class Noted:
    value: object
    notice: Notice


@dataclass(frozen=True)
class FromFile:
    """It is the outermost wrapper."""

    value: object
    path: str
    """With its links resolved."""


def noted(value: object, text: str | None, *, is_warning: bool = False) -> object:
    return Noted(value, Notice(text=text, is_warning=is_warning)) if text else value


def without_notices(inputs: Mapping[str, object]) -> tuple[dict[str, object], list[Notice]]:
    """The bare values, and what is to be said of them."""
    values, notices = {}, []
    for name, value in inputs.items():
        if isinstance(value, FromFile):
            value = value.value
        while isinstance(value, Noted):
            notices.append(value.notice)
            value = value.value
        values[name] = value
    return values, notices


def source_files(inputs: Mapping[str, object]) -> list[str]:
    return [value.path for value in inputs.values() if isinstance(value, FromFile)]
