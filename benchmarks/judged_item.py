"""Seconds for a judged item, here and in another checkout: `python benchmarks/judged_item.py intents.tar.xz CHECKOUT`.

Each side runs the same `solve` with its own built-in model.
"""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import mean

import click
from judgements import labelled

TASK = "How many of the messages are about banking or credit cards?"


def replies(checkout: Path, messages: list[str]) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as home:
        Path(folder, "messages.txt").write_text("\n".join(messages), encoding="utf-8")
        command = ["solve", TASK, "--input", "messages=messages.txt", "--model", "local"]
        environment = os.environ | {"REPL_PLAN_HOME": home}
        subprocess.run([checkout / "scripts/run", *command], cwd=folder, env=environment, check=True)
        [journal] = Path(home).glob("runs/*/journal.jsonl")
        return [json.loads(line) for line in journal.read_bytes().splitlines() if b'"Replied"' in line[:20]]


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, path_type=Path))
@click.argument("other", type=click.Path(exists=True, path_type=Path, resolve_path=True))
@click.option("--rows", "count", default=30, show_default=True)
def main(archive: Path, other: Path, count: int) -> None:
    labels = labelled(archive, "is_about_money", "development", count)
    for checkout in (other, Path(__file__).resolve().parents[1]):
        asked = replies(checkout, list(labels))
        if len(asked) <= count:
            raise click.ClickException(f"{checkout} did not ask the model about each item")
        # The first item also pays for reading the examples, so it counts as set-up.
        set_up, items = asked[: 1 - count], asked[1 - count :]
        verdicts = ["true" in reply["text"].lower() for reply in asked[-count:]]
        right = sum(a == b for a, b in zip(verdicts, labels.values(), strict=True))
        print(
            f"{checkout}: {mean(reply['seconds'] for reply in items):.2f} s an item, after "
            f"{sum(reply['seconds'] for reply in set_up):.0f} s of set-up; {right} of {count} right"
        )


if __name__ == "__main__":
    main()
