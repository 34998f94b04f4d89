"""`runs` and `show`."""

import json
import shutil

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
