"""Many runs against a loopback server that misbehaves: `python benchmarks/soak.py [--runs N]`.

Each run has two cells in `main` and three parallel children.
It exits with 1 if an answer or a total is wrong, or anything is left.
"""

import asyncio
import math
import os
import random
import tempfile
import threading
import time
from collections import Counter
from pathlib import Path

import click
import psutil
from loopback import Drop, FakeOpenAI, Json, Meter, Outcome, Response, completion, error, python, read

import repl_plan
from repl_plan import events

FILLER = "filler "
PRICE = 3, 15
REQUEST_SECONDS = 5
AT_ONCE = 4
FAULTY = 0.2
"""The share of requests that meet a fault."""
SEED = 0


class Provider:
    """The server's side of one run."""

    def __init__(self, number: int) -> None:
        self.number = number
        self.meter = Meter()
        self.faults: Counter[str] = Counter()
        self._random = random.Random(f"{SEED} {number}")
        self._lock = threading.Lock()

    def __call__(self, request: Json) -> Outcome:
        with self._lock:
            is_faulty = self._random.random() < FAULTY
            fault = self._random.choice(self._possible_faults(request)) if is_faulty else "none"
            self.faults[fault] += 1
        match fault:
            case "stop" | "temperature" | "max_tokens":
                return error(400, f"Unsupported parameter: '{fault}'", param=fault)
            case "context length":
                return error(400, "The prompt is too long.", code="context_length_exceeded")
            case "429":
                return error(429, "Slow down.", retry_after=0.05)
            case "502":
                return Response(502, "<h1>Bad gateway</h1>")
            case "dropped":
                return Drop()
            case "null content":
                return self.meter.bill(request, None)
            case "cut off":
                return self.meter.bill(request, "```python\nanswer(-1)", "length")
            case "incomplete":
                return self.meter.bill(request, "```python\nanswer(-1)\n```", "insufficient_system_resource")
            case "all reasoning":
                return self.meter.bill(request, "<think>Let me see", "length")
            case "refusal":
                body = self.meter.bill(request, None)
                body["choices"][0]["message"]["refusal"] = "I cannot help with that."
                return body
            case "wait in the body":
                return error(429, "Quota exceeded. Please retry in 0.05s.")
            case "system role":
                return error(400, "System role not supported")
            case "silence":
                time.sleep(REQUEST_SECONDS + 0.3)
                return Drop()
            case "no usage":
                return completion(self._reply(request), usage=None)
        return self.meter.bill(request, self._reply(request))

    def _possible_faults(self, request: Json) -> list[str]:
        refusable = [name for name in ("stop", "temperature", "max_tokens") if name in request]
        can_be_trimmed = FILLER * 2 in read(request).history and not self.faults["context length"]
        always = ["429", "wait in the body", "502", "dropped", "null content", "cut off", "incomplete", "no usage"]
        once = [name for name in ("all reasoning", "refusal", "silence") if not self.faults[name]]
        refusable += ["system role"] * (request["messages"][0]["role"] == "system")
        return [*always, *once, *refusable, *["context length"] * can_be_trimmed]

    def _reply(self, request: Json) -> str:
        question = read(request)
        if question.wants_description:
            return "Return twice the number."
        if question.arguments:
            return python(f"answer({int(question.arguments) * 2})")
        if FILLER * 2 in question.history:
            return python("answer(parallel(double, numbers))")
        return python(f"numbers = range({self.number}, {self.number + 3})\nprint({FILLER!r} * 400)")


async def run(provider: Provider, url: str, turn: asyncio.Semaphore) -> tuple[bool, bool]:
    """Whether the answer is right, and whether the totals are the server's plus an estimate for each unbilled reply."""
    seen: list[events.Event] = []
    async with turn:
        model = f"openai:{provider.number}"
        options = {"context": 4_096, "price": PRICE, "request_timeout": REQUEST_SECONDS, "learn": False}
        result = await repl_plan.asolve("Soak.", model=model, base_url=url, on_event=seen.append, **options)
    estimates = [event for event in seen if isinstance(event, events.Replied) and event.estimated]
    billed = (
        result.model_calls - provider.faults["no usage"],
        result.prompt_tokens - sum(reply.prompt_tokens for reply in estimates),
        result.completion_tokens - sum(reply.completion_tokens for reply in estimates),
    )
    is_right = result.answer == [2 * (provider.number + step) for step in range(3)]
    if not is_right:
        click.echo(f"run {provider.number}: {result.error or result.answer}", err=True)
    dollars = (PRICE[0] * provider.meter.prompt_tokens + PRICE[1] * provider.meter.completion_tokens) / 1e6
    is_same_cost = math.isclose(result.cost - sum(reply.cost for reply in estimates), dollars, abs_tol=1e-9)
    says_estimated = result.tokens_estimated == bool(provider.faults["no usage"])
    return is_right, billed == provider.meter.totals and is_same_cost and says_estimated


async def run_all(providers: list[Provider]) -> list[tuple[bool, bool]]:
    turn = asyncio.Semaphore(AT_ONCE)
    with FakeOpenAI(lambda request: providers[int(request["model"])](request)) as server:
        return await asyncio.gather(*(run(provider, server.url, turn) for provider in providers))


def leftovers(folder: Path, sockets_before: int) -> tuple[int, int, int]:
    """Processes are found by the folder in their command line too, since an orphan is nobody's child."""
    host = psutil.Process()
    named = [each for each in psutil.process_iter(["cmdline"]) if str(folder) in " ".join(each.info["cmdline"] or ())]
    sockets = len(host.net_connections("all")) - sockets_before
    return len({*host.children(recursive=True), *named}), sockets, len(list(folder.iterdir()))


@click.command()
@click.option("--runs", default=200, show_default=True)
def main(runs: int) -> None:
    providers = [Provider(number) for number in range(runs)]
    sockets_before = len(psutil.Process().net_connections("all"))
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as temporary:
        os.environ["REPL_PLAN_HOME"] = home
        tempfile.tempdir = os.environ["TMPDIR"] = temporary
        right, exact = map(sum, zip(*asyncio.run(run_all(providers)), strict=True))
        time.sleep(1)  # The server's threads close their ends of the connections.
        left = leftovers(Path(temporary), sockets_before)

    faults = sum((provider.faults for provider in providers), Counter[str]())
    requests = faults.total()
    del faults["none"]
    kinds = ", ".join(f"{kind}: {count}" for kind, count in faults.most_common())
    print(f"faults: {faults.total()} in {requests} requests ({kinds})")
    print(f"right answers: {right} of {runs}")
    print(f"runs whose calls, tokens and dollars are the server's: {exact} of {runs}")
    print(f"processes, sockets and temporary files left: {left}")
    raise SystemExit(right < runs or exact < runs or any(left))


if __name__ == "__main__":
    main()
