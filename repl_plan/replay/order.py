"""Keeping the items of a `parallel` in their recorded order.

The model's latency decided that order, and it shows wherever items share `random` or append to one list.
"""

import asyncio
from collections import defaultdict
from contextlib import suppress

from repl_plan import events
from repl_plan.kernel.client import Kernel
from repl_plan.replay.past import PastRun, key_of

_PATIENCE_SECONDS = 0.05


class RecordedOrder:
    """A listener. If all wait and none can go, as under another `--concurrency`, the order is given up."""

    def __init__(self, past: PastRun, kernel: Kernel) -> None:
        ordered = (event for event in past.history if key_of(event) and not isinstance(event, events.Marked))
        self._positions = {name: position for position, name in enumerate(dict.fromkeys(map(_name, ordered)))}
        self._next = 0
        self._came_early: set[int | None] = set()
        self._calls: defaultdict[int, asyncio.Event] = defaultdict(asyncio.Event)
        self._kernel = kernel

    async def wait_for(self, event: events.Recorded | None) -> None:
        """Until all that was recorded before that event has happened again; for None, the whole record."""
        position = self._positions[_name(event)] if event else len(self._positions)
        idle_at = None
        while self._next < position:
            with suppress(TimeoutError):
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await self._calls[position].wait()
            if not self._kernel.stepping and idle_at == self._next:
                self._next = len(self._positions)
            idle_at = None if self._kernel.stepping else self._next

    def __call__(self, event: events.Event) -> None:
        self._came_early.add(self._positions.get(_name(event)))
        while self._next in self._came_early:
            self._came_early.remove(self._next)
            self._next += 1
            if call := self._calls.pop(self._next, None):
                call.set()


def _name(event: events.Event) -> object:
    return type(event), key_of(event)
