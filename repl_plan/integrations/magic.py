"""The `%%solve` cell magic."""

import re
import shlex
import sys
from typing import Any

import click
from IPython.core.error import UsageError as MagicError

from repl_plan.api import solve
from repl_plan.cli import options
from repl_plan.cli.transcript import Transcript
from repl_plan.errors import ReplPlanError
from repl_plan.events import Event


@click.command("%%solve", add_help_option=False)
@click.argument("names", nargs=-1)
@click.option("--into")
@options.run_options
def _line() -> None:
    """The magic's first line."""


def register(shell: Any) -> None:
    def solve_cell(line: str, task: str) -> Any:
        """%%solve [VARIABLE ...] [--into NAME] [--model SPEC] [other flags of `repl-plan solve`]

        The cell is the task. Its inputs are the variables named on the line, or else those that the task names.
        """
        try:
            flags = _line.make_context("%%solve", shlex.split(line)).params
            inputs = _inputs(shell, flags["names"], task)
            result = solve(
                task, model=flags["model"], inputs=inputs, on_event=_printer(), **options.given_settings(flags)
            )
        except (click.ClickException, ReplPlanError, ValueError) as error:
            raise MagicError(str(error)) from None
        if result.status != "finished":
            raise MagicError(f"run {result.run} ended as {result.status}: {result.error}")
        if flags["into"]:
            shell.user_ns[flags["into"]] = result.answer
        return result.answer

    shell.register_magic_function(solve_cell, magic_kind="cell", magic_name="solve")


def _inputs(shell: Any, names: tuple[str, ...], task: str) -> dict[str, Any]:
    variables = shell.user_ns
    if missing := [name for name in names if name not in variables]:
        raise MagicError(f"the notebook has no variable {missing[0]!r}")
    mentioned = [
        word for word in re.findall(r"[^\W_]\w*", task) if word in variables and word not in shell.user_ns_hidden
    ]
    data = [name for name in mentioned if not callable(variables[name]) and not isinstance(variables[name], type(sys))]
    return {name: variables[name] for name in names or data}


def _printer() -> Any:
    transcript = Transcript(full=False)

    def show(event: Event) -> None:
        for line in transcript.lines(event):
            print(line)

    return show
