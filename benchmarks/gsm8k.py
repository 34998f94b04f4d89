"""GSM8K with and without `--plan`: `python benchmarks/gsm8k.py TEST.jsonl RESULTS.jsonl [COUNT [MODEL [URL]]]`.

It takes the first problems of the file. The same command continues after a stop.
"""

import sys
from contextlib import closing
from pathlib import Path

from repl_plan import solve
from repl_plan._util.json_lines import AppendedLines, read_json_lines
from repl_plan.evaluate.summary import wilson_interval

LIMITS = {"max_calls": 4, "max_reply_tokens": 300}


def is_right(answer: object, worked: str) -> bool:
    try:
        return (
            abs(float(str(answer).strip("$ ").replace(",", "")) - int(worked.split("####")[1].replace(",", ""))) < 1e-6
        )
    except ValueError:
        return False


def main(test: str, results: str, count: str = "30", model: str = "local", base_url: str | None = None) -> None:
    done = {}
    with closing(AppendedLines(Path(results), lambda row, _: done.update({(row["n"], row["plan"]): row}))) as file:
        for number, (_, problem) in enumerate(read_json_lines(test)[: int(count)]):
            for plan in (False, True):
                if (number, plan) not in done:
                    result = solve(problem["question"], model=model, base_url=base_url, plan=plan, **LIMITS)
                    right = is_right(result.answer, problem["answer"])
                    done[number, plan] = {"n": number, "plan": plan, "right": right, "result": result.to_json()}
                    file.append(done[number, plan])
    for plan in (False, True):
        rows = [row for row in done.values() if row["plan"] == plan]
        right, calls = sum(row["right"] for row in rows), sum(row["result"]["model_calls"] for row in rows)
        low, high = wilson_interval(right, len(rows))
        print(f"{'with' if plan else 'no'} plan: {right} of {len(rows)} ({low:.0%} to {high:.0%}), {calls} model calls")


if __name__ == "__main__":
    main(*sys.argv[1:])
