"""Asking again after failures that pass."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from time import monotonic

from repl_plan.chat import Reply
from repl_plan.errors import ModelError
from repl_plan.models.pacing import Pacer

ATTEMPTS = 10
"""When one attempt in five fails, this loses one request in ten million."""
FEW_ATTEMPTS = 3
"""For failures that are slow to find or that rarely pass: a deadline, a server that was never there."""
FIRST_WAIT = 0.25
LONGEST_WAIT = 8.0
LONGEST_RETRY_AFTER = 120.0


class TransientError(Exception):
    """This attempt failed, but another may not. The message is fit to show."""

    def __init__(
        self, message: str, *, retry_after: float | None = None, attempts: int = ATTEMPTS, advice: str = ""
    ) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.attempts = attempts
        self.advice = advice


class RateLimited(TransientError):
    """The provider has more requests than it allows."""


async def with_retries(attempt: Callable[[], Awaitable[Reply]], pacer: Pacer, notify: Callable[[str], None]) -> Reply:
    """The first reply that `attempt` gives, or `ModelError` once the attempts are spent."""
    failed = limited = 0
    limited_at = monotonic()
    while True:
        try:
            async with pacer.turn() as sent_at:
                return await attempt()
        except RateLimited as failure:
            limited = 1 if pacer.has_served_since(limited_at) else limited + 1
            limited_at = monotonic()
            # A provider that has served before gets long enough for a limit by the minute to lift.
            wait = _wait(failure, limited, ATTEMPTS * (2 if pacer.served_at > 0 else 1))
            if pacer.slow_down(sent_at, failure.retry_after):
                notify(f"{failure}; slowing all requests, and trying again in {wait:.1f} s")
        except TransientError as failure:
            failed += 1
            wait = _wait(failure, failed, failure.attempts)
            notify(f"{failure}; trying again in {wait:.1f} s")
        await asyncio.sleep(wait)


def _wait(failure: TransientError, made: int, attempts: int) -> float:
    advice = f"; {failure.advice}" if failure.advice else ""
    if made >= attempts:
        raise ModelError(f"{failure} (gave up after {made} attempts{advice})") from None
    wait = _backoff(made) if failure.retry_after is None else failure.retry_after
    if wait > LONGEST_RETRY_AFTER:
        raise ModelError(f"{failure} (the server asks for a wait of {wait:,.0f} s)") from None
    return wait


def _backoff(failures: int) -> float:
    # The jitter spreads parallel requests out. It must not draw on a seeded generator.
    return min(FIRST_WAIT * 2.0 ** (failures - 1), LONGEST_WAIT) * random.SystemRandom().uniform(0.5, 1)
