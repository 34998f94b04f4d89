"""An evaluation's file: a line that says what was run, then a line for each episode as it ends."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from repl_plan._util.json_lines import AppendedLines
from repl_plan.errors import UsageError
from repl_plan.models import built_in
from repl_plan.result import Result
from repl_plan.settings import Settings

FORMAT_VERSION = 3
_UNREADABLE = (OSError, ValueError, LookupError, TypeError, RecursionError)


@dataclass(frozen=True)
class Outcome:
    """One episode and its result."""

    seed: int
    kind: str | None
    task: str
    result: Result

    @property
    def is_final(self) -> bool:
        """An outage, or a run that could not start, says nothing about the model's skill."""
        return self.result.run is not None and not self.result.model_failed

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        result = Result(**fields["result"])
        if "model_failed" not in fields["result"] and result.status == "failed":  # Version 1 did not record the cause.
            result = replace(result, model_failed=not (result.model_calls or result.actions))
        return cls(fields["seed"], fields["kind"], fields["task"], result)


def results_path(folder: Path, setup: dict[str, Any], seeds: range) -> Path:
    """Where an evaluation goes if the user names no file. The order of settings, and new ones, do not matter."""
    chosen = dict(sorted(_without_defaults(setup).items()))
    path = folder / _file_name(chosen, seeds)
    if not path.exists() and (earlier := _file_of_version_2(folder, setup, seeds)):
        with suppress(FileNotFoundError):  # The same command, run twice at once.
            earlier.rename(path)
    return path


def _file_of_version_2(folder: Path, setup: dict[str, Any], seeds: range) -> Path | None:
    """Up to that version, a file was named for all that its header lists, in that order."""
    chosen = _without_defaults(setup).keys()
    for path in folder.glob("*.jsonl"):
        with suppress(*_UNREADABLE):
            listed = {key: setup[key] for key in _header_of(path) if key != "version"}
            if chosen <= listed.keys() and path.name == _file_name(listed, seeds):
                return path
    return None


def _file_name(setup: dict[str, Any], seeds: range) -> str:
    return hashlib.sha256(repr((setup, seeds)).encode()).hexdigest()[:10] + ".jsonl"


def _without_defaults(setup: dict[str, Any]) -> dict[str, Any]:
    defaults = _default_settings()
    return {key: value for key, value in setup.items() if key not in defaults or value != defaults[key]}


def _default_settings() -> dict[str, Any]:
    return Settings().for_evaluation()


def _header_of(path: Path) -> Any:
    with path.open("rb") as file:
        return json.loads(file.readline())


def built_in_model_of(path: Path) -> str | None:
    """The spec of the model in a results file, if `local` can mean it."""
    with suppress(*_UNREADABLE):
        spec = _model_in(_header_of(path))
        return spec if spec in (f"local:{built_in.USUAL}", f"local:{built_in.SMALLER}") else None
    return None


def _model_in(header: dict[str, Any]) -> Any:
    """Version 1 could hold a bare `local`, which then always meant the smaller model."""
    return f"local:{built_in.SMALLER}" if header["model"] == "local" else header["model"]


class ResultsFile:
    """The final outcomes in a file, which is locked while it is open."""

    def __init__(self, path: Path, setup: dict[str, Any]) -> None:
        """Continues an earlier file only if it was written for the same setup."""
        self.path = path
        self.outcomes: dict[int, Outcome] = {}
        self._setup = _as_stored(setup)
        self._version: int | None = None
        self._lines = AppendedLines(path, self._read_row)
        if self._version is None:
            self.start_again(setup)
        elif self._version < FORMAT_VERSION:
            self._upgrade_header()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._lines.close()

    def add(self, outcome: Outcome) -> None:
        self.outcomes[outcome.seed] = outcome
        self._lines.append(asdict(outcome))

    def start_again(self, setup: dict[str, Any]) -> None:
        self._setup = _as_stored(setup)
        self.outcomes.clear()
        self._lines.clear()
        self._lines.append({"version": FORMAT_VERSION, **self._setup})

    def _upgrade_header(self) -> None:
        """One digit changes in place, so a kill cannot cost an episode."""
        with self.path.open("r+b") as file:
            header = re.sub(rb'^\{"version": \d,', b'{"version": %d,' % FORMAT_VERSION, file.readline())
            file.seek(0)
            file.write(header)

    def _read_row(self, row: Any, place: str) -> None:
        try:
            if self._version is None:
                self._check(row)
                self._version = row["version"]
            elif (outcome := Outcome.from_json(row)).is_final:
                self.outcomes[outcome.seed] = outcome
        except (ValueError, LookupError, TypeError):
            raise UsageError(f"{place}: not part of an evaluation") from None

    def _check(self, header: dict[str, Any]) -> None:
        if header["version"] > FORMAT_VERSION:
            raise UsageError(f"{self.path} has format {header['version']}, which is newer: upgrade repl-plan")
        if not header.keys() & self._setup.keys():
            raise ValueError("some other JSON")
        defaults = _as_stored(_default_settings())  # For the settings that are newer than the file.
        stored, wanted = defaults | header | {"model": _model_in(header)}, defaults | self._setup
        keys = header | self._setup
        if differing := [key for key in keys if key != "version" and wanted.get(key) != stored.get(key)]:
            raise UsageError(f"{self.path} holds an evaluation with another {differing[0]}; choose another --out")


def _as_stored(setup: dict[str, Any]) -> Any:
    return json.loads(json.dumps(setup, default=vars))
