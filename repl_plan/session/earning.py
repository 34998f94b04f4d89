"""When a run looks for new skills in its environment's won episodes."""

from collections.abc import Callable
from contextlib import AsyncExitStack

from repl_plan.learning.earning import Earning
from repl_plan.learning.rehearsal import Rehearsal
from repl_plan.learning.skillbook import SkillBook
from repl_plan.pool.database import PoolError
from repl_plan.session.job import Job
from repl_plan.session.resources import Resources
from repl_plan.settings import EnvSpec


async def earn_skills(job: Job, resources: Resources, book: SkillBook | None, notify: Callable[[str], None]) -> None:
    """Only as a model begins an episode. Under `--confirm`, no code runs unasked."""
    settings, episode = job.settings, resources.episode
    is_new_work = resources.router and not (job.rerun or job.procedure) and job.pool_domain == job.domain
    if not (book and episode and is_new_work and settings.learn) or settings.confirm:
        return
    can_play_again = episode.judges and not episode.is_live
    env = job.env if isinstance(job.env, EnvSpec) and can_play_again else None
    async with AsyncExitStack() as cleanup:
        rehearsal = Rehearsal(resources.launch, settings, env, cleanup)
        try:
            await Earning(resources.store, book, job.domain, rehearsal, notify).admit_skills(settings.withhold)
        except PoolError as error:  # The episode matters more than the lesson.
            notify(f"no skill was earned: {error}")
