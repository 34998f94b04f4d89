"""Tagged JSON as live values. The host reads the kernel's with this, so the data never chooses what is imported."""

import base64
import datetime
import io
from collections.abc import Callable, Mapping
from decimal import Decimal
from enum import EnumType
from fractions import Fraction
from pathlib import Path
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from repl_plan.values import frames
from repl_plan.values.tags import untag

_IMAGE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")


def decode(data: Any, classes: Mapping[str, type] | None = None) -> Any:
    """A record or an enum becomes the one of `classes` that has its name; without one, a dict or the member's value."""
    if isinstance(data, list):
        return [decode(item, classes) for item in data]
    if not isinstance(data, dict):
        return data
    if not (tagged := untag(data)):
        return {key: decode(item, classes) for key, item in data.items()}
    if tagged.kind == "dict":
        return {_hashable(decode(key, classes)): decode(item, classes) for key, item in tagged.content}
    content = decode(tagged.content, classes)
    if tagged.kind in ("record", "enum"):
        name, *parts = content
        return (_record if tagged.kind == "record" else _member)((classes or {}).get(name), *parts)
    return _MAKERS[tagged.kind](content)


def _record(kind: Any, fields: dict[str, Any]) -> Any:
    if kind is None:
        return fields
    if hasattr(kind, "model_validate") and not kind.__pydantic_root_model__:
        return kind.model_validate(fields, by_alias=True, by_name=True)
    return kind(**fields)


def _member(kind: Any, name: str, value: Any) -> Any:
    if not isinstance(kind, EnumType):
        return value
    return kind[name] if name in kind.__members__ else kind(value)


def _hashable(key: Any) -> Any:
    """A frozen dataclass of the cell's own has become a dict."""
    return tuple(map(_hashable, key.values())) if isinstance(key, dict) else key


def _in_zone(parse: Callable[[str], Any], text: str) -> Any:
    moment, _, zone = text.removesuffix("]").partition("[")
    return parse(moment).astimezone(ZoneInfo(zone)) if zone else parse(moment)


def _timestamp(text: str) -> Any:
    import pandas as pd

    return _in_zone(pd.Timestamp, text)


def _timedelta(text: str) -> Any:
    from pydantic_core import SchemaValidator, core_schema

    return SchemaValidator(core_schema.timedelta_schema()).validate_python(text)


def _array(content: list[Any]) -> Any:
    import numpy as np

    dtype, items = content
    return np.array(items, dtype)


def _image(text: str) -> Any:
    """One that Pillow cannot read, such as an SVG, stays bytes."""
    from PIL import Image

    data = base64.b64decode(text)
    try:
        return Image.open(io.BytesIO(data), formats=_IMAGE_FORMATS)
    except OSError:
        return data


_MAKERS: dict[str, Callable[[Any], Any]] = {
    "int": lambda text: int(text, 16),
    "float": float,
    "complex": complex,
    "Decimal": Decimal,
    "Fraction": lambda text: Fraction(*map(int, text.split("/"))),
    "bytes": base64.b64decode,
    "Path": Path,
    "UUID": UUID,
    "date": datetime.date.fromisoformat,
    "time": datetime.time.fromisoformat,
    "datetime": lambda text: _in_zone(datetime.datetime.fromisoformat, text),
    "timedelta": _timedelta,
    "Timestamp": _timestamp,
    "tuple": tuple,
    "set": lambda items: set(map(_hashable, items)),
    "frozenset": lambda items: frozenset(map(_hashable, items)),
    "array": _array,
    "Series": frames.from_parts,
    "DataFrame": frames.from_parts,
    "image": _image,
}
