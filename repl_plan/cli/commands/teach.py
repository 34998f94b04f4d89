"""`repl-plan teach`."""

import sys
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from repl_plan._util.files import read_text
from repl_plan.cli import options
from repl_plan.cli.running import RunCommand, report, run_shown

if TYPE_CHECKING:
    from repl_plan.runtime.tree import Tree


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

    def let_person_write(tree: "Tree") -> None:
        if cells or not sys.stdin.isatty():
            tree.source = CellFile(read_text(cells or "/dev/stdin"), cells or "standard input")
        else:
            from repl_plan.cli.keyboard import Keyboard

            tree.source = Keyboard(tree)

    return report(
        run_shown(replace(options.job(flags), adapters=[let_person_write], needs_model=False)), as_json=as_json
    )
