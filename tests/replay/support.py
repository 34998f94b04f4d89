"""Going through recorded runs with the jobs that the command line and the TUI use."""

import asyncio
import json

from repl_plan import ScriptModel, events
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.runs import find_run
from repl_plan.session import stored_jobs
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.sessions import run_job
from tests.support import Played, cli, replies

COUNTING = """
class Counting:
    def reset(self, *, seed=None):
        self.count = 0
        return "Count to 4.", {"max_actions": 3}

    def step(self, action):
        self.count += 1
        won = int(action) == self.count == 4
        return f"heard {action}", float(won), won, False, {}

    def close(self):
        pass
"""


def script(*main, **children):
    return ScriptModel(replies(main, **children))


def folder(played):
    return find_run(played.result.run)


def journal(played):
    return folder(played) / "journal.jsonl"


def recorded(played, kind):
    return [event for event in JournalReader(folder(played)).read() if isinstance(event, kind)]


async def arun(job, listeners=(), **front):
    """The events of a run that goes on are those of its whole journal, with the notices."""
    seen = []
    result = await run_job(job, FrontEnd(listeners=[*listeners, seen.append], **front))
    if job.rerun and not job.is_replay:
        notices = [event for event in seen if isinstance(event, events.Notice)]
        known = len(job.rerun.past.history)
        return Played(result, [*JournalReader(find_run(result.run)).read(), *notices], known)
    return Played(result, seen)


def run(job, **front):
    return asyncio.run(arun(job, **front))


def overrides(model=None, *, repeat_effects=False, **settings):
    return stored_jobs.Overrides(model=model, settings=settings, repeat_effects=repeat_effects)


def replay(played, **options):
    return run(stored_jobs.replay_run(folder(played), overrides(**options)))


def resume(played, model, **options):
    with stored_jobs.resume(folder(played), overrides(model, **options)) as job:
        return run(job)


def fork(played, at, model, *, code=None, hint="", **options):
    with stored_jobs.fork(folder(played), at, overrides(model, **options), code=code, hint=hint) as job:
        return run(job)


def follow_up(played, task, model, **options):
    return run(stored_jobs.follow_up(folder(played), task, overrides(model, **options)))


def differences(played):
    return [notice.text for notice in played.of(events.Notice) if "differs" in notice.text]


def assert_replays(played, **options):
    second = replay(played, **options)
    outcomes = [
        (each.status, each.answer, each.error, each.actions, each.repls) for each in (played.result, second.result)
    ]
    assert outcomes[1] == outcomes[0]
    assert (second.result.model_calls, differences(second)) == (0, [])
    return second


def cli_json(*args):
    """The exit code, and stdout as the one object that it must be."""
    done = cli(*args, "--json")
    assert "Traceback" not in done.stderr
    return done.returncode, json.loads(done.stdout)
