"""Forks and follow-ups."""

import asyncio

import pytest

from repl_plan import events
from repl_plan.errors import UsageError
from repl_plan.journal.reader import read_header
from repl_plan.journal.runs import list_runs
from tests.replay.support import assert_replays, folder, follow_up, fork, journal, script
from tests.support import play

CHILDREN = {"price": "answer(get_args() * 2)"}


def test_forks_with_code_a_hint_and_another_model():
    parent = play("base = 10", "answer(base + price(1) + price(2))", children=CHILDREN)
    before = journal(parent).read_bytes()

    coded = fork(parent, "main:2", script(), code="answer(-base)")
    assert (coded.answer, coded.result.model_calls, coded.cells()[1].origin) == (-10, 0, "person")
    assert read_header(folder(coded)).parent == parent.result.run != coded.result.run

    hinted = fork(parent, "price:2", script(price="answer(100)"), hint="It is in cents.")
    assert (hinted.answer, hinted.result.model_calls) == (112, 1)
    assert "It is in cents." in hinted.prompts("price")[0]
    assert_replays(hinted)

    assert fork(hinted, "2", script("answer(base)")).answer == 10
    assert journal(parent).read_bytes() == before


def test_a_fork_beside_a_running_tool_keeps_its_result():
    answered, calls = asyncio.Event(), []

    async def slow():
        calls.append("slow")
        await answered.wait()
        return "slow"

    async def release():
        answered.set()

    main = "answer(parallel(lambda n: judge() if n else slow(), range(2)))"
    parent = play(main, children={"judge": ["release()\nanswer('old')"]}, tools=[slow, release])
    assert fork(parent, "judge:1", script(), code="answer('new')").answer == ["slow", "new"]
    assert calls == ["slow"]


def test_a_fork_that_cannot_begin_leaves_no_run():
    children = {"tick": ["for n in range(9):\n    answer(n)"], **CHILDREN}
    parent = play("answer([tick(), tick(), parallel(price, [1, 2])])", children=children)
    refusals = {"main:9": "no cell", "main": "no cell", "price:1": "2 cells fit", "tick:2": "only continues"}
    for at, refusal in refusals.items():
        with pytest.raises(UsageError, match=refusal):
            fork(parent, at, script())
    with pytest.raises(UsageError, match="unknown model"):
        fork(parent, "1", "nonsense")
    assert [summary.run for summary in list_runs()] == [parent.result.run]


def test_follow_ups_keep_variables_and_children():
    first = play("total = price(n)\nanswer(total)", children=CHILDREN, inputs={"n": 4}, task="Price it.")
    second = follow_up(first, "Add another.", script("total += price(1)\nanswer(total)", **CHILDREN))
    assert (second.answer, second.result.model_calls) == (10, 3)
    assert all(part in second.prompts()[0] for part in ("Add another.", "total = price(n)"))

    third = follow_up(second, "Add n.", script("answer(total + n)"))
    assert assert_replays(third).answer == 14
    back = fork(third, "main:1", script(), code="answer(0)")
    assert [read_header(folder(each)).task for each in (third, back)] == ["Add n.", "Price it."]
    assert [call.description for call in back.of(events.CallStarted)] == ["Price it."]


def test_a_follow_up_needs_a_finished_run_and_a_task():
    stopped = play(max_calls=0)
    for task, refusal in {"More.": "has not finished", " ": "task is empty"}.items():
        with pytest.raises(UsageError, match=refusal):
            follow_up(stopped, task, script())
