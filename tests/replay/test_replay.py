import asyncio
import pickle
from dataclasses import replace
from pathlib import Path

import pytest

from repl_plan import ScriptModel, events
from repl_plan.pool.recording import Recording
from repl_plan.runtime.control import Control
from repl_plan.session import stored_jobs
from repl_plan.session.job import Job
from repl_plan.session.starts import Replay
from repl_plan.settings import Settings
from tests.replay.support import (
    COUNTING,
    arun,
    assert_replays,
    differences,
    folder,
    journal,
    overrides,
    replay,
    run,
    script,
)
from tests.support import play, replies, solve


def test_children_coroutines_nested_parallel_random_and_sets():
    played = play(
        "import random\nletters = list(set(words))\ndrawn = random.random()\n1 / 0",
        "ticks = [tick() for _ in range(3)]\nprint(letters)",
        "answer([letters, drawn, ticks, parallel(row, [1, 2])])",
        children={
            "tick": ["for n in range(9):\n    answer(n)"],
            "row": "answer(parallel(square, [get_args(), 5]))",
            "square": "answer(get_args() ** 2)",
        },
        inputs={"words": "abcdefgh"},
    )
    assert played.answer[2:] == [[0, 1, 2], [[1, 25], [4, 25]]]
    before = journal(played).read_bytes()
    assert_replays(played)
    assert journal(played).read_bytes() == before


def test_paper_mode():
    played = play("answer([step(1), step(2)])", children={"step": ["answer('a')\nanswer('b')"]}, paper=True)
    assert played.answer == ["a", "b"]
    assert_replays(played)


class LastFirst(ScriptModel):
    """Each of three items gets its cell only after the next one has answered."""

    def __init__(self, script):
        super().__init__(script)
        self.answered = [asyncio.Event() for _ in range(4)]
        self.answered[3].set()
        self.asked = 0

    def hear(self, event):
        if isinstance(event, events.CallFinished) and event.repl != "main":
            self.answered[event.answer].set()

    async def complete(self, request):
        if (request.subject, request.purpose) == ("echo", "cell"):
            self.asked += 1
            await self.answered[self.asked].wait()
        return await super().complete(request)


def test_parallel_items_keep_their_recorded_order():
    main = "order = []\nparallel(lambda n: order.append(echo(n)), range(3))\nanswer(order)"
    model = LastFirst(replies([main], echo="answer(get_args())"))
    played = run(Job(task="Go.", model=model), listeners=[model.hear])
    assert played.answer == [2, 1, 0]
    assert_replays(played)


def test_another_concurrency_does_not_hang():
    played = play("answer(parallel(echo, range(6)))", children={"echo": "answer(get_args())"})
    assert_replays(played, concurrency=1)


def test_tools_are_served_from_the_journal():
    calls = []

    def price(item):
        calls.append(item)
        return {"pear": 3, "fig": 4}[item]

    played = play("price('yam')", "answer(parallel(price, ['pear', 'fig']))", tools=[price])
    assert assert_replays(played).answer == [3, 4]
    assert len(calls) == 3


def test_minigrid_is_driven_again_from_its_seed():
    played = play("act('left')\nanswer(act('forward'))", env="minigrid:MiniGrid-DoorKey-8x8-v0")
    assert assert_replays(played).answer == played.answer


def test_an_environment_object_is_served_from_the_journal():
    namespace = {}
    exec(COUNTING, namespace)
    model = ScriptModel({"main": list("1234")})
    played = solve(model=model, env=namespace["Counting"](), method="react", max_actions=9)
    assert assert_replays(played).result.success is True


def test_a_child_out_of_turns_a_crash_and_a_rejected_answer():
    played = play(
        "dawdle()",
        "die()",
        "answer(1)",
        "answer(2)",
        children={"dawdle": "pass", "die": "import os\nos._exit(3)"},
        max_turns=4,
        check=lambda answer: answer == 2,
    )
    errors = [cell.error for cell in played.cells()]
    assert all(part in error for part, error in zip(["--max-turns", "was lost", "rejected"], errors, strict=False))
    assert assert_replays(played).answer == 2


def test_a_crash_inside_parallel():
    children = {"risky": "import os\nif get_args() == 1: os._exit(3)\nanswer()"}
    played = play("parallel(risky, range(4))", "answer(1)", children=children)
    assert "was lost" in played.cells()[0].error
    assert replay(played).answer == 1


async def test_code_typed_into_another_repl_runs_again():
    control = Control()

    def pause_after_the_first_cell(event):
        if isinstance(event, events.CellFinished) and (event.repl, event.step) == ("main", 1):
            control.pause()

    model = script("tick()", "answer(tick())", tick=["n = 0\nwhile True:\n    answer(n)"])
    job = Job(task="Go.", model=model)
    running = asyncio.create_task(arun(job, control=control, listeners=[pause_after_the_first_cell]))
    while not (control.held or running.done()):
        await asyncio.sleep(0.01)
    await control.type_cell("main/tick", "n = 7")
    control.resume()
    played = await running
    assert (await arun(stored_jobs.replay_run(folder(played), overrides()))).answer == played.answer == 7


def test_a_refused_cell_stays_refused():
    async def gate(place, code):
        return "open" not in code

    model = script("open('made', 'w')", "answer(1)")
    played = run(Job(task="Go.", model=model, settings=Settings(confirm=True)), gate=gate)
    assert_replays(played)
    assert (
        run(stored_jobs.replay_demonstration(Recording.of(played.record), overrides(repeat_effects=True))).answer == 1
    )
    assert not Path("made").exists()


def test_an_unfinished_run_replays_to_its_end():
    second = replay(play("x = 1", "answer(x)", max_calls=1))
    assert (second.result.status, len(second.cells())) == ("limit", 1)
    assert "resume" in second.result.error


def test_a_time_or_an_address_is_only_reported():
    second = replay(play("import time\nprint(time.time_ns())", "raise ValueError(object())", "answer(object())"))
    assert second.result.status == "finished"
    assert ["main:1" in text for text in differences(second)] == [True]


@pytest.fixture(scope="module")
def sensitive(tmp_path_factory):
    """A run in which each input decides one thing."""
    work = tmp_path_factory.mktemp("sensitive")
    (work / "counting.py").write_text(COUNTING)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPL_PLAN_HOME", str(work / "home"))
        played = play(
            "for action in actions: act(action)",
            "int(number)",
            "for _ in times: echo(word)",
            "if early: answer(None)",
            "answer(None)",
            children={"echo": "answer(get_args())"},
            inputs={"actions": "1", "number": "5", "times": "x", "word": "a", "early": ""},
            env=f"{work}/counting.py:Counting",
        )
        return played, folder(played)


@pytest.mark.parametrize(
    ("change", "cell", "how"),
    [
        ({"actions": "2"}, "main:1", "its action was '1' and is now '2'"),
        ({"actions": "12"}, "main:1", "one more action"),
        ({"actions": ""}, "main:1", "left out"),
        ({"number": "five"}, "main:2", "its error was None"),
        ({"times": "xx"}, "main:3", "one more call"),
        ({"word": "b"}, "main/echo:1", "its answer was 'a' and is now 'b'"),
        ({"early": "yes"}, "main:4", "now ends its call"),
    ],
)
def test_a_difference_fails_it_and_names_the_cell(sensitive, change, cell, how):
    played, place = sensitive
    job = stored_jobs.replay_run(place, overrides())
    inputs = pickle.dumps(played.record.header.inputs | change)
    result = run(replace(job, start=Replay(replace(job.rerun, inputs={1: inputs})))).result
    assert result.status == "failed"
    assert f"cell {cell} differs" in result.error
    assert how in result.error


def test_a_demonstration_that_leaves_out_a_call_fails(sensitive):
    recording = Recording.of(sensitive[0].record)
    changed = replace(recording, inputs=recording.inputs | {"times": ""})
    assert "left out a call of main/echo" in run(stored_jobs.replay_demonstration(changed, overrides())).result.error
