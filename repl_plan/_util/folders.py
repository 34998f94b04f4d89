"""Where repl-plan keeps things on disk."""

import os
from collections.abc import Container, Iterator
from pathlib import Path

import platformdirs

POOL_FILE = "pool.sqlite"


def home() -> Path:
    """The user's journals and pool."""
    return absolute(os.environ.get("REPL_PLAN_HOME") or platformdirs.user_data_dir("repl-plan"))


def default_pool() -> Path:
    return home() / POOL_FILE


def run_folder(run: str, other_home: Path | None = None) -> Path:
    return (other_home or home()) / "runs" / run


def config_file() -> Path:
    return Path(platformdirs.user_config_dir("repl-plan")) / "config.toml"


def cache() -> Path:
    """What can be made again, shared by every home."""
    return Path(platformdirs.user_cache_dir("repl-plan"))


def absolute(path: str | Path) -> Path:
    """With `~` expanded. Unlike `Path.expanduser`, an unknown user is left for the file system to refuse."""
    return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111


def parents_of(path: str) -> Iterator[str]:
    """Of an absolute path, the nearest first. It is many times quicker than `Path.parents`."""
    while path := path.rpartition("/")[0]:
        yield path
    yield "/"


def is_within(path: str, tops: Container[str]) -> bool:
    """Whether it is one of them, or lies below one. All are absolute, with their links resolved."""
    return path in tops or any(parent in tops for parent in parents_of(path))
