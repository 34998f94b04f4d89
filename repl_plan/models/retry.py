"""Asking again after failures that pass."""

import asyncio
import random
from collections.abc import Awaitable, Callable

from repl_plan.chat import Reply
from repl_plan.errors import ModelError

ATTEMPTS = 10
"""When one attempt in five fails, this loses one request in ten million."""
FEW_ATTEMPTS = 3
"""For failures that are slow to find or that rarely pass: a timeout, a server that was never there."""
FIRST_WAIT = 0.25
LONGEST_WAIT = 8.0
LONGEST_RETRY_AFTER = 120.0


class TransientError(Exception):
    """This attempt failed, but another may not. The message is fit to show."""

    def __init__(self, message: str, *, retry_after: float | None = None, attempts: int = ATTEMPTS) -> None:
        super().__init__(message)
        self.retry_after = retry_after
        self.attempts = attempts


async def with_retries(attempt: Callable[[], Awaitable[Reply]], notify: Callable[[str], None]) -> Reply:
    """The first reply that `attempt` gives, or `ModelError` once the attempts are spent."""
    made = 0
    while True:
        made += 1
        try:
            return await attempt()
        except TransientError as failure:
            if made >= failure.attempts:
                raise ModelError(f"{failure} (gave up after {made} attempts)") from None
            wait = _backoff(made) if failure.retry_after is None else failure.retry_after
            if wait > LONGEST_RETRY_AFTER:
                raise ModelError(f"{failure} (the server asks for a wait of {wait:,.0f} s)") from None
            notify(f"{failure}; trying again in {wait:.1f} s")
        await asyncio.sleep(wait)


def _backoff(failures: int) -> float:
    # The jitter spreads parallel requests out. It must not draw on a seeded generator.
    return min(FIRST_WAIT * 2.0 ** (failures - 1), LONGEST_WAIT) * random.SystemRandom().uniform(0.5, 1)
