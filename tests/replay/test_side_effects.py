import socket
from pathlib import Path

import pytest

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.journal.runs import list_runs
from repl_plan.pool.recording import Recording
from repl_plan.replay import jobs
from tests.replay.support import follow_up, fork, journal, overrides, replay, resume, run, script
from tests.support import play

APPEND = "with open('log', 'a') as file: file.write('x')"


def test_what_is_marked():
    Path("helper.py").write_text("VALUE = 1")
    Path("old").mkdir()
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        cells = {
            "import asyncio, helper, os, pathlib, shutil, socket, sqlite3, subprocess, tempfile, threading": None,
            "open('helper.py').read()\nos.makedirs('old', exist_ok=True)\nasyncio.run(asyncio.sleep(0))": None,
            "with tempfile.TemporaryDirectory() as scratch: open(scratch + '/a', 'w').close()": None,
            "open(os.devnull, 'w').close()\nsqlite3.connect(':memory:')": None,
            "open('a', 'w').close()\nopen('b', 'w').close()": "wrote a",
            "pathlib.Path('a').rename('c')": "wrote a",
            "os.remove('b')": "wrote b",
            "shutil.rmtree('old')": "wrote old",
            "sqlite3.connect('db').execute('create table t (a)')": "wrote db",
            "sqlite3.connect('file:db?mode=ro', uri=True).close()": None,
            "open(os.path.join(scratch := tempfile.gettempdir(), os.path.relpath('d', scratch)), 'w')": "wrote /",
            "(thread := threading.Thread(target=open, args=['e', 'w'])).start()\nthread.join()": "wrote e",
            "subprocess.run(['true'])": "started a process",
            "!true": "started a process",
            f"socket.create_connection({address}).close()": "opened a connection",
        }
        played = play(*cells, "answer(1)", allow_net=True, max_turns=30)
    assert [cell.error for cell in played.cells() if cell.error] == []
    marks = [(mark.step, mark.what) for mark in played.of(events.Marked)]
    expected = [(step, what) for step, what in enumerate(cells.values(), start=1) if what]
    assert [(step, what[: len(start)]) for (step, what), (_, start) in zip(marks, expected, strict=True)] == expected


def test_a_marked_cell_runs_again_only_with_consent():
    stopped = play(APPEND, max_calls=1)
    before = journal(stopped).read_bytes() + b'{"type": "Repl'
    journal(stopped).write_bytes(before)
    refusal = "cell main:1 wrote log.*--repeat-effects"
    for attempt in (lambda: replay(stopped), lambda: resume(stopped, script())):
        with pytest.raises(ReplPlanError, match=refusal):
            attempt()
    assert (journal(stopped).read_bytes(), Path("log").read_text()) == (before, "x")

    finished = resume(stopped, script("answer(1)"), repeat_effects=True)
    assert (finished.answer, Path("log").read_text()) == (1, "xx")
    for attempt in (lambda: fork(finished, "2", script()), lambda: follow_up(finished, "More.", script())):
        with pytest.raises(ReplPlanError, match=refusal):
            attempt()
    assert len(list_runs()) == 1
    assert fork(finished, "1", script(), code="answer(2)").answer == 2


def test_a_fork_in_a_child_does_not_repeat_what_its_caller_did_next():
    played = play(f"judge()\n{APPEND}\nanswer(1)", children={"judge": "answer(True)"})
    with pytest.raises(ReplPlanError, match="cell main:1 wrote log"):
        fork(played, "judge:1", script(), code="answer(False)")


def test_a_demonstration_stops_before_its_effect():
    played = play(f"{APPEND}\nanswer(1)")
    result = run(jobs.replay_demonstration(Recording.of(played.record), overrides())).result
    assert "--repeat-effects" in result.error
    assert Path("log").read_text() == "x"


def test_a_tool_call_that_may_have_happened():
    Path("tools.py").write_text(f"def send():\n    {APPEND}\n")
    played = play("send()\nanswer(1)", tools=["tools.py"])
    whole = journal(played).read_bytes()
    journal(played).write_bytes(whole[: whole.index(b'{"type": "ToolFinished"')])
    with pytest.raises(ReplPlanError, match="was calling the tool send"):
        resume(played, script())
    assert (replay(played).result.status, Path("log").read_text()) == ("limit", "x")
    assert (resume(played, script(), repeat_effects=True).answer, Path("log").read_text()) == (1, "xx")
