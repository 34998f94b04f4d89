"""Seconds until the first judged item, in a job's first and second run: `python benchmarks/judged_item.py ARCHIVE`.

Each run is a whole command with the built-in model, on messages of its own.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from judgements import labelled

TASK = "How many of the messages are about banking or credit cards?"


def verdicts(home: str, messages: list[str]) -> list[tuple[float, bool]]:
    """Each with the seconds after which the command printed it."""
    command = [sys.executable, "-m", "repl_plan", "solve", TASK, "--input", "messages=messages.txt", "--model", "local"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "messages.txt").write_text("\n".join(messages), encoding="utf-8")
        environment, started = os.environ | {"REPL_PLAN_HOME": home}, time.monotonic()
        with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as process:
            return [(time.monotonic() - started, "=> True" in line) for line in process.stderr if "(direct)" in line]


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, path_type=Path))
@click.option("--rows", "count", default=30, show_default=True)
def main(archive: Path, count: int) -> None:
    rows = list(labelled(archive, "development", 2 * count).items())
    with tempfile.TemporaryDirectory() as home:
        for run, labels in (("first", dict(rows[:count])), ("second", dict(rows[count:]))):
            given = verdicts(home, list(labels))
            if len(given) != count:
                raise click.ClickException(f"the {run} run gave {len(given)} verdicts for {count} items")
            (first, _), *_, (last, _) = given
            right = sum(verdict == label for (_, verdict), label in zip(given, labels.values(), strict=True))
            each = (last - first) / (count - 1)
            print(f"{run} run: {first:.0f} s to the first item, then {each:.2f} s an item; {right} of {count} right")


if __name__ == "__main__":
    main()
