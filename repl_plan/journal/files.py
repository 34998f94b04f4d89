"""The files beside a journal: inputs and checkpoints. They hold pickles, which only a kernel ever loads."""

import hashlib
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from repl_plan.errors import ReplPlanError
from repl_plan.journal import pieces

_CHECKPOINTS = "checkpoints"
_PIECES = b"pieces\n"
"""Begins a file that stands for a large one, and lists the names of its pieces."""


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
        (self.folders[0] / _CHECKPOINTS).mkdir(exist_ok=True)
        return tuple(map(self._write_in_pieces, files))

    def read_checkpoint_file(self, name: str) -> bytes:
        """Empty if it is missing or damaged, or if one of its pieces is."""
        content = self._read(name)
        if not content.startswith(_PIECES):
            return content
        parts = list(map(self._read, _listed(content)))
        return b"".join(parts) if all(parts) else b""

    def copy_to(self, folder: Path, calls: int, checkpoint_files: Iterable[str]) -> None:
        """For a fork, which stands alone."""
        (folder / _CHECKPOINTS).mkdir()
        names = {name for name in checkpoint_files if name.isalnum()}
        names |= {piece for name in names for piece in _listed(self._read(name))}
        for name in [*map(_inputs_name, range(1, calls + 1)), *(f"{_CHECKPOINTS}/{name}" for name in names)]:
            if (path := self._find(name)).exists():
                shutil.copyfile(path, folder / name)

    def _write_in_pieces(self, content: bytes) -> str:
        if len(content) <= pieces.LARGEST and content[: len(_PIECES)] != _PIECES:
            return self._write(content)
        return self._write(_PIECES + "\n".join(map(self._write, pieces.cut(content))).encode())

    def _write(self, content: bytes | memoryview) -> str:
        """A file's name is its digest, so what has not changed is not written again."""
        if (name := _digest(content)) not in self._sound:
            path = self.folders[0] / _CHECKPOINTS / name
            try:
                path.write_bytes(content)
            except OSError:
                path.unlink(missing_ok=True)  # The journal needs the room more.
                raise
            self._sound.add(name)
        return name

    def _read(self, name: str) -> bytes:
        with suppress(OSError):
            if name.isalnum() and _digest(content := self._find(f"{_CHECKPOINTS}/{name}").read_bytes()) == name:
                self._sound.add(name)
                return content
        self._sound.discard(name)
        return b""

    def _find(self, name: str) -> Path:
        paths = (folder / name for folder in self.folders)
        return next((path for path in paths if path.exists()), self.folders[0] / name)


def _inputs_name(call: int) -> str:
    return "inputs.pickle" if call == 1 else f"inputs-{call}.pickle"


def _listed(content: bytes) -> list[str]:
    """The pieces that a file stands for, if any."""
    if not content.startswith(_PIECES):
        return []
    return [name.decode() for name in content.removeprefix(_PIECES).split() if name.isalnum()]


def _digest(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
