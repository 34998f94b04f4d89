"""A SQLite database and its write-ahead log count as one file, since any reader may move rows from one to the other."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

SUFFIXES = ("-wal", "-shm")

_SIGNATURE = b"SQLite format 3\0"


def database_of(path: str) -> str:
    """The database whose log the path is, or else the path itself."""
    if path.endswith(SUFFIXES) and os.path.isfile(database := path[: -len("-wal")]):
        with suppress(OSError), open(database, "rb") as file:
            if file.read(len(_SIGNATURE)) == _SIGNATURE:
                return database
    return path


def with_its_log(path: str, content: bytes) -> bytes:
    """A file's content as it will be once the log is moved in. The database itself is not opened."""
    if not (content.startswith(_SIGNATURE) and os.path.isfile(log := f"{path}-wal") and os.path.getsize(log)):
        return content
    with tempfile.TemporaryDirectory() as folder:
        (copy := Path(folder, "copy")).write_bytes(content)
        shutil.copyfile(log, f"{copy}-wal")
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return copy.read_bytes()


def logs_of(path: str) -> list[str]:
    return [log for suffix in SUFFIXES if os.path.lexists(log := path + suffix) and database_of(log) == path]
