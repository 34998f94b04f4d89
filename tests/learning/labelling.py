"""A labelling job, and a loopback model that labels rightly."""

import json
import re

from tests.fake_openai import FakeOpenAI
from tests.support import cell, solve

TOPIC = '''
from typing import Literal
def topic(ticket: str) -> Literal["billing", "other"]:
    """The ticket's topic."""
    ...
'''
JOB = TOPIC + "answer(parallel(topic, tickets))"


def right(ticket):
    return "billing" if "refund" in ticket else "other"


def tickets(count, start=0):
    return [f"{'refund' if n % 3 else 'parcel'} {n}" for n in range(start, start + count)]


def items_in(request):
    """The arguments that a direct request asks about; none for any other request."""
    if not request["messages"][0]["content"].startswith("You are the function"):
        return []
    lines = request["messages"][-1]["content"].split("\n")
    return [json.loads(re.sub(r"^\d+\. ", "", line)) for line in lines if not line.endswith("?")]


def labels(items, label=right):
    return json.dumps(label(items[0]) if len(items) == 1 else dict(enumerate(map(label, items), start=1)))


class Labeller(FakeOpenAI):
    """`direct` replies to a list of arguments, and `child` to a function's REPL."""

    def __init__(self, direct=labels, main=JOB, child="fail('no REPL was expected')"):
        def reply(request):
            if items := items_in(request):
                return direct(items)
            return cell(child if request["messages"][0]["content"].startswith("You are a function") else main)

        super().__init__(reply)
        self.settings = {"model": "openai:fake", "base_url": self.url, "context": 32_000}

    def solve(self, items, task="Label the tickets.", **options):
        self.requests.clear()
        return solve(task, inputs={"tickets": items}, **self.settings | options)

    @property
    def batches(self):
        return [items for request in self.requests if (items := items_in(request))]

    @property
    def asked(self):
        return sorted(item for batch in self.batches for item in batch)
