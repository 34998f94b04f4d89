import asyncio
import os
from pathlib import Path

import pytest

from repl_plan import ScriptModel, events
from repl_plan.errors import UsageError
from repl_plan.journal.files import JournalError
from repl_plan.journal.writer import JournalWriter
from repl_plan.session import stored_jobs
from tests.fake_openai import FakeOpenAI, error, in_turn
from tests.learning.labelling import TOPIC, Labeller, tickets
from tests.replay.support import (
    COUNTING,
    assert_replays,
    differences,
    folder,
    journal,
    overrides,
    recorded,
    replay,
    resume,
    script,
)
from tests.support import Costly, cell, play, replies, solve

TICK = ["for n in range(9):\n    answer(n)"]


@pytest.mark.parametrize("limit", [{"max_calls": 3}, {"max_tokens": 300}, {"max_turns": 1}])
def test_variables_and_suspended_children_are_rebuilt(limit):
    stopped = solve(model=Costly(replies(["seen = [tick(), tick()]"], tick=TICK)), **limit)
    assert stopped.result.status == "limit"
    resumed = resume(stopped, script("answer([*seen, tick()])"))
    assert (resumed.answer, resumed.result.model_calls, resumed.result.run) == ([0, 1, 2], 1, stopped.result.run)


def test_after_the_time_limit():
    class Silent(ScriptModel):
        async def complete(self, request):
            await asyncio.Event().wait()

    stopped = solve(model=Silent({}), timeout=0.01)
    assert "--timeout" in stopped.result.error
    assert resume(stopped, script("answer(1)")).answer == 1


@pytest.mark.parametrize("limit", [{}, {"max_actions": 2}])
def test_the_limit_on_actions_starts_afresh(limit):
    Path("counting.py").write_text(COUNTING)
    stopped = play("for n in range(1, 5): act(n)", env="counting.py:Counting", **limit)
    assert stopped.result.status == "limit"
    result = resume(stopped, script(), **limit).result
    assert (result.success, result.actions, result.model_calls) == (True, 4, 0)
    assert [acted.action.action for acted in recorded(stopped, events.Acted)] == list("1234")


def test_inside_parallel_twice_over():
    model = script("answer(parallel(judge, range(20)))", judge="answer(get_args() + 1)")
    runs = [solve(model=model, max_calls=8, learn=False)]
    runs += [resume(runs[0], model, max_calls=8) for _ in range(2)]
    assert [(each.result.status, each.result.model_calls) for each in runs] == [("limit", 8)] * 2 + [("finished", 6)]
    assert assert_replays(runs[-1]).answer == list(range(1, 21))


def test_after_an_outage_with_the_same_server_and_settings():
    outage = error(503, "down", retry_after=0)
    with FakeOpenAI(in_turn(cell("x = 6"), outage)) as server:
        stopped = solve(model="openai:fake", base_url=server.url, temperature=0.5)
        assert stopped.result.status == "failed"
        server.handler = in_turn(cell("answer(x * 7)"))
        server.requests.clear()
        assert resume(stopped, None).answer == 42
    assert [request["temperature"] for request in server.requests] == [0.5]


def test_a_tool_that_a_resume_brought_replays():
    Path("tools.py").write_text("def double(n):\n    return 2 * n\n")
    resumed = resume(play(max_calls=0), script("answer(double(4))"), tools=["tools.py"])
    assert assert_replays(resumed).answer == 8


def test_a_resume_that_goes_astray_pays_and_writes_nothing():
    Path("number").write_text("1")
    stopped = play("n = int(open('number').read())", max_calls=1)
    before = journal(stopped).read_bytes()
    Path("number").write_text("one")
    result = resume(stopped, script("answer(n)")).result
    assert (result.status, result.model_calls, journal(stopped).read_bytes()) == ("failed", 0, before)


def test_only_a_replay_compares_what_cells_print():
    Path("word").write_text("one")
    stopped = play("print(word := open('word').read())", max_calls=1)
    Path("word").write_text("two")
    resumed = resume(stopped, script("answer(1)"))
    assert (resumed.answer, differences(resumed)) == (1, [])
    assert len(differences(replay(resumed))) == 1


def test_a_checkpoint_keeps_the_count_of_a_batch():
    with Labeller(main=TOPIC + "found = parallel(topic, tickets)\nopen('out', 'w').close()") as server:
        stopped = server.solve(tickets(120), max_turns=1)
    assert stopped.of(events.Batched)[0].values
    resumed = resume(stopped, script("answer(len(found))"))
    assert (resumed.answer, resumed.result.served_by) == (120, stopped.result.served_by)


def test_two_resumes_cannot_both_write():
    stopped = play(max_calls=0)
    with stored_jobs.resume(folder(stopped), overrides(script())), pytest.raises(JournalError, match="another process"):
        resume(stopped, script("answer(1)"))
    assert resume(stopped, script("answer(2)")).answer == 2


def test_an_environment_object_cannot_go_on():
    namespace = {}
    exec(COUNTING, namespace)
    with pytest.raises(UsageError, match="Python object"):
        resume(play(env=namespace["Counting"](), max_calls=0), script())


def test_which_settings_carry_over():
    stopped = play(max_calls=0, max_depth=3, context=5000, seed=4)
    with stored_jobs.resume(folder(stopped), overrides("local", concurrency=2)) as job:
        settings = job.settings
    assert (settings.max_calls, settings.max_depth, settings.context) == (1000, 3, None)
    assert (settings.seed, settings.concurrency) == (4, 2)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_nothing_is_written_after_a_failed_write():
    stopped = play(max_calls=0)
    before, event = journal(stopped).read_bytes(), events.RunFinished(result=stopped.result)
    writer = JournalWriter(folder(stopped))
    with Path("/dev/full").open("wb") as full, journal(stopped).open("ab") as roomy:
        for device in (full, roomy):
            os.dup2(device.fileno(), writer._file.fileno())
            with pytest.raises(JournalError, match="No space"):
                writer(event)
    assert journal(stopped).read_bytes() == before
    writer.close()
