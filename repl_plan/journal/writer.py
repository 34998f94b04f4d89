"""Appending to a journal."""

import fcntl
import secrets
from pathlib import Path
from typing import Self

from repl_plan import folders
from repl_plan.events import Event, Live
from repl_plan.journal.codec import Codec
from repl_plan.journal.reader import INPUTS, JOURNAL, JournalError


class JournalWriter:
    """A listener. It holds the journal's lock, which also tells readers that the run is alive."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._codec = Codec()
        self._file = (folder / JOURNAL).open("ab")
        fcntl.flock(self._file, fcntl.LOCK_EX)

    @classmethod
    def create(cls, inputs: bytes) -> Self:
        folder = folders.home() / "runs" / secrets.token_hex(5)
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
        if isinstance(event, Live):
            return
        try:
            self._file.write(self._codec.encode(event))
            self._file.flush()
        except OSError as error:
            raise JournalError(f"cannot write the journal of run {self.run}: {error.strerror}") from None

    def close(self) -> None:
        self._file.close()
