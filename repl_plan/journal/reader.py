"""Reading a journal, also while another process writes it."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.events import FORMAT_VERSION, Recorded, RunStarted
from repl_plan.journal.codec import Codec

JOURNAL = "journal.jsonl"
INPUTS = "inputs.pickle"


class JournalError(ReplPlanError):
    """A journal is damaged, too new, or in use."""


def read_inputs(folder: Path) -> bytes:
    """Still pickled: only a kernel ever loads them."""
    try:
        return (folder / INPUTS).read_bytes()
    except OSError as error:
        raise JournalError(f"cannot read the inputs of run {folder.name}: {error.strerror}") from None


class JournalReader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.codec = Codec()
        self.offset = 0
        """Where the last whole line ends."""
        self._lines = 0
        self._calls: Counter[str] = Counter()
        self._steps: Counter[str] = Counter()

    def read(self) -> Iterator[Recorded]:
        """The events since the last call. A torn last line is left for later."""
        try:
            with (self.folder / JOURNAL).open("rb") as file:
                file.seek(self.offset)
                for line in file:
                    if not line.endswith(b"\n"):
                        break
                    event = self._decode(line)
                    self.offset += len(line)
                    self._lines += 1
                    yield event
        except OSError as error:
            raise JournalError(f"cannot read the journal of run {self.folder.name}: {error.strerror}") from None
        if not self._lines:
            raise JournalError(f"the journal of run {self.folder.name} is empty")

    def _decode(self, line: bytes) -> Recorded:
        run = self.folder.name
        try:
            fields = json.loads(line)
            if not self._lines and fields["version"] > FORMAT_VERSION:
                raise JournalError(
                    f"run {run} has journal format {fields['version']}, and this repl-plan reads up to "
                    f"{FORMAT_VERSION}: upgrade repl-plan"
                )
            event = self.codec.decode(fields)
            if isinstance(event, RunStarted) == (self._lines == 0) and self._follows(event):
                return event
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise JournalError(f"the journal of run {run} is damaged at line {self._lines + 1}")

    def _follows(self, event: Recorded) -> bool:
        """False if a line is missing, so that the event's call or cell never began."""
        match event:
            case events.CallStarted():
                self._calls[event.repl] += 1
            case events.CellStarted():
                self._steps[event.repl] += 1
        match event:
            case events.CallStarted() | events.CallFinished():
                return event.call == self._calls[event.repl]
            case events.CellStarted() | events.CellFinished() | events.Acted():
                return (event.call, event.step) == (self._calls[event.repl], self._steps[event.repl])
        return True
