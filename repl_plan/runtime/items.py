"""Running the items of a `parallel`, and letting their calls of a function wait for each other."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Hashable, Iterable
from contextlib import asynccontextmanager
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
    """A few items run at once. One that only waits for an answer stands by, so that another can begin."""

    def __init__(self, count: int, settings: Settings) -> None:
        self.count = count
        # Twice as many as may ask the model, so that a request is ready whenever one lands.
        self._running = asyncio.Semaphore(2 * settings.concurrency)
        for_batches = settings.concurrency * max(_OPEN_PER_REQUEST, 2 * (settings.batch or 1))
        self._most_open = max(for_batches, MOST_OPEN if settings.agreement else 0)
        self._room = asyncio.Semaphore(self._most_open)
        self._open = 0
        self._has_begun_all = False
        self._filling: dict[Hashable, _Group] = {}
        self._in_groups = Counter[Hashable]()
        self._tasks = asyncio.TaskGroup()

    async def run(self, indices: Iterable[int], work: Callable[[int], Awaitable[None]]) -> None:
        """The first exception cancels the other items, and comes out bare."""
        try:
            async with self._tasks:
                remaining = iter(indices)
                while await self._room.acquire() and await self._running.acquire():
                    if (index := next(remaining, None)) is None:
                        break
                    self._open += 1
                    self._tasks.create_task(self._run_item(work, index))
                self._running.release()
                self._has_begun_all = True
                self._close_stalled_groups()
        except BaseExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _run_item(self, work: Callable[[int], Awaitable[None]], index: int) -> None:
        _current.set(self)
        await work(index)
        self._open -= 1
        self._running.release()
        self._room.release()
        self._close_stalled_groups()

    @asynccontextmanager
    async def _standing_by(self) -> AsyncIterator[None]:
        self._running.release()
        yield
        await self._running.acquire()

    async def _join(self, key: Hashable, member: M, size: int, serve: Serve[M], outcome: Awaitable[T]) -> T:
        group = self._filling.setdefault(key, _Group(serve))
        group.members.append(member)
        self._in_groups[key] += 1
        if len(group.members) >= size:
            self._close(key)
        self._close_stalled_groups()
        async with self._standing_by():
            try:
                return await outcome
            finally:
                self._in_groups[key] -= 1

    def _close_stalled_groups(self) -> None:
        """Those that no item is left to join."""
        if not (self._filling and (self._has_begun_all or self._open == self._most_open)):
            return
        filling = sum(len(group.members) for group in self._filling.values())
        for key, group in list(self._filling.items()):
            past_it = self._in_groups[key] - len(group.members) if self._has_begun_all else 0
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
    if (items := _current.get()) is None:
        return await waiting
    async with items._standing_by():
        return await waiting
