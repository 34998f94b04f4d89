"""JSON Lines: a user's file of them, and a file of ours that grows."""

import fcntl
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from repl_plan._util.files import read_text
from repl_plan.errors import UsageError


def read_json_lines(path: str | Path) -> list[tuple[str, dict[str, Any]]]:
    """Each object, after its place for an error message."""
    rows = []
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        place = f"{path}, line {number}"
        if line.strip():
            if not isinstance(row := _parsed(line, place), dict):
                raise UsageError(f"{place}: expected a JSON object")
            rows.append((place, row))
    if not rows:
        raise UsageError(f"{path}, line 1: the file is empty")
    return rows


def _parsed(line: str | bytes, place: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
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
