"""`repl-plan diff` and `repl-plan undo`."""

import sys

import click

from repl_plan.cli.display.terminal import put, say


@click.command(epilog="Example: repl-plan diff 3f2a")
@click.argument("run")
def diff(run: str) -> None:
    """Show how a run changed files."""
    from repl_plan.journal.runs import find_run
    from repl_plan.workspace.diff import diff_of

    folder = find_run(run)
    if not (text := diff_of(folder)):
        say(f"Run {folder.name} changed no file.")
    elif sys.stdout.isatty():
        from rich.console import Console

        from repl_plan.cli.display.diffs import coloured

        Console().print(coloured(text), soft_wrap=True)
    else:
        put(text.removesuffix("\n"))


@click.command(epilog="Example: repl-plan undo 3f2a")
@click.argument("run")
@click.option("--force", is_flag=True, help="Also undo files that have changed since. What they hold now is kept.")
def undo(run: str, force: bool) -> int:
    """Take back what a run did to files."""
    from repl_plan.journal.runs import find_run
    from repl_plan.workspace.undo import undo_run

    undone = undo_run(find_run(run), force=force)
    say(str(undone))
    return 1 if undone.not_restored else 0
