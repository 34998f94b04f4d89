"""A run's own record of the files that it changed, with what they held before."""

import os
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from repl_plan._util.credentials import MASK, holds_credentials
from repl_plan._util.folders import parents_of
from repl_plan._util.text import well_formed
from repl_plan.errors import ReplPlanError
from repl_plan.workspace import git
from repl_plan.workspace.pack import CannotKeep
from repl_plan.workspace.restoring import Content
from repl_plan.workspace.states import Change, State, read_state, status_of

LARGEST_DIFF = 1024**2

FORMAT_VERSION = 1

_LOG = "changes.sqlite"
_TABLES = f"""
    BEGIN;
    CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB);
    CREATE TABLE contents (digest TEXT PRIMARY KEY, data BLOB);
    CREATE TABLE changes (
        path BLOB, step INT, is_shared INT, is_undone INT,
        kind_before TEXT, mode_before INT, content_before BLOB, kind_after TEXT, mode_after INT, content_after BLOB);
    PRAGMA user_version = {FORMAT_VERSION};
    COMMIT
"""
_BUSY_SECONDS = 60


@dataclass(frozen=True)
class Net:
    """What some cells did in all."""

    changes: list[Change]
    shared: set[str]
    """Paths that somebody else changed too: between two cells, or after a kill."""


class ChangeLog:
    """Equal content is stored once. A path is stored as bytes, since it need not be text."""

    def __init__(self, run_folder: Path) -> None:
        self._path = run_folder / _LOG
        with self._errors_explained():
            self._db = sqlite3.connect(self._path, _BUSY_SECONDS)
            [(version,)] = self._rows("PRAGMA user_version")
            if not version:
                self._db.executescript(_TABLES)
        if version > FORMAT_VERSION:
            self.close()
            raise ReplPlanError(
                f"{self._path} has format {version}, and this repl-plan reads up to {FORMAT_VERSION}: upgrade repl-plan"
            )

    @property
    def folder(self) -> str:
        """The run's working folder."""
        return "".join(os.fsdecode(value) for (value,) in self._rows("SELECT value FROM facts WHERE name = 'folder'"))

    def content(self, digest: str) -> bytes | None:
        return next((data for (data,) in self._rows("SELECT data FROM contents WHERE digest = ?", digest)), None)

    def add(self, changes: Sequence[Change], folder: str, step: int, before: Content, shared: Collection[str]) -> None:
        """`step` is the cell of `main`, or 0 for none. `before` has the copies."""
        with self._errors_explained(), self._db:
            self._rows("INSERT OR REPLACE INTO facts VALUES ('folder', ?)", os.fsencode(folder))
            for path, *states in changes:
                if states[0].kind == "file" and (content := before(states[0].content)) is not None:
                    self._keep(states[0].content, content)
                self._keep_for_diff(path)
                parts = [part for kind, mode, content in states for part in (kind, mode, os.fsencode(content))]
                row = os.fsencode(path), step, path in shared, False, *parts
                self._rows("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", *row)

    def has_gained_mask(self, change: Change) -> bool:
        def count(state: State) -> int:
            return (self.content(state.content) or b"").count(MASK.encode()) if state.kind == "file" else 0

        return (after := count(change.after)) > 0 and after > count(change.before)

    def net(self, *, step: int | None = None, is_undone: bool = False) -> Net:
        """Of the whole run, or of one cell."""
        query = "SELECT * FROM changes WHERE is_undone = ? AND step = coalesce(?, step) ORDER BY rowid"
        found: dict[str, Change] = {}
        shared = set()
        for name, _, is_shared, _, *parts in self._rows(query, is_undone, step):
            path = os.fsdecode(name)
            before, after = (State(kind, mode, os.fsdecode(content)) for kind, mode, content in (parts[:3], parts[3:]))
            earlier = found.get(path)
            if is_shared or (earlier and not self.are_alike(path, earlier.after, before)):
                shared.add(path)
            found[path] = Change(path, earlier.before if earlier else before, after)
        changes = [found[path] for path in sorted(found) if not self.are_alike(*found[path])]
        return Net(changes, shared)

    def are_alike(self, path: str, one: State, other: State) -> bool:
        if one == other or not git.is_index(path):
            return one == other
        first, second = (self.content(state.content) or self._present(path, state) for state in (one, other))
        return git.is_only_refreshed(first, second)

    def mark_undone(self) -> None:
        with self._errors_explained(), self._db:
            self._rows("UPDATE changes SET is_undone = 1")

    def listed(self, changes: Sequence[Change]) -> list[dict[str, str]]:
        """As a result has them. A folder is named only if nothing in it is, and `.git` stands for all in it."""
        shown: dict[str, str] = {}
        for change in filter(_is_worth_naming, changes):
            repository, is_inside, _ = change.path.partition("/.git/")
            if is_inside:
                shown.setdefault(f"{repository}/.git", "changed")
            else:
                shown[change.path] = change.how
        folders = {parent for path in shown for parent in parents_of(path)}
        folders -= {each.path for each in changes if {each.before.kind, each.after.kind} & {"file", "link"}}
        working = self.folder
        return [{"path": name_in(working, path), "change": how} for path, how in shown.items() if path not in folders]

    def close(self) -> None:
        self._db.close()

    def _keep_for_diff(self, path: str) -> None:
        status = status_of(path)
        if status and (git.is_index(path) or (status.st_size <= LARGEST_DIFF and not holds_credentials(path))):
            state, content = read_state(path, status)
            if content is not None and (git.is_index(path) or b"\0" not in content):
                self._keep(state.content, content)

    def _keep(self, digest: str, content: bytes) -> None:
        self._rows("INSERT OR IGNORE INTO contents VALUES (?, ?)", digest, content)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._errors_explained():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _errors_explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise CannotKeep(f"cannot use the record of changes {self._path}: {error}") from None

    def _present(self, path: str, state: State) -> bytes:
        now, content = read_state(path, status_of(path))
        return content if content and now == state else b""


def _is_worth_naming(change: Change) -> bool:
    return not ("left out" in (change.before.kind, change.after.kind) and change.path.endswith("cache"))


@contextmanager
def open_log(run_folder: Path) -> Iterator[ChangeLog | None]:
    """None for a run that has changed nothing."""
    if (run_folder / _LOG).exists():
        with closing(ChangeLog(run_folder)) as log:
            yield log
    else:
        yield None


def listed_changes(run_folder: Path, *, step: int | None = None, is_undone: bool = False) -> list[dict[str, str]]:
    with open_log(run_folder) as log:
        return log.listed(log.net(step=step, is_undone=is_undone).changes) if log else []


def name_in(folder: str, path: str) -> str:
    return well_formed(os.path.relpath(path, folder))
