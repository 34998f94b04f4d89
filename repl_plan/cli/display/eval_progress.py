"""An evaluation's progress on stderr: a line for each episode, and on a terminal a bar."""

import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.text import Text

from repl_plan import events
from repl_plan._util.text import counted, one_line, printable
from repl_plan.evaluate.results import Outcome


class EvalProgress:
    """Also a listener, which shows each distinct notice once."""

    def __init__(self, total: int, done: int) -> None:
        self._total, self._done, self._done_before = total, done, done
        self._started = time.monotonic()
        self._notices: set[str] = set()
        self._console = Console(stderr=True, soft_wrap=True)
        columns = BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}")
        live = self._console.is_terminal
        self._bar = Progress(*columns, console=self._console, transient=True, redirect_stdout=False, disable=not live)
        self._task = self._bar.add_task("", total=total, completed=done)

    def __enter__(self) -> Self:
        if self._done:
            self._say(f"continuing after {counted(self._done, 'episode')}")
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.Notice) and event.text not in self._notices:
            self._notices.add(event.text)
            self._say(event.text)

    def landed(self, outcome: Outcome) -> None:
        self._done += 1
        pace = (time.monotonic() - self._started) / (self._done - self._done_before)
        left = f"{timedelta(seconds=round(pace * (self._total - self._done)))} left"
        self._bar.update(self._task, completed=self._done, description=left)
        result = outcome.result
        where = "" if self._console.is_terminal else f"[{self._done}/{self._total}, {left}] "
        verdict = "won " if result.success else "lost"
        why = f" ({one_line(result.error)})" if result.error else ""
        self._say(f"{where}{verdict} seed {outcome.seed}, run {result.run}: {one_line(outcome.task, 60)}{why}")

    def _say(self, line: str) -> None:
        self._console.print(Text(printable(line)))
