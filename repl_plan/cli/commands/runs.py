"""`repl-plan runs` and `repl-plan show`."""

import math
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import click

from repl_plan._util.folders import run_folder
from repl_plan._util.text import counted, dollars, one_line, printable
from repl_plan.cli import options
from repl_plan.cli.display.terminal import put, put_json, say
from repl_plan.errors import UsageError

_SECONDS_A_DAY = 24 * 60 * 60


@click.group(invoke_without_command=True)
@click.option("--all", "every_turn", is_flag=True, help="List each turn of a conversation, as --json does.")
@options.json_option
@click.pass_context
def runs(context: click.Context, every_turn: bool, as_json: bool) -> None:
    """List past runs, the newest first. A conversation is one row.

    \b
    Example:
      repl-plan runs | head
    """
    from repl_plan.journal.runs import list_conversations, list_runs

    if context.invoked_subcommand:
        return
    summaries = list_runs() if every_turn or as_json else [each.summary for each in list_conversations()]
    if as_json:
        put_json([asdict(summary) for summary in summaries])
        return
    if not summaries:
        say('No runs yet. Start one with: repl-plan solve "TASK"')
    for each in summaries:
        when = f"{datetime.fromisoformat(each.time).astimezone():%Y-%m-%d %H:%M}" if each.time else ""
        put(printable(f"{each.run}  {when:16}  {each.status:11}  {dollars(each.cost):>12}  {one_line(each.task, 120)}"))


@runs.command(epilog="Example: repl-plan runs remove 3f2a")
@click.argument("prefixes", metavar="[RUN...]", nargs=-1)
@click.option("--older-than", "days", metavar="DAYS", help="Every run that has done nothing for this long.")
@click.option("--conversation", "is_whole", is_flag=True, help="Every turn of each RUN's conversation.")
@options.pool_option
def remove(prefixes: tuple[str, ...], days: str | None, is_whole: bool, pool: str | None) -> None:
    """Erase runs, and what they put in the pool."""
    from repl_plan.journal.runs import find_run, own_turns
    from repl_plan.pool.erasing import erase_run

    if bool(prefixes) == (days is not None):
        raise UsageError("name the runs to remove, or give --older-than DAYS, but not both")
    if is_whole and not prefixes:
        raise UsageError("--conversation needs a RUN, and does not go with --older-than")
    chosen = [find_run(prefix) for prefix in prefixes] if days is None else _idle_runs(_days(days))
    if not chosen:
        say("No run is that old.")
    turns = [turn for folder in chosen for turn in own_turns(folder.name)] if prefixes else chosen
    for folder in dict.fromkeys(turns if is_whole else chosen):
        follower, corrections = erase_run(folder, pool)
        rest = f" Run {follower} continues it, so its files stay until that is removed too." if follower else ""
        also = f", and {counted(corrections, 'correction')} of its answers" if corrections else ""
        say(f"Removed run {folder.name}{also}.{rest}")
    if left := [turn for turn in dict.fromkeys(turns) if turn.exists()]:
        command = f"repl-plan runs remove --conversation {left[0].name}"
        say(f"The conversation still has {counted(len(left), 'turn')}, which `{command}` removes.")


def _days(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (days := float(text)) < math.inf:
            return days
    raise UsageError(f"--older-than takes a number of days from 0 up, such as 30, not {text!r}")


def _idle_runs(days: float) -> list[Path]:
    """The newest first, so that a follow-up goes before the run that it continues."""
    from repl_plan.journal.reader import JOURNAL
    from repl_plan.journal.runs import list_runs

    limit = time.time() - days * _SECONDS_A_DAY
    ended = [run_folder(each.run) for each in list_runs() if each.status != "running"]
    return [folder for folder in ended if (folder / JOURNAL).stat().st_mtime < limit]


@click.command()
@click.argument("run")
def show(run: str) -> None:
    """Show a run's whole tree. A unique prefix of its id is enough.

    \b
    Example:
      repl-plan show 3f2a
    """
    from repl_plan.cli.display.screen import Screen
    from repl_plan.cli.display.transcript import Transcript, cause
    from repl_plan.events import RunFinished
    from repl_plan.journal.reader import JournalReader
    from repl_plan.journal.runs import find_run

    transcript = Transcript(full=True)
    history = list(JournalReader(find_run(run)).read())
    lines = [line for event in history for line in transcript.lines(event)] + transcript.rest()
    if sys.stdout.isatty():
        Screen(sys.stdout).show(lines)
    else:
        put("\n".join(map(str, lines)))
    if isinstance(last := history[-1], RunFinished) and last.result.error:
        put(cause(last.result))
