"""Parallel children against a slow loopback server: `python benchmarks/parallel.py [--children N]`.

The ideal time is the latency of `main`'s reply, of one description, and of each full wave of children.
"""

import math
import os
import tempfile
import time

import click
from loopback import FakeOpenAI, Json, Meter, python, read

import repl_plan


@click.command()
@click.option("--children", default=200, show_default=True)
@click.option("--concurrency", default=32, show_default=True)
@click.option("--latency", default=0.5, show_default=True, help="Seconds for each reply.")
def main(children: int, concurrency: int, latency: float) -> None:
    meter, arrivals = Meter(), []

    def reply(request: Json) -> Json:
        arrivals.append(time.perf_counter())
        time.sleep(latency)
        question = read(request)
        if question.wants_description:
            return meter.bill(request, "Return three times the number.")
        if question.arguments:
            return meter.bill(request, python(f"answer({int(question.arguments) * 3})"))
        return meter.bill(request, python(f"answer(parallel(triple, range({children})))"))

    with FakeOpenAI(reply) as server:
        started = time.perf_counter()
        result = repl_plan.solve(
            "Benchmark.",
            model="openai:fake",
            base_url=server.url,
            concurrency=concurrency,
            learn=False,
            max_calls=children + 2,
        )
        ended = time.perf_counter()
    assert result.status == "finished", result.error

    ideal = (2 + math.ceil(children / concurrency)) * latency
    working, whole = ended - arrivals[0], ended - started
    right = sum(answer == number * 3 for number, answer in enumerate(result.answer))
    ledger = result.model_calls, result.prompt_tokens, result.completion_tokens
    print(
        f"| from the first request / the ideal {ideal:g} s | {working / ideal:.2f}x ({working:.1f} s) | 1.5x or less |"
    )
    print(f"| with start-up / the ideal | {whole / ideal:.2f}x ({whole:.1f} s) | |")
    print(f"| right answers | {right} | {children} |")
    print(f"| calls, prompt tokens and reply tokens | {ledger} | the server's {meter.totals} |")
    raise SystemExit(right != children or ledger != meter.totals)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REPL_PLAN_HOME"] = home
        main()
