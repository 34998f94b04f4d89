"""One run that this process drives."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace

from repl_plan.journal.runs import find_run
from repl_plan.runtime.control import Control
from repl_plan.runtime.sources import Gate
from repl_plan.session.job import Job
from repl_plan.session.runner import run_job
from repl_plan.tools.ask_user import AskUser

from .feeds import LiveFeed
from .story import Story


class LiveRun(LiveFeed):
    def __init__(self, opening: AbstractContextManager[Job], *, paused: bool = False) -> None:
        """Opens the job at once, so that a refusal comes before anything is shown."""
        super().__init__()
        self.control = Control(paused=paused)
        with ExitStack() as resources:
            self._job = resources.enter_context(opening)
            if self._job.rerun:  # Listeners hear only what is new.
                self.story = Story(self._job.rerun.past.history)
                self.folder = find_run(self._job.rerun.past.header.run)
            self._resources = resources.pop_all()

    def start(self, confirm: Gate, ask: Callable[[str], Awaitable[str | None]]) -> asyncio.Task[None]:
        job = self._job
        job = replace(job, listeners=[*job.listeners, self._hear], stream=True, control=self.control)
        job = replace(job, gate=confirm if job.settings.confirm else job.gate, ask_user=AskUser(ask))
        return self._start(self._run(job))

    async def _run(self, job: Job) -> None:
        with self._resources:
            await run_job(job)

    def _end(self, task: asyncio.Task[None]) -> None:
        self._resources.close()  # The task may have been cancelled before its first line.
        super()._end(task)
