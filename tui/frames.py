"""When to draw. Drawing shares a thread with the run, so the busier the run, the fewer the frames."""

import time

FRAME = 0.1
_DELAY_PER_EVENT = 0.02


class FramePacer:
    def __init__(self, events: int, longest_delay: float) -> None:
        self._events = events
        self._longest_delay = longest_delay
        self._next_frame = 0.0

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._next_frame

    def drew(self, events: int) -> None:
        """`events` counts all of the run's."""
        self._next_frame = time.monotonic() + min((events - self._events) * _DELAY_PER_EVENT, self._longest_delay)
        self._events = events
