"""`repl-plan replay`, `resume`, `fork` and `export`."""

import io
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from repl_plan.cli import options
from repl_plan.cli.commands.pool import find_demonstration
from repl_plan.cli.display.terminal import put, say
from repl_plan.cli.running import RunCommand, report, run_shown
from repl_plan.errors import UsageError
from repl_plan.outputs.exports import write_export

if TYPE_CHECKING:
    from repl_plan.pool.recording import Recording


@click.command(cls=RunCommand, epilog="Example: repl-plan replay spam")
@click.argument("run", metavar="RUN_OR_DEMO")
@options.repeat_option
@options.json_option
@options.pool_option
@options.sandbox_options
def replay(run: str, as_json: bool, **flags: Any) -> int:
    """Run a run, a pooled demonstration or a pool file again with no model, and check it against the record."""
    from repl_plan.journal.runs import find_run, is_run
    from repl_plan.session.stored_jobs import replay_demonstration, replay_run

    overrides = options.overrides(flags)
    if is_run(run):
        return report(run_shown(replay_run(find_run(run), overrides)), as_json=as_json)
    jobs = [replay_demonstration(each, overrides) for each in _demonstrations(run, flags["pool"])]
    with _only_last_line() if as_json else nullcontext():
        return next(filter(None, (report(run_shown(job), as_json=as_json) for job in jobs)), 0)


def _demonstrations(reference: str, pool: str | None) -> list["Recording"]:
    from repl_plan.pool.yaml_files import read_recordings

    if reference.lower().endswith((".yaml", ".yml")):
        recordings = read_recordings(Path(reference))
        return [each for each in recordings if each.calls] or recordings
    return [find_demonstration(reference, pool)]


@contextmanager
def _only_last_line() -> Iterator[None]:
    """`--json` prints one object: that of the first demonstration to fail, else of the last."""
    with redirect_stdout(io.StringIO()) as printed:
        yield
    put(printed.getvalue().splitlines()[-1])


@click.command(cls=RunCommand, epilog="Example: repl-plan resume 3f2a --max-calls 200")
@click.argument("run")
@options.repeat_option
@options.json_option
@options.run_options_without("seed", "domain")
def resume(run: str, as_json: bool, **flags: Any) -> int:
    """Go on with a run that stopped. No reply is paid for twice, and limits start afresh."""
    from repl_plan.journal.runs import find_run
    from repl_plan.session import stored_jobs

    try:
        with stored_jobs.resume(find_run(run), options.overrides(flags)) as job:
            return report(run_shown(job), as_json=as_json)
    except stored_jobs.AlreadyOver as over:
        say(f"Run {over.result.run} is already over.")
        return report(over.result, as_json=as_json)


@click.command(cls=RunCommand, epilog='Example: repl-plan fork 3f2a --at main:2 --hint "Prices are in cents."')
@click.argument("run")
@click.option("--at", "cell", required=True, metavar="CELL", help="A cell's id, as `show` prints it.")
@click.option("--code", metavar="CODE", help="Run this in its place. @FILE reads a file.")
@click.option("--hint", default="", metavar="TEXT", help="Ask the model again, with this advice.")
@options.repeat_option
@options.json_option
@options.run_options_without("seed", "domain")
def fork(run: str, cell: str, code: str | None, hint: str, as_json: bool, **flags: Any) -> int:
    """Start a new run that is the same up to a cell, and from there has new code, a hint or another model."""
    from repl_plan.journal.runs import find_run
    from repl_plan.session import stored_jobs

    if code and hint:
        raise UsageError("give --code or --hint, not both")
    code = code and options.text_or_file(code)
    with stored_jobs.fork(find_run(run), cell, options.overrides(flags), code=code, hint=hint) as job:
        return report(run_shown(job), as_json=as_json)


@click.command(epilog="Example: repl-plan export 3f2a -o run.ipynb")
@click.argument("run")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), metavar="FILE.ipynb")
def export(run: str, output: Path) -> None:
    """Write a run as a Jupyter notebook."""
    from repl_plan.journal.reader import JournalReader
    from repl_plan.journal.runs import find_run
    from repl_plan.replay.notebook import to_notebook

    write_export(output, to_notebook(list(JournalReader(find_run(run)).read())), "export")
    say(f"Wrote {output}.")
