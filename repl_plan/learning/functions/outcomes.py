"""A question to a function, and what can come of it."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from repl_plan.chat import Reply
from repl_plan.errors import Refusal
from repl_plan.prompt.direct import NEEDS_CODE, UNANSWERED
from repl_plan.prompt.replies import read_code, read_prose_beside_code
from repl_plan.runtime.sources import Draft, Given

Outcome = Given | Draft | Refusal | None
"""A draft is the first cell of a REPL, and None sends the call to one."""


@dataclass(eq=False, slots=True)
class Item:
    """One question, which equal calls may share."""

    key: str
    data: str
    outcome: asyncio.Future[Outcome] = field(default_factory=asyncio.Future)

    def settle(self, outcome: Outcome) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)


def outcomes_in(reply: Reply, values: Sequence[Any]) -> Iterator[tuple[int, Outcome]]:
    """By the index of the item, for those that the reply settles."""
    for index, value in enumerate(values):
        if value != UNANSWERED:
            yield index, None if value == NEEDS_CODE else Given(value, "direct")
        elif len(values) == 1 and (code := read_code(reply)):
            yield index, Draft(code, "model", prose=read_prose_beside_code(reply.text))
