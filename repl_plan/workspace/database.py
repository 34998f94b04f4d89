"""The SQLite files in which a run keeps its copies."""

import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from repl_plan.errors import ReplPlanError

FORMAT_VERSION = 1

_TABLES = """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB);
"""
_BUSY_SECONDS = 60


class CannotKeep(ReplPlanError):
    """The copies cannot be read or written, as on a full disk."""


class Database:
    """Equal content is stored once. A path is stored as bytes, since it need not be text."""

    def __init__(self, path: Path, tables: str) -> None:
        self.path = path
        with self._errors_explained():
            self._connection = sqlite3.connect(path, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            self._connection.execute("PRAGMA synchronous = OFF")  # A kill loses nothing even so.
            [(version,)] = self.rows("PRAGMA user_version")
            if version > FORMAT_VERSION:
                raise CannotKeep(
                    f"{path} has format {version}, and this repl-plan reads up to {FORMAT_VERSION}: upgrade repl-plan"
                )
            if not version:
                self._connection.executescript(
                    f"BEGIN; {_TABLES} {tables}; PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._errors_explained():
            return self._connection.execute(query, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self._errors_explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection

    def keep(self, digest: str, content: bytes) -> None:
        self._connection.execute("INSERT OR IGNORE INTO contents VALUES (?, ?)", (digest, content))

    def content(self, digest: str) -> bytes | None:
        return next((data for (data,) in self.rows("SELECT data FROM contents WHERE digest = ?", digest)), None)

    def set_fact(self, name: str, value: Any) -> None:
        self.rows("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    def fact(self, name: str) -> Any:
        return next((json.loads(value) for (value,) in self.rows("SELECT value FROM facts WHERE name = ?", name)), None)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or str(error).removeprefix("database or ")
            raise CannotKeep(f"cannot keep copies in {os.fspath(self.path.parent)}: {cause}") from None
