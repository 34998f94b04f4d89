"""Running scripted tasks through the real runtime and a real kernel."""

import json
import os
import socket
import subprocess
import sys
import tarfile
import time
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import psutil
import pytest

import repl_plan
from repl_plan import ScriptModel, events
from repl_plan.journal.run_tree import RunTree
from repl_plan.kernel.sandbox import landlock_abi

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "repl_plan"]
SANDBOX_FOR_PROGRAMS = "auto" if landlock_abi() else "off"
"""Where the system has no sandbox, a cell's first program would ask."""
_FORK_SERVER = ROOT / "tests/fork_server.py"
_IMPORT_PATH = os.environ.get("PYTHONPATH")


def cell(code):
    return f"```python\n{code}\n```"


def replies(main, **children):
    """A script from code: per REPL, a list of cells, or one cell that is used every time."""
    script = {"main": main, **children}
    return {name: cell(code) if isinstance(code, str) else list(map(cell, code)) for name, code in script.items()}


def script_file(main, **children):
    """The `--model` for such a script."""
    path = Path(f"script-{len(list(Path().glob('script-*')))}.json")
    path.write_text(json.dumps(replies(main, **children)))
    return f"script:{path.resolve()}"


@dataclass
class Played:
    result: repl_plan.Result
    events: list
    known: int = 0
    """How many of the events are an earlier invocation's."""

    @property
    def answer(self):
        assert self.result.status == "finished", self.result.error
        return self.result.answer

    @property
    def record(self):
        return RunTree(self.of(events.Recorded))

    def cells(self, repl="main"):
        return self.record.cells(repl)

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def prompts(self, name="main"):
        """The text of each prompt that asked that REPL for a cell."""
        paid = [event for event in self.events[self.known :] if isinstance(event, events.Replied)]
        asked = [reply for reply in paid if (reply.subject, reply.purpose) == (name, "cell")]
        return ["\n".join(message.content for message in reply.prompt) for reply in asked]


def solve(task="A test.", **options):
    seen = []
    return Played(repl_plan.solve(task, on_event=seen.append, **options), seen)


def play(*main, children=None, **options):
    """Run these cells in `main`."""
    return solve(model=ScriptModel(replies(main, **children or {})), **options)


def cli(*args, env=None, **options):
    """Run the command in a process of its own. That is a quick fork, unless the test cares how it starts."""
    if env is None and options.keys() <= {"input"} and os.environ.get("PYTHONPATH") == _IMPORT_PATH:
        server = _fork_server()[0].fileno()
        command, options["pass_fds"] = [sys.executable, "-IS", _FORK_SERVER, "run", str(server)], [server]
    else:
        command, options["env"] = COMMAND, os.environ | (env or {})
    return subprocess.run([*command, *map(str, args)], capture_output=True, text=True, **options)


@cache
def _fork_server():
    """It ends when our end of its socket closes. Its streams are pipes because its forks' will be."""
    ours, theirs = socket.socketpair()
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with theirs:
        command = [sys.executable, "-P", _FORK_SERVER, "serve", str(theirs.fileno())]
        process = subprocess.Popen(command, pass_fds=[theirs.fileno()], start_new_session=True, text=True, **pipes)
    assert process.stdout.readline() == "ready\n", process.stderr.read()
    return ours, process


def start_cli(*args, **options):
    return subprocess.Popen([*COMMAND, *map(str, args)], stdout=subprocess.PIPE, text=True, **options)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Costly(ScriptModel):
    """A script whose every reply costs 100 tokens."""

    async def complete(self, request):
        return replace(await super().complete(request), prompt_tokens=90, completion_tokens=10)


def unpacked(archive, tmp_path_factory, part=""):
    """Benchmark data is not ours to commit, so its tests run only where it lies beside the checkout."""
    path = ROOT.parent / "shared" / "data" / f"{archive}.tar.xz"
    if not path.exists():
        pytest.skip(f"the data is not at {path}")
    folder = tmp_path_factory.mktemp(archive)
    with tarfile.open(path) as packed:
        packed.extractall(folder, [each for each in packed if part in each.name], filter="data")
    return folder
