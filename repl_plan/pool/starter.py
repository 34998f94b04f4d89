"""The demonstrations that ship with repl-plan: a folder for each domain."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from pathlib import Path

from repl_plan.pool.recording import Recording
from repl_plan.pool.similarity import Entry
from repl_plan.pool.yaml_files import read_recordings


def starter_domains() -> list[str]:
    return sorted({file.parent.name for file in _folder().glob("*/*.yaml")})


@cache
def starter_recordings(domain: str) -> tuple[Recording, ...]:
    paths = sorted(path for path in _folder().glob("*/*.yaml") if path.parent.name == domain)
    return tuple(recording for path in paths for recording in read_recordings(path, is_starter=True))


@cache
def starter_entries(domain: str) -> tuple[Entry, ...]:
    return tuple(entry for recording in starter_recordings(domain) for entry in _entries(recording))


def _entries(recording: Recording) -> Iterator[Entry]:
    children = frozenset(call.name for call in recording.calls if not call.is_main and recording.observation is None)
    for number, call in enumerate(recording.calls, start=1):
        yield Entry(f"{recording.id}#{number}", call, recording.verified, task=recording.task, children=children)


def _folder() -> Path:
    return Path(str(files("repl_plan_starter")))
