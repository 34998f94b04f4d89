"""What a recipe costs: `python benchmarks/recipes.py`. The model is a loopback server."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from batches import reply, tickets
from loopback import FakeOpenAI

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


def seconds(words: list[str]) -> float:
    started = time.monotonic()
    subprocess.run([sys.executable, *words], check=True, capture_output=True)
    return time.monotonic() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        (work := Path(name, "work")).mkdir()
        os.chdir(work)
        os.environ["REPL_PLAN_HOME"] = f"{name}/home"
        second_week()
        beside_a_script()


if __name__ == "__main__":
    main()
