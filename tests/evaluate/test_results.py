import hashlib
import json
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from repl_plan import Result, UsageError
from repl_plan._util import folders
from repl_plan.cli.scoring import Scoring
from repl_plan.evaluate.results import Outcome, ResultsFile
from repl_plan.evaluate.summary import summarise, table, wilson_interval
from repl_plan.session.job import Job
from repl_plan.settings import Settings
from tests.support import ROOT

PATH = Path("results.jsonl")
JOB = Job(task="Play.", model="local")
SETUP = {"model": "a"}


def won(seed):
    return Outcome(seed, "easy", "Win.", Result(run="r", status="finished", success=True))


@pytest.mark.parametrize(
    ("successes", "trials", "interval"), [(0, 10, (0, 0.2775)), (10, 10, (0.7225, 1)), (50, 100, (0.4038, 0.5962))]
)
def test_the_wilson_interval_matches_known_values(successes, trials, interval):
    assert wilson_interval(successes, trials) == pytest.approx(interval, abs=1e-4)


def test_the_table_has_a_row_for_each_type_even_with_no_episode():
    assert [row.split()[:2] for row in table(summarise([won(0)])).splitlines()[1:3]] == [
        ["easy", "1/1"],
        ["all", "1/1"],
    ]
    assert "0/0" in table(summarise([]))


def test_a_torn_last_line_is_dropped():
    for seed in (0, 1):
        with ResultsFile(PATH, SETUP) as results:
            results.add(won(seed))
        PATH.write_text(PATH.read_text() + '{"seed": 2, "ki')
    with ResultsFile(PATH, SETUP) as results:
        assert results.outcomes == {0: won(0), 1: won(1)}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("my notes", "line 1"),
        ("[1]\n", "line 1"),
        ('{"version": 1}\nmore notes', "line 1"),
        ('{"version": 1, "model": "a"}\n{}\n', "line 2"),
        ('{"version": 1, "model": "b"}\n', "another model"),
        ('{"version": 99}\n', "upgrade"),
    ],
)
def test_another_file_is_refused_and_untouched(text, word):
    PATH.write_text(text)
    with pytest.raises(UsageError, match=word), ResultsFile(PATH, SETUP):
        pass
    assert PATH.read_text() == text


def test_one_writer_at_a_time():
    with ResultsFile(PATH, SETUP), pytest.raises(UsageError, match="writing"), ResultsFile(PATH, SETUP):
        pass


@pytest.mark.parametrize(("seeds", "is_named"), [(2, False), (2, True), (1, True)])
def test_a_released_evaluation_of_local_keeps_the_model_that_it_had(usual_model, seeds, is_named):
    with released_scoring(seeds, is_named) as scoring:
        assert scoring.with_its_model(JOB).model == "local:HuggingFaceTB/SmolLM2-1.7B-Instruct"
        assert scoring.outcomes == [won(0)]


def test_an_evaluation_that_starts_again_takes_todays_model_and_records_it(usual_model):
    with released_scoring(1, is_named=False) as scoring:
        assert (scoring.with_its_model(JOB).model, scoring.outcomes) == ("local:HuggingFaceTB/SmolLM3-3B", [])
    assert json.loads(scoring.path.read_text())["model"] == "local:HuggingFaceTB/SmolLM3-3B"


@pytest.mark.parametrize(("version", "later"), [(1, {}), (2, {}), (2, {"reasoning": "low", "batch": 5})])
def test_an_evaluation_that_a_release_named_is_found_and_no_other(version, later):
    header = json.loads((ROOT / f"tests/fixtures/results/{version}.jsonl").read_text().splitlines()[0])
    setup = {key: tuple(value) if value == [] else value for key, value in header.items() if key != "version"} | later
    name = hashlib.sha256(repr((setup, range(2))).encode()).hexdigest()[:10]
    path = folders.home() / "evals" / f"{name}.jsonl"
    path.parent.mkdir(parents=True)
    path.write_text(f"{json.dumps(header | later)}\n{json.dumps(asdict(won(0)))}\n")

    def outcomes(seeds, **changed):
        settings = replace(Settings(pool="/no/pool", learn=False, **later), **changed)
        job = Job(task="Play.", model=header["model"], settings=settings)
        with Scoring(job, {"env": header["env"]}, range(seeds), None) as scoring:
            return scoring.outcomes

    assert [outcomes(3), outcomes(2, max_turns=5), outcomes(2, fresh=True)] == [[], [], []]
    assert [outcomes(2), outcomes(2)] == [[won(0)], [won(0)]]


def released_scoring(seeds, is_named):
    """One whose file has the first seed, and names its model as version 1 did."""
    scoring = Scoring(JOB, {}, range(seeds), PATH if is_named else None)
    scoring.path.parent.mkdir(parents=True, exist_ok=True)
    rows = {"version": 1, "model": "local", **JOB.settings.for_evaluation()}, asdict(won(0))
    scoring.path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return scoring
