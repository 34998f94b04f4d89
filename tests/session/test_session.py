"""`Session`, `resume` and `like=`, as a program uses them."""

import asyncio
import json
import os
import signal
from datetime import date
from pathlib import Path

import pytest

import repl_plan
from repl_plan import Session, UsageError, events
from repl_plan.journal.runs import find_run, list_runs
from tests.replay.support import COUNTING, assert_replays, cli_json, script
from tests.support import Played, cli, is_gone, script_file

APPEND = "with open('log', 'a') as file: file.write('x')"
PID = "import os\nanswer(os.getpid())"


def prompts(heard):
    return ["\n".join(each.content for each in reply.prompt) for reply in heard if isinstance(reply, events.Replied)]


def test_follow_ups_share_one_kernel_and_nothing_runs_again():
    model = script(f"total = sum(sizes)\n{APPEND}\n{PID}", "answer(total * rate)", "answer('2024-05-01')", PID)
    with Session(model=model, inputs={"sizes": [3, 4]}) as session:
        first = session.solve("Add them.")
        second = session.solve("Apply the rate.", inputs={"rate": 2})
        third = session.solve("When?", output_type=date)
        assert session.solve("Which process?").answer == first.answer
    assert (second.answer, third.answer, Path("log").read_text()) == (14, date(2024, 5, 1), "x")
    assert [each.model_calls for each in (first, second, third)] == [1, 1, 1]
    assert len(list_runs()) == 4
    assert is_gone(first.answer)

    with Session(after=second.run, model=script("answer([total, rate, get_args('sizes')])")) as session:
        assert session.solve("Again.").answer == [7, 2, [3, 4]]
    assert Path("log").read_text() == "x"


async def test_an_async_session_streams_text_and_runs_one_task_at_a_time():
    heard = []
    async with Session(model=script("n = 1\nanswer(n)", "answer(n + 1)"), on_event=heard.append) as session:
        first = asyncio.create_task(session.asolve("One."))
        await asyncio.sleep(0)
        with pytest.raises(UsageError, match="one task at a time"):
            await session.asolve("Too early.")
        assert ((await first).answer, (await session.asolve("Two.")).answer) == (1, 2)
        with pytest.raises(UsageError, match="only `asolve`"):
            session.solve("Three.")
    assert "answer(n + 1)" in "".join(each.text for each in heard if isinstance(each, events.Streamed))
    with pytest.raises(UsageError, match="closed"):
        await session.asolve("Four.")


async def test_a_blocking_session_works_inside_a_running_loop():
    with Session(model=script("n = 1\nanswer(n)", "answer(n + 1)")) as session:
        assert [session.solve(task).answer for task in ("One.", "Two.")] == [1, 2]


def test_a_journal_holds_only_the_new_work_and_is_read_with_the_rest():
    cells = [f"n = {number} + 1000\nanswer(n)" for number in range(12)]
    with Session(model=script(*cells)) as session:
        results = [session.solve(f"Task {number:02}.") for number in range(12)]
    sizes = [(find_run(each.run) / "journal.jsonl").stat().st_size for each in results]
    assert max(sizes[2:]) < 1.5 * sizes[1]
    shown = cli("show", results[-1].run).stdout
    assert all(f"Task {number:02}." in shown for number in range(12))
    assert assert_replays(Played(results[-1], [])).answer == 1011


def test_a_task_that_fails_or_stops_leaves_the_session_usable():
    heard = []
    model = script(
        "kept = 1\nfail('no')",
        "done = []\nfor n in range(5):\n    done.append(twice(n))",
        "answer([kept, done, [twice(n) for n in range(3)]])",
        twice="answer(2 * get_args())",
    )
    with Session(model=model, on_event=heard.append, learn=False) as session:
        assert session.solve("Fail.").status == "failed"
        assert session.solve("Stop.", max_calls=4).status == "limit"
        with pytest.raises(UsageError, match="cannot be sent"):
            session.solve("Wrong.", inputs={"lines": (line for line in "ab")})
        with pytest.raises(UsageError, match="whole session"):
            session.solve("Wrong.", sandbox="off")
        last = session.solve("Go on.")
    assert (last.answer, last.model_calls) == ([1, [0, 2], [0, 2, 4]], 5)  # Another task may need other answers.
    assert "was stopped before its end" in prompts(heard)[-5]
    assert_replays(Played(last, []))


@pytest.mark.parametrize(
    "stuck",
    [
        "while True:\n    try: time.sleep(1)\n    except BaseException: kept = 'caught'",
        "import asyncio\nawait asyncio.sleep(99)",
        "import signal\nsignal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\ntime.sleep(99)",
    ],
)
async def test_an_interrupted_task_leaves_the_session_usable(stuck):
    cells = (
        "import time\nkept = 1\nanswer()",
        f"{APPEND}\n{stuck}",
        "import asyncio\nanswer(await asyncio.sleep(0, kept))",
    )
    async with Session(model=script(*cells)) as session:
        await session.asolve("Begin.")
        running = asyncio.create_task(session.asolve("Hang."))
        while not (Path("log").exists() and Path("log").read_text()):
            await asyncio.sleep(0.02)
        await asyncio.sleep(0.2)
        running.cancel()
        await asyncio.wait([running])
        assert (await session.asolve("Go on.")).answer == 1
    assert Path("log").read_text() == "x"
    assert [each.status for each in list_runs()] == ["finished", "interrupted", "finished"]


def test_a_kernel_that_dies_between_tasks_comes_back_from_its_checkpoint():
    with Session(model=script(f"kept = 1\n{APPEND}\n{PID}", "answer(kept)")) as session:
        pid = session.solve("Begin.").answer
        os.kill(pid, signal.SIGKILL)
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        assert session.solve("Go on.").answer == 1
    assert Path("log").read_text() == "x"


def test_an_episode_goes_on_across_tasks_and_processes():
    Path("counting.py").write_text(COUNTING)
    with Session(model=script("answer(act(1))", "answer(act(2))"), env="counting.py:Counting") as session:
        session.solve()
        second = session.solve("Once more.")
    with Session(after=second.run, model=script("print(get_obs())\nact(3)\nact(4)")) as session:
        heard = []
        assert session.solve("Finish.", on_event=heard.append).success is True
        with pytest.raises(UsageError, match="episode is over"):
            session.solve("More.")
    assert next(each.output for each in heard if isinstance(each, events.CellFinished)).startswith("heard 2")


def test_resume_takes_the_python_objects_and_says_when_it_lacks_them():
    def rate():
        return 3

    options = {"tools": [rate], "output_type": date, "check": lambda day: day.day == 3 or "the third"}
    stopped, other = (repl_plan.solve("Go.", model=script("n = 1"), max_calls=1, **options) for _ in range(2))
    model = script("answer('2024-01-01')", "answer(f'2024-0{n}-0{rate()}')")
    resumed = repl_plan.resume(stopped.run, model=model, **options)
    assert (resumed.answer, resumed.success, resumed.warnings) == (date(2024, 1, 3), True, [])
    assert repl_plan.resume(stopped.run, output_type=date).answer == resumed.answer

    done = cli("resume", other.run, "--model", script_file("answer(0)"), "--json")
    assert "without its check and output_type" in json.loads(done.stdout)["warnings"][0]
    assert done.stderr.splitlines()[-1].startswith("warning: the run goes on without")


def test_like_runs_the_earlier_cells_on_new_inputs():
    first = repl_plan.solve("Count.", model=script("answer(len(text))"), inputs={"text": "abc"})
    again = repl_plan.solve(like=first.run, model=script(), inputs={"text": "abcde"})
    assert (again.answer, again.model_calls, list_runs()[0].task) == (5, 0, "Count.")


def test_continue_takes_new_inputs_and_prints_only_the_new_work():
    Path("more.txt").write_text("abc")
    first = repl_plan.solve("The first task.", model=script("n = 41 + 1\nanswer(n)"))
    model = script_file("answer(n + len(more))")
    done = cli("solve", "Add.", "--continue", first.run, "--input", "more=more.txt", "--model", model)
    assert done.stdout == "45\n"
    assert "41 + 1" not in done.stderr and "The first task" not in done.stderr


def test_a_removed_run_is_kept_only_while_another_continues_it(home):
    with Session(model=script("n = 1\nanswer()", "answer()", "answer()")) as session:
        runs = [session.solve("Go.").run for _ in range(3)]
    assert f"Run {runs[2]} continues it" in cli("runs", "remove", *runs[:2]).stderr
    assert [each.run for each in list_runs()] == runs[2:]
    _, last = cli_json("solve", "More.", "--continue", runs[2], "--model", script_file("answer(n)"))
    assert last["answer"] == 1
    cli("runs", "remove", runs[2], last["run"])
    assert list((home / "runs").iterdir()) == []
