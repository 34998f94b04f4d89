"""`repl-plan solve`."""

from typing import Any

import click

from repl_plan.cli import options
from repl_plan.cli.running import RunCommand, run_and_report
from repl_plan.settings import Settings


@click.command(cls=RunCommand)
@click.argument("task", required=False)
@options.input_options
@click.option("--env", metavar="NAME", help="An environment: minigrid:ID or FILE.py:Class.")
@options.env_options
@options.json_option
@options.run_options
def solve(
    task: str | None,
    inputs: tuple[str, ...],
    encoding: str | None,
    env: str | None,
    data: str | None,
    env_settings: tuple[str, ...],
    as_json: bool,
    model: str | None,
    **flags: Any,
) -> int:
    """Solve a task. Progress goes to stderr, the answer to stdout.

    \b
    Examples:
      repl-plan solve "Which city has the most orders?" --input orders=orders.csv
      repl-plan solve --env minigrid:MiniGrid-DoorKey-8x8-v0 --seed 1
    """
    from repl_plan.job import Job

    job = Job(
        task=task,
        model=model,
        inputs=options.read_inputs(inputs, encoding),
        env=options.env_spec(env, data, env_settings),
        settings=Settings(**options.given(flags)),
    )
    return run_and_report(job, as_json=as_json)
