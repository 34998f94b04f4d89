import sys

import pytest

from repl_plan.cli import main


@pytest.fixture
def pool(home):
    return home / "pool.sqlite"


@pytest.fixture
def command(monkeypatch, capsys):
    """Runs the command line in this process, and gives its stdout, or its one line of complaint."""

    def run(*args, code=0):
        monkeypatch.setattr(sys, "argv", ["repl-plan", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert (stop.value.code or 0) == code, err
        assert not code or err.count("\n") == 1
        return err if code else out

    return run
