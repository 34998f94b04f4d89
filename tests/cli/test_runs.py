"""`runs` and `show`."""

import fcntl
import json
import os
import shutil
import time
from pathlib import Path

import pytest

import repl_plan
from repl_plan import Session, UsageError
from repl_plan.journal.runs import last_conversation
from tests.support import Costly, cell, cli, play, script_file


def test_runs_and_show(home):
    run = play("1 / 0", "answer(parallel(shout, 'ab'))", children={"shout": "answer(get_args().upper())"}).result.run
    whole = (home / "runs" / run / "journal.jsonl").read_bytes()
    for name, content in {"x-torn": whole[:-9], "x-damaged": b"{\n", "x-empty": b""}.items():
        copy = shutil.copytree(home / "runs" / run, home / "runs" / name)
        (copy / "journal.jsonl").write_bytes(content)

    statuses = {each["run"]: each["status"] for each in json.loads(cli("runs", "--json").stdout)}
    assert statuses == {run: "finished", "x-torn": "killed", "x-damaged": "unreadable", "x-empty": "unreadable"}
    assert len(cli("runs").stdout.splitlines()) == 4

    for name in (run[:4], "x-torn"):
        shown = cli("show", name).stdout
        assert all(part in shown for part in ("ZeroDivisionError", "shout('a')", "shout('b')", "['A', 'B']"))
    for name, code in {"x-damaged": 1, "x-empty": 1, "x-": 2, "missing": 2}.items():
        done = cli("show", name)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (code, "", 1)


def test_no_runs_yet():
    done = cli("runs")
    assert (done.returncode, done.stdout) == (0, "")


def test_old_runs_are_removed_unless_they_are_running(home):
    run = play("answer(1)").result.run
    for name, days in {"old": 31, "busy": 31, "recent": 29}.items():
        journal = shutil.copytree(home / "runs" / run, home / "runs" / name) / "journal.jsonl"
        os.utime(journal, (time.time() - days * 86_400,) * 2)
    for words in ([], [run, "--older-than", "1"], *(["--older-than", bad] for bad in ("-1", "nan", "30d", ""))):
        done = cli("runs", "remove", *words)
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1) and "--older-than" in done.stderr
    with (home / "runs/busy/journal.jsonl").open("rb") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert cli("runs", "remove", "--older-than", 30).stderr == "Removed run old.\n"
        assert cli("runs", "remove", "--older-than", 30).stderr == "No run is that old.\n"
    assert {each.name for each in (home / "runs").iterdir()} == {run, "busy", "recent"}


def test_a_conversation_is_one_row_and_so_is_each_branch_of_it(home):
    model = Costly({"main": cell("answer(1)")})
    with Session(model=model, price="1000,1000") as session:
        first, second, third = (session.solve(task).run for task in ("First.", "Second.", "Third."))
    with Session(after=first, model=model) as session:
        branch = session.solve("Otherwise.").run

    def rows(*words):
        return [(row.split()[0], row.rpartition("  ")[2]) for row in cli("runs", *words).stdout.splitlines()]

    assert rows() == [(branch, "(2 turns) First."), (third, "(3 turns) First.")] and "$0.3000" in cli("runs").stdout
    assert rows("--all") == [(branch, "Otherwise."), (third, "Third."), (second, "Second."), (first, "First.")]

    Path("recipe.py").write_text("def main():\n    return 1\n")
    repl_plan.run("recipe.py")
    assert cli("fork", first, "--at", "main:1", "--model", script_file("answer(2)")).returncode == 0
    assert cli("teach", "Taught.", input="answer(3)").returncode == 0
    assert last_conversation(Path.cwd()).name == branch
    with pytest.raises(UsageError, match="no conversation in"):
        last_conversation(Path.cwd().parent)
    assert "not both" in cli("chat", first, "--continue").stderr

    assert (
        f"still has 1 turn, which `repl-plan runs remove --conversation {third}`"
        in cli("runs", "remove", second).stderr
    )
    assert rows()[4] == (third, "(2 turns) First.")
    cli("runs", "remove", "--conversation", third)
    assert rows()[3:] == [(branch, "(2 turns) First.")]
    cli("runs", "remove", "--conversation", branch)
    assert len(list((home / "runs").iterdir())) == 3
