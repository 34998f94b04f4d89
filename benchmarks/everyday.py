"""Twenty everyday tasks on a real model: `python benchmarks/everyday.py RESULTS.jsonl [--model M]`.

Each result is written as it lands, and a second start continues from there.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import yaml

import repl_plan

SECONDS_PER_TASK = 240


def is_right(answer: Any, expected: Any) -> bool:
    """A number may come as text, and case does not matter. A sentence around the value is wrong."""
    if isinstance(expected, list):
        return isinstance(answer, list) and len(answer) == len(expected) and all(map(is_right, answer, expected))
    if isinstance(expected, str):
        return isinstance(answer, str) and answer.strip().casefold() == expected.casefold()
    try:
        return math.isclose(float(answer), expected, abs_tol=0.005)
    except (TypeError, ValueError):
        return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--model", default="local")
    arguments = parser.parse_args()
    tasks = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    arguments.results.touch()
    rows = [json.loads(line) for line in arguments.results.read_text().splitlines()]
    for task in tasks:
        if any(row["id"] == task["id"] for row in rows):
            continue
        result = repl_plan.solve(
            task["task"], inputs=task.get("inputs"), model=arguments.model, timeout=SECONDS_PER_TASK
        )
        rows.append({"id": task["id"], "right": is_right(result.answer, task["answer"]), **result.to_json()})
        with arguments.results.open("a") as file:
            print(json.dumps(rows[-1]), file=file)
        verdict = "right" if rows[-1]["right"] else "WRONG"
        print(
            f"{task['id']:14} {verdict} {result.seconds:4.0f} s  {result.run}  {result.error or result.answer}",
            flush=True,
        )
    calls = sum(row["model_calls"] for row in rows)
    print(f"{sum(row['right'] for row in rows)} of {len(rows)} right with {arguments.model}, in {calls} model calls")


if __name__ == "__main__":
    main()
