"""A run that this process drives, on the app's own event loop."""

import asyncio
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.journal.runs import find_run
from repl_plan.result import Result
from repl_plan.runtime.control import Control
from repl_plan.runtime.sources import Gate
from repl_plan.session.job import Job
from repl_plan.session.runner import run_job

from .feeds import Feed
from .story import Story


class LiveRun(Feed):
    def __init__(self, opening: AbstractContextManager[Job], *, paused: bool = False) -> None:
        """Opens the job at once, so that a refusal comes before anything is shown."""
        super().__init__(Story())
        self.control = Control(paused=paused)
        self.result: Result | None = None
        self.failure: Exception | None = None
        self._task: asyncio.Task[None] | None = None
        with ExitStack() as resources:
            self._job = resources.enter_context(opening)
            if self._job.rerun:  # Listeners hear only what is new.
                self.story = Story(self._job.rerun.past.history)
                self.folder = find_run(self._job.rerun.past.header.run)
            self._resources = resources.pop_all()

    @property
    def held(self) -> Sequence[str]:
        return self.control.held

    @property
    def status(self) -> str:
        if not self.is_growing:
            return self.result.status if self.result else "failed" if self.failure else "interrupted"
        if self.control.paused:
            return "paused" if self.held else "pausing"
        return "running" if self.story.header else "starting"

    def start(self, ask: Gate) -> asyncio.Task[None]:
        job = self._job
        gate = ask if job.settings.confirm else job.gate
        job = replace(job, listeners=[*job.listeners, self._hear], stream=True, gate=gate, control=self.control)
        self.is_growing = True
        self._task = asyncio.create_task(self._run(job))
        self._task.add_done_callback(self._end)
        return self._task

    async def stop(self) -> None:
        """Returns once the journal is whole and the kernel is gone."""
        if self._task:
            if not self._task.cancelling():  # A second cancellation would cut the cleaning short.
                self._task.cancel()
            await asyncio.wait([self._task])

    async def _run(self, job: Job) -> None:
        try:
            with self._resources:
                await run_job(job)
        except Exception as error:
            self.failure = error
            self.error = str(error) if isinstance(error, ReplPlanError) else f"{type(error).__name__}: {error}"

    def _end(self, _: asyncio.Task[None]) -> None:
        self._resources.close()  # The task may have been cancelled before its first line.
        self.is_growing = False

    def _hear(self, event: events.Event) -> None:
        if isinstance(event, events.RunStarted):
            self.folder = find_run(event.run)
        elif isinstance(event, events.RunFinished):
            self.result = event.result
        self.story.add(event)
