"""Where cells come from: the model, a skill, a person, a journal or a method."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from repl_plan.errors import ReplPlanError
from repl_plan.history import Origin
from repl_plan.runtime.repls import OpenCall


@dataclass(frozen=True)
class Draft:
    code: str
    origin: Origin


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


Gate = Callable[[OpenCall, Draft], Awaitable[str | None]]
"""Awaited before each cell, to pause or to confirm. A string refuses the cell, and gives the reason."""
