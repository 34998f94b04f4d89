from pathlib import Path

import pytest

from repl_plan import Result, UsageError
from repl_plan.evaluate.results import Outcome, ResultsFile
from repl_plan.evaluate.summary import summarise, table, wilson_interval

PATH = Path("results.jsonl")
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
