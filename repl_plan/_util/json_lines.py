"""JSON within limits, and JSON Lines: a user's file of them, and a file of ours that grows."""

import fcntl
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from repl_plan._util.files import read_text
from repl_plan.errors import UsageError

MAX_DEPTH = 200
TOO_DEEP = f"it is nested more deeply than the limit of {MAX_DEPTH} levels"
TOO_LONG = "a number is longer than the limit of 4,300 digits"
"""That limit is Python's."""


def load_json(text: str | bytes, place: str) -> Any:
    """What is past a limit raises `UsageError`, and what is no JSON raises what `json.loads` does."""
    try:
        value = json.loads(text)
    except (json.JSONDecodeError, UnicodeError):
        raise
    except (RecursionError, ValueError) as error:
        raise UsageError(f"{place}: {TOO_DEEP if isinstance(error, RecursionError) else TOO_LONG}") from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        if not (level := [each for each in level if isinstance(each, list | dict)]):
            return value
        level = [item for each in level for item in (each.values() if isinstance(each, dict) else each)]
    raise UsageError(f"{place}: {TOO_DEEP}")


def read_json_lines(path: str | Path) -> list[tuple[str, dict[str, Any]]]:
    """Each object, after its place for an error message. The file may also be one array of them."""
    text = read_text(path)
    if re.match(r"\s*\[\s*{", text):
        rows = [(f"{path}, item {number}", row) for number, row in enumerate(_array(text, path), start=1)]
    else:
        lines = ((f"{path}, line {number}", line) for number, line in enumerate(text.split("\n"), start=1))
        rows = [(place, _parsed(line, place)) for place, line in lines if line.strip()]
    if not rows:
        raise UsageError(f"{path}, line 1: the file is empty")
    if stray := next((place for place, row in rows if not isinstance(row, dict)), None):
        raise UsageError(f"{stray}: expected a JSON object")
    return rows


def _array(text: str, path: str | Path) -> Any:
    try:
        return load_json(text, str(path))
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}, line {error.lineno}: not JSON: {error.msg}") from None


def _parsed(line: str | bytes, place: str) -> Any:
    try:
        return load_json(line, place)
    except ValueError as error:
        raise UsageError(f"{place}: not JSON: {getattr(error, 'msg', error)}") from None


class AppendedLines:
    """JSON Lines that one process adds to as it works, and that a later one continues."""

    def __init__(self, path: Path, read_row: Callable[[Any, str], None]) -> None:
        """`read_row` gets each row and its place. If it objects to one, the file stays as it is."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b")
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None
        try:
            self._read(path, read_row)
        except BaseException:
            self.close()
            raise

    def _read(self, path: Path, read_row: Callable[[Any, str], None]) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another process is writing {path}") from None
        self._file.seek(0)
        *lines, torn = self._file.read().split(b"\n")
        if torn and not lines:
            raise UsageError(f"{path}, line 1: the file holds something else; choose another, or remove it")
        for number, line in enumerate(lines, start=1):
            place = f"{path}, line {number}"
            read_row(_parsed(line, place), place)
        self._file.truncate(self._file.tell() - len(torn))

    def append(self, row: dict[str, Any]) -> None:
        self._file.write(json.dumps(row).encode() + b"\n")
        self._file.flush()

    def clear(self) -> None:
        self._file.truncate(0)

    def close(self) -> None:
        self._file.close()
