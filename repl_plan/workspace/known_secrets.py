"""The secrets in the files of credentials, to be masked wherever they stand."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from repl_plan._util.credentials import holds_credentials, secrets_in

_LARGEST_FILE = 100_000
_MOST_FOLDERS = 2_000


def secrets_of(paths: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for path in filter(os.path.isfile, filter(holds_credentials, paths)):
        with suppress(OSError), open(path, errors="replace") as file:
            found |= secrets_in(file.read(_LARGEST_FILE))
    return found


def files_in(folders: Iterable[str], *, is_deep: bool) -> Iterator[str]:
    for folder in folders:
        for parent, _, names in islice(os.walk(folder), _MOST_FOLDERS if is_deep else 1):
            yield from (f"{parent}/{name}" for name in names)
