"""Running a job at the terminal: progress, Ctrl-C, the answer and the exit code."""

import os
import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from repl_plan._util.folders import run_folder
from repl_plan.cli.display.terminal import as_text, put, put_json, say
from repl_plan.cli.help import GroupedCommand
from repl_plan.cli.options import is_at_terminal
from repl_plan.errors import ReplPlanError
from repl_plan.result import Result
from repl_plan.workspace.wording import summary

if TYPE_CHECKING:
    from repl_plan.events import CallFinished
    from repl_plan.runtime.sources import Source
    from repl_plan.session.job import Job

T = TypeVar("T")


class RunCommand(GroupedCommand):
    """With `--json`, it prints one object even when the run never begins."""

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        with _failure_as_json("--json" in args):
            return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        with _failure_as_json(context.params["as_json"]):
            return super().invoke(context)


@contextmanager
def _failure_as_json(wanted: bool) -> Iterator[None]:
    try:
        yield
    except (click.ClickException, ReplPlanError, KeyboardInterrupt) as error:
        if wanted and isinstance(error, KeyboardInterrupt):
            put_json(Result(run=None, status="interrupted", error="interrupted").to_json())
        elif wanted:
            message = error.format_message() if isinstance(error, click.ClickException) else str(error)
            put_json(Result(run=None, status="failed", error=message).to_json())
        raise


def run_shown(job: "Job", teacher: "Source | None" = None) -> Result:
    from repl_plan.cli.display.progress import Progress
    from repl_plan.session.confirming import ask_at_terminal
    from repl_plan.session.front_end import FrontEnd
    from repl_plan.session.sessions import run_job
    from repl_plan.tools.ask_user import AskUser

    async def ask(question: str) -> str | None:
        progress.clear_status()
        return await ask_at_terminal(question)

    ask_user = AskUser(ask) if is_at_terminal() and not (teacher or job.procedure) else None
    # What a tool or an environment prints must not mix with the answer.
    with Progress(plain=job.settings.confirm) as progress, redirect_stdout(sys.stderr), suppress(KeyboardInterrupt):
        front = FrontEnd(listeners=[progress], stream=progress.is_live, ask_user=ask_user, teacher=teacher)
        interruptibly(run_job(job, front))
    if progress.result is None:
        raise KeyboardInterrupt
    return progress.result


def report(
    result: Result, *, as_json: bool, describe: Callable[[Any], str] | None = None, output: Path | None = None
) -> int:
    """The answer goes to `output` too. On a terminal, only there, unless that fails."""
    has_answer = result.status == "finished" and result.answer is not None
    result, unsaved = _save(result, output) if output and result.status == "finished" else (result, None)
    if result.changes:
        commands = f"`repl-plan diff {result.run}` shows how, and `repl-plan undo {result.run}` takes it back"
        say(f"{summary(result.changes)}: {commands}")
    for warning in result.warnings:
        say(f"warning: {warning}")
    if result.error and result.status != "interrupted":
        from repl_plan.cli.display.transcript import cause

        say(cause(result))
    if as_json:
        put_json(replace(result, error=result.error or unsaved).to_json())
    elif has_answer and (unsaved or not output or not sys.stdout.isatty()):
        _put_answer(result.answer, describe)
    if unsaved:
        say(f"error: {unsaved}")
    if result.status == "interrupted":
        return 130
    return 0 if result.status == "finished" and result.success is not False and not unsaved else 1


def _save(result: Result, path: Path) -> tuple[Result, str | None]:
    """Returns the result with that file among its changes, and why it is not saved."""
    from repl_plan.journal.reader import read_header
    from repl_plan.outputs.saving import save_answer
    from repl_plan.outputs.sparing import spare_written
    from repl_plan.workspace.log import listed_changes
    from repl_plan.workspace.settling import recording

    if result.answer is None or result.run is None:
        return result, f"{path} is not written, since the run ended with no answer"
    try:
        header = read_header(folder := run_folder(result.run))
        spare_written(path, result, header.folder, since=header.time)
        with recording(folder, os.path.realpath(header.folder), path):
            done = save_answer(result.answer, path, _last_ending(folder))
    except ReplPlanError as error:
        return result, str(error)
    say(done)
    return replace(result, changes=listed_changes(folder)), None


def _last_ending(folder: Path) -> "CallFinished | None":
    from repl_plan.events import CallFinished
    from repl_plan.journal.reader import JournalReader
    from repl_plan.kernel.protocol import MAIN

    endings = [each for each in JournalReader(folder).read() if isinstance(each, CallFinished) and each.repl == MAIN]
    return endings[-1] if endings else None


def _put_answer(answer: Any, describe: Callable[[Any], str] | None) -> None:
    if describe or not sys.stdout.isatty():
        put((describe or as_text)(answer))
    else:
        from repl_plan.cli.display.answers import show_answer

        show_answer(answer)


def interruptibly(work: Coroutine[Any, Any, T]) -> T:
    """Ctrl-C and SIGTERM cancel the work, let it clean up, and then raise `KeyboardInterrupt`."""
    import asyncio

    async def cancel_on_signal() -> T:
        task = asyncio.ensure_future(work)
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        return await task

    try:
        return asyncio.run(cancel_on_signal())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
