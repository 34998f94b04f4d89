"""Where cells come from: the model, a skill, a person, a journal or a method."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Protocol

from repl_plan.errors import ReplPlanError
from repl_plan.events import Origin
from repl_plan.runtime.repls import OpenCall


@dataclass(frozen=True)
class Draft:
    code: str
    origin: Origin
    refusal: str | None = None
    """Record the cell with this as its error, and do not run it."""
    replayed: bool = False


class Source(Protocol):
    async def describe(self, name: str, arguments: str, caller: OpenCall) -> str:
        """What a new child is for. The caller's last cell is the one that called it."""

    async def next_cell(self, call: OpenCall) -> Draft:
        """The call's next cell, or raise `GiveUp`."""


class NoSource:
    """Stands in for the model in a run that has none."""

    async def describe(self, name: str, arguments: str, caller: OpenCall) -> str:
        return name

    async def next_cell(self, call: OpenCall) -> Draft:
        raise ReplPlanError(f"{call.repl} needs another cell, and this run has no model")


Gate = Callable[[str, str], Awaitable[bool]]
"""Awaited before each new cell and tool call, with where it is and its code. False refuses it."""

Review = Callable[[OpenCall, Any], Awaitable[str | None]]
"""Judges an answer of `main`. A string rejects it, and gives the reason."""
