"""How much of each prompt a prefix cache could serve, over a run of 30 cells: `python benchmarks/prefix.py`."""

import os
import tempfile
from itertools import pairwise

from loopback import FakeOpenAI, in_turn, python

import repl_plan
from repl_plan.prompt.tokens import estimate_tokens

CELLS = 30
CELL = "rows{0} = [(n, n * {0}) for n in range(30)]\nprint(rows{0})"


def repeated_share(context: int) -> float:
    replies = [*(python(CELL.format(number)) for number in range(CELLS - 1)), python("answer(1)")]
    with FakeOpenAI(in_turn(*replies)) as server:
        result = repl_plan.solve("Explore.", model="openai:fake", base_url=server.url, context=context, max_turns=40)
    assert result.answer == 1, result.error
    prompts = ["".join(map(str, request["messages"])) for request in server.requests]
    repeated = (os.path.commonprefix(pair) for pair in pairwise(prompts))  # noqa: RUF071
    return sum(map(estimate_tokens, repeated)) / sum(map(estimate_tokens, prompts))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["REPL_PLAN_HOME"] = home
        for context in (4_096, 32_000, 128_000):
            print(f"context {context:,}: {repeated_share(context):.0%} of the prompt tokens repeat the request before")
