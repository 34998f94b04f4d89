"""Landlock, for the kernel and all that it starts. It must come before any thread does."""

import ctypes
import os
from contextlib import suppress
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, Scope

from repl_plan.kernel.guest.rules import Rules

_READ = AccessFS.READ_FILE | AccessFS.READ_DIR | AccessFS.EXECUTE
_WRITE = AccessFS(sum(AccessFS)) & ~(AccessFS.MAKE_CHAR | AccessFS.MAKE_BLOCK | AccessFS.IOCTL_DEV)
_ON_FILES = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.EXECUTE | AccessFS.TRUNCATE | AccessFS.RESOLVE_UNIX

_CAPABILITIES_VERSION_3 = 0x20080522


def confine(rules: Rules) -> None:
    with Ruleset(
        handled_net=AccessNet.NONE if rules.network else None, scoped=Scope.ABSTRACT_UNIX_SOCKET | Scope.SIGNAL
    ) as ruleset:
        for access, paths in ((_READ, rules.readable), (_WRITE, rules.writable)):
            for path in map(Path, paths):
                with suppress(FileNotFoundError, PermissionError):
                    ruleset.allow_path(path, access if path.is_dir() else access & _ON_FILES)
        ruleset.restrict()
    _drop_capabilities()


def _drop_capabilities() -> None:
    """With them, root could read the host's environment through /proc. `restrict` keeps exec from restoring them."""
    header, none = (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    if ctypes.CDLL(None, use_errno=True).capset(header, none):
        raise OSError(ctypes.get_errno(), f"cannot drop capabilities: {os.strerror(ctypes.get_errno())}")
