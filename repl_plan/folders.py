"""Where repl-plan keeps things on disk."""

import os
from pathlib import Path

import platformdirs


def home() -> Path:
    """The user's journals and pool."""
    return Path(os.environ.get("REPL_PLAN_HOME") or platformdirs.user_data_dir("repl-plan")).expanduser()


def default_pool() -> Path:
    return home() / "pool.sqlite"


def cache() -> Path:
    """What can be made again, shared by every home."""
    return Path(platformdirs.user_cache_dir("repl-plan"))
