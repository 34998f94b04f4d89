"""Removing a run erases it from the prompts of other runs too."""

import json
import shutil
from contextlib import closing

import pytest

import repl_plan
from repl_plan import events
from repl_plan.journal.quotes import erase_quotes
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.writer import JournalWriter
from repl_plan.pool.starter import starter_recordings
from repl_plan.prompt.history import Cell
from tests.pool.making import fill, ids, recording
from tests.replay.support import script
from tests.support import ROOT, play


def prompts(folder):
    return [event.prompt for event in JournalReader(folder).read() if isinstance(event, events.Replied)]


def stored(home):
    return {path: path.read_bytes() for path in home.glob("runs/*/journal.jsonl")}


def assert_same_shape(before, after):
    """Every line keeps its length, and no two messages become one."""
    for path, content in after.items():
        assert list(map(len, content.split(b"\n"))) == list(map(len, before[path].split(b"\n")))
        written = [each for line in content.splitlines() for each in json.loads(line).get("prompt", ())]
        spelled = [str(each) for each in written if isinstance(each, dict)]
        assert len(set(spelled)) == len(spelled)


def test_runs_that_quoted_a_removed_one_lose_the_quote_and_still_go_on(command, pool, home):
    private = play("print(rows)", "answer('Zoë')", task="Count the rows.", inputs={"rows": "Zoë,asthma"}, pool=pool)
    with repl_plan.Session(model=script("n = 2\nanswer(n)", "n += 1"), pool=pool, learn=False, max_calls=1) as session:
        first, second = (session.solve(f"Count the rows of {table}.").run for table in ("planets", "moons"))
    before = stored(home)
    assert all("asthma" in str(prompts(home / "runs" / run)[-1]) for run in (first, second))
    old = prompts(home / "runs" / first)[0]

    with closing(JournalWriter(home / "runs" / second)):
        assert f"run {second} is still running" in command("runs", "remove", private.result.run, code=1)
    assert (stored(home), ids(pool)) == (before, [private.result.run])

    command("runs", "remove", private.result.run)
    assert_same_shape(before, stored(home))
    assert not any(word in content.decode() for content in stored(home).values() for word in ("Zoë", "asthma"))
    changed = [now.content[:7] for was, now in zip(old, prompts(home / "runs" / first)[0], strict=True) if was != now]
    assert changed == ["[erased"] * 4
    assert repl_plan.resume(second, model=script("answer(n)"), max_calls=5).answer == 3
    assert "moons" in str(prompts(home / "runs" / second)[-1])
    assert command("replay", second) == "3\n"


def test_pool_remove_erases_an_outcome_that_was_joined_to_the_next_task(command, pool, home):
    entry = recording("ab12")
    entry.calls[0].cells.append(Cell(code="", output="zeppelin", origin="continued"))
    fill(pool, entry)
    assert "zeppelin" in play("answer(2)", task="Count the ships.", pool=pool).prompts()[0]
    command("pool", "remove", "ab12")
    assert not any(b"zeppelin" in content or b"ab12#" in content for content in stored(home).values())


@pytest.mark.parametrize("is_in_pool", [True, False])
def test_a_journal_of_version_1_loses_its_quotes(home, is_in_pool):
    shutil.copytree(ROOT / "tests/fixtures/stopped-1", home)
    before, folder = stored(home), home / "runs/5ac2b48b88"
    calls = next(each.calls for each in starter_recordings("general") if each.id == "wages")
    assert "hours times rate" in str(prompts(folder))
    erase_quotes("wages", calls if is_in_pool else [])
    assert_same_shape(before, stored(home))
    assert "hours times rate" not in str(prompts(folder))
    assert ("tracks on all albums" in str(prompts(folder))) == is_in_pool
