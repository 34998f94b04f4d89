"""The files that no output replaces: inputs, and what a run wrote."""

import os
import time
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from repl_plan._util.folders import absolute
from repl_plan.errors import UsageError
from repl_plan.result import Result


def spare_inputs(output: Path, inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output that is one of the inputs, under any name, or that one of their folders holds already."""
    output = absolute(output)
    if not os.path.isfile(output):  # noqa: PTH113 (The name may be too long.)
        return
    folder = output.parent.resolve()
    own, holders = _identity(output), set(map(_identity, [folder, *folder.parents, *output.resolve().parents]))
    for each in filter(None, inputs):
        identity = _identity(absolute(each))
        if identity == own:
            raise UsageError(f"cannot write {output}: it is an input; choose another name")
        if identity and identity in holders:
            raise UsageError(f"cannot write {output}: it is a file of the input folder {each}; choose another name")


def spare_written(output: Path, result: Result, folder: str, since: str | None = None) -> None:
    """Refuse an output that the run wrote. `folder` is where it worked, and `since` when it began.

    A job that comes back may write the very bytes that were there, which is no change.
    """
    written = (Path(folder, each["path"]) for each in result.changes if each["change"] != "deleted")
    if not (own := _identity(output)):
        return
    is_new = since is not None and datetime.fromisoformat(since).timestamp() < output.stat().st_mtime <= time.time()
    if is_new or own in map(_identity, written):
        raise UsageError(f"cannot write {output}: run {result.run} wrote that file itself, so it is kept")


def _identity(path: Path) -> tuple[int, int] | None:
    """It is the same through links, and in any case of letters where the file system ignores that."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino
