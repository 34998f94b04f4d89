"""Seconds for a judged item, here and in another checkout: `python benchmarks/judged_item.py intents.tar.xz CHECKOUT`.

Each side runs the same `solve` with its own built-in model.
"""

import os
import subprocess
import tempfile
import time
from pathlib import Path

import click
from judgements import labelled

TASK = "How many of the messages are about banking or credit cards?"


def verdicts(checkout: Path, messages: list[str]) -> list[tuple[float, bool]]:
    """Each with the seconds after which the command printed it."""
    command = [checkout / "scripts/run", "solve", TASK, "--input", "messages=messages.txt", "--model", "local"]
    subprocess.run([command[0], "--help"], check=True, capture_output=True)  # It installs on its first use.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        Path(folder, "messages.txt").write_text("\n".join(messages), encoding="utf-8")
        environment, started = os.environ | {"REPL_PLAN_HOME": home}, time.monotonic()
        with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as process:
            return [
                (time.monotonic() - started, "True" in line) for line in process.stderr if line.startswith("| | =>")
            ]


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, path_type=Path))
@click.argument("other", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.option("--rows", "count", default=30, show_default=True)
def main(archive: Path, other: Path, count: int) -> None:
    labels = labelled(archive, "is_about_money", "development", count)
    for checkout in (other, Path(__file__).resolve().parents[1]):
        given = verdicts(checkout, list(labels))
        if len(given) != count:
            raise click.ClickException(f"{checkout} gave {len(given)} verdicts for {count} items")
        (first, _), *_, (last, _) = given
        right = sum(verdict == label for (_, verdict), label in zip(given, labels.values(), strict=True))
        each = (last - first) / (count - 1)
        print(f"{checkout}: {first:.0f} s to the first item, then {each:.2f} s an item; {right} of {count} right")


if __name__ == "__main__":
    main()
