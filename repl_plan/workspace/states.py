"""What lies at a path, as far as an undo cares."""

import hashlib
import os
import stat
from contextlib import suppress
from typing import Literal, NamedTuple

LARGEST_COPY = 256 * 1024**2

Kind = Literal["absent", "file", "link", "folder", "left out"]
"""A folder that is left out can be made again, so nobody looks inside it."""

_STAMP = "?"
_REMADE_FOLDERS = ("node_modules",)
_SIGNS_OF_A_REMADE_FOLDER = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")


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


def read_state(path: str, status: os.stat_result | None, *, may_read: bool = True) -> tuple[State, bytes | None]:
    """With a file's content, if it was read."""
    if status is None:
        return ABSENT, None
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISDIR(status.st_mode):
        return State("folder", mode), None
    try:
        if stat.S_ISLNK(status.st_mode):
            return State("link", 0, os.readlink(path)), None
        if not stat.S_ISREG(status.st_mode):  # A socket or a pipe holds nothing.
            return ABSENT, None
        if may_read and status.st_size <= LARGEST_COPY:
            with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb", buffering=0) as file:
                content = file.readall()
            return State("file", mode, hashlib.sha256(content).hexdigest()), content
    except FileNotFoundError:
        return ABSENT, None
    except PermissionError:
        pass
    return State("file", mode, f"{_STAMP}{status.st_ino} {status.st_size} {status.st_mtime_ns}"), None


def state_like(path: str, other: State) -> State:
    """The present state, taken in the way that makes it comparable with the other."""
    status = status_of(path)
    if other.kind == "left out" and status and stat.S_ISDIR(status.st_mode):
        return left_out(status)
    return read_state(path, status, may_read=not other.is_stamped)[0]


def left_out(status: os.stat_result) -> State:
    return State("left out", 0, f"{_STAMP}{status.st_ino}")


def can_be_made_again(folder: str, names: set[str]) -> bool:
    """Such as a virtual environment or a cache. A project whose own root was made an environment is not one."""
    is_project = not names.isdisjoint((".git", "pyproject.toml"))
    return os.path.basename(folder) in _REMADE_FOLDERS or not (
        is_project or names.isdisjoint(_SIGNS_OF_A_REMADE_FOLDER)
    )


def is_bytecode(path: str) -> bool:
    return "/__pycache__/" in path or path.endswith("/__pycache__")
