"""What a function's annotations say: which classes it takes, and in what form its result reaches a cell."""

import dataclasses
import datetime
import inspect
import sys
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from types import NoneType, SimpleNamespace, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints
from uuid import UUID

from repl_plan._util.kinds import library_of
from repl_plan.tools.schemas import type_text
from repl_plan.values.encoding import encode_plain

_ARRIVES_AS: dict[type, str] = {
    NoneType: "None",
    **{kind: kind.__name__ for kind in (bool, int, float, str)},
    bytes: "str | bytes",
    datetime.datetime: "str (date-time)",
    datetime.date: "str (date)",
    datetime.time: "str (time)",
    datetime.timedelta: "str (duration)",
    Decimal: "str (decimal)",
    PurePath: "str (path)",
    UUID: "str (uuid)",
}
_OF_LIBRARIES = {"DataFrame": "list[dict]", "Series": "list | dict", "ndarray": "list", "Image": "Image"}


def resolved(annotation: Any, owner: Any) -> Any:
    """As a type, also when it was written as text. `Any` if it names something that the owner's module lacks."""
    names = getattr(inspect.unwrap(owner), "__globals__", None) or getattr(
        sys.modules.get(getattr(owner, "__module__", "")), "__dict__", {}
    )
    try:
        hint = get_type_hints(SimpleNamespace(__annotations__={"hint": annotation}), names)["hint"]
    except Exception:
        return Any
    return Any if hint is inspect.Parameter.empty else hint


def classes_in(hints: Iterable[Any]) -> list[type]:
    """The models, dataclasses and enums that these types name, and those that their fields name."""
    found: list[type] = []
    for hint in (pending := list(hints)):
        pending += get_args(hint)
        kind = get_origin(hint) or hint
        if isinstance(kind, type) and kind not in found and (issubclass(kind, Enum) or _is_record(kind)):
            found.append(kind)
            pending += (resolved(each.annotation, kind) for each in fields_of(kind))
    return found


def fields_of(kind: type) -> list[inspect.Parameter]:
    """Those that its constructor takes."""
    parameters = () if issubclass(kind, Enum) else inspect.signature(kind).parameters.values()
    return [each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def takes_list(hint: Any) -> bool:
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint]
    return {get_origin(each) or each for each in options} - {NoneType} == {list}


def arrives_as(hint: Any, outer: tuple[type, ...] = ()) -> str:
    """The plain data that a value of this type becomes. `outer` are the classes that hold it."""
    kind, arguments = get_origin(hint) or hint, [each for each in get_args(hint) if each is not ...]

    def any_of(hints: Iterable[Any]) -> str:
        return " | ".join(dict.fromkeys(arrives_as(each, outer) for each in hints))

    if kind in (Union, UnionType):
        return any_of(arguments)
    if kind is Literal:
        return f"Literal{encode_plain(arguments)}"
    if hasattr(kind, "__supertype__"):  # A NewType.
        return arrives_as(kind.__supertype__, outer)
    if not isinstance(kind, type):
        return "Any"
    if issubclass(kind, Enum):
        return f"Literal{encode_plain(list(kind))}"
    if kind in outer:
        return "dict"
    if hasattr(kind, "model_json_schema"):
        return _model_text(kind)
    if dataclasses.is_dataclass(kind) or hasattr(kind, "__total__"):  # The latter is a TypedDict.
        fields = (f"{name!r}: {arrives_as(each, (*outer, kind))}" for name, each in _stored_fields(kind))
        return "{" + ", ".join(fields) + "}"
    if plain := next((text for base, text in _ARRIVES_AS.items() if issubclass(kind, base)), None):
        return plain
    if library_of(kind) in ("pandas", "polars", "numpy", "PIL"):
        return _OF_LIBRARIES.get(kind.__name__, "Any")
    if issubclass(kind, Mapping):
        return f"dict[str, {any_of(arguments[1:])}]" if arguments[1:] else "dict"
    if issubclass(kind, tuple) and arguments and ... not in get_args(hint):
        return f"[{', '.join(arrives_as(each, outer) for each in arguments)}]"
    if issubclass(kind, Iterable):
        return f"list[{any_of(arguments[:1])}]" if arguments else "list"
    return "Any"


def _is_record(kind: type) -> bool:
    is_named_tuple = issubclass(kind, tuple) and hasattr(kind, "_fields")
    return dataclasses.is_dataclass(kind) or hasattr(kind, "model_validate") or is_named_tuple


def _stored_fields(kind: type) -> Iterator[tuple[str, Any]]:
    is_dataclass = dataclasses.is_dataclass(kind)
    annotations = {each.name: each.type for each in dataclasses.fields(kind)} if is_dataclass else kind.__annotations__
    return ((name, resolved(annotation, kind)) for name, annotation in annotations.items())


def _model_text(model: Any) -> str:
    try:
        return type_text(model.model_json_schema(mode="serialization"))
    except Exception:  # It holds a type such as a DataFrame.
        return "dict"
