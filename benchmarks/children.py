"""Children at scale, with no real model: `python benchmarks/children.py [facts] [items] [prompts]`."""

import json
import os
import random
import re
import sys
import tempfile
import time
from pathlib import Path

import psutil
from loopback import FakeOpenAI, Json, python

import repl_plan
from repl_plan import ScriptModel, events

MEGABYTES = 10
FACTS = 50
FILLER = "The committee met again, went through item {} of its agenda, and put off any decision until the spring."
FACT = re.compile(r"The code of vault (\d+) is (\d+)\.")

MAP_AND_REDUCE = '''
def facts_in(text: str) -> list[str]:
    """Every sentence that gives a vault's code."""
    ...
def merged(facts: list[str]) -> list[str]:
    """The sentences, each once."""
    ...
size = {size}
pieces = [archive[start : start + size] for start in range(0, len(archive), size - 100)]
answer(merged([fact for facts in parallel(facts_in, pieces) for fact in facts]))
'''


def reader(request: Json) -> str:
    """Knows nothing but its prompt: `main` takes the size of a piece from there, and a child its facts."""
    rules, asked = request["messages"][0]["content"], request["messages"][-1]["content"]
    if rules.startswith("You are the function"):
        found = [sorted({fact[0] for fact in FACT.finditer(line)}) for line in asked.split("\n")]
        return json.dumps(dict(enumerate(found, start=1)) if len(found) > 1 else found[0])
    if "You are facts_in" in asked or "You are merged" in asked:
        return python(f"answer({sorted({fact[0] for fact in FACT.finditer(asked)})})")
    return python(MAP_AND_REDUCE.format(size=re.search(r"can read ([\d,]+)", rules)[1].replace(",", "")))


def facts() -> None:
    chance = random.Random(0)
    lines = [FILLER.format(number) for number in range(MEGABYTES * 10**6 // len(FILLER))]
    planted = {f"The code of vault {number} is {chance.randrange(10**6)}." for number in range(FACTS)}
    for fact in sorted(planted):
        lines.insert(chance.randrange(len(lines)), fact)
    for context in (4_096, 32_000, 128_000):
        with FakeOpenAI(reader) as server:
            options = {"model": "openai:reader", "base_url": server.url, "context": context, "max_calls": 10_000}
            result = repl_plan.solve("List every vault's code.", inputs={"archive": "\n".join(lines)}, **options)
        found = len(planted.intersection(result.answer or ()))
        print(f"context {context:,}: {found} of {FACTS} facts, {result.model_calls:,} calls, {result.warnings=}")


def items() -> None:
    host = psutil.Process()
    for count in (10_000, 100_000):
        peak, cpu = 0, []

        def measure(event: events.Event, cpu: list[float] = cpu) -> None:
            nonlocal peak
            is_an_end = isinstance(event, events.RunStarted | events.RunFinished)
            if is_an_end or (isinstance(event, events.Progressed) and event.done % 1_000 == 0):
                processes = [host, *host.children()]
                peak = max(peak, sum(each.memory_info().rss for each in processes))
                cpu.append(sum(sum(each.cpu_times()[:2]) for each in processes))

        script = {"main": f"answer(sum(parallel(echo, range({count}))))", "echo": "answer(get_args())"}
        started = time.monotonic()
        result = repl_plan.solve("Add.", model=ScriptModel(script), max_calls=10**6, on_event=measure)
        assert result.answer == sum(range(count)), result.error
        each = (cpu[-1] - cpu[0]) / count * 1_000
        print(f"{count:,} items: {each:.2f} ms of CPU each, {peak / 1e6:.0f} MB, {time.monotonic() - started:.0f} s")


def prompts() -> None:
    """The largest first prompt over some tasks, by the rule of `peers.py`."""
    tasks = ["What is 6 times 7?", "What was the revenue in the sales folder?", "Label each ticket by its topic."]
    for size in ("brief", "full"):
        model = ScriptModel({"main": "answer(1)"}, context=128_000)
        results = [repl_plan.solve(task, model=model, prompt=size) for task in tasks]
        print(f"the {size} first prompt: {[each.prompt_tokens + each.completion_tokens for each in results]} tokens")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REPL_PLAN_HOME"] = f"{folder}/home"
        (work := Path(folder, "work")).mkdir()
        os.chdir(work)
        for name in sys.argv[1:] or ("facts", "items", "prompts"):
            {"facts": facts, "items": items, "prompts": prompts}[name]()
