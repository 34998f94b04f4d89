"""The files beside a journal: inputs and checkpoints. They hold pickles, which only a kernel ever loads."""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from repl_plan.errors import ReplPlanError

_CHECKPOINTS = "checkpoints"


class JournalError(ReplPlanError):
    """A journal is damaged, too new, or in use."""


@dataclass(frozen=True)
class RunFiles:
    folders: Sequence[Path] = ()
    """The run's own, and then those of the runs that it continues."""
    _sound: set[str] = field(default_factory=set)

    def followed_by(self, folder: Path) -> "RunFiles":
        return RunFiles([folder, *self.folders], self._sound)

    def write_inputs(self, call: int, pickled: bytes) -> None:
        (self.folders[0] / _inputs_name(call)).write_bytes(pickled)

    def read_inputs(self, call: int) -> bytes | None:
        """A follow-up need not bring any."""
        path = self._find(_inputs_name(call))
        try:
            return path.read_bytes() if call == 1 or path.exists() else None
        except OSError as error:
            raise JournalError(f"cannot read the inputs of run {self.folders[0].name}: {error.strerror}") from None

    def write_checkpoint(self, files: Sequence[bytes]) -> tuple[str, ...]:
        """A file's name is its digest, so a large variable that has not changed is not written again."""
        names = tuple(map(_digest, files))
        (folder := self.folders[0] / _CHECKPOINTS).mkdir(exist_ok=True)
        for name, content in zip(names, files, strict=True):
            if name not in self._sound:
                try:
                    (folder / name).write_bytes(content)
                except OSError:
                    (folder / name).unlink(missing_ok=True)  # The journal needs the room more.
                    raise
                self._sound.add(name)
        return names

    def read_checkpoint_file(self, name: str) -> bytes:
        """Empty if it is missing or damaged."""
        with suppress(OSError):
            if name.isalnum() and _digest(content := self._find(f"{_CHECKPOINTS}/{name}").read_bytes()) == name:
                self._sound.add(name)
                return content
        return b""

    def copy_to(self, folder: Path, calls: int, checkpoint_files: Iterable[str]) -> None:
        """For a fork, which stands alone."""
        (folder / _CHECKPOINTS).mkdir()
        checkpoints = {f"{_CHECKPOINTS}/{name}" for name in checkpoint_files if name.isalnum()}
        for name in [*map(_inputs_name, range(1, calls + 1)), *checkpoints]:
            if (path := self._find(name)).exists():
                shutil.copyfile(path, folder / name)

    def _find(self, name: str) -> Path:
        paths = (folder / name for folder in self.folders)
        return next((path for path in paths if path.exists()), self.folders[0] / name)


def _inputs_name(call: int) -> str:
    return "inputs.pickle" if call == 1 else f"inputs-{call}.pickle"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
