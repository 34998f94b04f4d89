"""Retrieval's cost as the pool grows: `python benchmarks/retrieval.py`.

Times are CPU time, so other work on the machine matters little.
"""

import random
import string
import tempfile
import time
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path
from statistics import median

from repl_plan.pool.recording import Recording
from repl_plan.pool.retrieval import SHOWN, Retrieval
from repl_plan.pool.store import Store
from repl_plan.prompt.history import Call, Cell
from repl_plan.settings import GENERAL, Settings

SMALL, LARGE = 10_000, 100_000
QUERIES = 200
VOCABULARY = 20_000


def varied_calls(seed: int) -> Iterator[Call]:
    """A task and its three children, over and over. Words follow Zipf's law, as in real text."""
    spelling, dice = random.Random(0), random.Random(seed)
    words = ["".join(spelling.choices(string.ascii_lowercase, k=spelling.randint(2, 9))) for _ in range(VOCABULARY)]
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))

    def text(least: int, most: int) -> str:
        return " ".join(dice.choices(words, cum_weights=weights, k=dice.randint(least, most)))

    def call(repl: str) -> Call:
        code = "\n".join(f"{text(1, 1)} = {text(1, 1)}({text(1, 3)!r})" for _ in range(dice.randint(1, 8)))
        cells = [Cell(code=code, output=text(0, 30))]
        return Call(repl=repl, description=text(5, 30), arguments=repr(text(1, 25)), cells=cells, answer=text(1, 5))

    while True:
        yield call("main")
        yield from (call("main/" + text(2, 2).replace(" ", "_")) for _ in range(3))


def grow(store: Store, calls: Iterator[Call], start: int, size: int) -> None:
    for first in range(start, size, 100):
        with store.transaction():
            for number in range(first, first + 100, 4):
                store.put(Recording(id=str(number), verified=number % 3 == 0, calls=list(islice(calls, 4))))


def milliseconds(store: Store) -> list[float]:
    retrieval, times = Retrieval(store, GENERAL, Settings(), Path()), []
    for call in islice(varied_calls(seed=2), QUERIES + 1):
        started = time.process_time()
        assert len(retrieval.demonstrations(call)) <= 2 * SHOWN
        times.append((time.process_time() - started) * 1000)
    return sorted(times[1:])  # The first also reads the starter pool.


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder) / "pool.sqlite") as store:
        calls = varied_calls(seed=1)
        grow(store, calls, 0, SMALL)
        small = milliseconds(store)
        grow(store, calls, SMALL, LARGE)
        large = milliseconds(store)
    print(f"| retrieval among {LARGE:,} calls | {median(large):.1f} ms (at most {large[-1]:.1f}) | under 50 ms |")
    print(f"| that / among {SMALL:,} | {median(large) / median(small):.2f}x ({median(small):.1f} ms) | 3x or less |")
