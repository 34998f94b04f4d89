"""A home in which the released version, 0c193bc, ran a function. Never record it again.

Its runs are in the domain `support`, and a person corrected "parcel 3" to billing after the first.
"""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest

import repl_plan
from tests.learning.labelling import TOPIC, Labeller, right, tickets
from tests.support import ROOT, cli

FIRST = "370e2c1cd8"
"""Six tickets."""
SECOND = "0b1e1c191d"
"""Eight tickets: five remembered, one corrected and two new."""
FOLLOW_UP = "186c5bc8a1"
"""Of the second run, with two more tickets."""
STOPPED = "5b47b91708"
"""150 tickets. It knew eight, and had paid for three batches of 25 when it reached --max-calls."""

EXPORTS = ROOT / "tests/fixtures/exports-2"
MAIN = TOPIC + "answer(parallel(topic, tickets))"


@pytest.fixture(autouse=True)
def pool(home):
    shutil.copytree(ROOT / "tests/fixtures/functions-2", home)
    return home / "pool.sqlite"


def corrected(count):
    return ["billing" if ticket == "parcel 3" else right(ticket) for ticket in tickets(count)]


def printed(*words):
    done = cli(*words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def standing_answers():
    rows = csv.DictReader(io.StringIO(printed("pool", "answers", "topic", "--domain", "support")))
    return {row["argument"]: (row["answer"], row["given by"]) for row in rows}


def test_the_runs_open():
    statuses = {each["run"]: each["status"] for each in json.loads(printed("runs", "--json"))}
    assert statuses == {FIRST: "finished", SECOND: "finished", FOLLOW_UP: "finished", STOPPED: "limit"}
    for run in statuses:
        assert "parallel(topic, tickets.splitlines())" in printed("show", run)
        printed("export", run, "-o", f"{run}.ipynb")


def test_the_pool_has_the_answers_and_the_correction():
    answers = standing_answers()
    assert [answers[ticket][0] for ticket in tickets(8)] == corrected(8)
    assert [ticket for ticket, (_, giver) in answers.items() if giver == "person"] == ["parcel 3"]


@pytest.mark.parametrize(
    ("run", "answer"),
    [(FIRST, [right(each) for each in tickets(6)]), (SECOND, corrected(8)), (FOLLOW_UP, [6, ["billing", "other"]])],
)
def test_a_finished_run_replays(run, answer):
    done = cli("replay", run, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["answer"], result["model_calls"]) == (0, answer, 0)
    assert "differs" not in done.stderr


def test_the_stopped_run_resumes_and_pays_only_for_the_rest(pool):
    with Labeller(main="fail('no new cell was expected')") as server:
        result = repl_plan.resume(STOPPED, pool=pool, **server.settings)
    assert result.answer == corrected(150)
    assert server.asked == sorted(tickets(67, start=83))
    assert len(server.requests) == len(server.batches) == 3
    assert json.loads(printed("replay", STOPPED)) == corrected(150)


def test_a_new_run_has_the_answers_and_the_correction(pool):
    with Labeller(main=MAIN) as server:
        played = server.solve(tickets(83), domain="support", pool=pool)
    assert (played.answer, played.result.warnings) == (corrected(83), [])
    assert server.asked == []


def test_the_follow_up_takes_another(pool):
    with (
        Labeller(main="answer([topics, more.splitlines()])") as server,
        repl_plan.Session(after=FOLLOW_UP, pool=pool, **server.settings) as session,
    ):
        result = session.solve("Give the first labels again, and the later tickets.")
    assert result.answer == [corrected(8), tickets(2, start=200)]
    assert len(server.requests) == 1


def test_the_review_file_can_be_handed_back():
    review = (EXPORTS / "topic.csv").read_text("utf-8")
    Path("topic.csv").write_text(review.replace('"parcel 6","other"', '"parcel 6","billing"'), "utf-8")
    printed("pool", "correct", "topic", "--from", "topic.csv", "--domain", "support")
    corrections = {ticket: answer for ticket, (answer, giver) in standing_answers().items() if giver == "person"}
    assert corrections == {"parcel 3": "billing", "parcel 6": "billing"}


def test_the_export_imports_and_replays(home):
    shutil.rmtree(home / "runs")  # Or `replay` would take the run, and not the demonstration.
    printed("pool", "import", EXPORTS / "support.yaml", "--pool", "other.sqlite")
    listed = json.loads(printed("pool", "list", "--domain", "support", "--pool", "other.sqlite", "--json"))
    assert {FIRST, SECOND, FOLLOW_UP} <= {each["id"] for each in listed["demonstrations"]}
    assert json.loads(printed("replay", SECOND, "--pool", "other.sqlite")) == corrected(8)
