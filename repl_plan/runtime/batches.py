"""A large `parallel` over a function: its calls leave the kernel once, and their answers return once."""

import asyncio
import hashlib
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from repl_plan import events
from repl_plan.kernel import protocol
from repl_plan.prompt.history import Description
from repl_plan.runtime.contracts import contract_of
from repl_plan.runtime.items import MOST_OPEN
from repl_plan.runtime.repls import OpenCall

if TYPE_CHECKING:
    from repl_plan.runtime.sources import Given
    from repl_plan.runtime.tree import Tree

LARGEST_SHOWN_WHOLE = 100
"""In a `parallel` up to this size every call has a REPL, which a person can look into and fork."""

_SHOWN_OF_A_LARGER = 5
_SECONDS_BETWEEN_REPORTS = 0.2


@dataclass(kw_only=True)
class Batch:
    """Up to `MOST_OPEN` calls. A call that gets no answer here opens a REPL."""

    caller: OpenCall
    path: str
    """How the paths of its items begin."""
    start: int
    total: int
    """Of the whole `parallel`."""
    name: str
    contract: str
    description: Description
    signature: protocol.Signature
    data: list[str | None]
    """Each call's arguments as JSON, if they are short and plain."""
    answers: dict[int, "Given"] = field(default_factory=dict)
    count_settled: Callable[[], int] = int
    """Beside `answers`, for the progress line."""

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.data).encode()).hexdigest()[:32]

    def is_shown(self, index: int) -> bool:
        return self.start + index < _SHOWN_OF_A_LARGER


async def answer_in_batches(
    tree: "Tree", caller: OpenCall, path: str, need: protocol.NeedsParallel, report: Callable[[int], None]
) -> list[int]:
    """Returns the items that are left. `report` is told how many are done."""
    left: list[int] = []
    for start in range(0, need.count, MOST_OPEN):
        if not (batch := await _take(tree, caller, path, need, start)):
            return [*left, *range(start, need.count)]
        done = start - len(left)
        await _with_reports(tree, batch, lambda count: report(done + count))  # noqa: B023
        left += await _deliver(tree, need.ticket, batch)
        report(start + len(batch.data) - len(left))
    return left


async def _take(tree: "Tree", caller: OpenCall, path: str, need: protocol.NeedsParallel, start: int) -> Batch | None:
    """None unless the `parallel` is over a function itself."""
    calls = await tree.kernel.calls(need.ticket, start, start + MOST_OPEN)
    if calls is None:
        return None
    first = protocol.NeedsChild(
        calls.name, need.ticket, calls.preview, description=calls.description, returns=calls.returns
    )
    description = await tree.describe(caller, first)
    if not (returns := description.returns):
        return None
    description = description.in_tasks(tree.repls.tasks)
    return Batch(
        caller=caller,
        path=path,
        start=start,
        total=need.count,
        name=calls.name,
        contract=contract_of(calls.name, description, tree.settings.instructions) or "",
        description=description,
        signature=await tree.kernel.signature(need.ticket, returns),
        data=calls.data,
    )


async def _with_reports(tree: "Tree", batch: Batch, report: Callable[[int], None]) -> None:
    async def keep_reporting() -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_REPORTS)
            report(min(len(batch.answers) + batch.count_settled(), len(batch.data) - 1))

    reporting = asyncio.create_task(keep_reporting())
    try:
        for source in tree.sources:
            if await source.answer_batch(tree, batch):
                return
    finally:
        reporting.cancel()


async def _deliver(tree: "Tree", ticket: int, batch: Batch) -> list[int]:
    """Returns the items that got no answer, or one that did not fit."""
    answers = {index: batch.answers[index] for index in sorted(batch.answers) if not batch.is_shown(index)}
    places, values = [batch.start + index for index in answers], [given.value for given in answers.values()]
    for misfit in await tree.kernel.give_answers(ticket, places, values, batch.description.returns or ""):
        del answers[misfit - batch.start]
    origins = Counter(given.origin for given in answers.values())
    for origin, count in origins.items():
        tree.repls.count_served(origin, count)
    left = [index for index in range(len(batch.data)) if index not in answers]
    is_kept = list(batch.description.tasks) != tree.repls.tasks
    tree.emit(
        events.Batched(
            **batch.caller.place,
            batch=batch.path,
            start=batch.start,
            name=batch.name,
            description=batch.description.text,
            returns=batch.description.returns or "",
            tasks=batch.description.tasks if is_kept else (),
            digest=batch.digest,
            left=left,
            values=[given.value for given in answers.values()],
            origins=dict(origins),
        )
    )
    return [batch.start + index for index in left]
