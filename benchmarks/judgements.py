"""A real model's judgements beside people's labels: `python benchmarks/judgements.py intents.tar.xz FOLDER`.

FOLDER keeps the pool, so the same command continues after a stop; its time then counts only the rest.
"""

import random
import time
from pathlib import Path

import click
from intents import rows

import repl_plan
from repl_plan.evaluate.summary import wilson_interval

ROWS = 200
TRIED_ROWS = 500
"""So many of the scoring part's first rows have met an earlier description, so they are held out no more."""


def is_about_money(message: str) -> bool: ...


is_about_money.__doc__ = (
    "Whether this message to a voice assistant is about banking (accounts, bills, transfers or spending) "
    "or about credit cards (their limits and rewards, or credit scores)."
)


def labelled(archive: Path, part: str, count: int) -> dict[str, bool]:
    """The training file is for scoring, and the others are for development."""
    every = sorted(dict(rows(archive, "clinc", "train" if part == "scoring" else "test")).items())
    random.Random(0).shuffle(every)
    chosen = slice(first := TRIED_ROWS if part == "scoring" else 0, first + count)
    sides = [
        [(text, side) for text, label in every if (label in ("banking", "credit_cards")) == side]
        for side in (True, False)
    ]
    return dict([row for pair in zip(*sides, strict=False) for row in pair][chosen])


@click.command(help=__doc__)
@click.argument("archive", type=click.Path(exists=True, path_type=Path))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--part", type=click.Choice(["development", "scoring"]), default="development", show_default=True)
@click.option("--model", default="local", show_default=True)
def main(archive: Path, folder: Path, part: str, model: str) -> None:
    labels, started = labelled(archive, part, ROWS), time.monotonic()
    function = repl_plan.function(is_about_money, model=model, domain="judgements", pool=folder / "pool.sqlite", seed=0)
    answers = function.map(labels)
    seconds = time.monotonic() - started
    right = sum(answer == label for answer, label in zip(answers, labels.values(), strict=True))
    low, high = wilson_interval(right, ROWS)
    print(function.result.served_by)
    print(f"{right} of {ROWS} right ({low:.0%} to {high:.0%})")
    print(f"{seconds:.0f} s, which is {seconds / ROWS:.2f} s a row")


if __name__ == "__main__":
    main()
