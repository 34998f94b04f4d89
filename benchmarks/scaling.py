"""Time and memory at a usual size and at ten times that: `python benchmarks/scaling.py`. Scripted model, no skills."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from repl_plan.pool.recording import Recording
from repl_plan.pool.store import Store
from repl_plan.prompt.history import Call, Cell

Cost = tuple[float, float]
"""Seconds, and the most megabytes that the command and its children held."""


def measured(*args: str) -> tuple[Cost, str]:
    started, peak = time.perf_counter(), 0
    with open("printed", "w+") as printed:  # noqa: PTH123
        command = psutil.Popen([sys.executable, "-m", "repl_plan", *args], stdout=printed, stderr=subprocess.DEVNULL)
        while command.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children()]))
            time.sleep(0.05)
    assert command.returncode == 0, args
    return (time.perf_counter() - started, peak / 1e6), Path("printed").read_text()


def solve(main: str, *flags: str) -> tuple[Cost, str]:
    Path("script.json").write_text(json.dumps({"main": main, "echo": "answer(get_args())"}))
    cost, printed = measured("solve", "Sum item 7.", "--model", "script:script.json", "--json", *flags)
    return cost, json.loads(printed)["run"]


def costs(scale: int) -> Iterator[tuple[str, Cost]]:
    cost, run = solve(
        f"answer(sum(parallel(echo, range({300 * scale}))))", "--max-calls", "99999", "--pool", f"t{scale}"
    )
    yield "a tree of 300 REPLs: solve", cost
    yield "its journal: show", measured("show", run)[0]
    yield "its journal: replay", measured("replay", run)[0]
    with Store(Path(f"pool{scale}")) as store, store.transaction():
        for number in range(2_000 * scale):
            call = Call(
                repl="main", description=f"Sum item {number} of list w{number:x}.", cells=[Cell(code="answer(1)")]
            )
            store.put(Recording(id=str(number), calls=[call]))
    yield "a pool of 2,000 runs: solve", solve("answer(1)", "--pool", f"pool{scale}")[0]
    Path("rows.csv").write_text("id,city,amount\n" + "12345,Lyon,19.99\n" * 600_000 * scale)
    yield "an input of 10 MB: solve", solve("answer(len(rows))", "--input", "rows=rows.csv")[0]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as folder:
        os.environ["REPL_PLAN_HOME"] = home
        os.chdir(folder)
        for (name, usual), (_, large) in zip(list(costs(1)), costs(10), strict=True):
            print(f"| {name} | {usual[0]:.1f} s, {usual[1]:.0f} MB | {large[0]:.1f} s, {large[1]:.0f} MB |", flush=True)
