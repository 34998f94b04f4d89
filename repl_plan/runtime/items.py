"""Running the items of a `parallel`, and letting their calls of a function wait for each other."""

import asyncio
import sys
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from repl_plan.settings import Settings

M = TypeVar("M")
T = TypeVar("T")

MOST_OPEN = 20_000
"""Items, each with a suspended cell. The classifier takes a larger batch in parts of this size."""
_OPEN_PER_REQUEST = 64

Serve = Callable[[list[M]], Coroutine[Any, Any, None]]

_current: ContextVar["Items | None"] = ContextVar("items", default=None)


@dataclass
class _Group:
    serve: Serve[Any]
    members: list[Any] = field(default_factory=list)


class Items:
    """A few items have a turn at once. One that only waits for an answer stands by, so that another can begin.

    A free turn goes to a new item before a waiting one. So when items begin does not depend on the model's speed, and
    a replay begins them at the same points.
    """

    def __init__(
        self, count: int, work: Callable[[int], Awaitable[None]], may_go_on: Callable[[], bool], settings: Settings
    ) -> None:
        self.count = count
        self._work = work
        self._may_go_on = may_go_on
        self._turns = 2 * settings.concurrency  # So that a request is ready whenever one lands.
        for_batches = settings.concurrency * max(_OPEN_PER_REQUEST, 2 * (settings.batch or 1))
        self._most_open = max(for_batches, MOST_OPEN if settings.agreement else 0)
        self._spare_turns = asyncio.Semaphore(0)
        self._begun = self._open = 0
        self._filling: dict[Hashable, _Group] = {}
        self._in_groups = Counter[Hashable]()
        self._tasks = asyncio.TaskGroup()

    async def run(self) -> None:
        """The first exception cancels the other items, and comes out bare."""
        task = asyncio.current_task()
        assert task
        cancellations = task.cancelling()
        try:
            async with self._tasks:
                for _ in range(self._turns):
                    self._pass_turn()
        except BaseExceptionGroup as errors:
            if sys.version_info < (3, 13) and task.cancelling() > cancellations:
                task.uncancel()  # The group leaves its own count behind, and a later timeout would not be known as one.
            raise errors.exceptions[0] from None

    @property
    def _has_more(self) -> bool:
        return self._begun < self.count and self._may_go_on()

    def _pass_turn(self) -> None:
        if self._has_more and self._open < self._most_open:
            self._tasks.create_task(self._run_item(self._begun))
            self._begun, self._open = self._begun + 1, self._open + 1
        else:
            self._spare_turns.release()
            self._close_stalled_groups()

    async def _run_item(self, index: int) -> None:
        _current.set(self)
        await self._work(index)
        self._open -= 1
        self._pass_turn()

    async def _stand_by(self, waiting: Awaitable[T]) -> T:
        self._pass_turn()
        result = await waiting
        await self._spare_turns.acquire()
        return result

    async def _join(self, key: Hashable, member: M, size: int, serve: Serve[M], outcome: Awaitable[T]) -> T:
        group = self._filling.setdefault(key, _Group(serve))
        group.members.append(member)
        self._in_groups[key] += 1
        if len(group.members) >= size:
            self._close(key)

        async def settled() -> T:
            result = await outcome
            self._in_groups[key] -= 1
            return result

        return await self._stand_by(settled())

    def _close_stalled_groups(self) -> None:
        """Those that no item is left to join."""
        filling = sum(len(group.members) for group in self._filling.values())
        for key, group in list(self._filling.items()):
            past_it = self._in_groups[key] - len(group.members) if not self._has_more else 0
            if filling + past_it == self._open:
                self._close(key)

    def _close(self, key: Hashable) -> None:
        group = self._filling.pop(key)
        self._tasks.create_task(group.serve(group.members))


def batch_size() -> int:
    """How many items the `parallel` around this call has; outside any, 0."""
    return items.count if (items := _current.get()) else 0


async def in_group(key: Hashable, member: M, size: int, serve: Serve[M], outcome: Awaitable[T]) -> T:
    """Have `serve` settle the outcome, with those of up to `size` members that other items bring under that key."""
    if items := _current.get():
        return await items._join(key, member, size, serve, outcome)
    await serve([member])
    return await outcome


async def standing_by(waiting: Awaitable[T]) -> T:
    return await (items._stand_by(waiting) if (items := _current.get()) else waiting)
