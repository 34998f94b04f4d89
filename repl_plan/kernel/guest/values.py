"""How live objects leave the kernel: as JSON, or as a preview for the model."""

import dataclasses
import datetime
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
_LONGEST_HEADER = 4_000
_PLAIN_PREVIEW = 500

_MAX_DEPTH = 100
_MAX_INT_BITS = 14_000  # Python's JSON reader refuses an integer of more than 4,300 digits.


def to_json(value: Any, *, whole_objects: bool = False) -> Any:
    """Without `whole_objects`, a table or a pydantic model becomes its `repr`, which may leave most of it out."""
    return _Converter(sys.maxsize, sys.maxsize, whole_objects).convert(value)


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
    def __init__(self, values: int, characters: int, whole_objects: bool = False) -> None:
        self._whole_objects = whole_objects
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
        return self.convert(_as_data(value) if self._whole_objects else safe_repr(value))

    def _key(self, key: Any) -> str:
        return str(self.convert(key))

    def _while_room(self, items: Any) -> Any:
        return itertools.takewhile(lambda _: self._values_left > 0, items)


def _as_data(value: Any) -> Any:
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if is_table(value) and value.ndim == 1:
        return value.to_dict() if value.index.is_unique else list(value.items())
    if is_table(value):
        has_labels = any(value.index.names) or value.index.dtype.kind not in "iu"
        labelled = value.reset_index(allow_duplicates=True) if has_labels else value
        return labelled.to_dict("records") if labelled.columns.is_unique else labelled.to_dict("split")
    if is_model(value):
        return value.model_dump()
    return value.tolist() if is_pandas(value) and hasattr(value, "tolist") else safe_repr(value)


def _ordered(items: Set[Any]) -> list[Any]:
    try:
        return sorted(items)
    except TypeError:
        return sorted(items, key=safe_repr)


def safe_repr(value: Any) -> str:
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


def is_plain(preview: str, arguments: list[Any]) -> bool:
    """Whether a model can read the arguments from their preview. Every cut in one shows as dots."""
    dots = sum(each[:_PLAIN_PREVIEW].count("...") for each in arguments if isinstance(each, str))
    return len(preview) <= _PLAIN_PREVIEW and preview.count("...") == dots


def is_table(value: Any) -> bool:
    return is_pandas(value) and hasattr(value, "to_csv")


def is_pandas(value: Any) -> bool:
    return type(value).__module__.partition(".")[0] == "pandas"


def is_model(value: Any) -> bool:
    return hasattr(type(value), "__pydantic_fields__") and hasattr(value, "model_dump")


def size_of(value: Any) -> str:
    """Its type, and how much of it there is."""
    kind = type(value).__name__
    if is_table(value):
        types = value.dtypes.items() if value.ndim > 1 else [(value.name, value.dtype)]
        return f"{kind}, {counted(len(value), 'row')}; columns: {', '.join(f'{name!r} {each}' for name, each in types)}"
    if isinstance(value, str):
        return f"{kind}, {counted(len(value), 'character')}"
    return f"{kind}, {counted(len(value), 'item')}" if isinstance(value, list | tuple | dict | set) else kind


def preview_input(value: Any) -> str:
    """The start of a value, and its type and size."""
    if not isinstance(value, str):
        shown = _Preview(INPUT_PREVIEW * 3, items=12 if isinstance(value, dict) else 5).repr(value)
        return well_formed(f"{clip(shown, 800)}  # {size_of(value)}")
    header = value[:_LONGEST_HEADER].partition("\n")[0]
    is_wide_table = max(map(header.count, ",;\t|")) * 30 > len(header) > INPUT_PREVIEW // 2 and "\n" in value
    length = len(header) + INPUT_PREVIEW if is_wide_table else INPUT_PREVIEW
    lines = counted(value.count("\n") + (not value.endswith("\n")), "line")
    rest = f"... ({len(value):,} characters in all)" if len(value) > _LONGEST_HEADER else "..." * (len(value) > length)
    return well_formed(f"{value[:length]!r}{rest}  # {type(value).__name__}, {lines}")
