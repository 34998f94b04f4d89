"""An evaluation's file: a line that says what was run, then a line for each episode as it lands."""

import fcntl
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from repl_plan.errors import UsageError
from repl_plan.result import Result

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Outcome:
    seed: int
    kind: str | None
    task: str
    result: Result

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(fields["seed"], fields["kind"], fields["task"], Result(**fields["result"]))


class ResultsFile:
    def __init__(self, path: Path, setup: dict[str, Any]) -> None:
        """Takes up an earlier file only if it was written for the same setup."""
        self.path = path
        self.outcomes: dict[int, Outcome] = {}
        self._header = json.loads(json.dumps({"version": FORMAT_VERSION, **setup}, default=vars))
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._file = path.open("a+b")
        except OSError as error:
            raise UsageError(f"cannot write {path}: {error.strerror}") from None

    def __enter__(self) -> Self:
        try:
            self._take_up()
        except BaseException:
            self._file.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def add(self, outcome: Outcome) -> None:
        self.outcomes[outcome.seed] = outcome
        self._append(asdict(outcome))

    def clear(self) -> None:
        self.outcomes.clear()
        self._file.truncate(0)
        self._append(self._header)

    def _take_up(self) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UsageError(f"another evaluation is writing {self.path}") from None
        self._file.seek(0)
        *lines, torn = self._file.read().split(b"\n")
        if not lines and not torn:
            self._append(self._header)
            return
        number = 1
        try:
            self._check(json.loads(lines[0]))
            for number, line in enumerate(lines[1:], start=2):  # noqa: B007
                outcome = Outcome.from_json(json.loads(line))
                self.outcomes[outcome.seed] = outcome
        except (ValueError, LookupError, TypeError):
            raise UsageError(f"{self.path}, line {number}: not part of an evaluation") from None
        self._file.truncate(self._file.tell() - len(torn))

    def _check(self, header: dict[str, Any]) -> None:
        if header["version"] > FORMAT_VERSION:
            raise UsageError(f"{self.path} has format {header['version']}, which is newer: upgrade repl-plan")
        if not (header.keys() & self._header.keys()) - {"version"}:
            raise ValueError("some other JSON")
        if differing := [key for key, value in header.items() if self._header.get(key) != value]:
            raise UsageError(f"{self.path} holds an evaluation with another {differing[0]}; choose another --out")

    def _append(self, fields: dict[str, Any]) -> None:
        self._file.write(json.dumps(fields).encode() + b"\n")
        self._file.flush()
