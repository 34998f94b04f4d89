"""A session in which a person talks to `main`."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from repl_plan._util import folders
from repl_plan.config import with_defaults
from repl_plan.errors import UsageError
from repl_plan.journal.runs import is_running
from repl_plan.kernel.client import KernelLost
from repl_plan.kernel.protocol import MAIN
from repl_plan.models.specs import default_spec, load_model
from repl_plan.result import Result
from repl_plan.session import stored_jobs
from repl_plan.session.job import Job
from repl_plan.session.overrides import Overrides
from repl_plan.session.runner import Runner
from repl_plan.settings import Settings, for_another_model, provider_of


class ChatSession:
    """Nothing is started, or downloaded, until the first task."""

    def __init__(self, after: Path | None, flags: Overrides) -> None:
        if after and is_running(after):
            raise UsageError(f"run {after.name} is still running; `repl-plan tui {after.name}` follows it")
        if after:
            job = stored_jobs.follow_up(after, "...", flags, may_be_stopped=True)
        else:
            model, settings = with_defaults(flags.model, flags.settings)
            job = Job(
                task="...",
                model=model or default_spec(settings.get("base_url")),
                settings=Settings.from_keywords({"pool": folders.default_pool(), **settings}),
            )
        self.job = replace(job, is_chat=True)
        self.model_name = _name_of_model(self.job)
        self.runner = Runner()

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
        resources = self.runner.resources
        if not (resources and resources.repls.main.calls):
            raise UsageError("no kernel is running; the next message starts one, with any variables from before")
        try:
            return await resources.kernel.variables(MAIN)
        except KernelLost as reason:
            raise UsageError(f"the kernel was lost: {reason}") from None

    async def run(self, task: str, inputs: Mapping[str, Any], **parts: Any) -> Result:
        """`parts` are more fields of the job, such as its listeners."""
        return await self.runner.run(replace(self.job, task=task, inputs=inputs, **parts))


def _name_of_model(job: Job) -> str:
    """Also refuses a spec that is wrong."""
    return load_model(job.model, base_url=job.settings.base_url, notify=lambda _: None).name
