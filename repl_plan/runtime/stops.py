"""The ways in which work ends early."""


class GiveUp(Exception):
    """A source has no next cell. The call fails, and its caller gets a `SubtaskError`."""


class OutOfTurns(GiveUp):
    """In `main` this is a limit, not a failure: the run can go on with more."""


class LimitReached(Exception):
    """Ends the run, past any `except` in a cell."""


class EpisodeOver(Exception):
    """The environment ended the episode, and so the run."""


class Crash(Exception):
    """A cell cost us the kernel. Every call below `main` ends, and `main` goes on in a new one."""
