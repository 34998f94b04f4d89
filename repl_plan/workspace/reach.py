"""Where a session's cells can change files."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import psutil

from repl_plan._util import folders
from repl_plan.kernel.process import Launch
from repl_plan.kernel.sandbox import private_paths, why_withheld
from repl_plan.settings import Settings


@dataclass(frozen=True)
class Reach:
    """Every path has its links resolved."""

    folder: str
    roots: list[str]
    """What a process may write."""
    named: list[str]
    """By `--allow-write`."""
    readable: list[str]
    """Beside the roots: the inputs, and what `--allow-read` names."""
    private: list[str]
    host_files: Sequence[str]
    """The code and the configs that the host has loaded for the session."""
    has_network: bool
    has_c_code: bool
    """From `--with`. It may write with no audit event."""

    @classmethod
    def of(cls, launch: Launch, settings: Settings, inputs: Sequence[str], host_files: Sequence[str]) -> "Reach":
        folder, named = launch.folder.resolve(), [os.path.realpath(path) for path in settings.allow_write]
        is_withheld = why_withheld(folder, folders.home().resolve())
        return cls(
            folder=str(folder),
            roots=named if is_withheld else [str(folder), *named],
            named=named,
            readable=[*inputs, *settings.allow_read],
            private=private_paths(settings),
            host_files=host_files,
            has_network=launch.sandbox is None or launch.sandbox.network,
            has_c_code=launch.packages is not None and any(launch.packages.rglob("*.so")),
        )

    def own_files(self) -> list[str]:
        """The host's, such as a log that its output goes to. To copy an open database would also drop its locks."""
        written = (each.path for each in psutil.Process().open_files() if getattr(each, "mode", "w") != "r")
        return [*self.private, *written]
