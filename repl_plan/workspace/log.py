"""A run's own record of the files that it changed, with what they held before."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from repl_plan._util.credentials import holds_credentials
from repl_plan._util.folders import parents_of
from repl_plan._util.text import well_formed
from repl_plan.workspace import git
from repl_plan.workspace.database import Database
from repl_plan.workspace.restoring import Content
from repl_plan.workspace.states import Change, State, read_state, status_of

LARGEST_DIFF = 1024**2

_LOG = "changes.sqlite"
_TABLES = """
    CREATE TABLE changes (
        path BLOB, step INT, is_shared INT, is_undone INT,
        kind_before TEXT, mode_before INT, content_before BLOB, kind_after TEXT, mode_after INT, content_after BLOB)
"""


@dataclass(frozen=True)
class Net:
    """What some cells did in all."""

    changes: list[Change]
    shared: set[str]
    """Paths that somebody else changed too: between two cells, or after a kill."""


class ChangeLog:
    def __init__(self, run_folder: Path) -> None:
        self._db = Database(run_folder / _LOG, _TABLES)
        self.content = self._db.content

    @property
    def folder(self) -> str:
        """The run's working folder."""
        return str(self._db.fact("folder"))

    def add(self, changes: Sequence[Change], folder: str, step: int, before: Content, shared: Collection[str]) -> None:
        """`step` is the cell of `main`, or 0 for none. `before` has the copies."""
        with self._db.transaction() as db:
            self._db.set_fact("folder", folder)
            for path, *states in changes:
                if states[0].kind == "file" and (content := before(states[0].content)) is not None:
                    self._db.keep(states[0].content, content)
                self._keep_for_diff(path)
                parts = [part for kind, mode, content in states for part in (kind, mode, os.fsencode(content))]
                row = os.fsencode(path), step, path in shared, False, *parts
                db.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)

    def net(self, *, step: int | None = None, is_undone: bool = False) -> Net:
        """Of the whole run, or of one cell."""
        query = "SELECT * FROM changes WHERE is_undone = ? AND step = coalesce(?, step) ORDER BY rowid"
        found: dict[str, Change] = {}
        shared = set()
        for name, _, is_shared, _, *parts in self._db.rows(query, is_undone, step):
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
        self._db.rows("UPDATE changes SET is_undone = 1")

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
                self._db.keep(state.content, content)

    def _present(self, path: str, state: State) -> bytes:
        now, content = read_state(path, status_of(path))
        return content if content and now == state else b""


def _is_worth_naming(change: Change) -> bool:
    """Of what can be made again, only the loss of an environment is."""
    if "left out" in (change.before.kind, change.after.kind):
        return change.how != "created" and not change.path.endswith("cache")
    return True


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
