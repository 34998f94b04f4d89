"""Running a job at the terminal: progress, Ctrl-C, the answer and the exit code."""

import signal
import sys
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import click

from repl_plan.cli.display.terminal import as_text, put, put_json, say
from repl_plan.cli.help import GroupedCommand
from repl_plan.errors import ReplPlanError
from repl_plan.result import Result

if TYPE_CHECKING:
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


def run_shown(job: "Job") -> Result:
    from repl_plan.cli.display.progress import Progress
    from repl_plan.session.runner import run_job

    # What a tool or an environment prints must not mix with the answer.
    with Progress(plain=job.settings.confirm) as progress, redirect_stdout(sys.stderr), suppress(KeyboardInterrupt):
        interruptibly(run_job(replace(job, listeners=[*job.listeners, progress], stream=progress.is_live)))
    if progress.result is None:
        raise KeyboardInterrupt
    return progress.result


def report(result: Result, *, as_json: bool, describe: Callable[[Any], str] = as_text) -> int:
    for warning in result.warnings:
        say(f"warning: {warning}")
    if result.error and result.status != "interrupted":
        say(f"error: {result.error}")
    if as_json:
        put_json(result.to_json())
    elif result.status == "finished" and result.answer is not None:
        put(describe(result.answer))
    if result.status == "interrupted":
        return 130
    return 0 if result.status == "finished" and result.success is not False else 1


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
