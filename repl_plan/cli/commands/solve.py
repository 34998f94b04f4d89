"""`repl-plan solve`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from repl_plan.cli import options
from repl_plan.cli.commands.tui import watch
from repl_plan.cli.running import RunCommand, report, run_shown
from repl_plan.errors import UsageError

if TYPE_CHECKING:
    from repl_plan.session.job import Job


@click.command(cls=RunCommand)
@click.argument("task", required=False)
@options.task_options
@click.option("--like", metavar="RUN", help="Run that run's main cells on the new inputs; the model mends errors.")
@click.option("--continue", "earlier", metavar="RUN", help="Give a finished run one more task, with its variables.")
@options.tui_option
@options.repeat_option
@options.json_option
@options.run_options
def solve(as_json: bool, tui: bool, **flags: Any) -> int:
    """Solve a task. Progress goes to stderr, the answer to stdout.

    \b
    Examples:
      repl-plan solve "Which city has the most orders?" --input orders=orders.csv
      repl-plan solve --env minigrid:MiniGrid-DoorKey-8x8-v0 --seed 1
    """
    if tui:
        return report(watch(_job(flags), flags), as_json=as_json)
    with _job(flags) as job:
        return report(run_shown(job), as_json=as_json)


@contextmanager
def _job(flags: dict[str, Any]) -> Iterator["Job"]:
    from repl_plan.journal.runs import find_run, read_header

    if flags["earlier"]:
        from repl_plan.replay.jobs import follow_up

        if flags["like"] or flags["inputs"] or flags["env"] or flags["data"] or flags["env_option"]:
            raise UsageError("--continue keeps the run's inputs and environment: drop --like, and the flags for those")
        with follow_up(find_run(flags["earlier"]), flags["task"] or "", options.overrides(flags)) as job:
            yield job
    elif flags["like"]:
        from repl_plan.replay.like import like

        header = read_header(folder := find_run(flags["like"]))
        task = flags["task"] or (None if flags["env"] else header.task)
        yield like(folder, options.job(flags | {"task": task}, domain=header.domain))
    else:
        yield options.job(flags)
