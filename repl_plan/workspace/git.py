"""The parts of a git repository that need rules of their own."""

import os
import re
import struct
from contextlib import suppress

from repl_plan.kernel.git import git_config

_OWN = r"/\.git(?:/(?:modules|worktrees)/.+?)?"
_HOOK = re.compile(rf"({_OWN})/hooks/(?!.*\.sample$).+|(/\.git)/commondir$", re.S)
_HOOKS = re.compile(rf"{_OWN}/hooks$", re.S)
_CONFIG = re.compile(rf"{_OWN}/config(\.worktree)?$", re.S)
_OBJECT = re.compile(rf"{_OWN}/(lfs/)?objects(/|$)", re.S)
_INDEX = re.compile(rf"{_OWN}/index$", re.S)
_RUNS_A_PROGRAM = re.compile(
    r"""(alias|filter|include|includeif|pager|hook|sendemail|protocol|credential)\..*
    | core\.(hookspath|fsmonitor|editor|pager|askpass|gitproxy|worktree)
    | .*\.(\w*(cmd|command|program|hook)|textconv|driver|external|editor|tool|guitool|browser|viewer|httpd)
    | .*\.(uploadpack|receivepack|vcs|difffilter|templatedir|tunnel)
    | (difftool|mergetool|browser|man)\..*\.path | submodule\..*\.update""",
    re.X | re.S,
)
_ENTRY = struct.Struct(">24xI12x20sH")
"""Of an index: the mode, the object and the flags, without the times and the size."""
_IS_EXTENDED = 0x4000

Setting = tuple[str, str]


def repository_of_hook(path: str) -> str | None:
    """The `.git` folder whose hook the path is. `commondir` counts, since it sends git to other hooks."""
    match = _HOOK.search(path)
    return path[: max(match.end(1), match.end(2))] if match else None


def is_hooks_folder(path: str) -> bool:
    return _HOOKS.search(path) is not None


def is_config(path: str) -> bool:
    return _CONFIG.search(path) is not None


def is_object(path: str) -> bool:
    return _OBJECT.search(path) is not None


def is_index(path: str) -> bool:
    return _INDEX.search(path) is not None


def other_hooks(folder: str) -> list[str]:
    """Where that folder's repository takes its hooks from, beside `.git/hooks` itself."""
    if not os.path.isdir(own := f"{folder}/.git"):
        return []
    settings = git_config("--file", f"{own}/config", "--list") or []
    named = [os.path.join(folder, value) for key, value in settings if key == "core.hookspath" and value]
    named += [os.path.join(own, value) for key, value in settings if key == "include.path"]
    named += [f"{folder}/.husky"] if f"{folder}/.husky/_" in named else []  # Its hooks only call those above them.
    with suppress(OSError):
        named += [entry.path for entry in os.scandir(f"{own}/hooks") if entry.is_symlink()]
    return [path for path in map(os.path.realpath, named) if path != folder]


def programs_in(config: bytes) -> list[Setting] | None:
    """The settings that run a program, or that bring in others. None if the config cannot be read."""
    settings = git_config("--file", "-", "--list", given=config)
    return settings and [(key, value) for key, value in settings if _RUNS_A_PROGRAM.fullmatch(key)]


def set_programs(path: str, present: list[Setting], wanted: list[Setting]) -> None:
    for key in dict(present):
        git_config("--file", path, "--unset-all", key)
    for key, value in wanted:
        git_config("--file", path, "--add", key, value)


def is_only_refreshed(before: bytes, after: bytes) -> bool:
    """Of an index. `git status` writes it again with new times, and that changes nothing."""
    with suppress(struct.error, ValueError):
        return _staged(before) == _staged(after)
    return False


def _staged(index: bytes) -> list[tuple[int, bytes, int, bytes]]:
    signature, version, count = struct.unpack_from(">4sII", index)
    if signature != b"DIRC" or version not in (2, 3):
        raise ValueError("an index of another form")
    entries, start = [], 12
    for _ in range(count):
        mode, digest, flags = _ENTRY.unpack_from(index, start)
        name_at = start + _ENTRY.size + (2 if flags & _IS_EXTENDED else 0)
        end = index.index(b"\0", name_at)
        entries.append((mode, digest, flags, index[start + _ENTRY.size : end]))
        start += (end - start + 8) // 8 * 8
    return entries
