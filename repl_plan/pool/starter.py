"""The demonstrations that ship with repl-plan: a folder for each domain."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from repl_plan.pool.recording import Recording
from repl_plan.pool.yaml_files import read_recordings


def starter_domains() -> list[str]:
    return sorted({file.parent.name for file in _folder().glob("*/*.yaml")})


@cache
def starter_recordings(domain: str) -> tuple[Recording, ...]:
    paths = sorted(path for path in _folder().glob("*/*.yaml") if path.parent.name == domain)
    return tuple(recording for path in paths for recording in read_recordings(path))


def _folder() -> Path:
    return Path(str(files("repl_plan_starter")))
