"""Canned replies, for tests that run the real loop with no model."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from repl_plan._util.files import read_text
from repl_plan._util.folders import absolute
from repl_plan.chat import Reply, Request
from repl_plan.errors import ModelError, UsageError


class ScriptModel:
    """Gives each REPL, by name, its list of replies in order, or its one string every time."""

    sees_images = False

    def __init__(
        self, replies: Mapping[str, str | Sequence[str]], *, name: str = "script", context: int | None = None
    ) -> None:
        if not isinstance(replies, Mapping):
            raise UsageError(f"{name} must map REPL names to replies")
        for repl, entry in replies.items():
            if not isinstance(entry, Sequence) or not all(isinstance(reply, str) for reply in entry):
                raise UsageError(f"{name}: the replies for {repl!r} must be a string or a list of strings")
        self.name = name
        self.context = context or 8192
        self._replies = replies
        self._used: Counter[str] = Counter()

    @classmethod
    def from_file(cls, path: str | Path, *, context: int | None = None) -> Self:
        try:
            replies = json.loads(read_text(path))
        except json.JSONDecodeError as error:
            raise UsageError(
                f"{path} is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}"
            ) from None
        # An absolute path lets a run be resumed from another folder.
        return cls(replies, name=f"script:{absolute(path)}", context=context)

    async def start(self) -> None:
        """A script needs no setup."""

    async def complete(self, request: Request) -> Reply:
        name = "main" if request.purpose == "method" and request.subject not in self._replies else request.subject
        text = name if request.purpose == "description" else self._next_reply(name)
        if request.on_text:
            request.on_text(text)
        return Reply(text)

    def cost_of(self, reply: Reply) -> float | None:
        return None

    async def close(self) -> None:
        """A script holds no connection."""

    def _next_reply(self, repl: str) -> str:
        entry = self._replies.get(repl, ())
        if isinstance(entry, str):
            return entry
        used = self._used[repl]
        if used == len(entry):
            raise ModelError(f"the script ran out of replies for {repl!r} after {used}")
        self._used[repl] += 1
        return entry[used]
