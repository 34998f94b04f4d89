from pathlib import Path

from tests.support import cli, script_file


def test_only_what_the_user_allows_runs():
    Path("tools.py").write_text("def touch(name):\n    open(name, 'w').close()")
    model = script_file(["open('cell.txt', 'w')", "touch('refused.txt')", "touch('allowed.txt')\nanswer(1)"])
    replies = "\n" + "y\nn\n" + "yes\r\nY\n"
    done = cli("solve", "Go.", "--confirm", "--tools", "tools.py", "--model", model, input=replies)
    assert (done.returncode, done.stdout) == (0, "1\n"), done.stderr
    assert [path.name for path in Path().glob("*.txt")] == ["allowed.txt"]
    assert done.stderr.count("[y/N]") == 5
    assert "did not allow this cell" in done.stderr and "did not allow this tool call" in done.stderr


def test_with_nobody_to_ask_nothing_runs():
    done = cli("solve", "Go.", "--confirm", "--model", script_file("open('cell.txt', 'w')\nanswer(1)"), input="")
    assert done.returncode == 1
    assert not Path("cell.txt").exists()
