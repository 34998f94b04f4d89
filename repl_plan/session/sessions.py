"""The one way to run jobs, for the command line, the TUI, Python and the magic alike."""

from collections.abc import Callable, Collection, Mapping
from contextlib import aclosing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from repl_plan.errors import UsageError
from repl_plan.kernel.client import KernelLost
from repl_plan.kernel.protocol import MAIN
from repl_plan.models.specs import load_model
from repl_plan.result import Result
from repl_plan.session import recipe_jobs
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.job import Job
from repl_plan.session.runner import Runner
from repl_plan.settings import Settings, for_another_model, provider_of


async def run_job(job: Job, front: FrontEnd | None = None) -> Result:
    """A session of one run."""
    async with aclosing(OpenSession(job)) as session:
        return await session.run(job, front or FrontEnd())


class OpenSession:
    """Runs that share one kernel. Nothing is started, or downloaded, until the first."""

    def __init__(self, job: Job) -> None:
        self.job = job
        """What its tasks have in common: the start, the folder, the models, the tools and the settings."""
        self._runner = Runner()

    @property
    def has_run(self) -> bool:
        return self._runner.has_run

    def job_for(self, task: str | None, inputs: Mapping[str, Any]) -> Job:
        """One more task."""
        return replace(self.job, task=task, inputs=inputs)

    async def like(self, folder: Path, job: Job, given: Collection[str], notify: Callable[[str], None]) -> Job:
        """That task, by the recipe of the run in that folder. `given` names the settings that the user chose."""
        job = await recipe_jobs.like(
            folder, job, [*given, "domain"] if self.has_run else given, notify, self._runner.input_names
        )
        self.job = replace(self.job, settings=replace(self.job.settings, domain=job.settings.domain))
        return job

    async def run(self, job: Job, front: FrontEnd) -> Result:
        """The first starts as its job says, and each later one is a follow-up."""
        return await self._runner.run(job, front)

    @cached_property
    def model_name(self) -> str:
        """A spec that is wrong is refused here."""
        return _name_of_model(self.job)

    def use_model(self, spec: str) -> None:
        """From the next task on. The variables stay."""
        values = vars(self.job.settings)
        if provider_of(spec) != provider_of(self.model_name):
            values = for_another_model(values, self.model_name)
        elif spec != self.model_name:
            values = values | {"price": None}
        job = replace(self.job, model=spec, settings=Settings.from_keywords(values))
        self.job, self.model_name = job, _name_of_model(job)

    async def variables(self) -> dict[str, str]:
        """A preview of each of those of `main`."""
        resources = self._runner.resources
        if not (resources and resources.repls.main.calls):
            raise UsageError("no kernel is running; the next message starts one, with any variables from before")
        try:
            return await resources.kernel.variables(MAIN)
        except KernelLost as reason:
            raise UsageError(f"the kernel was lost: {reason}") from None

    async def aclose(self) -> None:
        await self._runner.aclose()


def _name_of_model(job: Job) -> str:
    return load_model(job.model, base_url=job.settings.base_url, notify=lambda _: None).name
