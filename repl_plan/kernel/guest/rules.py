"""What a sandbox lets cells touch. The audit hook enforces it everywhere, and Landlock where there is one."""

import errno
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import repl_plan
from repl_plan._util.credentials import holds_credentials
from repl_plan._util.folders import is_within

DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/shm")  # No terminal.

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/proc", "/sys", "/nix/store")
_MACOS = ("/System", "/Library", "/opt/homebrew", "/var/db/timezone")
_SYSTEM_LINKS = ("/etc/resolv.conf", "/etc/localtime")  # They often lead out of those folders.
_SYSTEM_SECRETS = ("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private")
_OF_A_PROCESS = re.compile(r"/proc/(\d+)/(.*/)?(environ|mem)")


@dataclass
class Rules:
    read: Sequence[str]
    write: Sequence[str]
    private: Sequence[str]
    named: Sequence[str]
    """Files that the user named, which cells may read even if they hold credentials."""
    network: bool

    def __post_init__(self) -> None:
        home = Path.home().resolve()
        holes = [home, *(Path(path).resolve() for path in (*self.private, *_SYSTEM_SECRETS))]
        system = [Path(path).resolve() for path in (*_SYSTEM, *_SYSTEM_LINKS, *_MACOS)]
        python = [folder for folder in _python_folders() if not home.is_relative_to(folder)]
        self.installed = [str(part) for folder in (*system, *python) for part in _around(folder, holes)]
        self.writable = [os.path.realpath(path) for path in (*DEVICES, *self.write)]
        self.readable = [*self.installed, *map(os.path.realpath, self.read)]
        self._granted = {*self.readable, *self.writable}
        self._open_secrets = set(map(os.path.realpath, self.named))
        self._own: set[str] = set()

    def check_read(self, name: str, path: str) -> None:
        """`path` is where `name` really leads. A path that is not there is left to fail in its usual way."""
        process = _OF_A_PROCESS.fullmatch(path)
        is_open = is_within(path, self._granted)
        if (not is_open or (process and int(process[1]) != os.getpid())) and os.path.lexists(path):
            raise _denied(name)
        if (holds_credentials(name) or holds_credentials(path)) and self._is_closed_secret(path):
            raise _denied(name, ", since it holds credentials by its name")

    def check_write(self, name: str, path: str, *, is_new_content: bool = False, is_moved: bool = False) -> None:
        if not is_within(path, self.writable):
            raise _denied(name)
        if is_new_content and holds_credentials(path) and not os.path.lexists(path):  # A cell's own is no secret.
            self._own.add(path)
        elif is_moved:
            self._own.discard(path)

    def check_connection(self, address: object) -> None:
        if isinstance(address, str | bytes) and os.fsdecode(address)[:1] not in ("", "\0"):
            self.check_write(os.fsdecode(address), os.path.realpath(os.fsdecode(address)))
        elif not self.network:
            raise PermissionError(errno.EACCES, f"Permission denied: the sandbox has no network, for {address}")

    def _is_closed_secret(self, path: str) -> bool:
        is_users = is_within(path, [*self.writable, *map(os.path.realpath, self.read)])
        is_a_librarys = "/site-packages/" in path or (is_within(path, self.installed) and not is_users)
        return path not in self._open_secrets | self._own and not is_a_librarys and Path(path).is_file()


def _denied(name: str, why: str = "") -> PermissionError:
    return PermissionError(errno.EACCES, f"Permission denied{why}", name)


def _python_folders() -> list[Path]:
    """A relative entry of the import path would name something in the working folder, which cells control."""
    paths = map(Path, (sys.prefix, sys.base_prefix, *sys.path, *repl_plan.__path__))
    return [path.resolve() for path in paths if path.is_absolute()]


def _around(path: Path, holes: Sequence[Path]) -> Iterator[Path]:
    """Landlock can only grant, so a folder with a hole in it is granted piece by piece."""
    inside = [hole for hole in holes if hole.is_relative_to(path)]
    if not inside:
        yield path
    elif path not in inside:
        with suppress(OSError):
            for child in path.iterdir():
                if not child.is_symlink():  # Granting a link grants its target, wherever that is.
                    yield from _around(child, inside)
