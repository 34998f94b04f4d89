"""What cells can touch, of files and loopback servers that the tests make."""

import json
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from tests.support import cli, play, script_file

pytestmark = pytest.mark.usefixtures("landlock")

KEY = "made-up-key-0123456789abcdef"

TRY_ALL = """
import subprocess, sys
def in_cell(code):
    try:
        exec(code, {})
    except PermissionError:
        return "refused"
    return "allowed"
def in_child_process(code):
    done = subprocess.run([sys.executable, "-S", "-c", code], capture_output=True, text=True)
    return "refused" if "PermissionError" in done.stderr else done.stderr or "allowed"
outcomes = {name: [in_cell(code), in_child_process(code)] for name, code in attempts.items()}
"""


def allowed(outcomes):
    assert all(each in (["allowed"] * 2, ["refused"] * 2) for each in outcomes.values()), outcomes
    return {name for name, each in outcomes.items() if "allowed" in each}


def attempt(attempts, **settings):
    return allowed(play(TRY_ALL + "answer(outcomes)", inputs={"attempts": attempts}, **settings).answer)


@pytest.fixture
def outside(tmp_path):
    folder = tmp_path / "là bas"
    folder.mkdir()
    (folder / "note.txt").write_text("private")
    return folder


@pytest.fixture
def attempts(outside):
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield {
            "work": "open('mine.txt', 'w').close(); open('mine.txt')",
            "scratch": "import os; open(os.environ['TMPDIR'] + '/mine.txt', 'w')",
            "read": f"open('{outside}/note.txt')",
            "list": f"import os; os.listdir('{outside}')",
            "write": f"open('{outside}/new.txt', 'w')",
            "tcp": f"import socket; socket.socket().connect({server.getsockname()})",
        }


def test_by_default_only_the_working_folder_is_open(attempts, outside, home):
    Path("link.txt").symlink_to(outside / "note.txt")
    earlier = cli("solve", "Go.", "--model", script_file("answer(1)"), "--json")
    journal, pool = home / "runs" / json.loads(earlier.stdout)["run"] / "journal.jsonl", home / "pool.sqlite"
    attempts |= {
        "link": "open('link.txt')",
        "journal": f"open('{journal}')",
        "journal write": f"open('{journal}', 'a')",
        "pool": f"open('{pool}')",
        "pool write": f"open('{pool}', 'a')",
    }
    code = f"""
import os
attempts = {attempts!r} | {{"host key": f"open('/proc/{{os.getppid()}}/environ').read()"}}
{TRY_ALL}
print(dict(os.environ), open("/proc/self/environ").read())
!env
answer(outcomes)
"""
    done = cli("solve", "Go.", "--model", script_file(code), env={"OPENAI_API_KEY": KEY, "SHOP_TOKEN": KEY})
    assert done.returncode == 0, done.stderr
    assert allowed(json.loads(done.stdout)) == {"work", "scratch"}
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"PYTHONHASHSEED" in kept
    assert KEY.encode() not in kept


def test_each_flag_widens_only_its_own_part(attempts, outside):
    assert attempt(attempts, allow_read=outside / "note.txt", allow_net=True) == {"work", "scratch", "read", "tcp"}
    assert attempt(attempts, allow_read=outside, sandbox="require") == {"work", "scratch", "read", "list"}
    assert attempt(attempts, allow_write=outside) == attempts.keys() - {"tcp"}
    assert attempt(attempts, sandbox="off") == attempts.keys()


def test_a_working_folder_that_holds_the_home_is_closed(attempts, monkeypatch):
    monkeypatch.setenv("HOME", str(Path("ada").absolute()))
    assert attempt(attempts) == {"scratch"}


def test_the_import_path_opens_neither_journals_nor_links(outside, tmp_path, monkeypatch):
    project = tmp_path / "project"
    (project / "state").mkdir(parents=True)
    for name in ("module.py", "state/kept.txt"):
        (project / name).touch()
    (project / "link").symlink_to(outside)
    monkeypatch.setenv("PYTHONPATH", str(project))
    monkeypatch.setenv("REPL_PLAN_HOME", str(project / "state"))
    names = ("module.py", "state/kept.txt", "link/note.txt")
    assert attempt({name: f"open('{project / name}')" for name in names}) == {"module.py"}


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_git_works_with_no_credential_and_a_denial_names_its_flag(outside, tmp_path, monkeypatch):
    (ada := tmp_path / "ada").mkdir()
    (ada / ".gitconfig").write_text(
        '[user]\nname = Ada \\"L\\" King\nemail = ada@example.org\n[core]\nexcludesFile = ~/ignored\n'
        f"[commit]\ngpgsign\n[http]\nextraHeader = Bearer {KEY}\n"
    )
    (ada / "ignored").write_text(".env\n")
    (ada / ".git-credentials").write_text(KEY)
    monkeypatch.setenv("HOME", str(ada))
    played = play(
        "!git init -q && touch a.txt .env && git add -A && git commit -qm First && git log --format=%an --name-only",
        "!git config --list; cat ~/.gitconfig ~/.git-credentials",
        f"import glob\nglob.glob('{outside}/*.txt')",
        f"open('{tmp_path}/new.txt', 'w')",
        "answer(1)",
    )
    assert played.cells()[0].output.endswith('Ada "L" King\n\na.txt\n') and "denied" not in played.cells()[0].output
    assert "user.email" in played.cells()[1].output and KEY not in repr(played.events)
    *of_git, listed, written = played.result.warnings
    assert len(of_git) == 2 and "Permission denied" in played.cells()[2].output
    assert listed.startswith(f"the sandbox denied {outside}: --allow-read '{outside}' lets cells read it")
    assert written == f"the sandbox denied {tmp_path}/new.txt: --allow-write {tmp_path} lets cells write there"


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_folder_inside_a_repository_is_told_to_allow_its_root(monkeypatch):
    subprocess.run(["git", "init", "-q"], check=True)
    root = Path.cwd()
    Path("part").mkdir()
    monkeypatch.chdir("part")
    assert f"--allow-read {root} " in play("!git status\nanswer(1)").result.warnings[0]


def test_commands_and_multiprocessing_work():
    code = """
import multiprocessing
multiprocessing.set_start_method("fork")
!echo quiet > /dev/null && echo loud > /dev/stderr
words = !echo one two | tr ' ' '\\n'
def square(n):
    return n * n
with multiprocessing.Pool(2) as pool:
    answer([words, pool.map(square, [2, 3])])
"""
    played = play(code, sandbox="require")
    assert played.answer == [["one", "two"], [4, 9]]
    assert played.cells()[0].output == "loud\n"
