"""`repl-plan solve`."""

from contextlib import nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from repl_plan.cli import options
from repl_plan.cli.commands.tui import watch
from repl_plan.cli.display.terminal import say
from repl_plan.cli.running import RunCommand, interruptibly, report, run_shown
from repl_plan.cli.stdin import check_stdin
from repl_plan.errors import UsageError
from repl_plan.outputs.sparing import spare_inputs

if TYPE_CHECKING:
    from repl_plan.session.job import Job


@click.command(cls=RunCommand)
@click.argument("task", required=False)
@options.task_options
@click.option("--like", metavar="RUN", help="Do that run's job on the new inputs, by its recipe.")
@click.option("--continue", "earlier", metavar="RUN", help="Give a finished run one more task, with its variables.")
@click.option("-o", "--output", metavar="FILE", help="Save the answer as .json, .csv, .xlsx, .md or .txt.")
@options.tui_option
@options.repeat_option
@options.json_option
@options.run_options
def solve(as_json: bool, tui: bool, output: str | None, **flags: Any) -> int:
    """Solve a task. Progress goes to stderr, the answer to stdout.

    \b
    Examples:
      repl-plan solve "Which city has the most orders?" --input orders=orders.csv
      repl-plan solve --env minigrid:MiniGrid-DoorKey-8x8-v0 --seed 1
    """
    from repl_plan.outputs.saving import destination

    path = None if output is None else destination(output)
    check_stdin(flags["inputs"], asks_there=tui or bool(flags["confirm"]))
    job = _job(flags)
    job.require_task()
    if path:
        spare_inputs(path, files_read(job, flags))
    return report(watch(nullcontext(job), flags) if tui else run_shown(job), as_json=as_json, output=path)


def files_read(job: "Job", flags: dict[str, Any]) -> list[str | None]:
    files = [*job.input_files, *job.input_paths, *job.settings.tools, job.settings.mcp, flags["data"]]
    for flag, prefix in (("instructions", "@"), ("model", "script:")):
        if (flags[flag] or "").startswith(prefix):
            files.append(flags[flag].removeprefix(prefix))
    return files


def _job(flags: dict[str, Any]) -> "Job":
    from repl_plan.journal.runs import find_run
    from repl_plan.session.recipe_jobs import like
    from repl_plan.session.stored_jobs import follow_up

    if flags["earlier"]:
        if flags["like"] or flags["env"] or flags["data"] or flags["env_option"]:
            raise UsageError("--continue keeps the run's cells and environment: drop --like, and the flags for those")
        job = follow_up(find_run(flags["earlier"]), flags["task"], options.overrides(flags))
        return replace(job, inputs=options.inputs(flags))
    if flags["like"]:
        return interruptibly(like(find_run(flags["like"]), options.job(flags), options.given_settings(flags), say))
    return options.job(flags)
