"""The runtime's own costs, with a scripted model: `python benchmarks/speed.py [NAME ...]`.

Each figure is a ratio of two measurements from the same process, so it says little about the machine.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import mean, median
from typing import Any

import psutil
from jupyter_client.manager import start_new_kernel

import repl_plan
from repl_plan import ScriptModel, events

Row = tuple[str, str, str]
"""What was measured, the figure, and the target."""

HOT_LOOP = """
import time
def step(x):
    return x + 1
def best_of_five():
    times = []
    for _ in range(5):
        started, total = time.perf_counter(), 0
        for _ in range(1_000_000):
            total = step(abs(total))
        times.append(time.perf_counter() - started)
    return min(times)
"""


def run(script: dict[str, Any], on_event: events.Listener | None = None, **settings: Any) -> repl_plan.Result:
    result = repl_plan.solve("Benchmark.", model=ScriptModel(script), on_event=on_event, max_calls=10**6, **settings)
    assert result.status == "finished", result.error
    return result


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class Children:
    """A listener that notes the time and the prompt's size at each child's answer."""

    def __init__(self) -> None:
        self.times: list[float] = []
        self.prompts: list[int] = []
        self.memory: list[int] = []

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.CellStarted(repl="main") | events.CellFinished(repl="main"):
                host = psutil.Process()
                self.memory.append(sum(each.memory_info().rss for each in [host, *host.children()]))
            case events.CallFinished() if event.repl != "main":
                self.times.append(time.perf_counter())
            case events.Replied(purpose="cell") if event.repl != "main":
                self.prompts.append(event.prompt_tokens)

    def slowdown(self, count: int) -> float:
        return (self.times[-1] - self.times[-count]) / (self.times[count - 1] - self.times[0])


def new_children(count: int) -> Children:
    names = [f"child_{number}" for number in range(count)]
    main = "\n".join(f"{name}(1)" for name in names) + "\nanswer()"
    children = Children()
    run({"main": main, **dict.fromkeys(names, "answer(get_args())")}, children)
    return children


def cell() -> Iterator[Row]:
    marks: list[float] = []

    def mark(event: events.Event) -> None:
        if isinstance(event, events.CellStarted | events.CellFinished):
            marks.append(time.perf_counter())

    run({"main": ["x = 1"] * 200 + ["answer()"]}, mark, max_turns=201)
    ours = median(end - start for start, end in zip(marks[::2], marks[1::2], strict=True))
    manager, client = start_new_kernel()
    stock = median(seconds(lambda: client.execute_interactive("x = 1")) for _ in range(200))
    client.stop_channels()
    manager.shutdown_kernel(now=True)
    yield "a cell / a stock ipykernel cell", f"{ours / stock:.2f}x ({ours * 1000:.1f} ms)", "1x or less"


def hot_loop() -> Iterator[Row]:
    ours = run({"main": HOT_LOOP + "answer(best_of_five())"}).answer
    plain = float(subprocess.check_output([sys.executable, "-c", HOT_LOOP + "print(best_of_five())"]))
    yield "a hot loop with calls / plain Python", f"{ours / plain:.2f}x", "1.5x or less"


def child() -> Iterator[Row]:
    times = new_children(300).times
    ours = (times[-1] - times[0]) / (len(times) - 1)
    starts = []
    for _ in range(3):
        started = time.perf_counter()
        manager, client = start_new_kernel()
        starts.append(time.perf_counter() - started)
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    yield (
        "a kernel's start / a new child, to its answer",
        f"{min(starts) / ours:.0f}x ({ours * 1000:.1f} ms)",
        "50x or more",
    )


def many_repls() -> Iterator[Row]:
    children = new_children(10_000)
    yield "memory added by 10,000 REPLs", f"{(children.memory[-1] - children.memory[0]) / 1e6:.0f} MB", "under 300 MB"
    yield "their last thousand / their first", f"{children.slowdown(1_000):.2f}x", "1.5x or less"


def many_calls() -> Iterator[Row]:
    children = Children()
    run({"main": "answer(sum(echo(n) for n in range(2000)))", "echo": "answer(get_args())"}, children)
    growth = mean(children.prompts[-100:]) / mean(children.prompts[:100])
    yield "the last hundred of 2,000 calls / the first", f"{children.slowdown(100):.2f}x", "1.5x or less"
    yield "their prompts / the first hundred's", f"{growth:.2f}x (at most {max(children.prompts)} tokens)", "bounded"


def help_text() -> Iterator[Row]:
    def best(*command: str | Path) -> float:
        return min(seconds(lambda: subprocess.run(command, check=True, capture_output=True)) for _ in range(10))

    ratio = best(Path(sys.executable).with_name("repl-plan"), "--help") / best(sys.executable, "-c", "import asyncio")
    yield "`repl-plan --help` / `import asyncio`", f"{ratio:.2f}x", "under 4x"


BENCHMARKS = {each.__name__: each for each in (cell, hot_loop, child, many_repls, many_calls, help_text)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REPL_PLAN_HOME"] = home
        for name in sys.argv[1:] or BENCHMARKS:
            for row in BENCHMARKS[name]():
                print("| " + " | ".join(row) + " |", flush=True)
