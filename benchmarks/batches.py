"""What an item of a batched `parallel` costs: `python benchmarks/batches.py`.

The model is a loopback server that replies at once.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from loopback import FakeOpenAI, Json, python

ITEMS = 5_000

MAIN = '''
from typing import Literal
def topic(ticket: str) -> Literal["billing", "other"]:
    """The ticket's topic."""
    ...
answer(parallel(topic, tickets.splitlines()).count("billing"))
'''


def label(ticket: str) -> str:
    return "billing" if "refund" in ticket else "other"


def tickets(count: int) -> list[str]:
    return [f"Where is the {'refund' if number % 3 else 'parcel'} for order {number}?" for number in range(count)]


def reply(request: Json) -> str:
    if not request["messages"][0]["content"].startswith("You are the function"):
        return python(MAIN)
    labels = [label(line) for line in request["messages"][-1]["content"].split("\n")]
    return json.dumps(dict(enumerate(labels, start=1)) if len(labels) > 1 else labels[0])


def solve(url: str, count: int, domain: str) -> tuple[Json, float]:
    """The result, and the CPU seconds of the host and the kernel."""
    Path("tickets.txt").write_text("\n".join(tickets(count)))
    command = [sys.executable, "-m", "repl_plan", "solve", "Count the billing tickets.", "--json"]
    model = ["--model", "openai:fake", "--base-url", url, "--context", "32000"]
    flags = ["--input", "tickets.txt", "--domain", domain, "--max-calls", str(ITEMS)]
    before = cpu_of_children()
    result = json.loads(subprocess.run([*command, *model, *flags], capture_output=True, check=True).stdout)
    assert result["answer"] == count - (count + 2) // 3, result
    return result, cpu_of_children() - before


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    with tempfile.TemporaryDirectory() as name, FakeOpenAI(reply) as server:
        (work := Path(name, "work")).mkdir()
        os.chdir(work)
        os.environ["REPL_PLAN_HOME"] = f"{name}/home"
        start_up = min(solve(server.url, 1, f"one-{number}")[1] for number in range(3))
        _, new = solve(server.url, ITEMS, "items")
        result, remembered = solve(server.url, ITEMS, "items")
    assert result["served_by"]["memory"] == ITEMS
    for kind, seconds in (("new", new), ("remembered", remembered)):
        print(f"{(seconds - start_up) / ITEMS * 1_000:.3f} ms a {kind} item")


if __name__ == "__main__":
    main()
