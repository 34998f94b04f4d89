"""Writing a file that no undo would bring back.

It replaces only a file that is empty, or whose content the same command wrote or was handed back. Each such content
leaves an empty mark in the user's home, named by its digest.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from repl_plan._util import folders
from repl_plan._util.files import encoded, is_stream, write_text
from repl_plan.errors import UsageError

REVIEW = "pool answers"
"""The command whose files are meant to be edited."""


def write_export(path: Path, text: str, command: str) -> None:
    digest = hashlib.sha256(encoded(text)).hexdigest()
    if _digest_of(path) != digest:
        require_replaceable(path, command)
    write_text(path, text)
    _leave_mark(digest, command)


def require_replaceable(path: Path, command: str) -> None:
    digest = _digest_of(path)
    if digest is None or os.path.exists(_mark(digest, command)):  # noqa: PTH110 (The home may be closed to us.)
        return
    advice = "remove it, or choose another name"
    if command == REVIEW:
        advice = f"hand its edits back with `repl-plan pool correct NAME --from FILE`, {advice}"
    raise UsageError(f"cannot write {path}: it holds something that `{command}` did not write; {advice}")


def note_handed_back(path: Path) -> None:
    """The pool has this review file's edits now."""
    if digest := _digest_of(path):
        _leave_mark(digest, REVIEW)


def _digest_of(path: Path) -> str | None:
    """None if there is nothing to lose."""
    file = folders.absolute(path)
    if is_stream(file) or not os.path.isfile(file) or not file.stat().st_size:  # noqa: PTH113 (The name may be too long.)
        return None
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "sha256").hexdigest()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None


def _mark(digest: str, command: str) -> Path:
    return folders.home() / "written" / f"{command.replace(' ', '-')}-{digest}"


def _leave_mark(digest: str, command: str) -> None:
    mark = _mark(digest, command)
    with suppress(OSError):  # Without it, the file is only kept more carefully.
        mark.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        mark.touch()
