"""`repl-plan tui`, and `solve --tui`."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any

import click

from repl_plan.cli import options
from repl_plan.cli.commands.pool import find_demonstration
from repl_plan.cli.display.terminal import say
from repl_plan.cli.help import GroupedCommand
from repl_plan.cli.running import run_shown
from repl_plan.errors import UsageError
from repl_plan.result import Result
from repl_plan.settings import Settings

if TYPE_CHECKING:
    from repl_plan.session.job import Job
    from repl_plan_tui.app import ReplPlanApp
    from repl_plan_tui.feeds import Feed


@click.command(cls=GroupedCommand, epilog="Example: repl-plan tui 3f2a")
@click.argument("run", required=False, metavar="[RUN_OR_DEMO]")
@options.repeat_option
@options.run_options
def tui(run: str | None, **flags: Any) -> int:
    """Browse, watch, replay and fork runs, and manage the pool. The flags apply to runs that you start there."""
    first = _feed(run, flags["pool"]) if run else None
    require_terminal()
    _refuse_bad_flags(flags)
    return int(show_app(first, flags).return_code or 0)


def run_either_way(job: "Job", flags: dict[str, Any]) -> Result:
    return watch(nullcontext(job), flags, only_this_run=True) if flags["tui"] else run_shown(job)


def watch(opening: AbstractContextManager["Job"], flags: dict[str, Any], *, only_this_run: bool = False) -> Result:
    """Gives the last run that the user started: a resume or a fork takes the place of the first."""
    from repl_plan_tui.live import LiveRun

    require_terminal()
    _refuse_bad_flags(flags)
    first = LiveRun(opening)
    results: list[Result] = [run.result for run in show_app(first, flags).runs if run.result]
    if results:
        return [each for each in results if each.run == results[0].run or not only_this_run][-1]
    raise first.failure or KeyboardInterrupt


def _feed(reference: str, pool: str | None) -> "Feed":
    from repl_plan.journal.runs import find_run, is_run
    from repl_plan_tui.feeds import DemonstrationFeed, JournalFeed

    if is_run(reference):
        return JournalFeed(find_run(reference))
    return DemonstrationFeed(find_demonstration(reference, pool))


def require_terminal() -> None:
    if not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise UsageError("the TUI needs a terminal; `repl-plan show` and plain `solve` work without one")


def _refuse_bad_flags(flags: dict[str, Any]) -> None:
    """Now, and not at the first run."""
    Settings.from_keywords(options.given_settings(flags))


def show_app(first: "Feed | None", flags: dict[str, Any]) -> "ReplPlanApp":
    from repl_plan_tui.app import ReplPlanApp

    app = ReplPlanApp(first, options.overrides(flags))
    app.run_in_terminal()
    stopped = {run.result.run: run.result.status == "interrupted" for run in app.runs if run.result}
    for run in filter(stopped.get, stopped):
        say(f"Stopped. `repl-plan resume {run}` goes on with it.")
    for chat in app.chats:
        for text in chat.unsent:
            say(f"Not sent: {text}")
        if chat.folder and chat.session:
            say(f"`repl-plan chat {chat.folder.name}` goes on with the conversation.")
    return app
