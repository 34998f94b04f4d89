"""How quickly the chat starts and takes keys, with a scripted model: `python benchmarks/chat.py [NAME ...]`.

The real command runs on a pseudo-terminal of 120x40. A key counts as shown when its character comes back in the output.
"""

import argparse
import json
import os
import pty
import select
import subprocess
import sys
import tempfile
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from statistics import median

import psutil

Row = tuple[str, str, str]
"""What was measured, the figure, and the target."""

STARTS = 11
TURNS = 200
KEYS = "àáâãäåæçèéêëìíîïðñòó"
"""Nothing else on the screen has these."""
BARE_APP = """
from textual.app import App
from textual.widgets import Input

class Bare(App):
    def compose(self):
        yield Input()

Bare().run()
"""
ANSWER = "## Turn {turn}\n\nThe total is **{turn}**.\n\n- one\n- two\n\n| city | total |\n|---|--:|\n| Lyon | 12 |"
SCRIPT = {"main": f"I will count.\n```python\nturn = globals().get('turn', 0) + 1\nanswer(f{ANSWER!r})\n```"}
CHAT = ["-m", "repl_plan", "chat", "--model", "script:script.json"]


class Terminal:
    def __init__(self, descriptor: int, process: int) -> None:
        self._descriptor = descriptor
        self._process = psutil.Process(process)

    @property
    def cpu_seconds(self) -> float:
        return sum(self._process.cpu_times()[:2])

    def time_until(self, shown: str, typed: str, *, repeat: bool = False) -> float:
        """With `repeat`, it types again and again, since an app may drop what comes before it is ready."""
        started, output = time.perf_counter(), b""
        os.write(self._descriptor, typed.encode())
        while shown.encode() not in output:
            assert time.perf_counter() - started < 120, f"{shown!r} never showed"
            if select.select([self._descriptor], [], [], 0.05)[0]:
                output += os.read(self._descriptor, 65_536)
            elif repeat:
                os.write(self._descriptor, typed.encode())
        return time.perf_counter() - started

    def rest(self, seconds: float) -> None:
        while select.select([self._descriptor], [], [], seconds)[0]:
            os.read(self._descriptor, 65_536)


@contextmanager
def running(*arguments: str) -> Iterator[Terminal]:
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 120))
    tty.setraw(theirs)  # Or the terminal itself would show the keys.
    with subprocess.Popen([sys.executable, *arguments], stdin=theirs, stdout=theirs, stderr=theirs) as process:
        try:
            yield Terminal(ours, process.pid)
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def start() -> Iterator[Row]:
    def seconds(*arguments: str) -> float:
        with running(*arguments) as terminal:
            return terminal.time_until(KEYS[0], KEYS[0], repeat=True)

    seconds(*CHAT)  # Writes the bytecode.
    pairs = [(seconds(*CHAT), seconds("-c", BARE_APP)) for _ in range(STARTS)]
    ratio, (chat, bare) = median(chat / bare for chat, bare in pairs), map(median, zip(*pairs, strict=True))
    yield "to the first key, chat / a bare Textual app", f"{ratio:.2f}x ({chat:.2f} s and {bare:.2f} s)", "under 1.5x"


def keys() -> Iterator[Row]:
    with running(*CHAT) as terminal:
        terminal.time_until("/help", "")
        for turn in range(1, TURNS + 1):
            terminal.time_until(f"Turn {turn}", "Count on.\r")
        terminal.rest(2)
        times, cpu_before = [], terminal.cpu_seconds
        for key in KEYS:
            times.append(terminal.time_until(key, key) * 1000)
            terminal.rest(0.1)
        cpu = (terminal.cpu_seconds - cpu_before) * 1000 / len(KEYS)
    figure = f"{median(times):.0f} ms (at worst {max(times):.0f} ms); {cpu:.0f} ms of CPU"
    yield f"a key, after {TURNS} turns", figure, "under 100 ms"


BENCHMARKS = {each.__name__: each for each in (start, keys)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=" or ".join(BENCHMARKS))
    names = parser.parse_args().names
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryDirectory() as work, chdir(work):
        os.environ.update(REPL_PLAN_HOME=home, TERM="xterm-256color", COLUMNS="120", LINES="40")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
        Path("script.json").write_text(json.dumps(SCRIPT))
        for name in names or BENCHMARKS:
            for row in BENCHMARKS[name]():
                print("| " + " | ".join(row) + " |", flush=True)
