"""However a job that writes is stopped, it goes on with no row twice and no reply paid twice."""

import json
import re
import signal
import threading
from collections import Counter
from pathlib import Path

import pytest

from repl_plan import events
from repl_plan.journal.runs import list_runs
from tests.fake_openai import FakeOpenAI
from tests.replay.support import cli_json, journal, recorded, replay, resume, script
from tests.support import cell, play, start_cli, wait_until

LOAD = "import os\nitems = open('in').read().split()\nos.rename('in', 'taken')"
ROWS = """
for item in items:
    row = f'{item},{label(item)}\\n'
    with open('out', 'a') as file: file.write(row)
"""
THE_REST = """
done = open('out').read() if os.path.exists('out') else ''
for item in items:
    row = f'{item},{label(item)}\\n'
    if row not in done:
        with open('out', 'a') as file: file.write(row)
"""
ITEMS = [f"item{number}" for number in range(6)]
LABEL = "answer(get_args().upper())"


def expected_rows(items):
    return [f"{item},{item.upper()}" for item in items]


def test_twenty_rows_of_thirty_and_then_the_rest():
    items = [f"item{number}" for number in range(30)]
    Path("in").write_text(" ".join(items))
    stopped = play(LOAD, ROWS, children={"label": LABEL}, max_calls=23, learn=False)
    assert len(Path("out").read_text().split()) == 20
    resumed = resume(stopped, script(f"at = item\n{THE_REST}", "answer(at)", label=LABEL))
    assert (resumed.answer, resumed.result.model_calls) == ("item20", 12)
    assert Path("out").read_text().split() == expected_rows(items)
    assert all(part in resumed.prompts()[0] for part in ("was stopped", "wrote out", "20 answers", "when it stopped"))

    Path("taken").rename("in")
    assert replay(resumed, repeat_effects=True).answer == "item20"


class Server:
    """Plays a model that reads what it is told, and falls silent once."""

    def __init__(self, silent_at):
        self.paid, self.stopped, self._silent_at = Counter(), threading.Event(), silent_at

    def __call__(self, request):
        if self.paid.total() == self._silent_at and not self.stopped.is_set():
            self.stopped.wait(120)
            return "too late"
        key, reply = self._reply("\n".join(message["content"] for message in request["messages"]), request)
        self.paid[key] += 1
        return reply

    def _reply(self, prompt, request):
        if label := re.findall(r"You are label.*\nArguments: '(\w+)'", prompt):
            return label[-1], cell(LABEL)
        if "Task: Label them." not in prompt or "stop" not in request:
            return "description", "Label it."
        steps = [("os.rename", LOAD), ("for item in items", ROWS)]
        steps += [("done = open", THE_REST)] * ("was stopped" in prompt)
        return next(((key, cell(code)) for key, code in steps if key not in prompt), ("answer", cell("answer(1)")))


@pytest.mark.parametrize(
    ("stop", "silent_at"),
    [*((signal.SIGKILL, at) for at in (1, 2, 5, 9)), (signal.SIGINT, 5)],
)
def test_a_real_process_is_stopped_while_it_waits_for_the_model(stop, silent_at):
    Path("in").write_text(" ".join(ITEMS))
    with FakeOpenAI(model := Server(silent_at)) as server:
        with start_cli(
            "solve", "Label them.", "--model", "openai:x", "--base-url", server.url, "--no-learn"
        ) as process:
            wait_until(lambda: len(server.requests) > silent_at, seconds=120)
            process.send_signal(stop)
        model.stopped.set()
        code, result = cli_json("resume", list_runs()[0].run)
    assert (code, result["answer"], Path("out").read_text().split()) == (0, 1, expected_rows(ITEMS))
    assert set(model.paid.values()) == {1}


@pytest.mark.parametrize("moment", ["Marked", "Checkpointed", "CellStarted", "CallFinished", "Recovered"])
def test_a_resume_that_is_itself_cut_short(moment):
    Path("in").write_text(" ".join(ITEMS))
    stopped = play(LOAD, ROWS, children={"label": LABEL}, max_calls=6, learn=False)
    before, rows = len(journal(stopped).read_bytes().splitlines()), Path("out").read_text()
    resume(stopped, script(THE_REST, label=LABEL), max_calls=2)
    lines = journal(stopped).read_bytes().splitlines(keepends=True)
    kept = next(n for n in range(before, len(lines)) if json.loads(lines[n])["type"] == moment) + 1
    journal(stopped).write_bytes(b"".join(lines[:kept]))
    Path("out").write_text(rows)

    to_write = [] if moment == "CellStarted" else [THE_REST]  # A cell with no effect yet just runs again.
    assert resume(stopped, script(*to_write, "answer(1)", label=LABEL)).answer == 1
    assert Path("out").read_text().split() == expected_rows(ITEMS)
    assert sum(reply.subject == "label" for reply in recorded(stopped, events.Replied)) == 1 + len(ITEMS)


def test_children_that_write_answer_again_without_writing():
    save = "with open('out', 'a') as file: file.write(get_args()[1] + ' ')\nanswer({})"
    children = {"save": [save.format("1"), save.format("2"), save.format("('a', 'tuple')")]}
    loop = "answer([save('out', word) for word in 'aabc'])"
    stopped = play(loop, children=children, max_calls=5, learn=False)
    resumed = resume(stopped, script(loop, save=["answer('told')", save.format("4")]))
    assert (resumed.answer, Path("out").read_text()) == ([1, 2, "told", 4], "a a b c ")
    assert "already did this: wrote out" in resumed.prompts("save")[0]


def test_a_child_with_a_memory_gives_its_old_answers():
    children = {"new_id": "n = globals().get('n', 0) + 1\nanswer(n)"}
    ids = "answer([new_id() for _ in range(5)])"
    stopped = play(f"open('begun', 'w').close()\n{ids}", children=children, max_calls=5, learn=False)
    assert resume(stopped, script(ids, **children)).answer == [1, 2, 3, 4, 5]


def test_a_verdict_on_a_file_that_the_run_then_edited_is_not_reused():
    Path("doc").write_text("bad")
    stopped = play("judge('doc')\nopen('doc', 'w').close()\njudge(0)", children={"judge": "answer('bad')"}, max_calls=3)
    assert resume(stopped, script("answer(judge('doc'))", judge="answer('good')")).answer == "good"


def test_items_of_a_parallel_keep_their_answers():
    work = "open('begun', 'w')\ndef work(n):\n    open(f'{twice(n)}.txt', 'a').close()\n"
    stopped = play(
        f"{work}parallel(work, range(12))", children={"twice": "answer(2 * get_args())"}, max_calls=9, learn=False
    )
    resumed = resume(stopped, script("answer(parallel(twice, range(12)))", twice="answer(2 * get_args())"))
    assert (resumed.answer, resumed.result.model_calls) == (list(range(0, 24, 2)), 6)
