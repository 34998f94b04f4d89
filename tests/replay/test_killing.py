"""However a run stops, its resume is right and pays only for what the journal lacks."""

import json
import shutil
import signal
import threading

import pytest

from repl_plan import ScriptModel
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.run_tree import key_of
from repl_plan.journal.runs import find_run, list_runs
from repl_plan.session import stored_jobs
from tests.fake_openai import FakeOpenAI
from tests.replay.support import assert_replays, cli_json, differences, folder, journal, overrides, run
from tests.support import Played, cell, replies, solve, start_cli, wait_until

CELLS = {
    "main": "answer([tick(), parallel(judge, [1, 2]), tick()])",
    "tick": "for n in range(9):\n    answer(n)",
    "judge": "answer(get_args() * 10)",
}
ANSWER = [0, [10, 20], 1]
REPLIES = 6
LINES = 29


def model():
    return ScriptModel(replies(**CELLS))


def story(place):
    """What a journal says happened, in any order. An event that is there twice shows twice."""
    history = JournalReader(place).read()
    return sorted(repr(event) for event in history if key_of(event))


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REPL_PLAN_HOME", str(tmp_path_factory.mktemp("whole")))
        played = solve(model=model())
        assert (played.answer, played.result.model_calls) == (ANSWER, REPLIES)
        lines = journal(played).read_bytes().splitlines(keepends=True)
        assert len(lines) == LINES
        return folder(played), lines


@pytest.mark.parametrize("kept", [*range(1, 12), *range(12, LINES - 2, 3), LINES - 2, LINES - 1])
def test_a_journal_cut_at_any_line(whole, home, kept):
    original, lines = whole
    copy = shutil.copytree(original, home / "runs" / original.name)
    torn = lines[kept][: -1 if kept % 4 == 1 else 30] if kept % 2 else b""
    (copy / "journal.jsonl").write_bytes(b"".join(lines[:kept]) + torn)
    paid = sum(json.loads(line)["type"] == "Replied" for line in lines[:kept])

    with stored_jobs.resume(copy, overrides(model())) as job:
        resumed = run(job)
    assert (resumed.answer, resumed.result.model_calls, differences(resumed)) == (ANSWER, REPLIES - paid, [])
    assert story(copy) == story(original)
    assert list_runs()[0].status == "finished"
    if kept % 9 == 0:
        assert_replays(resumed)


@pytest.mark.parametrize(("stop", "at"), [(signal.SIGKILL, 1), (signal.SIGKILL, 3), (signal.SIGINT, 4)])
def test_a_real_run_stopped_while_it_waits_for_the_model(stop, at):
    texts = [cell(CELLS["main"]), "Tick.", cell(CELLS["tick"]), "Judge.", *[cell(CELLS["judge"])] * 2]
    given, stopped = [], threading.Event()

    def serve(request):
        if len(given) == at + 1 and not stopped.is_set():
            stopped.wait(120)
            return "too late"
        given.append(texts[len(given)])
        return given[-1]

    with FakeOpenAI(serve) as server:
        flags = "--model", "openai:fake", "--base-url", server.url, "--concurrency", 1
        with start_cli("solve", "Go.", *flags) as process:
            wait_until(lambda: len(server.requests) == at + 2, seconds=120)
            process.send_signal(stop)
        stopped.set()
        (summary,) = list_runs()
        assert summary.status == ("killed" if stop == signal.SIGKILL else "interrupted")
        code, result = cli_json("resume", summary.run[:4])

    assert (code, result["answer"], result["model_calls"], given) == (0, ANSWER, REPLIES - at - 1, texts)
    *_, last = JournalReader(find_run(summary.run)).read()
    assert_replays(Played(last.result, []))
