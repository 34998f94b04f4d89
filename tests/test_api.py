import asyncio
import signal
import threading
from pathlib import Path

import pytest

import repl_plan
from repl_plan import ScriptModel
from repl_plan.settings import Settings
from tests.support import is_gone, play, replies, wait_until


async def test_solve_works_in_a_running_loop_with_any_inputs():
    class Box:
        size = 3

    assert play("answer(twice(box.size))", inputs={"box": Box(), "twice": lambda n: n * 2}).answer == 6


async def test_twelve_runs_at_once_in_one_folder():
    runs = (repl_plan.asolve("Go.", model=ScriptModel(replies(f"answer({n})"))) for n in range(12))
    assert [result.answer for result in await asyncio.gather(*runs)] == list(range(12))
    assert not list(Path().iterdir())


async def test_cancelling_cleans_up_and_no_signal_handler_is_installed():
    handler, seen = signal.getsignal(signal.SIGINT), []
    code = "import os, time\nos.mkdir(f'pid-{os.getpid()}')\ntime.sleep(600)"
    run = asyncio.create_task(repl_plan.asolve("Go.", model=ScriptModel(replies(code)), on_event=seen.append))
    await asyncio.to_thread(wait_until, lambda: any(Path().glob("pid-*")))
    assert signal.getsignal(signal.SIGINT) is handler
    run.cancel()
    with pytest.raises(asyncio.CancelledError):
        await run
    assert is_gone(int(next(Path().glob("pid-*")).name.removeprefix("pid-")))
    assert seen[-1].result.status == "interrupted"


def test_a_file_left_open_is_written_out():
    play("report = open('report.txt', 'w')\nreport.write('done')\nanswer()")
    assert Path("report.txt").read_text() == "done"


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"task": ""}, "empty"),
        ({"max_cals": 3}, "max_cals"),
        ({"max_calls": "3"}, "max-calls"),
        ({"inputs": {"my file": ""}}, "my file"),
        ({"inputs": {"lock": threading.Lock()}}, "inputs"),
    ],
)
def test_a_wrong_request_raises(options, named):
    with pytest.raises(repl_plan.UsageError, match=named):
        play(**options)


def test_a_wheel_is_recorded_by_its_whole_path():
    packages = ["dist/x.whl", "rich>=14", "x @ https://example.org/x.whl"]
    assert Settings.from_keywords({"packages": packages}).packages == (str(Path(packages[0]).absolute()), *packages[1:])
