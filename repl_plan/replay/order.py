"""Keeping the items of a `parallel` in their recorded order.

The model's latency decided that order, and it shows wherever items share `random` or append to one list.
"""

import asyncio
from collections import defaultdict

from repl_plan import events
from repl_plan.journal.run_tree import RunTree, key_of
from repl_plan.kernel.client import Kernel

_PATIENCE_SECONDS = 0.05


class RecordedOrder:
    """A listener. If all wait and none can go, as under another `--concurrency`, the order is given up."""

    def __init__(self, past: RunTree, kernel: Kernel) -> None:
        ordered = (event for event in past.history if key_of(event) and not isinstance(event, events.Marked))
        self._positions = {name: position for position, name in enumerate(dict.fromkeys(map(_name, ordered)))}
        self._next = 0
        self._came_early: set[int | None] = set()
        self._calls: defaultdict[int, asyncio.Event] = defaultdict(asyncio.Event)
        self._kernel = kernel
        self._watch: asyncio.TimerHandle | None = None

    async def wait_for(self, event: events.Recorded | None) -> None:
        """Until all that was recorded before that event has happened again; for None, the whole record."""
        position = self._positions[_name(event)] if event else len(self._positions)
        if self._next < position:
            if self._watch is None:
                self._check_later(None)
            await self._calls[position].wait()

    def __call__(self, event: events.Event) -> None:
        self._came_early.add(self._positions.get(_name(event)))
        while self._next in self._came_early:
            self._came_early.remove(self._next)
            self._next += 1
            if call := self._calls.pop(self._next, None):
                call.set()

    def _check_later(self, idle_at: int | None) -> None:
        self._watch = asyncio.get_running_loop().call_later(_PATIENCE_SECONDS, self._check, idle_at)

    def _check(self, idle_at: int | None) -> None:
        self._watch = None
        if not self._kernel.stepping and idle_at == self._next:
            self._next = len(self._positions)
            for position in sorted(self._calls):
                self._calls.pop(position).set()
        elif self._calls:
            self._check_later(None if self._kernel.stepping else self._next)


def _name(event: events.Event) -> object:
    return type(event), key_of(event)
