"""What a follow-up costs, with a scripted model: `python benchmarks/sessions.py`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import repl_plan
from repl_plan import ScriptModel

SESSIONS = 7
FOLLOW_UPS = 50
COMPUTING_SECONDS = 30

ORDERS = "id,city,total\n" + "".join(f"{n},city{n % 60},{n % 97}\n" for n in range(2_000))
FIRST = "import csv\nrows = list(csv.DictReader(orders.splitlines()))\nanswer(len(rows))"
NEXT = "sum{0} = sum(int(row['total']) for row in rows if row['city'] == 'city{0}')\nanswer(sum{0})"
SLOW = f"import time\nend, n = time.time() + {COMPUTING_SECONDS}, 0\nwhile time.time() < end: n += 1\nanswer(n)"


def cells(*codes: str) -> dict[str, list[str]]:
    return {"main": [f"```python\n{code}\n```" for code in codes]}


def one_session(home: Path) -> list[tuple[float, int]]:
    """The seconds and the journal's bytes of each follow-up."""
    model = ScriptModel(cells(FIRST, *map(NEXT.format, range(FOLLOW_UPS))))
    costs = []
    with repl_plan.Session(model=model, inputs={"orders": ORDERS}) as session:
        session.solve("How many orders are there?")
        for number in range(FOLLOW_UPS):
            started = time.perf_counter()
            result = session.solve(f"What is the total for city{number}?")
            seconds = time.perf_counter() - started
            assert result.status == "finished", result.error
            costs.append((seconds, (home / "runs" / str(result.run) / "journal.jsonl").stat().st_size))
    return costs


def command(code: str, *flags: str) -> tuple[dict[str, object], float]:
    Path("script.json").write_text(json.dumps(cells(code)))
    words = [sys.executable, "-m", "repl_plan", "solve", "Count.", "--model", "script:script.json", "--json", *flags]
    started = time.perf_counter()
    done = subprocess.run(words, capture_output=True, check=True)
    return json.loads(done.stdout), time.perf_counter() - started


def main(home: Path) -> None:
    sessions = [one_session(home) for _ in range(SESSIONS)]
    for name, column, form in (("seconds", 0, ".4f"), ("journal bytes", 1, ",.0f")):
        second, last = (median(costs[number][column] for costs in sessions) for number in (1, -1))
        print(f"follow-up {FOLLOW_UPS} / follow-up 2, {name}: {last / second:.2f}x ({last:{form}} / {second:{form}})")
    first, _ = command(SLOW)
    again, seconds = command("answer(n)", "--continue", str(first["run"]))
    assert again["answer"] == first["answer"]
    print(f"--continue / a cell of {COMPUTING_SECONDS} s: {seconds / COMPUTING_SECONDS:.3f}x ({seconds:.2f} s)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        (work := Path(folder, "work")).mkdir()
        os.chdir(work)
        os.environ["REPL_PLAN_HOME"] = str(Path(folder, "home"))
        main(Path(folder, "home"))
