"""Landlock, for the kernel and all that it starts. It must come before any thread does."""

import ctypes
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, Scope

import repl_plan

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/proc", "/sys", "/nix/store")
_SYSTEM_LINKS = ("/etc/resolv.conf", "/etc/localtime")  # They often lead out of those folders.
_SYSTEM_SECRETS = ("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private")
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/shm")  # No terminal.

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
_WRITE = AccessFS(sum(AccessFS)) & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
_ON_FILES = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.EXECUTE | AccessFS.TRUNCATE | AccessFS.RESOLVE_UNIX

_CAPABILITIES_VERSION_3 = 0x20080522


def confine(
    read: Sequence[str],
    write: Sequence[str],
    private: Sequence[str],
    network: bool,
    git_config: str,
    git_files: Sequence[str],
) -> None:
    _give_git(git_config)
    home = Path.home().resolve()
    holes = [home, *map(Path, (*private, *_SYSTEM_SECRETS))]
    system = [Path(path).resolve() for path in (*_SYSTEM, *_SYSTEM_LINKS)]
    python = [folder for folder in _python_folders() if not home.is_relative_to(folder)]
    readable = [part for folder in (*system, *python) for part in _around(folder, holes)]
    with Ruleset(
        handled_net=AccessNet.NONE if network else None, scoped=Scope.ABSTRACT_UNIX_SOCKET | Scope.SIGNAL
    ) as rules:
        for access, paths in (
            (_READ, [*readable, *map(Path, (*read, *git_files))]),
            (_WRITE, map(Path, (*_DEVICES, *write))),
        ):
            for path in paths:
                with suppress(FileNotFoundError, PermissionError):
                    rules.allow_path(path, access if path.is_dir() else access & _ON_FILES)
        rules.restrict()
    _drop_capabilities()


def _give_git(config: str) -> None:
    """git stops when it cannot read the user's own config file."""
    path = Path(os.environ["TMPDIR"]) / ".gitconfig"
    path.write_bytes(os.fsencode(config))
    os.environ["GIT_CONFIG_GLOBAL"] = str(path)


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


def _drop_capabilities() -> None:
    """With them, root could read the host's environment through /proc. `restrict` keeps exec from restoring them."""
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, none):
        raise OSError(ctypes.get_errno(), f"cannot drop capabilities: {os.strerror(ctypes.get_errno())}")
