"""Parallel children against a loopback server with a rate limit: `python benchmarks/rate_limit.py`.

The server allows so many requests in each second, and answers the rest 429 with `Retry-After: 1`.
The ideal time is the number of replies divided by that rate.
"""

import os
import tempfile
import threading
import time
from collections import Counter

from loopback import FakeOpenAI, Json, Meter, Outcome, error, python, read

import repl_plan

ITEMS = 1_000
CONCURRENCY = 64
RATE = 10
"""Requests allowed in each second."""


def main() -> None:
    meter, arrivals, lock = Meter(), [], threading.Lock()
    in_second: Counter[int] = Counter()

    def reply(request: Json) -> Outcome:
        with lock:
            arrivals.append(time.perf_counter())
            second = int(arrivals[-1] - arrivals[0])
            in_second[second] += 1
            if in_second[second] > RATE:
                return error(429, "Rate limit reached.", retry_after=1)
        question = read(request)
        if question.wants_description:
            return meter.bill(request, "Return three times the number.")
        if question.arguments:
            return meter.bill(request, python(f"answer({int(question.arguments) * 3})"))
        return meter.bill(request, python(f"answer(parallel(triple, range({ITEMS})))"))

    with FakeOpenAI(reply) as server:
        result = repl_plan.solve(
            "Benchmark.",
            model="openai:fake",
            base_url=server.url,
            concurrency=CONCURRENCY,
            learn=False,
            max_calls=ITEMS + 2,
        )
        ended = time.perf_counter()
    assert result.status == "finished", result.error

    ideal, took = meter.calls / RATE, ended - arrivals[0]
    right = sum(answer == number * 3 for number, answer in enumerate(result.answer))
    print(f"from the first request: {took:.1f} s, which is {took / ideal:.2f}x the ideal {ideal:g} s")
    print(f"right answers: {right} of {ITEMS}")
    print(f"requests answered 429: {len(arrivals) - meter.calls} of {len(arrivals)}")
    raise SystemExit(right != ITEMS)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REPL_PLAN_HOME"] = home
        main()
