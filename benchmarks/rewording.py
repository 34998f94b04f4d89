"""What `refine` does for a function's docstring: `python benchmarks/rewording.py intents.tar.xz FOLDER`.

It starts from one sentence on CLINC's ten domains, refines that on 100 labelled rows, and has the recipe judge 200
other rows before and after. FOLDER keeps the runs and the pool, so the same command continues after a stop.
"""

import csv
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import click
from intents import rows

from repl_plan.evaluate.summary import wilson_interval
from repl_plan.journal.reader import read_header

FIRST_ROW = 5_000
"""In the order of `judgements.py`. Descriptions have been tuned only on far earlier rows."""
LABELLED = 100
SCORED = 200
ROUNDS = 2
DOMAINS = (
    *("auto_and_commute", "banking", "credit_cards", "home", "kitchen_and_dining"),
    *("meta", "small_talk", "travel", "utility", "work"),
)

RECIPE = f'''\
# /// script
# [tool.repl-plan]
# version = 1
# domain = "rewording"
# ///
"""Label each message."""

from typing import Literal

from repl_plan.cells import SubtaskError, parallel


def domain(message: str) -> Literal{json.dumps(DOMAINS)}:
    """The domain of this message to a voice assistant."""
    ...


def main(messages):
    try:
        return parallel(domain, messages.splitlines())
    except SubtaskError as error:
        return error.results
'''


def finished(folder: Path, step: str, *words: object) -> dict[str, Any]:
    """The result of that command, which is resumed if it was stopped."""
    kept, runs = folder / f"{step}.json", folder / f"{step}-home" / "runs"
    if not kept.exists():
        stopped = [each.name for each in runs.glob("*") if not read_header(each).is_shared]  # Not a score's.
        command = ["resume", stopped[0]] if stopped else [*map(str, words), "--pool", str(folder / "pool.sqlite")]
        environment, started = os.environ | {"REPL_PLAN_HOME": str(runs.parent)}, time.monotonic()
        done = subprocess.run(
            [sys.executable, "-m", "repl_plan", *command, "--json"], cwd=folder, env=environment, stdout=subprocess.PIPE
        )
        if done.returncode:
            raise click.ClickException(f"the step `{step}` stopped; the same command continues")
        kept.write_bytes(done.stdout)
        print(f"{step}: {time.monotonic() - started:.0f} s", flush=True)
    return json.loads(kept.read_text())


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path, resolve_path=True))
@click.option("--part", type=click.Choice(["development", "scoring"]), default="development", show_default=True)
@click.option("--model", default="local", show_default=True)
@click.option("--base-url")
def main(archive: Path, folder: Path, part: str, model: str, base_url: str | None) -> None:
    every = sorted(dict(rows(archive, "clinc", "train" if part == "scoring" else "test")).items())
    random.Random(0).shuffle(every)
    given, scored = every[FIRST_ROW:][:LABELLED], every[FIRST_ROW + LABELLED :][:SCORED]
    if not (folder / "after.py").exists():
        folder.mkdir(parents=True, exist_ok=True)
        with (folder / "labels.csv").open("w", newline="") as file:
            csv.writer(file).writerows([("message", "label"), *given])
        (folder / "messages.txt").write_text("\n".join(text for text, _ in scored))
        for name in ("before.py", "after.py"):
            (folder / name).write_text(RECIPE)
    flags = ["--model", model, *(["--base-url", base_url] if base_url else [])]
    labels = ["--function", "domain", "--labels", "labels.csv", "--rounds", ROUNDS]
    refined = finished(folder, "refine", "refine", "after.py", *labels, *flags)["answer"]
    curve = ", ".join(f"{point['label']} {point['right']}" for point in refined["curve"])
    print(f"{refined['docstring']}\nright of {refined['held_out']} held-out rows: {curve}; kept: {refined['best']}")
    verdicts = {}
    for step in ("before", "after"):
        answers = finished(folder, step, "run", f"{step}.py", "--input", "messages=messages.txt", *flags)["answer"]
        verdicts[step] = [answer == label for answer, (_, label) in zip(answers, scored, strict=True)]
        low, high = wilson_interval(right := sum(verdicts[step]), SCORED)
        print(f"{step}: {right} of {SCORED} right ({low:.0%} to {high:.0%})", flush=True)
    pairs = list(zip(verdicts["before"], verdicts["after"], strict=True))
    gained, lost = pairs.count((False, True)), pairs.count((True, False))
    print(f"{100 * (gained - lost) / SCORED:+.1f} points: {gained} rows became right, and {lost} became wrong")


if __name__ == "__main__":
    main()
