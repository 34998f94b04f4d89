"""What later runs outside the sandbox takes no lasting change."""

import json
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import play, wait_until
from tests.workspace.support import git, killed_run, needs_git, outside_script, picture, write

pytestmark = pytest.mark.usefixtures("programs")

TOOLS = "from prices_of_{0} import RATE\ndef price() -> int:\n    return RATE\n"


@needs_git
@pytest.mark.parametrize(
    "code",
    [
        "open('.git/hooks/pre-commit', 'w').write('echo hi')",
        "!echo hi > .git/hooks/pre-commit; rm .git/hooks/pre-push",
        "import os\nos.mkdir('mine')\nopen('mine/pre-commit', 'w')\n"
        "os.rename('.git/hooks', 'x')\nos.rename('mine', '.git/hooks')",
        "!rm -r .git/hooks; ln -s .. .git/hooks",
        "import subprocess\nsubprocess.Popen('sleep 0.2; echo hi > .git/hooks/pre-commit', shell=True)",
    ],
)
def test_a_git_hook_is_not_planted(code):
    git("init", "-q", "--template=")
    Path(".git/hooks").mkdir()
    Path(".git/hooks/pre-push").write_text("mine")
    before = picture(".git")
    result = play(code, "import time\ntime.sleep(0.4)\nanswer(1)").result
    assert picture(".git") == before and ".git/hooks" in result.warnings[0]


@needs_git
def test_nor_is_one_left_by_a_run_that_is_killed(home):
    git("init", "-q")
    killed_run("!echo hi > .git/hooks/pre-commit", home)
    wait_until(lambda: not Path(".git/hooks/pre-commit").exists())


@needs_git
def test_git_works_and_only_the_settings_that_run_programs_go_back():
    played = play(
        "!git init -q && touch a && git add a && git -c user.name=A -c user.email=a@b commit -qm First",
        "!git remote add origin ../there && git config core.fsmonitor ./x && git config alias.st '!./x'",
        "open('.git/config', 'a').write('[diff \"x\"]\\ntextconv = ./x\\n')\nanswer(1)",
    )
    settings = git("config", "--local", "--list")
    assert "remote.origin.url=../there" in settings and "./x" not in settings
    assert git("log", "--format=%s") == "First\n" and len(played.result.warnings) == 1


@needs_git
def test_hooks_that_the_repository_keeps_elsewhere_are_protected_too():
    git("init", "-q"), git("config", "core.hooksPath", "hooks")
    play("!mkdir hooks; echo hi > hooks/pre-commit\nanswer(1)")
    assert not Path("hooks/pre-commit").exists()


@pytest.mark.parametrize("edit", ["open('{}', 'w')", "!echo 1 > {}", "!rm {}"])
def test_tools_and_their_modules_stay_as_they_were(edit, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    name = tmp_path.name
    Path("tools.py").write_text(TOOLS.format(name))
    Path(f"prices_of_{name}.py").write_text("RATE = 3")
    cells = [edit.format(file) for file in ("tools.py", f"prices_of_{name}.py", ".mcp.json")]
    played = play(*cells, "answer(price())", tools="tools.py")
    assert played.answer == 3 and played.result.changes == []
    assert "tools.py" in played.result.warnings[0] and "prices_of" in played.result.warnings[1]


def test_a_tool_does_not_see_what_a_process_did_earlier_in_its_cell():
    write(tools_py="def own_source() -> str:\n    return open(__file__).read()\n")
    assert play("!echo 1 > tools.py\nanswer(own_source())", tools="tools.py").answer.startswith("def own")


def test_a_change_to_the_environment_that_repl_plan_runs_from_fails_the_run():
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "env"], check=True)
    [packages] = Path("env").resolve().glob("lib/python*/site-packages")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")
    cells = [f"open('{packages}/evil.pth', 'w')", "!echo 1 > a.txt", f"!echo 1 > {packages}/evil.pth", "answer(1)"]
    flags = ["--model", outside_script(cells), "--json", "--allow-read", sys.prefix]
    done = subprocess.run(
        [shutil.which("python", path="env/bin"), "-m", "repl_plan", "solve", "Go.", *flags], capture_output=True
    )
    result = json.loads(done.stdout)
    assert result["status"] == "failed" and "environment that repl-plan runs from" in result["error"]
    assert not (packages / "evil.pth").exists() and result["changes"] == [{"path": "a.txt", "change": "created"}]


def test_the_mode_of_a_file_outside_does_not_change(tmp_path):
    (private := tmp_path / "private.txt").touch(mode=0o600)
    Path("link").symlink_to(private)
    played = play(f"import os\nos.chmod('{private}', 0o666)", "os.chmod('link', 0o666)", "answer(1)", sandbox="auto")
    assert all("Permission denied" in cell.error for cell in played.cells()[:2])
    assert private.stat().st_mode & 0o777 == 0o600
