"""The first event of a run."""

from dataclasses import replace
from typing import Any

from repl_plan import events
from repl_plan._util.text import well_formed
from repl_plan.plugins.methods import dump_procedure
from repl_plan.runtime.toolbox import Toolbox
from repl_plan.session.job import Job
from repl_plan.session.resources import Resources
from repl_plan.session.routing import settings_to_record
from repl_plan.session.starts import FollowUp
from repl_plan.settings import EnvSpec


def new_header(run: str, call: int, job: Job, resources: Resources, profiles: dict[str, Any]) -> events.RunStarted:
    episode = resources.episode
    header = events.RunStarted(
        run=run,
        time=events.now(),
        task=well_formed((job.task or "").strip()) or (episode.task if episode else ""),
        domain=job.domain,
        model=resources.router.main.model.name if resources.router else None,
        settings=settings_to_record(job, resources.router),
        seed=resources.seed,
        folder=str(resources.folder),
        input_names=tuple(job.inputs),
        inputs=job.short_inputs(),
        tools=tuple(tool.name for tool in resources.tools),
        constructors=Toolbox(resources.tools).constructors,
        env=job.env.anchored() if isinstance(job.env, EnvSpec) else None,
        observation=episode.observation if episode else None,
        max_actions=episode.max_actions if episode else None,
        kind=episode.kind if episode else None,
        judged=episode.judges if episode else True,
        procedure=dump_procedure(job.procedure) if job.procedure else None,
        call=call,
        input_paths=job.input_paths,
        input_files=job.input_files,
        requires=job.acceptance.names if job.acceptance else (),
        profiles=profiles,
        recipe=job.recipe.to_json() if job.recipe else None,
        is_served=job.is_served,
    )
    if not isinstance(job.start, FollowUp):
        return header
    parent = job.start.after.header
    return replace(
        header,
        input_names=tuple(dict.fromkeys([*parent.input_names, *job.inputs])),
        inputs=None,  # A follow-up cannot run on its inputs alone.
        tools=tuple(dict.fromkeys([*parent.tools, *header.tools])),
        constructors=parent.constructors | header.constructors,
        observation=parent.observation,
        profiles={name: each for name, each in parent.profiles.items() if name not in job.inputs} | profiles,
        parent=parent.run,
        parent_bytes=job.start.after.size,
    )
