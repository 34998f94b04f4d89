"""Letting cells read the `Path`s among a task's inputs."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from repl_plan._util import folders
from repl_plan._util.credentials import holds_credentials
from repl_plan.kernel.sandbox import Sandbox, why_withheld

_SQLITE_FILES = ("-wal", "-shm")
_MOST_VALUES = 100_000


def paths_among(values: Iterable[Any]) -> Iterator[str]:
    """Where each really leads. Lists and dicts are looked into, but no other object is."""
    pending = list(values)
    for value in pending:
        if isinstance(value, Path) and os.path.lexists(value):
            yield os.path.realpath(value)
        elif type(value) in (list, tuple, set, dict):
            pending += islice(value.values() if type(value) is dict else value, max(_MOST_VALUES - len(pending), 0))


def able_to_read(
    sandbox: Sandbox | None, paths: Iterable[str], named: Iterable[str], notify: Callable[[str], None]
) -> Sandbox | None:
    """The sandbox, widened by those of the paths that it lacks. To name a file of credentials opens it."""
    if sandbox is None:
        return None
    readable = {Path(each).resolve() for each in (*sandbox.read, *sandbox.write)}
    home, granted = folders.home().resolve(), []
    for path in map(Path, paths):
        if not readable.isdisjoint([path, *path.parents]):
            continue
        if reason := why_withheld(path, home):
            notify(f"cells cannot read the input {path}, since {reason}; --allow-read allows it")
        else:
            granted += [str(path), *filter(os.path.exists, (f"{path}{suffix}" for suffix in _SQLITE_FILES))]
            readable.add(path)
    # A link that has taken an input's place since then may lead anywhere.
    granted = [each for each in granted if os.path.realpath(each) == each]
    opened = [each for each in named if holds_credentials(each) and each not in sandbox.named]
    return replace(sandbox, read=[*sandbox.read, *granted], named=[*sandbox.named, *opened])
