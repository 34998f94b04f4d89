"""The file that `annotate` writes: JSON Lines, each with a version, an id, a prompt, a plan and a response."""

from pathlib import Path
from typing import Any, Self

from repl_plan._util.json_lines import AppendedLines
from repl_plan.errors import UsageError

FORMAT_VERSION = 1


def checked(row: Any, place: str) -> dict[str, Any]:
    if not (isinstance(row, dict) and all(isinstance(row.get(key), str) for key in ("prompt", "plan", "response"))):
        raise UsageError(f"{place}: expected the texts prompt, plan and response")
    if not isinstance(version := row.get("version", FORMAT_VERSION), int) or version > FORMAT_VERSION:
        raise UsageError(f"{place}: format {version} is newer than this repl-plan reads: upgrade repl-plan")
    return row


class RowFile:
    """Annotated rows that are being added to, and the ids so far."""

    def __init__(self, path: Path) -> None:
        self.ids: set[str] = set()
        self._lines = AppendedLines(path, self._read_row)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.close()

    def add(self, row: dict[str, Any]) -> None:
        self._lines.append(row)
        self.ids.add(row["id"])

    def _read_row(self, row: Any, place: str) -> None:
        self.ids.add(str(checked(row, place).get("id")))
