"""Playing the episodes."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import replace

from repl_plan import events
from repl_plan.envs import make_env
from repl_plan.errors import UsageError
from repl_plan.evaluate.results import Outcome
from repl_plan.job import Job
from repl_plan.pool.database import PoolError
from repl_plan.result import Result
from repl_plan.runner import run_job
from repl_plan.settings import EnvSpec

ENDLESS_DEFAULT = 20


def seeds_to_play(env: EnvSpec, first: int, limit: int | None) -> range:
    """An environment with a fixed set of tasks says how many in `episodes`; none is played twice."""
    made = make_env(env)
    total: int | None = getattr(made, "episodes", None)
    made.close()
    if total is None:
        return range(first, first + (limit or ENDLESS_DEFAULT))
    if first >= total:
        raise UsageError(f"--seed {first} is past the last of the {total} episodes")
    return range(first, min(total, first + (limit or total)))


async def play(job: Job, seeds: Iterable[int]) -> AsyncIterator[Outcome]:
    for seed in seeds:
        yield await play_one(job, seed)


async def play_one(job: Job, seed: int) -> Outcome:
    """A crash is a failed episode. Only a fault that every episode would share is raised."""
    header: events.RunStarted | None = None
    result: Result | None = None

    def listen(event: events.Event) -> None:
        nonlocal header, result
        if isinstance(event, events.RunStarted):
            header = event
        elif isinstance(event, events.RunFinished):
            result = event.result

    try:
        await run_job(replace(job, settings=replace(job.settings, seed=seed), listeners=[*job.listeners, listen]))
    except (UsageError, PoolError):
        raise
    except Exception as error:
        result = replace(result or Result(run=None, status="failed"), status="failed", success=False, error=str(error))
    assert result
    return Outcome(seed, header.kind if header else None, header.task if header else "", result)
