"""An evaluation's file: a line that says what was run, then a line for each episode as it lands."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

from repl_plan._util.json_lines import AppendedLines
from repl_plan.errors import UsageError
from repl_plan.result import Result

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Outcome:
    seed: int
    kind: str | None
    task: str
    result: Result

    @property
    def never_began(self) -> bool:
        """As when the model's server was down, so it is worth another try."""
        result = self.result
        return result.status == "failed" and not (result.model_calls or result.actions)

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        return cls(fields["seed"], fields["kind"], fields["task"], Result(**fields["result"]))


class ResultsFile:
    def __init__(self, path: Path, setup: dict[str, Any]) -> None:
        """Takes up an earlier file only if it was written for the same setup."""
        self.path = path
        self.outcomes: dict[int, Outcome] = {}
        self._header = json.loads(json.dumps({"version": FORMAT_VERSION, **setup}, default=vars))
        self._has_header = False
        self._lines = AppendedLines(path, self._take_up)
        if not self._has_header:
            self.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.close()

    def add(self, outcome: Outcome) -> None:
        self.outcomes[outcome.seed] = outcome
        self._lines.append(asdict(outcome))

    def clear(self) -> None:
        self.outcomes.clear()
        self._lines.clear()
        self._lines.append(self._header)

    def _take_up(self, row: Any, place: str) -> None:
        try:
            if self._has_header:
                if not (outcome := Outcome.from_json(row)).never_began:
                    self.outcomes[outcome.seed] = outcome
            else:
                self._check(row)
        except (ValueError, LookupError, TypeError):
            raise UsageError(f"{place}: not part of an evaluation") from None
        self._has_header = True

    def _check(self, header: dict[str, Any]) -> None:
        if header["version"] > FORMAT_VERSION:
            raise UsageError(f"{self.path} has format {header['version']}, which is newer: upgrade repl-plan")
        if not (header.keys() & self._header.keys()) - {"version"}:
            raise ValueError("some other JSON")
        if differing := [key for key, value in header.items() if self._header.get(key) != value]:
            raise UsageError(f"{self.path} holds an evaluation with another {differing[0]}; choose another --out")
