"""`repl-plan teach`."""

import sys
from dataclasses import replace
from typing import Any

import click

from repl_plan._util.files import read_text
from repl_plan.cli import options
from repl_plan.cli.running import RunCommand, report, run_shown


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
    from repl_plan.methods.teaching import CellFile

    job = options.job(flags)
    if cells or not sys.stdin.isatty():
        job = replace(job, person=CellFile(read_text(cells or "/dev/stdin"), cells or "standard input"))
    else:
        from repl_plan.cli.keyboard import Keyboard

        job = replace(job, person=Keyboard())
    return report(run_shown(job), as_json=as_json)
