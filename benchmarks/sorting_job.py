"""A whole job through the command line: `python benchmarks/sorting_job.py`.

It sorts the rows of an Excel-saved CSV file into categories, stops three quarters of the way, resumes, and checks the
result file and the chart. The model is a loopback server, which is asked once for every row.
"""

import ast
import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from loopback import FakeOpenAI, Json, Meter, python, read

ROWS = 2_000
EXPENSES = {
    "travel": ["Train to Zürich", "Taxi; airport to hotel", "Flight to Málaga", "Hotel, two nights"],
    "food": ["Café crème and croissant", 'Lunch at "Chez Zoé"', "Pizza for the team", "Dinner with a client"],
    "office": ["Printer paper", "Desk lamp", "Pens – box of 50", "Whiteboard markers"],  # noqa: RUF001
    "software": ["Spreadsheet licence", "Cloud backup, €9 plan", "Antivirus renewal", "Code editor subscription"],
}
CATEGORY_OF = {description: category for category, descriptions in EXPENSES.items() for description in descriptions}

TASK = (
    f"expenses is a CSV with semicolons. Have a child sort each row into one of: {', '.join(EXPENSES)}. "
    "Write the rows to sorted.csv, with commas and a new column `category`. Draw the count of each category in "
    "chart.png. Answer with the number of rows."
)
PLAN = """
import csv, io
from collections import Counter
import matplotlib.pyplot as plt

rows = list(csv.DictReader(io.StringIO(expenses), delimiter=";"))
categories = parallel(category_of, [row["description"] for row in rows])
with open("sorted.csv", "w", newline="") as file:
    writer = csv.DictWriter(file, [*rows[0], "category"])
    writer.writeheader()
    writer.writerows(row | {"category": category} for row, category in zip(rows, categories))
counts = Counter(categories)
plt.bar(list(counts), list(counts.values()))
plt.savefig("chart.png")
answer(len(rows))
"""
_CALLS_BEFORE_THE_ROWS = 2  # The plan, and the child's description.


def write_expenses(path: Path) -> list[dict[str, str]]:
    draw = random.Random(0)
    rows = [
        {"id": str(n), "description": draw.choice(list(CATEGORY_OF)), "amount": f"{draw.randint(2, 400)},50"}
        for n in range(1, ROWS + 1)
    ]
    with path.open("w", encoding="cp1252", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return rows


def reply(request: Json) -> str:
    question = read(request)
    if question.wants_description:
        return f"Return the category of the expense: {', '.join(EXPENSES)}."
    if question.arguments:
        return python(f"answer({CATEGORY_OF[ast.literal_eval(question.arguments)]!r})")
    return python(PLAN)


def command(folder: Path, *arguments: str) -> tuple[Json, float]:
    started = time.perf_counter()
    line = [sys.executable, "-m", "repl_plan", *arguments, "--json"]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    assert done.stdout, done.stderr
    return json.loads(done.stdout), time.perf_counter() - started


def main() -> None:
    meter, stop_at = Meter(), ROWS * 3 // 4
    with (
        tempfile.TemporaryDirectory() as home,
        tempfile.TemporaryDirectory() as work,
        FakeOpenAI(lambda request: meter.bill(request, reply(request))) as server,
    ):
        os.environ["REPL_PLAN_HOME"], folder = home, Path(work)
        rows = write_expenses(folder / "dépenses 2030.csv")
        flags = ["--model", "openai:fake", "--base-url", server.url]
        flags += ["--input", "expenses=dépenses 2030.csv", "--max-calls", str(stop_at + _CALLS_BEFORE_THE_ROWS)]
        first, seconds = command(folder, "solve", TASK, *flags)
        print(f"solve: {first['status']} after {first['model_calls']} calls, {seconds:.1f} s", flush=True)
        second, seconds = command(folder, "resume", first["run"], "--max-calls", str(2 * ROWS))
        print(f"resume: {second['status']} after {second['model_calls']} calls, {seconds:.1f} s")
        assert second["status"] == "finished", second["error"]

        with (folder / "sorted.csv").open(encoding="utf-8", newline="") as file:
            written = list(csv.DictReader(file))
        has_chart = (folder / "chart.png").read_bytes().startswith(b"\x89PNG")
        figures = len(list(Path(home).glob("runs/*/figures/*.png")))

    expected = [row | {"category": CATEGORY_OF[row["description"]]} for row in rows]
    right = sum(got == wanted for got, wanted in zip(written, expected, strict=False))
    print(f"right rows in the result file: {right} of {len(written)}")
    print(f"a chart on disk: {has_chart}; figures kept with the run: {figures}")
    print(f"replies that the server gave: {meter.calls}, where the job takes {ROWS + _CALLS_BEFORE_THE_ROWS}")
    is_paid_once = first["status"] == "limit" and meter.calls == ROWS + _CALLS_BEFORE_THE_ROWS
    raise SystemExit(not (written == expected and has_chart and figures > 0 and is_paid_once))


if __name__ == "__main__":
    main()
