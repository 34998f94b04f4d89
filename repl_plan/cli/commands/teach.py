"""`repl-plan teach`."""

import sys
from typing import TYPE_CHECKING, Any

import click

from repl_plan._util.files import read_text
from repl_plan.cli import options
from repl_plan.cli.running import RunCommand, report, run_shown

if TYPE_CHECKING:
    from repl_plan.runtime.sources import Source


@click.command(cls=RunCommand)
@click.argument("task", required=False)
@click.option("--from", "cells", metavar="FILE", help="Read the cells from a file; `# %%` starts each.")
@options.task_options
@options.json_option
@options.options_without_model
def teach(cells: str | None, as_json: bool, **flags: Any) -> int:
    """Play the model yourself, children included. The run enters the pool as verified.

    \b
    Examples:
      repl-plan teach "Which invoices are overdue?" --input invoices=invoices.csv --domain billing
      repl-plan teach --env alfworld:valid_train --seed 3 --from lesson.py
    """
    job = options.job(flags)
    job.require_task()  # Before standard input is waited for.
    return report(run_shown(job, _teacher(cells)), as_json=as_json)


def _teacher(cells: str | None) -> "Source":
    from repl_plan.methods.teaching import CellFile

    if cells or not sys.stdin.isatty():
        return CellFile(read_text(cells or "/dev/stdin"), cells or "standard input")
    from repl_plan.cli.keyboard import Keyboard

    return Keyboard()
