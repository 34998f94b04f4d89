"""Python's audit events, as the files, processes and addresses that code is about to touch."""

import fcntl
import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from repl_plan._util.credentials import holds_credentials
from repl_plan.kernel.protocol import FORK


@dataclass(frozen=True)
class Access:
    kind: Literal["read", "write", "process", "connection", "network"]
    """`network` is a use of it that changes nothing, such as looking up a name."""
    target: Any
    """A file's name as the code gave it, a command or an address."""
    path: str = ""
    """Where that name really leads."""
    keeps_content: bool = False


class _Place(NamedTuple):
    """Where an event has a path among its arguments."""

    kind: Literal["read", "write"]
    name: int
    folder: int | None = None
    """Of the open folder that the name is relative to."""
    follows_link: bool = True
    keeps_content: bool = False


_PLACES = {
    "os.listdir": [_Place("read", 0)],
    "os.scandir": [_Place("read", 0)],
    "os.mkdir": [_Place("write", 0, 2, False)],
    "os.remove": [_Place("write", 0, 1, False)],
    "os.rmdir": [_Place("write", 0, 1, False)],
    "shutil.rmtree": [_Place("write", 0, 1, False)],
    "os.symlink": [_Place("write", 1, 2, False)],
    # Under its new name a file can be read, and through a hard link it can be changed too.
    "os.rename": [_Place("read", 0, 2, False), _Place("write", 0, 2, False, True), _Place("write", 1, 3, False)],
    "os.link": [_Place("read", 0, 2), _Place("write", 0, 2, keeps_content=True), _Place("write", 1, 3, False)],
    "os.truncate": [_Place("write", 0)],
    "os.chmod": [_Place("write", 0, 2, keeps_content=True)],
    "os.chown": [_Place("write", 0, 3, keeps_content=True)],
    "os.utime": [_Place("write", 0, 3, keeps_content=True)],
    "os.setxattr": [_Place("write", 0, keeps_content=True)],
    "os.removexattr": [_Place("write", 0, keeps_content=True)],
}
_COMMANDS = {"subprocess.Popen": 1, "os.system": 0, "os.exec": 1, "os.posix_spawn": 1, "os.spawn": 2, "fork_exec": 0}
_FORKS = ("os.fork", "os.forkpty")
_ADDRESSES = ("socket.connect", "socket.sendto", "socket.sendmsg", "socket.bind")
_LOOKUPS = ("socket.getaddrinfo", "socket.gethostbyname")
EVENTS = frozenset({"open", *_PLACES, *_COMMANDS, *_FORKS, *_ADDRESSES, *_LOOKUPS})

_WRITES = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_OWN_STREAMS = ("/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/fd/")
_LONGEST_PATH = 1_024


def accesses(event: str, arguments: tuple[Any, ...]) -> Iterator[Access]:
    if event == "open":
        yield from _opening(arguments[0], arguments[2])
    elif event in _PLACES:
        # A file of credentials that keeps such a name stays closed.
        stays_closed = event == "os.rename" and holds_credentials(os.fsdecode(arguments[1]))
        places = (place for place in _PLACES[event] if not (stays_closed and place.kind == "read"))
        yield from filter(None, (_at(place, event, arguments) for place in places))
    elif event in _FORKS:
        yield Access("process", FORK)
    elif event in _COMMANDS:
        words = arguments[_COMMANDS[event]]
        words = [words] if isinstance(words, str | bytes | os.PathLike) else words
        yield Access("process", " ".join(map(os.fsdecode, words)))
    elif event in _LOOKUPS:
        if arguments[0] not in (None, "", "localhost", os.uname().nodename):
            yield Access("network", arguments[0])
    elif arguments[1] is not None:
        yield Access("network" if event == "socket.bind" else "connection", arguments[1])


def _opening(file: Any, flags: int) -> Iterator[Access]:
    if isinstance(file, int) or not (name := os.fsdecode(file)) or name.startswith(_OWN_STREAMS):
        return
    path = os.path.realpath(name)
    if not flags & (os.O_WRONLY | os.O_TRUNC | getattr(os, "O_PATH", 0)):
        yield Access("read", name, path)
    if flags & _WRITES:
        yield Access("write", name, path)


def _at(place: _Place, event: str, arguments: tuple[Any, ...]) -> Access | None:
    given = arguments[place.name]
    if isinstance(given, int):
        path = _path_of(given)
        return Access(place.kind, path, path, place.keeps_content) if path.startswith("/") else None
    if not (name := "." if given is None else os.fsdecode(given)):
        return None
    folder = None if place.folder is None else arguments[place.folder]
    whole = name if folder in (None, -1) else os.path.join(_path_of(folder), name)  # noqa: PTH118
    parent, last = os.path.split(whole.rstrip("/"))
    if place.follows_link or last in ("", ".", ".."):
        path = os.path.realpath(whole)
    else:
        path = os.path.join(os.path.realpath(parent), last)  # noqa: PTH118
    is_no_change = event == "os.mkdir" and os.path.lexists(path)
    return None if is_no_change else Access(place.kind, name, path, place.keeps_content)


def _path_of(descriptor: int) -> str:
    if sys.platform == "darwin":
        return os.fsdecode(fcntl.fcntl(descriptor, fcntl.F_GETPATH, bytes(_LONGEST_PATH)).rstrip(b"\0"))
    return os.path.realpath(f"/proc/self/fd/{descriptor}")
