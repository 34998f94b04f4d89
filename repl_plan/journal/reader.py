"""Reading a journal, also while another process writes it.

A follow-up's journal holds only what is new. It is read as one with those that it continues.
"""

import json
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from repl_plan import events
from repl_plan.events import FORMAT_VERSION, Recorded, RunStarted
from repl_plan.journal.codec import Codec
from repl_plan.journal.files import JournalError, RunFiles

JOURNAL = "journal.jsonl"


@dataclass(frozen=True)
class JournalEnd:
    """What it takes to write on from where a journal ends."""

    header: RunStarted
    size: int
    codec: Codec
    files: RunFiles


@dataclass
class _File:
    folder: Path
    size: int | None = None
    """How much of it counts, if not all."""
    offset: int = 0
    """Where the last whole line ends."""
    lines: int = 0


def kept_folder(folder: Path) -> Path:
    """Where a removed run lies while another continues it."""
    return folder.with_name(f".{folder.name}")


def read_header(folder: Path) -> RunStarted:
    header = next(JournalReader(folder)._read_own())
    assert isinstance(header, RunStarted)
    return header


class JournalReader:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._own = _File(folder)
        self._header: RunStarted | None = None
        self._earlier: deque[_File] = deque()
        self._folders = [folder]
        self._codec = Codec()
        self._calls: Counter[str] = Counter()
        self._steps: Counter[str] = Counter()

    @property
    def end(self) -> JournalEnd:
        assert self._header
        return JournalEnd(self._header, self._own.offset, self._codec, RunFiles(self._folders))

    def read(self) -> Iterator[Recorded]:
        """The events since the last call. A torn last line is left for later."""
        if self._header is None:
            self._header = read_header(self.folder)
            self._find_earlier(self._header)
            if self._earlier:
                yield self._header
        while self._earlier:
            yield from map(_as_resumed, self._read(file := self._earlier[0]))
            if file.offset != file.size:
                raise JournalError(f"the journal of run {file.folder.name}, which {self.folder.name} continues, is cut")
            self._earlier.popleft()
        yield from self._read_own() if self._header.parent_bytes is None else map(_as_resumed, self._read_own())

    def _read_own(self) -> Iterator[Recorded]:
        return self._read(self._own)

    def _find_earlier(self, header: RunStarted) -> None:
        while header.parent and header.parent_bytes is not None:
            listed = self.folder.with_name(Path(header.parent).name)
            folder = next((each for each in (listed, kept_folder(listed)) if (each / JOURNAL).exists()), None)
            if folder is None or folder in self._folders:
                raise JournalError(f"run {header.run} continues run {header.parent}, whose journal is missing")
            self._earlier.appendleft(_File(folder, header.parent_bytes))
            self._folders.append(folder)
            header = read_header(folder)

    def _read(self, file: _File) -> Iterator[Recorded]:
        try:
            with (file.folder / JOURNAL).open("rb") as lines:
                lines.seek(file.offset)
                for line in lines:
                    if not line.endswith(b"\n") or file.offset == file.size:
                        break
                    event = self._decode(line, file)
                    file.offset += len(line)
                    file.lines += 1
                    yield event
        except OSError as error:
            raise JournalError(f"cannot read the journal of run {file.folder.name}: {error.strerror}") from None
        if not file.lines:
            raise JournalError(f"the journal of run {file.folder.name} is empty")

    def _decode(self, line: bytes, file: _File) -> Recorded:
        run = file.folder.name
        try:
            fields = json.loads(line)
            if not file.lines and fields["version"] > FORMAT_VERSION:
                raise JournalError(
                    f"run {run} has journal format {fields['version']}, and this repl-plan reads up to "
                    f"{FORMAT_VERSION}: upgrade repl-plan"
                )
            event = self._codec.decode(fields)
            if isinstance(event, RunStarted) == (file.lines == 0) and self._follows(event):
                return event
        except (ValueError, LookupError, TypeError, AttributeError):
            pass
        raise JournalError(f"the journal of run {run} is damaged at line {file.lines + 1}")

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


def _as_resumed(event: Recorded) -> Recorded:
    if isinstance(event, RunStarted):
        return events.RunResumed(**{name: getattr(event, name) for name in events.RunResumed.__dataclass_fields__})
    return event
