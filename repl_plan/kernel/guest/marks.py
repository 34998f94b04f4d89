"""Telling the host, beforehand, that a cell is about to change the world. An audit hook is a best effort."""

import os
import sys
import tempfile
from pathlib import Path
from types import FrameType
from typing import Any

from repl_plan._util.text import one_line, well_formed
from repl_plan.kernel.guest import listings, parquet_marks, sqlite_marks
from repl_plan.kernel.guest.fibers import running_fiber
from repl_plan.kernel.protocol import NeedsMark

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_CHANGES_PATH = {
    **dict.fromkeys(("os.mkdir", "os.remove", "os.rmdir", "os.truncate", "os.chmod", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.link", "os.symlink"), (1,)),
    "os.rename": (0, 1),
    "open": (0,),
}
"""For each event, which of its arguments are paths that it changes."""
_STARTS_PROCESS = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork", "os.forkpty"}
_CONNECTS = {"socket.connect", "socket.sendto"}
_WATCHED = {*_CHANGES_PATH, *_STARTS_PROCESS, *_CONNECTS}

_MOST_MARKS = 1_000

_from_threads: list[str] = []


def watch() -> None:
    harmless = (tempfile.gettempdir(), "/dev")

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _WATCHED and (what := _describe(event, arguments, harmless)) and not _is_a_cache(sys._getframe()):
            _mark(well_formed(what))
        elif event == "os.scandir" and not _is_a_cache(sys._getframe()):
            listings.tell_if_denied(arguments[0])

    sys.addaudithook(audit)
    for library in (sqlite_marks, parquet_marks):
        library.watch(lambda path: audit("open", (path, None, os.O_WRONLY)))


def report_threads() -> None:
    """A thread cannot stop to tell the host, so its cell does when it ends."""
    if _from_threads:
        _mark(_from_threads.pop())


def _mark(what: str) -> None:
    fiber = running_fiber()
    if fiber is None:
        _from_threads[:] = [what]
        return
    if len(fiber.marks) >= _MOST_MARKS:
        what = f"had more than {_MOST_MARKS:,} effects"
    if what not in fiber.marks:
        fiber.ask(NeedsMark(what))
        fiber.marks.add(what)


def _describe(event: str, arguments: tuple[Any, ...], harmless: tuple[str, ...]) -> str | None:
    if event in _STARTS_PROCESS:
        return "started a process"
    if event in _CONNECTS:
        return f"opened a connection to {one_line(str(arguments[1]))}"
    if event == "open" and not arguments[2] & _WRITES:
        return None
    if event in ("os.remove", "os.rmdir") and arguments[1] not in (None, -1):
        return None  # Relative to an open folder: part of an `rmtree`, which has an event of its own.
    for path in (arguments[index] for index in _CHANGES_PATH[event]):
        if not isinstance(path, int) and (name := os.fsdecode(path)):
            absolute = Path(os.path.normpath(Path(name).absolute()))
            is_no_change = event == "os.mkdir" and absolute.is_dir()
            if not (is_no_change or any(map(absolute.is_relative_to, harmless))):
                return f"wrote {one_line(name)}"
    return None


def _is_a_cache(frame: FrameType | None) -> bool:
    """Importing writes bytecode, and some libraries probe the system as they load."""
    while frame:
        if frame.f_code.co_filename.startswith("<frozen importlib"):
            return True
        frame = frame.f_back
    return False
