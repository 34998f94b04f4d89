"""How often the interval of `score` covers the true accuracy: `python benchmarks/score.py`.

A model in this process labels 5,000 tickets, and is wrong on a known share of them. For each seed, the product draws a
sample, takes the right labels as a person's review, and scores it. The last lines give the coverage that the binomial
distribution gives the same interval, and Wilson's, at their worst between accuracies of 50% and 99.9%.
"""

import math
import os
import random
import statistics
import tempfile
from pathlib import Path
from typing import Literal

import repl_plan
from repl_plan.evaluate.summary import wilson_interval
from repl_plan.learning.functions.corrections import Change, Review
from repl_plan.learning.functions.scores import exact_interval
from repl_plan.pool.store import Store

TICKETS = [f"ticket {number}" for number in range(5_000)]
ACCURACIES = (0.6, 0.8, 0.9, 0.97, 0.99)
ROWS = 100
SAMPLES = 200


def topic(ticket: str) -> Literal["billing", "other"]:
    """The ticket's topic."""
    ...


def intervals(accuracy: float, pool: Path) -> list[tuple[float, float]]:
    wrong = set(random.Random(0).sample(TICKETS, round(len(TICKETS) * (1 - accuracy))))
    model = repl_plan.ScriptModel({"topic": {each: "other" if each in wrong else "billing" for each in TICKETS}})
    function = repl_plan.function(model=model, pool=pool, domain="support", batch=100)(topic)
    function.map(TICKETS)
    found = []
    with Store(pool) as store:
        review = Review(store, "topic", "support")
        for seed in range(SAMPLES):
            review.sample.keep(draw := review.sample.draw(ROWS, seed))
            review.correct(Change(each.argument, "billing", each.key) for each in draw.answers)
            found.append(function.score().interval)
    return found


def worst_coverage(interval, rows: int) -> float:
    bounds = [interval(right, rows) for right in range(rows + 1)]
    return min(
        sum(
            math.comb(rows, right) * share**right * (1 - share) ** (rows - right)
            for right, (low, high) in enumerate(bounds)
            if low <= share <= high
        )
        for share in (each / 1_000 for each in range(500, 1_000))
    )


def main() -> None:
    print("true accuracy  covered  mean width")
    with tempfile.TemporaryDirectory() as home:
        os.environ["REPL_PLAN_HOME"] = home
        for accuracy in ACCURACIES:
            found = intervals(accuracy, Path(home) / f"{accuracy}.sqlite")
            covered = sum(low <= accuracy <= high for low, high in found)
            width = statistics.mean(high - low for low, high in found)
            print(f"{accuracy:13.1%}  {covered:3}/{len(found)}  {width:10.1%}", flush=True)
    for name, interval in (("the product's", exact_interval), ("Wilson's", wilson_interval)):
        print(f"lowest coverage of {name} interval, computed: {worst_coverage(interval, ROWS):.1%}")


if __name__ == "__main__":
    main()
