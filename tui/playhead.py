"""The moment of a run that is on show."""

from bisect import bisect_left, bisect_right

from .feeds import Feed

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 64, 256)
_STEPS_PER_SECOND = 2


class Playhead:
    """The position, and the speed of playback, in a run's timeline."""

    def __init__(self, feed: Feed) -> None:
        self.is_playing = False
        self.speed: float = 1
        self._feed = feed
        self._moment: int | None = None
        """None keeps up with the run as it grows."""
        self._steps_due = 0.0

    @property
    def moment(self) -> int:
        return self._feed.tree.now if self._moment is None else self._moment

    @property
    def is_at_end(self) -> bool:
        return self._moment is None

    @property
    def position(self) -> int:
        """How many of the feed's stops have passed."""
        return bisect_right(self._feed.stops, self.moment)

    def seek(self, position: int) -> None:
        stops = self._feed.stops
        if position >= len(stops):
            self._moment, self.is_playing = None, False
        else:
            self._moment = stops[max(position, 1) - 1] if stops else None

    def step(self, count: int) -> None:
        self.is_playing = False
        self.seek(self.position + count if count > 0 else bisect_left(self._feed.stops, self.moment) + 1 + count)

    def toggle(self) -> None:
        if self.is_at_end:
            self.seek(0)
        self.is_playing, self._steps_due = not (self.is_playing or self.is_at_end), 0

    def change_speed(self, notches: int) -> None:
        self.speed = SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)]

    def advance(self, seconds: float) -> None:
        if self.is_playing:
            steps, self._steps_due = divmod(self._steps_due + seconds * self.speed * _STEPS_PER_SECOND, 1)
            self.seek(self.position + int(steps))
