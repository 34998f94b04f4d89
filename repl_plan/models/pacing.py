"""Spacing out all the requests to one provider, once it has answered 429."""

from __future__ import annotations

import asyncio
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import monotonic
from typing import ClassVar
from weakref import WeakValueDictionary

from repl_plan.models.locks import LockPerLoop

# These balance when a quarter of requests are refused, so stray 429s that no rate explains slow nothing for long.
_SLOWER = 1.1
_FASTER = 0.97
_FIRST_INTERVAL = 0.01
_LONGEST_INTERVAL = 2.0
_MOST_SLOWDOWNS_IN_A_ROW = 12
"""Spacing does not help with a provider that serves nothing."""
LONG_WAIT = 2.0
"""A longer wait holds every request. Holding them for a shorter one would leave part of the allowance unused."""
_SECONDS_TO_REFUSE = 2.0
_SECONDS_BETWEEN_NOTICES = 60.0


class Pacer:
    _shared: ClassVar[WeakValueDictionary[str, Pacer]] = WeakValueDictionary()

    def __init__(self) -> None:
        self.served_at = -math.inf
        self._interval = 0.0
        self._slowdowns = 0
        self._sent_at = self._slowed_at = self._held_until = self._announced_at = -math.inf
        self._in_flight: list[float] = []
        self._queue = LockPerLoop()

    @classmethod
    def shared(cls, provider: str) -> Pacer:
        return cls._shared.setdefault(provider, cls())

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[float]:
        """Wait to send a request, and give the time of sending. A block that ends with no error was served."""
        async with self._queue():
            while (wait := max(self._sent_at + self._interval, self._held_until) - monotonic()) > 0:
                await asyncio.sleep(wait)
            sent_at = self._sent_at = monotonic()
        self._in_flight.append(sent_at)
        try:
            yield sent_at
        finally:
            self._in_flight.remove(sent_at)
        self.served_at, self._slowdowns = monotonic(), 0
        self._interval = self._interval * _FASTER if self._interval > _FIRST_INTERVAL / 2 else 0.0

    def has_served_since(self, moment: float) -> bool:
        """A request that has gone a while with no refusal is being served."""
        return self.served_at > moment or any(monotonic() - sent > _SECONDS_TO_REFUSE for sent in self._in_flight)

    def slow_down(self, sent_at: float, retry_after: float | None) -> bool:
        """Take in the 429 of a request sent at that time. Returns whether it is news to the user."""
        now = monotonic()
        # What was sent before the last slowdown says nothing of the present pace.
        if sent_at > self._slowed_at and self._slowdowns < _MOST_SLOWDOWNS_IN_A_ROW:
            self._interval = min(max(self._interval * _SLOWER, _FIRST_INTERVAL), _LONGEST_INTERVAL)
            self._slowed_at = now
            self._slowdowns += 1
        is_news = now - self._announced_at > _SECONDS_BETWEEN_NOTICES
        if retry_after and retry_after > LONG_WAIT:
            is_news |= now > self._held_until
            self._held_until = max(self._held_until, now + retry_after)
        if is_news:
            self._announced_at = now
        return is_news
