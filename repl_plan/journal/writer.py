"""Appending to a journal."""

import base64
import fcntl
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from repl_plan._util import folders
from repl_plan.events import CellFinished, Event, Recorded
from repl_plan.journal.codec import Codec
from repl_plan.journal.reader import INPUTS, JOURNAL, JournalError, JournalReader

_LOCK_ATTEMPTS = 20


def figure_paths(folder: Path, cell: CellFinished) -> list[Path]:
    stem = f"{cell.repl.replace('/', '-')[-150:]}-{cell.step}"
    return [folder / "figures" / f"{stem}-{number}.png" for number in range(1, len(cell.figures) + 1)]


class JournalWriter:
    """A listener. It holds the journal's lock, which also tells readers that the run is alive."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._codec = Codec()
        self._torn_at: int | None = None
        self._failure: OSError | None = None
        try:
            self._file = (folder / JOURNAL).open("ab")
        except OSError as error:
            raise self._cannot_write(error) from None
        self._lock()

    def _lock(self) -> None:
        for _ in range(_LOCK_ATTEMPTS):
            with suppress(BlockingIOError):
                return fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            time.sleep(0.01)  # A reader holds it for an instant, to see whether the run is alive.
        self._file.close()
        raise JournalError(f"run {self.run} is being written by another process")

    def take_up(self) -> list[Recorded]:
        """Read what is there, and go on from its last whole line. Until the next event, the file stays as it is."""
        reader = JournalReader(self.folder)
        history = list(reader.read())
        self._codec, self._torn_at = reader.codec, reader.offset
        return history

    @classmethod
    def create(cls, inputs: bytes, home: Path | None = None) -> Self:
        folder = folders.run_folder(secrets.token_hex(5), home)
        try:
            folder.mkdir(mode=0o700, parents=True)
            (folder / INPUTS).write_bytes(inputs)
            return cls(folder)
        except OSError as error:
            raise JournalError(f"cannot write to {folder.parent}: {error.strerror}; set REPL_PLAN_HOME") from None

    @property
    def run(self) -> str:
        return self.folder.name

    def __call__(self, event: Event) -> None:
        if not isinstance(event, Recorded):
            return
        if self._failure:  # A torn line is harmless only while it is the last.
            raise self._cannot_write(self._failure)
        try:
            self._append(event)
        except OSError as error:
            self._failure = error
            raise self._cannot_write(error) from None

    def _append(self, event: Recorded) -> None:
        if self._torn_at is not None:
            self._file.truncate(self._torn_at)
            self._torn_at = None
        if isinstance(event, CellFinished):
            self._save_figures(event)
        self._file.write(self._codec.encode(event))
        self._file.flush()

    def _cannot_write(self, error: OSError) -> JournalError:
        return JournalError(f"cannot write the journal of run {self.run}: {error.strerror}")

    def _save_figures(self, cell: CellFinished) -> None:
        for path, png in zip(figure_paths(self.folder, cell), cell.figures, strict=True):
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(base64.b64decode(png))

    def discard(self) -> None:
        """For a run that never began."""
        shutil.rmtree(self.folder)

    def close(self) -> None:
        with suppress(OSError):  # Only what a failed write left behind is still to flush.
            self._file.close()
