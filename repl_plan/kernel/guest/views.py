"""A child's arguments as its model reads them: whole, and text as text."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from repl_plan._util.kinds import is_model, is_pandas, is_table
from repl_plan._util.text import counted, safe_repr, well_formed
from repl_plan.kernel.guest import values
from repl_plan.kernel.protocol import View

_SHORT_TEXT = 200


def view_arguments(args: tuple[Any, ...], kwargs: dict[str, Any], limit: int) -> View:
    """At most about `limit` characters. Short arguments leave their share to the long ones."""
    named = [*((f"argument {number}", value) for number, value in enumerate(args, start=1)), *kwargs.items()]
    texts = {name: _text(value, limit + 1) for name, value in named}
    room = {}
    for left, name in zip(range(len(texts), 0, -1), sorted(texts, key=lambda name: len(texts[name])), strict=True):
        room[name] = min(len(texts[name]), limit // left)
        limit -= room[name]
    blocks = [_block(name, value, texts[name], room[name]) for name, value in named]
    return View(well_formed("\n".join(blocks)), is_whole=all(room[name] == len(texts[name]) for name in texts))


def _block(name: str, value: Any, text: str, room: int) -> str:
    if room == len(text) <= _SHORT_TEXT and not is_table(value):
        return f"{name} = {value!r}" if isinstance(value, str) else f"{name} = {text}"
    size = values.size_of(value)
    if room < len(text):
        unseen = f"{len(value) - room:,} more" if isinstance(value, str) else "the rest"
        size += f"; you see the first {counted(room, 'character')}, and NOT {unseen}"
    return f"<{name}: {size}>\n{text[:room]}\n</{name}>"


def _text(value: Any, limit: int) -> str:
    """Its first `limit` characters, at a cost that does not grow with the rest."""
    if isinstance(value, str):
        return value[:limit]
    pieces, length = [], 0
    for piece in _pieces(value, limit, ()):
        pieces.append(piece)
        if (length := length + len(piece)) >= limit:
            break
    return "".join(pieces)[:limit]


def _pieces(value: Any, limit: int, outer: tuple[int, ...]) -> Iterator[str]:
    inner = (*outer, id(value))
    if id(value) in outer:
        yield "<itself>"
    elif isinstance(value, str | bytes):
        yield repr(value[:limit])
    elif is_table(value):
        yield value.head(limit // 2).to_csv()
    elif (is_pandas(value) or type(value).__module__ == "numpy") and getattr(value, "shape", None):
        yield from _pieces(value[:limit].tolist(), limit, inner)
    elif is_model(value) or dataclasses.is_dataclass(type(value)):
        names = type(value).model_fields if is_model(value) else (each.name for each in dataclasses.fields(value))
        yield f"{type(value).__name__} with "
        yield from _pieces({name: getattr(value, name) for name in names}, limit, inner)
    elif isinstance(value, Mapping):
        yield "{"
        for number, (key, item) in enumerate(value.items()):
            yield f"{', ' * bool(number)}{key!r}: "
            yield from _pieces(item, limit, inner)
        yield "}"
    elif type(value) in (list, tuple):
        yield "[" if type(value) is list else "("
        for number, item in enumerate(value):
            yield "" if not number else ", " if outer or isinstance(item, int | float) else ",\n"
            yield from _pieces(item, limit, inner)
        yield "]" if type(value) is list else ")"
    else:
        yield safe_repr(value)
