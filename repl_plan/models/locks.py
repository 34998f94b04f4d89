"""A lock for objects that outlive an event loop, as a model does when it serves one run after another."""

import asyncio


class LockPerLoop:
    def __init__(self) -> None:
        self._latest: tuple[asyncio.AbstractEventLoop, asyncio.Lock] | None = None

    def __call__(self) -> asyncio.Lock:
        loop, latest = asyncio.get_running_loop(), self._latest
        if latest is None or latest[0] is not loop:
            latest = self._latest = loop, asyncio.Lock()
        return latest[1]
