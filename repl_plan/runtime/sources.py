"""Where cells come from: the model, a skill, a person, a journal or a method."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from repl_plan.events import CellStarted, Origin
from repl_plan.kernel.protocol import RULES
from repl_plan.runtime.repls import OpenCall

if TYPE_CHECKING:
    from repl_plan.runtime.tree import Tree


@dataclass(frozen=True)
class Draft:
    code: str
    origin: Origin
    refusal: str | None = None
    """Record the cell with this as its error, and do not run it."""
    replayed: bool = False
    prose: str = ""
    rules: int = RULES

    @classmethod
    def recorded(cls, cell: CellStarted) -> "Draft":
        return cls(cell.code, cell.origin, cell.refusal, replayed=True, prose=cell.prose, rules=cell.rules)


class Source:
    """One link of a tree's chain. It returns None to leave the question to the links after it."""

    async def describe(self, tree: "Tree", caller: OpenCall, name: str, arguments: str) -> str | None:
        """What a new child is for. The caller's last cell is the one that called it."""
        return None

    async def next_cell(self, tree: "Tree", call: OpenCall) -> Draft | None:
        """The call's next cell. It may raise `GiveUp`."""
        return None


Gate = Callable[[str, str], Awaitable[bool]]
"""Awaited before each new cell and tool call, with where it is and its code. False refuses it."""

Review = Callable[[OpenCall, Any], Awaitable[str | None]]
"""Judges an answer of `main`. A string rejects it, and gives the reason."""
