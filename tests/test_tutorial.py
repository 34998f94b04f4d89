"""The tutorial's commands, on fewer tickets, with a loopback server in the model's place."""

import json
import re
import shlex
import subprocess
import sys

import pandas as pd
import pytest

from tests.fake_openai import FakeOpenAI
from tests.learning.labelling import items_in, labels
from tests.support import ROOT, cell, cli

CELLS = {
    "Which city": "city = orders.groupby('city').total.sum().idxmax()\nanswer(city)",
    "Give that": "answer(orders[orders.city == city].groupby('month')[['total']].sum())",
    "Label each": '''import io, pandas
def topic(ticket: str) -> Literal["billing", "delivery", "other"]:
    """The ticket's topic."""
    ...
table = pandas.read_csv(io.StringIO(tickets))
answer(table.assign(topic=parallel(topic, table.ticket)))''',
}


def read_excel(name):
    return pd.read_excel(name, engine="calamine")


def topic(ticket):
    return (
        "billing" if re.search("charged|refund", ticket) else "delivery" if re.search("arriv|rain", ticket) else "other"
    )


def reply(request):
    if items := items_in(request):
        return labels(items, topic)
    return cell(CELLS[re.findall(r"Task: (\w+ \w+)", request["messages"][-1]["content"])[-1]])


def test_the_second_week_costs_less_and_keeps_the_correction():
    pytest.importorskip("onnxruntime")
    making, *commands = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)
    subprocess.run([sys.executable, ROOT / making.split()[1], "150"], check=True)
    results = []
    with FakeOpenAI(reply) as server:
        model = ["--model", "openai:fake", "--base-url", server.url, "--context", 32_000, "--seed", 0, "--json"]
        for line in "".join(commands).splitlines():
            words = [results[-1]["run"] if word == "RUN" else word for word in shlex.split(line)[1:]]
            done = cli(*words, *model * (words[0] == "solve"))
            assert done.returncode == 0, done.stderr
            results += [json.loads(done.stdout)] if words[0] == "solve" else []
    orders, (city, _, first, second) = read_excel("orders.xlsx"), results
    assert read_excel("months.xlsx").total.sum() == orders[orders.city == city["answer"]].total.sum()
    weeks = [read_excel(f"week{n}.xlsx").set_index("ticket").topic["Can I pay when it arrives?"] for n in (1, 2)]
    assert weeks == ["delivery", "billing"] and len(pd.read_csv("review.csv")) == 150
    assert second["served_by"]["memory"] == 50 and second["served_by"]["classifier"] > 0
    assert second["model_calls"] < first["model_calls"]
