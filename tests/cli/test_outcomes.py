import json
import socket
from pathlib import Path

import pytest

from tests.support import cli, script_file

FIELDS = {
    *(
        "run",
        "status",
        "answer",
        "success",
        "reward",
        "error",
        "repls",
        "model_calls",
        "skill_calls",
        "actions",
    ),
    *("prompt_tokens", "completion_tokens", "seconds", "warnings", "changes"),
    *("cost", "cached_tokens", "reasoning_tokens", "models", "served_by"),
}


def test_the_answer_alone_goes_to_stdout():
    model = script_file(["v = 8\nprint('noise')\nimport sys\nsys.exit(2)", "answer(echo(v))"], echo="answer(8)")
    done = cli("solve", "Go.", "--model", model)
    assert (done.returncode, done.stdout) == (0, "8\n")
    assert all(part in done.stderr for part in (model, "noise", "echo(8)"))
    assert "\x1b" not in done.stderr


@pytest.mark.parametrize(
    ("cells", "status", "code"),
    [(["answer(1)"], "finished", 0), (["fail('no')"], "failed", 1), ([], "failed", 1), ("pass", "limit", 1)],
)
def test_json_on_every_outcome(cells, status, code):
    done = cli("solve", "Go.", "--model", script_file(cells), "--max-calls", 2, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["status"], set(result)) == (code, status, FIELDS)
    assert (result["error"] is None) == (code == 0)


@pytest.mark.parametrize(
    ("args", "named"),
    [
        ([" "], "empty"),
        (["Go.", "--input", "a=missing.txt"], "missing.txt"),
        (["Go.", "--input", "a=/"], "your home folder"),
        (["Go.", "--input", "a=~nobody-at-all/x"], "nobody-at-all"),
        (["Go.", "--input", "a="], "NAME=PATH"),
        (["Go.", "--input", "for=broken.json"], "'for'"),
        (["Go.", "--model", "oracle"], "oracle"),
        (["Go.", "--model", "script:broken.json"], "JSON"),
        (["Go.", "--max-turns", "0"], "--max-turns"),
        (["Go.", "--timeout", "soon"], "--timeout"),
        (["Go.", "--colour"], "--colour"),
    ],
)
def test_bad_input_gives_one_line_and_one_object(args, named):
    Path("broken.json").write_text("{")
    done = cli("solve", "--json", "--model", script_file([]), *args)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, json.loads(done.stdout)["status"]) == (2, "failed")
    assert named in line


def test_an_unreachable_server():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        done = cli("solve", "Go.", "--model", "openai:fake", "--base-url", url)
    assert (done.returncode, done.stdout) == (1, "")
    assert "127.0.0.1" in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_narrow_encoding(home):
    done = cli("solve", "Go.", "--model", script_file('answer("λ → 雪")'), env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stdout) == (0, "\\u03bb \\u2192 \\u96ea\n")
    assert "λ → 雪" in next(home.rglob("journal.jsonl")).read_text("utf-8")
