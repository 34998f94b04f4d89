"""How live objects leave the kernel: as JSON, or as a preview for the model."""

import dataclasses
import itertools
import math
import reprlib
import sys
from collections.abc import Mapping, MappingView, Set
from enum import Enum
from typing import Any

from repl_plan._util.text import clip, counted, well_formed

ARGUMENTS_PREVIEW = 2_000
INPUT_PREVIEW = 240

_MAX_DEPTH = 100
_MAX_INT_BITS = 14_000  # Python's JSON reader refuses an integer of more than 4,300 digits.


def to_json(value: Any) -> Any:
    return _Converter(values=sys.maxsize, characters=sys.maxsize).convert(value)


def to_bounded_json(value: Any) -> Any:
    """Enough of a value to show it and to compare it, whatever its size."""
    return _Converter(values=200, characters=2_000).convert(value)


def is_exact(value: Any, converted: Any) -> bool:
    """Whether converting left the value as it was, types included."""
    if type(value) is not type(converted):
        return False
    if isinstance(value, dict):
        return list(value) == list(converted) and all(map(is_exact, value.values(), converted.values()))
    if isinstance(value, list):
        return len(value) == len(converted) and all(map(is_exact, value, converted))
    return bool(value == converted)


class _Converter:
    def __init__(self, values: int, characters: int) -> None:
        self._values_left = values
        self._characters = characters
        self._path: set[int] = set()

    def convert(self, value: Any) -> Any:
        self._values_left -= 1
        match value:
            case None | bool():
                return value
            case Enum():
                return self.convert(value.value)
            case int():
                return int(value) if value.bit_length() <= _MAX_INT_BITS else self.convert(str(value))
            case float():
                return float(value) if math.isfinite(value) else repr(float(value))
            case str():
                return well_formed(clip(value, self._characters))
        if id(value) in self._path or len(self._path) > _MAX_DEPTH:
            return "..."
        self._path.add(id(value))
        converted = self._convert_object(value)
        self._path.remove(id(value))
        return converted

    def _convert_object(self, value: Any) -> Any:
        if isinstance(value, Mapping):
            return {self._key(key): self.convert(item) for key, item in self._while_room(value.items())}
        if isinstance(value, list | tuple | range | MappingView):
            return [self.convert(item) for item in self._while_room(value)]
        if isinstance(value, Set):
            return self.convert(_ordered(value))
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return self.convert({each.name: getattr(value, each.name) for each in dataclasses.fields(value)})
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            return self.convert((value[: max(self._values_left, 0)] if value.ndim else value).tolist())
        return self.convert(_repr(value))

    def _key(self, key: Any) -> str:
        return str(self.convert(key))

    def _while_room(self, items: Any) -> Any:
        return itertools.takewhile(lambda _: self._values_left > 0, items)


def _ordered(items: Set[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=_repr)


def _repr(value: Any) -> str:
    try:
        return repr(value)
    except Exception:
        return object.__repr__(value)


class _Preview(reprlib.Repr):
    def __init__(self, characters: int, items: int) -> None:
        super().__init__()
        self.maxlevel = 3
        self.maxstring = self.maxother = characters
        self.maxlist = self.maxtuple = self.maxset = self.maxdict = items

    repr_bytes = reprlib.Repr.repr_str

    def repr_dict(self, x: dict[Any, Any], level: int) -> str:
        """Unlike the base class, keep the order of the keys."""
        shown = itertools.islice(x.items(), self.maxdict if level > 0 else 0)
        pairs = [f"{self.repr1(key, level - 1)}: {self.repr1(item, level - 1)}" for key, item in shown]
        return "{" + ", ".join(pairs + ["..."] * (len(pairs) < len(x))) + "}"


def preview_arguments(args: tuple[Any, ...], kwargs: dict[str, Any]) -> str:
    show = _Preview(ARGUMENTS_PREVIEW // max(len(args) + len(kwargs), 1), items=30).repr
    parts = [*map(show, args), *(f"{name}={show(value)}" for name, value in kwargs.items())]
    return well_formed(clip(", ".join(parts), ARGUMENTS_PREVIEW + 200))


def preview_input(value: Any) -> str:
    """The start of a value, and its type and size."""
    if isinstance(value, str):
        shown = repr(value[:INPUT_PREVIEW]) + "..." * (len(value) > INPUT_PREVIEW)
        size = counted(value.count("\n") + (not value.endswith("\n")), "line")
    else:
        shown = clip(_Preview(INPUT_PREVIEW * 3, items=12 if isinstance(value, dict) else 5).repr(value), 800)
        size = counted(len(value), "item") if isinstance(value, list | tuple | dict | set) else ""
    return well_formed(f"{shown}  # {', '.join(filter(None, [type(value).__name__, size]))}")
