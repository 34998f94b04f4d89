"""Telling a SQLite connection's writes from its reads. The audit hook sees only that it opens."""

import functools
import os
import re
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

_NO_FILE = re.compile(r"$|(file:)?:memory:|file:.*[?&]mode=memory\b")
_READ_ONLY = re.compile(r"file:.*[?&]mode=ro\b")
_URI = re.compile(r"^file:(//(?=/))?|\?.*$")
_READS = {
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE),
    *(sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT, sqlite3.SQLITE_DETACH),
}
_STORED_PRAGMAS = {"journal_mode", "user_version", "application_id", "auto_vacuum"}


def watch(will_open: Callable[[str, int], None]) -> None:
    connect = sqlite3.connect

    @functools.wraps(connect)
    def watched(database: Any, *args: Any, **kwargs: Any) -> Any:
        if _NO_FILE.match(name := os.fsdecode(database)):
            return connect(database, *args, **kwargs)
        path = os.path.realpath(unquote(_URI.sub("", name)) if name.startswith("file:") else name)
        shown = os.path.relpath(path) if not name.startswith(("/", "file:")) else path
        will_open(shown, os.O_RDONLY if Path(path).exists() or _READ_ONLY.match(name) else os.O_WRONLY)
        if _READ_ONLY.match(name):
            return connect(database, *args, **kwargs)

        def authorize(action: int, first: str | None, second: str | None, schema: str | None, _: object) -> int:
            if action == sqlite3.SQLITE_ATTACH and first and not _NO_FILE.match(first):  # As `VACUUM INTO` does too.
                will_open(first, os.O_RDWR)
            elif schema != "temp" and _is_a_write(action, first or "", second):
                will_open(shown if os.path.realpath(shown) == path else path, os.O_WRONLY)
            return sqlite3.SQLITE_OK

        # A cached statement is not shown to `authorize` again, so its later writes would go unmarked.
        connection = connect(database, *args, **kwargs | {"cached_statements": 0} if len(args) < 6 else kwargs)
        connection.set_authorizer(authorize)
        return connection

    sqlite3.connect = sqlite3.dbapi2.connect = watched


def _is_a_write(action: int, first: str, second: str | None) -> bool:
    if action == sqlite3.SQLITE_PRAGMA:
        return second is not None and first.lower() in _STORED_PRAGMAS
    # SQLite also asks for this one when a query opens a virtual table, such as `json_each`.
    return action not in _READS and (action, first) != (sqlite3.SQLITE_UPDATE, "sqlite_master")
