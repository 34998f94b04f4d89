"""One run that this process drives."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, ExitStack

from repl_plan.journal.runs import find_run
from repl_plan.runtime.control import Control
from repl_plan.runtime.sources import Gate
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.job import Job
from repl_plan.session.sessions import run_job
from repl_plan.tools.ask_user import AskUser

from .feeds import LiveFeed


class LiveRun(LiveFeed):
    def __init__(self, opening: AbstractContextManager[Job], *, paused: bool = False) -> None:
        """Opens the job at once, so that a refusal comes before anything is shown."""
        super().__init__()
        self.control = Control(paused=paused)
        with ExitStack() as resources:
            self._job = resources.enter_context(opening)
            self._job.require_task()
            if self._job.rerun:  # Listeners hear only what is new.
                for event in self._job.rerun.past.history:
                    self.add(event)
                self.folder = find_run(self._job.rerun.past.header.run)
            self._resources = resources.pop_all()

    def start(self, confirm: Gate, ask: Callable[[str], Awaitable[str | None]]) -> asyncio.Task[None]:
        front = FrontEnd(listeners=[self._hear], stream=True, gate=confirm, control=self.control, ask_user=AskUser(ask))
        return self._start(self._run(front))

    async def _run(self, front: FrontEnd) -> None:
        with self._resources:
            await run_job(self._job, front)

    def _end(self, task: asyncio.Task[None]) -> None:
        self._resources.close()  # The task may have been cancelled before its first line.
        super()._end(task)
