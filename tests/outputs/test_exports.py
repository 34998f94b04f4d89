"""Files that no undo would bring back."""

import os
import resource
import subprocess
from pathlib import Path

import pytest

from repl_plan import UsageError
from repl_plan.outputs.exports import write_export
from tests.support import COMMAND, cli, play, script_file


def test_only_an_empty_file_or_the_commands_own_is_replaced():
    (file := Path("out")).touch(0o600)
    Path("link").symlink_to(file)
    write_export(file, "first", "export")
    write_export(Path("link"), "second", "export")
    assert (file.read_text(), file.stat().st_mode & 0o777, Path("link").is_symlink()) == ("second", 0o600, True)
    with pytest.raises(UsageError, match="`program` did not write; remove it"):
        write_export(file, "third", "program")
    file.write_text("edited")
    with pytest.raises(UsageError, match="`export` did not write"):
        write_export(file, "third", "export")
    write_export(file, "edited", "export")  # Nothing is lost.


def test_a_script_survives_each_command(home):
    run = play("answer(1)").result.run
    Path("job.py").write_text("mine")
    model = "--model", script_file("answer(1)")
    for words in (["export", run], ["pool", "export"], ["program", "def f(x)", *model], ["refine", "grasp", *model]):
        done = cli(*words, "-o", "job.py")
        assert (done.returncode, len(done.stderr.splitlines())) == (2, 1) and "did not write" in done.stderr
    assert Path("job.py").read_text() == "mine" and len(list((home / "runs").iterdir())) == 1


def test_a_write_that_finds_no_room_leaves_the_old_file():
    write_export(Path("run.ipynb"), "old", "export")
    run, before = play("answer(1)").result.run, set(Path().iterdir())
    done = cli("export", run, "-o", "run.ipynb", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)))
    assert done.stderr == "error: cannot write run.ipynb: File too large\n"
    assert (Path("run.ipynb").read_text(), set(Path().iterdir())) == ("old", before)


def test_streams_are_written_in_place():
    run = play("answer(1)").result.run
    assert '"cells"' in cli("export", run, "-o", "/dev/stdout").stdout
    Path("log").write_text("before\n")
    with Path("log").open("a") as log:
        subprocess.run([*COMMAND, "export", run, "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text().startswith('before\n{\n "cells"')
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        write_export(Path("pipe"), "text", "export")
        assert pipe.read() == "text"
