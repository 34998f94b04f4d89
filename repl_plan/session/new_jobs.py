"""Jobs that start from nothing but the user's defaults."""

from collections.abc import Mapping
from typing import Any

from repl_plan._util import folders
from repl_plan.config import with_defaults
from repl_plan.models.specs import default_spec
from repl_plan.runtime.episode import TextEnv
from repl_plan.session.job import Job
from repl_plan.session.overrides import Overrides
from repl_plan.settings import EnvSpec, Settings


def for_program(overrides: Overrides, env: EnvSpec | TextEnv | None) -> Job:
    """It has a pool only if it is given one."""
    model, settings = with_defaults(overrides.model, overrides.settings)
    return Job(model=model, env=env, settings=Settings.from_keywords(settings))


def for_person(
    overrides: Overrides,
    *,
    task: str | None = None,
    inputs: Mapping[str, Any] | None = None,
    env: EnvSpec | None = None,
) -> Job:
    """At the command line or in the TUI. It has the user's pool unless it is told otherwise."""
    model, settings = with_defaults(overrides.model, overrides.settings)
    return Job(
        task=task,
        inputs=inputs or {},
        model=model or default_spec(settings.get("base_url")),  # Now, so that a chat or an evaluation keeps to it.
        env=env,
        settings=Settings.from_keywords({"pool": folders.default_pool(), **settings}),
    )
