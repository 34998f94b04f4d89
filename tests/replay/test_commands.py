import json
import shutil
from pathlib import Path

import nbformat
import pytest

from repl_plan.pool.recording import Recording
from repl_plan.pool.yaml_files import dump_recordings
from tests.replay.support import cli_json, folder, journal
from tests.support import cli, play, script_file


def test_one_run_through_every_command():
    for name, text in {"old": "abc", "new": "abcde"}.items():
        Path(name).write_text(text)
    model = script_file(["n = len(text)", "answer(n)"])
    code, stopped = cli_json("solve", "Count.", "--input", "text=old", "--model", model, "--max-calls", 1)
    assert (code, stopped["status"]) == (1, "limit")
    run = stopped["run"][:4]
    Path("cell.py").write_text("answer(-n)")

    for command, outcome in [
        (["resume", run], (3, 2)),
        (["resume", run], (3, 0)),
        (["replay", run], (3, 0)),
        (["fork", run, "--at", "main:2", "--code", "@cell.py"], (-3, 0)),
        (["solve", "Double it.", "--continue", run, "--model", script_file("answer(2 * n)")], (6, 1)),
        (["solve", "--like", run, "--input", "text=new", "--model", model], (5, 0)),
    ]:
        code, result = cli_json(*command)
        assert (code, result["answer"], result["model_calls"], result.keys()) == (0, *outcome, stopped.keys())


def test_every_demonstration_of_a_file_is_checked():
    right, wrong = (Recording.of(play("answer(1)").record) for _ in range(2))
    wrong.calls[0].answer = 2
    Path("demos.yaml").write_text(dump_recordings([right, Recording(id="no-calls"), wrong]))
    code, result = cli_json("replay", "demos.yaml")
    assert (code, result["run"]) == (1, wrong.id)
    assert "cell main:1" in result["error"]


def test_a_starter_demonstration_by_name():
    assert cli("replay", "roman").stdout == '["MCMXCIV"]\n'


@pytest.mark.parametrize("command", [["replay"], ["resume"], ["fork", "--at", "1"], ["solve", "Go.", "--continue"]])
def test_an_unknown_run(command):
    code, result = cli_json(*command, "nothing")
    assert (code, result["status"]) == (2, "failed")
    assert "no run" in result["error"]


def test_a_journal_that_cannot_be_read_is_named_and_left_alone(home):
    played = play("x = 1", "answer(x)")
    header, *lines = journal(played).read_bytes().splitlines(keepends=True)
    newer = json.dumps(json.loads(header) | {"version": 99}).encode() + b"\n"
    for name, content, command, problem in [
        ("x-newer", [newer, *lines], ["replay"], "upgrade"),
        ("x-damaged", [header, b"{\n", *lines], ["resume"], "damaged at line 2"),
        ("x-gap", [header, *lines[1:]], ["export", "-o", "run.ipynb"], "damaged at line 3"),
    ]:
        copy = shutil.copytree(folder(played), home / "runs" / name) / "journal.jsonl"
        copy.write_bytes(b"".join(content))
        done = cli(*command, name)
        assert (done.returncode, len(done.stderr.splitlines()), copy.read_bytes()) == (1, 1, b"".join(content))
        assert problem in done.stderr
    assert "fits 3 runs" in cli_json("resume", "x-")[1]["error"]


def test_export():
    chart = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nprint('\\x1b[2J雪')"
    children = {"shout": "answer(get_args().upper())", "quit_now": "fail('no')"}
    played = play(chart, "quit_now()", "answer(shout('a'))", children=children, task="```\n<script>")
    assert cli("export", played.result.run, "-o", "run.ipynb").returncode == 0

    notebook = nbformat.read("run.ipynb", as_version=4)
    nbformat.validate(notebook)
    sections = [cell.source for cell in notebook.cells if cell.source.startswith("## ")]
    assert sections == ["## `main`", "## `main/quit_now`", "## `main/shout`"]
    assert "````text\n```\n<script>\n````" in notebook.cells[0].source
    (text, figure), (error,), (answer,), (failure,), _ = (c.outputs for c in notebook.cells if c.cell_type == "code")
    assert (text.text, answer.data["text/plain"]) == ("\\x1b[2J雪\n", "'A'")
    assert figure.data["image/png"].startswith("iVBOR")
    assert (error.ename, failure.evalue) == ("SubtaskError", "no")

    done = cli("export", played.result.run, "-o", "missing/run.ipynb")
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)


@pytest.mark.parametrize("flag", ["--seed", "--domain"])
def test_what_cannot_change_is_refused(flag):
    done = cli("solve", "Again.", "--continue", play("answer(7)", max_calls=0, seed=1).result.run, flag, 2)
    assert (done.returncode, f"{flag} cannot change" in done.stderr) == (2, True)
