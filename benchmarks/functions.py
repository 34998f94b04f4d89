"""What a judgement costs: `python benchmarks/functions.py intents.tar.xz`.

A loopback server answers with people's labels.
"""

import json
import os
import random
import re
import sys
import tempfile
import warnings
from pathlib import Path

from intents import rows
from loopback import FakeOpenAI, Json, python

import repl_plan
from repl_plan.prompt.tokens import estimate_tokens

TASK = "Label each message with its domain, and count those about travel."
DESCRIPTION = "The domain of this message to a voice assistant."


def sample(archive: Path, count: int) -> dict[str, str]:
    return dict(random.Random(0).sample(sorted(dict(rows(archive, "clinc", "train")).items()), count))


def labeller(labels: dict[str, str], request: Json) -> str:
    rules, asked = request["messages"][0]["content"], request["messages"][-1]["content"]
    if not rules.startswith("You are the function"):
        stub = f'def domain(message) -> Literal{sorted(set(labels.values()))}:\n    """{DESCRIPTION}"""\n    ...'
        return python(f"{stub}\nanswer(parallel(domain, messages).count('travel'))")
    found = [labels[json.loads(re.sub(r"^\d+\. ", "", line))] for line in asked.split("\n")]
    return json.dumps(dict(enumerate(found, start=1)) if len(found) > 1 else found[0])


def runs(archive: Path, folder: Path) -> None:
    labels = sample(archive, 10_000)
    settings = {"context": 128_000, "domain": "runs", "pool": str(folder / "pool"), "agreement": 0.9, "seed": 0}
    texts: list[str] = []

    def serve(request: Json) -> str:
        reply = labeller(labels, request)
        texts.extend([*(message["content"] for message in request["messages"]), reply])
        return reply

    with FakeOpenAI(serve) as server:  # One for all runs, since an answer serves only the server that gave it.
        options = {"model": "openai:people", "base_url": server.url, **settings}
        for number in range(10):
            messages, events = list(labels)[number * 1_000 :][:1_000], []
            texts.clear()
            result = repl_plan.solve(TASK, inputs={"messages": messages}, on_event=events.append, **options)
            answers = [
                value == labels[messages[batch.start + item]]
                for batch in events
                if isinstance(batch, repl_plan.events.Batched)
                for item, value in zip(batch.answered, batch.values, strict=True)
            ]
            assert len(answers) == len(messages), result.error
            cost = f"{sum(map(estimate_tokens, texts)) / 1_000:.1f} tokens an item"
            print(f"run {number + 1}: {cost}, {sum(answers)} agree, {result.served_by}")


if __name__ == "__main__":
    warnings.simplefilter("always", UserWarning)
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["REPL_PLAN_HOME"] = scratch
        runs(Path(sys.argv[1]), Path(scratch))
