"""`runs` and `show`."""

import fcntl
import json
import os
import shutil
import time

from tests.support import cli, play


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
