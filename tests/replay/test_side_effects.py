import socket
from pathlib import Path

import pytest

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.pool.recording import Recording
from repl_plan.session import stored_jobs
from tests.replay.support import COUNTING, follow_up, fork, journal, overrides, replay, resume, run, script
from tests.support import play

APPEND = "with open('log', 'a') as file: file.write('x')"


@pytest.mark.usefixtures("programs")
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
            "db = sqlite3.connect('db')\ndb.execute('select * from t, json_each(\\'[1]\\')').fetchall()": None,
            "db.execute('pragma table_info(t)')\ndb.execute('create temp table u (a)')": None,
            "db.execute('insert into t values (1)')\ndb.commit()": "wrote db",
            "db.execute('insert into t values (1)'); db.commit()": "wrote db",
            "sqlite3.connect('file:db?mode=ro', uri=True).close()": None,
            "import pandas\n(table := pandas.DataFrame({'a': [1], 'b': [2]})).to_parquet()": None,
            "table.to_parquet(pathlib.Path('t.parquet'))": "wrote t.parquet",
            "import pyarrow.parquet as pq\npq.write_table(arrow := pq.read_table('t.parquet'), 'u')": "wrote u",
            "pq.write_to_dataset(arrow, 'parts', ['a'])": "wrote parts",
            "open(os.path.join(scratch := tempfile.gettempdir(), os.path.relpath('d', scratch)), 'w')": "wrote /",
            "(thread := threading.Thread(target=open, args=['e', 'w'])).start()\nthread.join()": "wrote e",
            "subprocess.run(['true'])": "started a process",
            "!true": "started a process",
            f"socket.create_connection({address}).close()": "opened a connection",
        }
        played = play(*cells, "answer(1)", allow_net=True, max_turns=30)
    assert [cell.error for cell in played.cells() if cell.error] == []
    assert [mark.what for mark in played.of(events.Marked) if mark.step == 5] == ["wrote a", "wrote b"]
    marks = sorted({mark.step: mark.what for mark in reversed(played.of(events.Marked))}.items())
    expected = [(step, what) for step, what in enumerate(cells.values(), start=1) if what]
    assert [(step, what[: len(start)]) for (step, what), (_, start) in zip(marks, expected, strict=True)] == expected


def test_a_marked_cell_runs_again_only_with_consent():
    stopped = play(APPEND, max_calls=1)
    with pytest.raises(ReplPlanError, match=r"cell main:1 wrote log.*--repeat-effects"):
        replay(stopped)
    finished = resume(stopped, script("answer(1)"))
    assert fork(finished, "2", script(), code="answer(2)").answer == 2
    assert follow_up(finished, "More.", script("answer(3)")).answer == 3
    assert Path("log").read_text() == "x"

    assert follow_up(finished, "More.", script("answer(4)"), repeat_effects=True).answer == 4
    assert Path("log").read_text() == "xx"


def test_a_fork_in_a_child_does_not_repeat_what_its_caller_did_next():
    played = play(f"judge(1)\n{APPEND}\nanswer(1)", children={"judge": "answer(True)"})
    forked = fork(played, "judge:1", script("answer(judge(1))"), code="answer(False)")
    assert (forked.answer, Path("log").read_text()) == (False, "x")
    assert "wrote log" in forked.prompts()[0]


def test_a_live_environment_is_not_driven_again_unasked():
    Path("site.py").write_text(COUNTING.replace('"max_actions": 3', '"live": True'))
    stopped = play("act(1)", env="site.py:Counting", max_calls=1)
    with pytest.raises(ReplPlanError, match="acted in a live environment"):
        resume(stopped, script())


def test_a_demonstration_stops_before_its_effect():
    played = play(f"{APPEND}\nanswer(1)")
    result = run(stored_jobs.replay_demonstration(Recording.of(played.record), overrides())).result
    assert "--repeat-effects" in result.error
    assert Path("log").read_text() == "x"


def test_a_tool_call_that_may_have_happened():
    Path("tools.py").write_text(f"def send():\n    {APPEND}\n")
    played = play("send()\nanswer(1)", tools=["tools.py"])
    whole = journal(played).read_bytes()
    journal(played).write_bytes(whole[: whole.index(b'{"type": "ToolFinished"')])
    assert replay(played).result.status == "limit"
    resumed = resume(played, script("answer(2)"))
    assert (resumed.answer, Path("log").read_text()) == (2, "x")
    assert "was calling send(), which may or may not have happened" in resumed.prompts()[0]
