"""The tree on stderr, as it grows."""

import sys
from typing import Self

from repl_plan import events
from repl_plan.cli.display.brief import BriefTranscript
from repl_plan.result import Result


class Progress:
    """A listener. A terminal gets colours and a status line; anything else gets plain lines."""

    def __init__(self, *, plain: bool = False) -> None:
        self.result: Result | None = None
        self.is_live = sys.stderr.isatty() and not plain
        self._transcript = BriefTranscript(has_status_line=self.is_live)
        self._screen = None
        if self.is_live:
            from repl_plan.cli.display.screen import Screen

            self._screen = Screen(sys.stderr)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear_status()

    def clear_status(self) -> None:
        """Until the next reply."""
        if self._screen:
            self._screen.close()

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.RunFinished):
            self.result = event.result
        lines = self._transcript.lines(event)
        if self._screen:
            self._screen.update_status(event, self._transcript.batch)
            self._screen.show(lines)
        elif lines:
            print(*lines, sep="\n", file=sys.stderr, flush=True)
