"""Events as lines of JSON.

Prompts repeat most of their messages, so a journal spells each one out once. After that it is a number:
its position among the distinct messages so far.
The last message of a batch only numbers the reply's `data`, so it is null.
"""

import hashlib
import json
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, get_args

from repl_plan.chat import Message
from repl_plan.events import Recorded, Replied
from repl_plan.journal.migrations import Migrations
from repl_plan.prompt.direct import numbered

_TYPES = {kind.__name__: kind for kind in get_args(Recorded)}


class Codec:
    """Holds the messages of one journal and of those that it continues, so it must see every line, in order."""

    def __init__(self) -> None:
        self._numbers: dict[bytes, int] = {}
        self._read: list[Message] = []
        self._migrations = Migrations()

    def encode(self, event: Recorded) -> bytes:
        fields = {"type": type(event).__name__, **vars(event)}
        if isinstance(event, Replied) and len(event.data) > 1 and event.prompt[-1:] == (_asking_for(event.data),):
            fields["prompt"] = [*event.prompt[:-1], None]
        line = json.dumps(fields, ensure_ascii=False, default=self._plain)
        return line.encode(errors="backslashreplace") + b"\n"

    def decode(self, fields: dict[str, Any]) -> Recorded:
        """Raises `ValueError`, `LookupError` or `TypeError` if the line is not an event."""
        if "prompt" in fields:
            fields["prompt"] = [
                _asking_for(fields["data"]) if each is None else self._message(each) for each in fields["prompt"]
            ]
        for name, value in fields.get("settings", {}).items():
            if isinstance(value, list):  # JSON has no tuples.
                fields["settings"][name] = tuple(value)
        self._migrations.apply(fields)
        fields.pop("what", None)  # It follows from the other fields of a mark.
        event: Recorded = _validator(_TYPES[fields.pop("type")]).validate_python(fields)
        return event

    def _plain(self, value: object) -> object:
        if isinstance(value, Message) and (number := self._number(value)) is not None:
            return number
        return vars(value)

    def _message(self, written: int | dict[str, Any]) -> Message:
        if isinstance(written, int):
            return self._read[written]
        message = Message(**written)
        self._number(message)
        self._read.append(message)
        return message

    def _number(self, message: Message) -> int | None:
        """A known message's number. A new one is given the next."""
        digest = _digest(message.role, message.content)
        number = self._numbers.get(digest)
        self._numbers.setdefault(digest, len(self._numbers))
        return number


def _asking_for(data: Sequence[str]) -> Message:
    return Message("user", numbered(data))


@lru_cache(1_024)
def _digest(role: str, content: str) -> bytes:
    return hashlib.blake2b(repr((role, content)).encode(), digest_size=16).digest()


@cache
def _validator(kind: type) -> Any:
    from pydantic import TypeAdapter  # Only readers pay for the import.

    return TypeAdapter(kind)
