"""Twenty everyday tasks on a real model: `python benchmarks/everyday.py RESULTS.jsonl [--model M]`.

All runs learn in one pool, which lies beside the results.
Each result is written as it lands, and a second start continues from there.
"""

import argparse
import json
import math
from pathlib import Path
from typing import Any

import yaml

import repl_plan
from repl_plan import events

SECONDS_PER_TASK = 900
TASKS = Path(__file__).with_name("everyday.yaml")

Json = dict[str, Any]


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


def attempt(task: Json, model: str, pool: Path) -> Json:
    seen: list[events.Event] = []
    result = repl_plan.solve(
        task["task"], inputs=task.get("inputs"), model=model, pool=pool, timeout=SECONDS_PER_TASK, on_event=seen.append
    )
    return {
        "id": task["id"],
        "kind": task["kind"],
        "right": result.status == "finished" and is_right(result.answer, task["answer"]),
        "lines": sum(text.count("\n") for text in task.get("inputs", {}).values()),
        "children": sum(isinstance(each, events.Batched) or bool(getattr(each, "caller", None)) for each in seen),
        "tokens": result.prompt_tokens + result.completion_tokens,
        **result.to_json(),
    }


def summary(rows: list[Json]) -> str:
    judged = [row for row in rows if row["kind"] == "judgement"]
    others = [row for row in rows if row["kind"] != "judgement"]
    per_line = sum(row["tokens"] for row in judged) / sum(row["lines"] for row in judged)
    return (
        f"{sum(row['right'] for row in rows)} of {len(rows)} right; "
        f"{sum(row['children'] > 0 for row in judged)} of {len(judged)} judgement tasks used a child, "
        f"at {per_line:.0f} tokens a line; the other tasks took {sum(row['tokens'] for row in others):,} tokens "
        f"in {sum(row['model_calls'] for row in others)} calls"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    parser.add_argument("--model", default="local")
    arguments = parser.parse_args()
    arguments.results.touch()
    rows = [json.loads(line) for line in arguments.results.read_text().splitlines()]
    for task in yaml.safe_load(TASKS.read_text(encoding="utf-8")):
        if any(row["id"] == task["id"] for row in rows):
            continue
        rows.append(row := attempt(task, arguments.model, arguments.results.with_suffix(".sqlite")))
        with arguments.results.open("a") as file:
            print(json.dumps(row), file=file)
        verdict = "right" if row["right"] else "WRONG"
        figures = f"{row['seconds']:4.0f} s {row['tokens']:6} tokens {row['model_calls']:2} calls"
        print(f"{task['id']:14} {verdict} {figures}  {row['run']}  {row['error'] or row['answer']}", flush=True)
    print(summary(rows))


if __name__ == "__main__":
    main()
