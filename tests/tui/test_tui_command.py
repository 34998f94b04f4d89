import json
import os
import pty
import select
import signal
import termios
from contextlib import contextmanager

import pytest

from repl_plan.journal.runs import find_run, list_runs
from repl_plan_tui.feeds import JournalFeed
from tests.support import cli, script_file, start_cli, wait_until


@contextmanager
def in_terminal(*args, size=(0, 0)):
    """The process, and a function that waits for a text on its screen and then types."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size)
    inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES", "TERM")}
    process = start_cli(*args, stdin=theirs, stderr=theirs, env={"TERM": "xterm-256color", **inherited})
    shown = bytearray()

    def drain():
        while select.select([ours], [], [], 0)[0]:
            shown.extend(os.read(ours, 65536))
        return shown

    def after(text, keys=""):
        wait_until(lambda: text.encode() in drain())
        os.write(ours, keys.encode())

    def finish():
        wait_until(lambda: drain() and process.poll() is not None)
        return process.returncode, process.stdout.read()

    with process:
        try:
            yield process, after, finish
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_solve_prints_the_answer_to_a_pipe_after_filling_the_terminal():
    model = script_file(["answer(6 * 7)"])
    with in_terminal("solve", "Add.", "--tui", "--model", model, size=(30, 160)) as (_, after, finish):
        after("━" * 120)
        after("finished", "q")
        assert finish() == (0, "42\n")


def test_a_signal_stops_the_run_cleanly():
    model = script_file(["while 'spinning': pass"])
    with in_terminal("solve", "Spin.", "--tui", "--json", "--model", model) as (process, after, finish):
        after("spinning")
        process.send_signal(signal.SIGTERM)
        code, printed = finish()
    assert (code, json.loads(printed)["status"]) == (130, "interrupted")
    assert [run.status for run in list_runs()] == ["interrupted"]


def test_a_chat_takes_keys_from_the_start_and_says_how_to_go_on():
    with in_terminal("chat", "--model", script_file(["answer(6 * 7111)"]), size=(24, 80)) as (_, after, finish):
        after("/help", "Multiply.\r")
        after("42666", "\x04")
        assert finish() == (0, "")
        after(f"repl-plan chat {list_runs()[0].run}")


def test_solve_asks_at_a_terminal_with_the_same_brief_prompt():
    with in_terminal("solve", "Ask.", "--model", script_file(["answer(ask_user('Year?'))"])) as (_, after, finish):
        after("Year?\r\n> ", "2024\n")
        assert finish() == (0, "2024\n")
    [paid] = JournalFeed(find_run(list_runs()[0].run)).tree.replies["main", 1]
    assert "ask_user" not in str(paid.prompt)


def test_a_run_that_cannot_begin_closes_the_app():
    with in_terminal("solve", "Add.", "--tui", "--model", "script:missing.json") as (_, after, finish):
        assert finish() == (2, "")
        after("missing.json")


@pytest.mark.parametrize(
    ("run", "code", "complaint"),
    [("zzz", 2, "no run or demonstration 'zzz'"), ("ab", 1, "damaged at line 1"), ("spam", 2, "needs a terminal")],
)
def test_a_run_that_cannot_be_shown_gives_a_clear_error(home, run, code, complaint):
    (home / "runs/abc").mkdir(parents=True)
    (home / "runs/abc/journal.jsonl").write_text("nonsense\n")
    done = cli("tui", run)
    assert (done.returncode, complaint in done.stderr) == (code, True), done.stderr
