"""Telling a SQLite connection's writes from its reads. The audit hook sees only that it opens."""

import functools
import os
import re
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

_NO_FILE_TO_CHANGE = re.compile(r"$|(file:)?:memory:|file:.*[?&]mode=(ro|memory)\b")
_URI = re.compile(r"^file:(//(?=/))?|\?.*$")
_READS = {
    *(sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE),
    *(sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT, sqlite3.SQLITE_DETACH),
}
_STORED_PRAGMAS = {"journal_mode", "user_version", "application_id", "auto_vacuum"}


def watch(will_write: Callable[[str], None]) -> None:
    connect = sqlite3.connect

    @functools.wraps(connect)
    def watched(database: Any, *args: Any, **kwargs: Any) -> Any:
        if _NO_FILE_TO_CHANGE.match(name := os.fsdecode(database)):
            return connect(database, *args, **kwargs)
        path = _URI.sub("", name) if name.startswith("file:") else name
        if not Path(path).exists():
            will_write(path)

        def authorize(action: int, first: str | None, second: str | None, schema: str | None, _: object) -> int:
            if schema != "temp" and _is_a_write(action, first or "", second):
                will_write(path)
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
