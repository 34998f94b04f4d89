"""An input that carries what the user must be told about it, so that every way of starting a run tells them."""

from collections.abc import Mapping
from dataclasses import dataclass

from repl_plan.events import Notice


@dataclass(frozen=True)
class Noted:
    value: object
    notice: Notice


def noted(value: object, text: str | None, *, is_warning: bool = False) -> object:
    return Noted(value, Notice(text=text, is_warning=is_warning)) if text else value


def without_notices(inputs: Mapping[str, object]) -> tuple[dict[str, object], list[Notice]]:
    values, notices = {}, []
    for name, value in inputs.items():
        while isinstance(value, Noted):
            notices.append(value.notice)
            value = value.value
        values[name] = value
    return values, notices
