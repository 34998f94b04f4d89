"""What a recipe costs, and whether it is right: `python benchmarks/recipes.py [--jobs EVERYDAY.jsonl]`.

With no flag, the model is a loopback server. `--jobs` saves the first pass of `everyday.py` with the local model, in
the same REPL_PLAN_HOME, and runs each recipe on a changed input. A second start continues where the first one stopped.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from statistics import median

from batches import reply, tickets
from everyday import is_right, read
from loopback import FakeOpenAI, Json

import repl_plan

TOTALS = """\
import io
import pandas as pd
def main(orders):
    table = pd.read_csv(io.StringIO(orders))
    return table.assign(net=table.euros * (1 - table.discount)).groupby("city").net.sum().to_dict()
"""


def second_week() -> None:
    lines = tickets(1_400)
    with FakeOpenAI(reply) as server:
        options = {"model": "openai:fake", "base_url": server.url, "context": 32_000, "pool": "pool.sqlite"}
        first = repl_plan.solve("Count the billing tickets.", inputs={"tickets": "\n".join(lines[:1_000])}, **options)
        repl_plan.save(first.run, "weekly.py")
        server.requests.clear()
        result = repl_plan.run("weekly.py", inputs={"tickets": "\n".join(lines[400:])}, **options)
        planning = sum(
            not each["messages"][0]["content"].startswith("You are the function") for each in server.requests
        )
    print(f"a second week: {planning} planning requests, {result.model_calls} in all, served by {result.served_by}")


def beside_a_script() -> None:
    chance = random.Random(0)
    rows = (f"{n},city {n % 50},{chance.uniform(1, 90):.2f},{chance.random() / 4:.2f}" for n in range(100_000))
    Path("orders.csv").write_text("\n".join(["id,city,euros,discount", *rows]))
    Path("totals.py").write_text(TOTALS)
    Path("script.py").write_text(TOTALS + "print(main(open('orders.csv').read()))\n")
    Path("idle.py").write_text("def main():\n    return 1\n")
    run = ["-m", "repl_plan", "run"]
    commands = {
        "script": ["script.py"],
        "start": [*run, "idle.py"],
        "recipe": [*run, "totals.py", "--input", "orders.csv"],
    }
    seconds([*commands["recipe"], "--accept"])
    rounds = [{name: seconds(words) for name, words in commands.items()} for _ in range(5)]
    script, start, recipe = (median(each[name] for each in rounds) for name in commands)
    print(f"100,000 rows: the script {script:.2f} s, an idle recipe {start:.2f} s, the recipe {recipe:.2f} s")
    print(f"less the start, that is {(recipe - start) / script:.2f}x")


def seconds(words: list[str]) -> float:
    started = time.monotonic()
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
    return time.monotonic() - started


def outcome_of(name: str, changed: Json, first: Json | None, folder: Path) -> Json:
    if first is None:
        inputs = next(task["inputs"] for task in read("everyday.yaml") if task["id"] == changed["first"])
        result = repl_plan.solve(changed["task"], inputs=inputs, model="local")
        first = {"run": result.run, "right": is_right(result.answer, changed["first_answer"])}
    row = {"id": name, "first_right": first["right"]}
    try:
        saved = repl_plan.save(first["run"], path := folder / f"{name}.py", model="local")
    except repl_plan.ReplPlanError as error:
        return row | {"outcome": "not saved", "why": str(error)}
    result = repl_plan.run(path, inputs=changed["inputs"], model="local")
    outcome = "right" if is_right(result.answer, changed["answer"]) else "wrong"
    row |= {"calls_to_save": saved.model_calls, "answer": result.answer, "why": result.error}
    return row | {"outcome": outcome if result.status == "finished" else "stopped"}


def jobs(everyday: Path) -> None:
    firsts = {row["id"]: row for row in map(json.loads, everyday.read_text().splitlines()) if row["pass"] == 1}
    (folder := everyday.with_name("recipes")).mkdir(exist_ok=True)
    rows = []
    for name, changed in read("everyday_changed.yaml").items():
        if not (kept := folder / f"{name}.json").exists():
            kept.write_text(json.dumps(outcome_of(name, changed, firsts.get(name), folder)))
        rows.append(json.loads(kept.read_text()))
        print(rows[-1], flush=True)
    for (was_right, outcome), count in Counter((row["first_right"], row["outcome"]) for row in rows).items():
        print(f"first run {'right' if was_right else 'wrong'}, then {outcome}: {count}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=Path, metavar="EVERYDAY.jsonl")
    if everyday := parser.parse_args().jobs:
        return jobs(everyday)
    with tempfile.TemporaryDirectory() as name:
        (work := Path(name, "work")).mkdir()
        os.chdir(work)
        os.environ["REPL_PLAN_HOME"] = f"{name}/home"
        second_week()
        return beside_a_script()


if __name__ == "__main__":
    main()
