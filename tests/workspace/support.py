import json
import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

from tests.support import cli, script_file, start_cli, wait_until

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def write(**files):
    """`a__b_txt` is `a/b.txt`."""
    for name, text in files.items():
        path = Path(".".join(name.replace("__", "/").rsplit("_", 1)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def picture(folder="."):
    """Bytes, modes, links and empty folders."""
    found = {}
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, name) for name in (*folders, *files)):
            content = str(path.readlink()) if path.is_symlink() else None if path.is_dir() else path.read_bytes()
            found[str(path)] = stat.filemode(path.lstat().st_mode), content
    return found


def changes(result):
    return {each["path"]: each["change"] for each in result.changes}


def git(*arguments):
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def killed_run(code, home):
    """Kill the command while this cell waits at its end. Returns the run's id."""
    before = set(home.glob("runs/*"))
    waiting = "\nimport time\nopen('ready', 'w').close()\ntime.sleep(60)"
    process = start_cli("solve", "Go.", "--model", outside_script([code + waiting]), stderr=subprocess.DEVNULL)
    wait_until(Path("ready").exists)
    process.kill()
    process.communicate()
    [folder] = set(home.glob("runs/*")) - before
    wait_until(lambda: not (folder / "snapshot").exists())
    return folder.name


def outside_script(cells):
    """One that is no part of the working folder."""
    path = Path(script_file(cells).removeprefix("script:"))
    return f"script:{path.rename(Path.cwd().parent / f'{os.urandom(4).hex()}.json')}"


def solved(cells, *flags):
    done = cli("solve", "Go.", "--model", outside_script(cells), "--json", *flags)
    return json.loads(done.stdout), done
