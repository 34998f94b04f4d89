"""`repl-plan solve`."""

from typing import Any

import click

from repl_plan.cli import options
from repl_plan.cli.running import RunCommand, run_and_report


@click.command(cls=RunCommand)
@click.argument("task", required=False)
@options.task_options
@options.json_option
@options.run_options
def solve(as_json: bool, **flags: Any) -> int:
    """Solve a task. Progress goes to stderr, the answer to stdout.

    \b
    Examples:
      repl-plan solve "Which city has the most orders?" --input orders=orders.csv
      repl-plan solve --env minigrid:MiniGrid-DoorKey-8x8-v0 --seed 1
    """
    return run_and_report(options.job(flags), as_json=as_json)
