"""A snapshot on disk: one file of contents and one of records. Both only grow, so a kill spoils neither."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from repl_plan.errors import ReplPlanError

SNAPSHOT = "snapshot"


class CannotKeep(ReplPlanError):
    """The copies cannot be read or written, as on a full disk."""


class Pack:
    def __init__(self, run_folder: Path) -> None:
        self.folder = run_folder / SNAPSHOT
        with self.errors_explained():
            self.folder.mkdir(mode=0o700, exist_ok=True)
            self._contents = (self.folder / "contents").open("a+b", buffering=0)
            self._records = (self.folder / "records.jsonl").open("a+b", buffering=0)
        self.size = self._contents.seek(0, os.SEEK_END)

    def records(self) -> list[dict[str, Any]]:
        """Without a torn last one."""
        return list(map(json.loads, (self.folder / "records.jsonl").read_bytes().split(b"\n")[:-1]))

    def add_content(self, content: bytes) -> int:
        """Returns where it begins. It counts only once a record names it."""
        start, rest = self.size, memoryview(content)
        while rest:
            rest = rest[self._contents.write(rest) :]
        self.size += len(content)
        return start

    def add_record(self, **fields: object) -> None:
        line, end = json.dumps(fields).encode() + b"\n", self._records.seek(0, os.SEEK_END)
        with self.errors_explained():
            try:
                while line:
                    line = line[self._records.write(line) :]
            except OSError:
                self._records.truncate(end)
                raise

    def content(self, start: int, size: int) -> bytes:
        return os.pread(self._contents.fileno(), size, start)

    def cut_back(self, size: int) -> None:
        self.size = self._contents.truncate(size)

    def clear(self) -> None:
        self._records.truncate(0)
        self.cut_back(0)

    def move_to(self, run_folder: Path) -> None:
        self.folder = self.folder.rename(run_folder / SNAPSHOT)

    def close(self) -> None:
        self._contents.close()
        self._records.close()

    def remove(self) -> None:
        self.close()
        with suppress(FileNotFoundError):
            shutil.rmtree(self.folder)

    @contextmanager
    def errors_explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CannotKeep(f"cannot keep copies in {self.folder.parent}: {error.strerror}") from None
