"""Playing the episodes."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Protocol

from repl_plan import events
from repl_plan._util.concurrency import together
from repl_plan.errors import UsageError
from repl_plan.evaluate.results import Outcome
from repl_plan.plugins.environments import make_env
from repl_plan.pool.database import PoolError
from repl_plan.result import Result
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.job import Job
from repl_plan.session.sessions import run_job
from repl_plan.settings import EnvSpec

ENDLESS_DEFAULT = 20
ATTEMPTS = 3


class WorkerLost(Exception):
    """The process that played an episode died."""


class Player(Protocol):
    """Plays one episode at a time."""

    async def play(self, seed: int) -> Outcome: ...

    async def close(self) -> None: ...


def episode_count_and_note(env: EnvSpec) -> tuple[int | None, str]:
    """How many episodes there are, unless there is no end; and what a reader of their score must know."""
    with closing(make_env(env)) as made:
        return getattr(made, "episodes", None), str(getattr(made, "scoring_note", ""))


def seeds_to_play(total: int | None, first: int, limit: int | None) -> range:
    """None is played twice."""
    if total is None:
        return range(first, first + (limit or ENDLESS_DEFAULT))
    if first >= total:
        raise UsageError(f"--seed {first} is past the last of the {total} episodes")
    return range(first, min(total, first + (limit or total)))


async def play(
    seeds: Iterable[int], players: Sequence[Player], record: Callable[[Outcome], None], emit: events.Listener
) -> None:
    """Each seed is recorded once, whatever becomes of the workers."""
    waiting = iter(seeds)

    async def work(player: Player) -> None:
        try:
            for seed in waiting:
                record(await _until_played(player, seed, emit))
        finally:
            await player.close()

    await together(map(work, players))


async def _until_played(player: Player, seed: int, emit: events.Listener) -> Outcome:
    for attempt in range(1, ATTEMPTS + 1):
        try:
            return await player.play(seed)
        except WorkerLost:
            emit(events.Notice(text=f"a worker died on seed {seed}, in attempt {attempt} of {ATTEMPTS}"))
    return Outcome(seed, None, "", Result(run=None, status="failed", success=False, error="its worker kept dying"))


class InProcessPlayer:
    def __init__(self, job_for: Callable[[int], Job], emit: events.Listener) -> None:
        self._job_for = job_for
        self._emit = emit

    async def play(self, seed: int) -> Outcome:
        """A crash is a failed episode. Only a fault that every episode would share is raised."""
        job = self._job_for(seed)
        header: events.RunStarted | None = None
        result = Result(run=None, status="failed")

        def listen(event: events.Event) -> None:
            nonlocal header, result
            if isinstance(event, events.RunStarted):
                header = event
            elif isinstance(event, events.RunFinished):
                result = event.result

        try:
            job = replace(job, settings=replace(job.settings, seed=seed))
            await run_job(job, FrontEnd(listeners=[self._emit, listen]))
        except (UsageError, PoolError):
            raise
        except Exception as error:
            result = replace(result, status="failed", success=False, error=str(error))
        return Outcome(seed, header.kind if header else None, header.task if header else "", result)

    async def close(self) -> None:
        """Each run cleans up after itself."""
