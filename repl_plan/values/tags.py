"""A type that JSON lacks crosses as an object with one key, which names it: `{"__date__": "2030-01-02"}`."""

from dataclasses import dataclass
from typing import Any

KINDS = frozenset(
    (
        *("int", "float", "complex", "Decimal", "Fraction", "bytes", "Path", "UUID"),
        *("date", "time", "datetime", "timedelta", "Timestamp"),
        *("tuple", "set", "frozenset", "dict", "enum", "record"),
        *("array", "Series", "DataFrame", "image"),
    )
)
_KIND_BY_KEY = {f"__{kind}__": kind for kind in KINDS}


@dataclass(frozen=True)
class Tagged:
    """A value that is encoded already, such as a server's image, which the host has no need to open."""

    kind: str
    content: Any


def tag(kind: str, content: Any) -> dict[str, Any]:
    return {f"__{kind}__": content}


def untag(data: Any) -> Tagged | None:
    if isinstance(data, dict) and len(data) == 1:
        [(key, content)] = data.items()
        if key in _KIND_BY_KEY:
            return Tagged(_KIND_BY_KEY[key], content)
    return None


def as_python(data: Any) -> str:
    """For people: the whole value, much as Python shows it. Nothing is built."""
    match untag(data) or data:
        case Tagged("record", [str(name), dict(fields)]):
            return as_call(name, [], fields)
        case Tagged("enum", [str(name), str(member), value]):
            return f"<{name}.{member}: {as_python(value)}>"
        case Tagged(kind, content):
            return f"{kind}({as_python(content)})"
        case dict():
            return "{" + ", ".join(f"{key!r}: {as_python(item)}" for key, item in data.items()) + "}"
        case list():
            return f"[{', '.join(map(as_python, data))}]"
    return repr(data)


def as_call(name: str, args: list[Any], kwargs: dict[str, Any]) -> str:
    arguments = [*map(as_python, args), *(f"{key}={as_python(value)}" for key, value in kwargs.items())]
    return f"{name}({', '.join(arguments)})"
