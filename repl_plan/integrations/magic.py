"""The `%%solve` cell magic."""

import base64
import re
import shlex
from types import ModuleType
from typing import Any

import click
from IPython.core.error import UsageError as MagicError
from IPython.display import display_png

from repl_plan.api import solve
from repl_plan.cli import options
from repl_plan.cli.display.brief import BriefTranscript
from repl_plan.errors import ReplPlanError
from repl_plan.events import CellFinished, Event, Listener
from repl_plan.prompt.history import item_root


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
        flags = _flags(line)
        if flags["confirm"] and hasattr(shell, "kernel"):
            raise MagicError("--confirm asks at a terminal, and a notebook has none")
        inputs = _inputs(shell, flags["names"], task)
        try:
            result = solve(
                task, model=flags["model"], inputs=inputs, on_event=_printer(), **options.given_settings(flags)
            )
        except ReplPlanError as error:
            raise MagicError(str(error)) from None
        if result.status != "finished":
            raise MagicError(f"run {result.run} ended as {result.status}: {result.error}")
        if flags["into"]:
            shell.user_ns[flags["into"]] = result.answer
        return result.answer

    shell.register_magic_function(solve_cell, magic_kind="cell", magic_name="solve")


def _flags(line: str) -> dict[str, Any]:
    try:
        return _line.make_context("%%solve", shlex.split(line)).params
    except click.ClickException as error:
        raise MagicError(error.format_message()) from None
    except ValueError as error:  # An open quotation.
        raise MagicError(str(error)) from None


def _inputs(shell: Any, names: tuple[str, ...], task: str) -> dict[str, Any]:
    variables = shell.user_ns
    if missing := [name for name in names if name not in variables]:
        raise MagicError(f"the notebook has no variable {missing[0]!r}")
    mentioned = [
        word for word in re.findall(r"[^\W_]\w*", task) if word in variables and word not in shell.user_ns_hidden
    ]
    data = [name for name in mentioned if not callable(variables[name]) and not isinstance(variables[name], ModuleType)]
    return {name: variables[name] for name in names or data}


def _printer() -> Listener:
    transcript = BriefTranscript()

    def show(event: Event) -> None:
        for line in transcript.lines(event):
            print(line)
        if isinstance(event, CellFinished) and not item_root(event.repl):
            for png in event.figures:
                display_png(base64.b64decode(png), raw=True)  # type: ignore[no-untyped-call]

    return show
