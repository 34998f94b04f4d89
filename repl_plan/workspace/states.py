"""What lies at a path, as far as an undo cares."""

import hashlib
import os
import stat
from collections.abc import Collection
from contextlib import suppress
from typing import Literal, NamedTuple

from repl_plan.workspace import wal

LARGEST_COPY = 256 * 1024**2

Kind = Literal["absent", "file", "link", "folder", "left out"]
"""Nobody looks inside a folder that is left out, since it can be made again or cannot be read."""

_STAMP = "?"
_PARTS_OF_AN_ENVIRONMENT = ("bin", "include", "lib", "lib64", "share")


class State(NamedTuple):
    kind: Kind
    mode: int = 0
    content: str = ""
    """A file's digest, or a link's target. What was not read has a stamp, which a rename keeps."""

    @property
    def is_stamped(self) -> bool:
        return self.kind in ("file", "left out") and self.content.startswith(_STAMP)


ABSENT = State("absent")


class Change(NamedTuple):
    path: str
    """Absolute."""
    before: State
    after: State

    @property
    def how(self) -> str:
        if self.before.kind == "absent":
            return "created"
        return "deleted" if self.after.kind == "absent" else "changed"


def status_of(path: str) -> os.stat_result | None:
    """None also if a link has taken the place of one of its folders."""
    with suppress(OSError):
        if os.path.realpath(parent := os.path.dirname(path)) == parent:
            return os.lstat(path)
    return None


def read_path(path: str, status: os.stat_result, *, may_read: bool = True) -> tuple[State, bytes | None]:
    """With a file's content if it was read, and then with no digest yet."""
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISDIR(status.st_mode):
        return State("folder", mode), None
    try:
        if stat.S_ISLNK(status.st_mode):
            return State("link", 0, os.readlink(path)), None
        if not stat.S_ISREG(status.st_mode):  # A socket or a pipe holds nothing.
            return ABSENT, None
        if may_read and status.st_size <= LARGEST_COPY:
            return State("file", mode), wal.with_its_log(path, _content(path, status.st_size))
    except FileNotFoundError:
        return ABSENT, None
    except PermissionError:
        pass
    return State("file", mode, f"{_STAMP}{status.st_ino} {status.st_size} {status.st_mtime_ns}"), None


def read_state(path: str, status: os.stat_result | None, *, may_read: bool = True) -> tuple[State, bytes | None]:
    state, content = read_path(path, status, may_read=may_read) if status else (ABSENT, None)
    return state if content is None else state._replace(content=digest_of(content)), content


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _content(path: str, size: int) -> bytes:
    """Python's own file objects would take longer than reading a small file does."""
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    try:
        content = os.read(descriptor, size + 1)
        while len(content) != size and (more := os.read(descriptor, LARGEST_COPY)):
            content += more
        return content
    finally:
        os.close(descriptor)


def state_like(path: str, other: State) -> State:
    """The present state, taken in the way that makes it comparable with the other."""
    status = status_of(path)
    if other.kind == "left out" and status and stat.S_ISDIR(status.st_mode):
        return left_out(status)
    return read_state(path, status, may_read=not other.is_stamped)[0]


def left_out(status: os.stat_result) -> State:
    return State("left out", stat.S_IMODE(status.st_mode), f"{_STAMP}{status.st_ino}")


def can_be_made_again(folder: str, names: Collection[str]) -> bool:
    """Of a virtual environment only its own folders count, since some people keep their work beside them."""
    parent, name = os.path.split(folder)
    if name in _PARTS_OF_AN_ENVIRONMENT and os.path.exists(f"{parent}/pyvenv.cfg"):
        return True
    return name == "node_modules" or "conda-meta" in names or ("CACHEDIR.TAG" in names and "pyvenv.cfg" not in names)


def is_bytecode(path: str) -> bool:
    return "/__pycache__/" in path or path.endswith("/__pycache__")
