"""Inputs, and what a run wrote, outlive `-o`."""

from dataclasses import replace
from pathlib import Path

import pytest

from repl_plan import UsageError
from repl_plan.cli import cli as root
from repl_plan.cli.running import report
from repl_plan.inputs.bindings import read_inputs
from repl_plan.session.job import Job
from tests.support import cli, play, script_file


@pytest.fixture(autouse=True)
def files():
    Path("data").mkdir()
    for name in ("a.xlsx", "a.txt", "data/b.csv", "mcp.json", "f.py"):
        Path(name).write_text("mine")
    Path("soft.txt").symlink_to("a.txt")
    Path("hard.txt").hardlink_to("a.txt")
    Path("tools.txt").symlink_to("f.py")
    Path("alias").symlink_to("data")


@pytest.mark.parametrize(
    "words",
    [
        "solve Go. --input a.xlsx -o a.xlsx",
        "solve Go. --input x=a.txt -o data/../a.txt",
        "solve Go. --input soft.txt -o a.txt",
        "solve Go. --input a.txt -o soft.txt",
        "solve Go. --input a.txt -o hard.txt",
        "solve Go. --input data/*.csv -o data/b.csv",
        "solve Go. --input data -o alias/b.csv",
        "solve Go. --instructions @a.txt -o a.txt",
        "solve Go. --mcp mcp.json -o mcp.json",
        "solve Go. --tools f.py -o tools.txt",
        "program f.py -o f.py",
        "refine grasp --start f.py -o f.py",
    ],
)
def test_an_input_is_refused_as_the_output_before_the_run(words, home):
    with pytest.raises(UsageError, match=r"is an input|of the input folder"):
        root([*words.split(), "--model", script_file("answer(1)")], standalone_mode=False)
    assert not home.exists()


def test_a_new_file_may_join_an_input_folder_and_a_follow_up_spares_the_old_ones(home):
    model = "--model", script_file("answer(1)")
    assert cli("solve", "Go.", "--input", "data", "-o", "data/new.csv", *model).returncode == 0
    [run] = (home / "runs").iterdir()
    done = cli("solve", "More.", "--continue", run.name, "-o", "data/b.csv")
    assert done.returncode == 2 and "input folder" in done.stderr


def test_a_job_knows_the_files_of_its_inputs():
    job = Job(task="Go.", inputs=read_inputs(["a.xlsx", "text=soft.txt", "alias/*.csv", "alias", "none=/dev/null"]))
    assert job.input_files + job.input_paths == tuple(
        str(Path(name).resolve()) for name in ("a.xlsx", "a.txt", "data", "data/b.csv")
    )


def test_a_file_that_the_run_wrote_is_kept_and_the_answer_is_printed(capsys, monkeypatch):
    result = replace(play("answer(7)").result, changes=[{"path": "data/b.csv", "change": "changed"}])
    monkeypatch.chdir("data")
    assert report(result, as_json=False, output=Path("b.csv").resolve()) == 1
    out, err = capsys.readouterr()
    assert (out, Path("b.csv").read_text()) == ("7\n", "mine") and "wrote that file itself" in err
    assert report(result, as_json=False, output=Path("../a.txt").resolve()) == 0
