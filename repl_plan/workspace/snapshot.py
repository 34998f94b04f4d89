"""Files as they were just before a cell touched them. A session keeps it, so that it copies only what is new."""

import os
import stat
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from repl_plan._util.folders import is_within
from repl_plan.workspace.database import CannotKeep, Database
from repl_plan.workspace.states import (
    ABSENT,
    LARGEST_COPY,
    Change,
    State,
    can_be_made_again,
    is_bytecode,
    left_out,
    read_state,
    state_like,
    status_of,
)

SNAPSHOT = "snapshot.sqlite"
MOST_BYTES = 4 * 1024**3
"""That one look at a folder copies."""
MOST_FILES = 1_000_000

_TABLES = """
    CREATE TABLE entries (path BLOB PRIMARY KEY, kind TEXT, mode INT, content BLOB, time INT) WITHOUT ROWID;
    CREATE TABLE watched (path BLOB PRIMARY KEY)
"""
_CLOCK_TICK = 20_000_000
_COARSE_CLOCK_TICK = 2_000_000_000
_UNSURE = -1


@dataclass
class Found:
    """By path: the time of each entry's last change of any kind, which no program can set back."""

    times: dict[str, int] = field(default_factory=dict)
    left_out: set[str] = field(default_factory=set)


class Snapshot:
    def __init__(self, folder: Path) -> None:
        self.db = Database(folder / SNAPSHOT, _TABLES)
        self.is_cancelled = False
        """Another thread sets it, to end a long copy."""
        self.watched: set[str] = set()
        self._states: dict[str, State] = {}
        self._times: dict[str, int] = {}
        self._load()

    def move_to(self, folder: Path) -> None:
        self.db.close()
        try:
            self.db.path.rename(folder / SNAPSHOT)
        except FileNotFoundError:  # Its run was removed.
            self._states, self._times = {}, {}
        self.db = Database(folder / SNAPSHOT, _TABLES)

    def remove(self) -> None:
        self.db.close()
        self.db.path.unlink(missing_ok=True)

    def watch(self, tops: Iterable[str], *, skipped: Collection[str], uncopied: Collection[str]) -> dict[str, State]:
        """Bring these files and folders up to date, and watch them from now on. Returns what was read anew.

        Nothing is looked at in `skipped`, and only stamps are taken in `uncopied`.
        """
        if not (tops := {top for top in tops if not self._is_watched(top)}):
            return {}
        found = self._scan(tops, skipped)
        stale = [path for path in self._differing(tops, found) if not (self.watched and self._is_watched(path))]
        statuses = {path: status_of(path) for path in stale}
        fresh: dict[str, State] = {}
        room, now = MOST_BYTES, time.time_ns()
        try:
            with self.db.transaction() as db:
                for path in sorted(stale, key=lambda path: getattr(statuses[path], "st_size", 0)):
                    if self.is_cancelled:
                        raise CannotKeep("the run was stopped")
                    status = statuses[path]
                    may_read = room > 0 and not is_bytecode(path) and not (uncopied and is_within(path, uncopied))
                    state, content = read_state(path, status, may_read=may_read)
                    fresh[path] = left_out(status) if status and path in found.left_out else state
                    if content is not None:
                        self.db.keep(state.content, content)
                        room -= len(content)
                    self._note(path, fresh[path], _trusted_time(status, now))
                db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", map(self._row, sorted(fresh)))
                db.executemany("INSERT OR IGNORE INTO watched VALUES (?)", ([os.fsencode(top)] for top in tops))
        except BaseException:
            self._load()
            raise
        self.watched |= tops
        return fresh

    def changes(self, skipped: Collection[str], within: Collection[str] | None = None) -> list[Change]:
        """Since each path was first watched."""
        tops = self.watched if within is None else set(filter(self._is_watched, within))
        found = self._scan(tops, skipped)
        changes = []
        for path in sorted(self._differing(tops, found)):
            before = self._states.get(path, ABSENT)
            after = state_like(path, State("left out") if path in found.left_out else before)
            if after != before and not (skipped and is_within(path, skipped) and path not in self.watched):
                changes.append(Change(path, before, after))
        return changes

    def stop_watching(self, changes: Collection[Change]) -> None:
        """The copies of what changed are out of date, and the run has those that it needs."""
        with self.db.transaction() as db:
            db.execute("DELETE FROM watched")
            db.executemany("DELETE FROM entries WHERE path = ?", ([os.fsencode(each.path)] for each in changes))
            if any(each.before.kind == "file" for each in changes):
                db.execute("DELETE FROM contents WHERE digest NOT IN (SELECT CAST(content AS TEXT) FROM entries)")
        self.watched = set()
        for change in changes:
            self._note(change.path, ABSENT, _UNSURE)

    def too_large(self, top: str) -> list[str]:
        """The files there that no copy would be kept of."""
        sizes = {path: getattr(status_of(path), "st_size", 0) for path in self._scan({top}, ()).times}
        return [path for path, size in sizes.items() if size > LARGEST_COPY]

    def is_new(self, path: str) -> bool:
        """Whether it has been made since it was first watched."""
        return self._is_watched(path) and path not in self._states

    def _is_watched(self, path: str) -> bool:
        return is_within(path, self.watched)

    def _differing(self, tops: Collection[str], found: Found) -> set[str]:
        """What is new, gone or touched since it was read."""
        known = self._times
        paths = {path for path, changed_at in found.times.items() if known.get(path) != changed_at}
        if any(self._states.get(top, ABSENT).kind == "folder" for top in tops):
            return paths | {path for path in known.keys() - found.times.keys() if is_within(path, tops)}
        return paths | {top for top in tops if top in known and top not in found.times}

    def _scan(self, tops: Iterable[str], skipped: Collection[str]) -> Found:
        found, folders = Found(), []
        for top in tops:
            if status := status_of(top):
                found.times[top] = status.st_ctime_ns
                folders += [top] if stat.S_ISDIR(status.st_mode) else []
        while folders:
            folders += self._scan_folder(folders.pop(), found, skipped)
            if len(found.times) > MOST_FILES:
                raise CannotKeep(f"cells may write to more than {MOST_FILES:,} files; work in a smaller folder")
        return found

    def _scan_folder(self, folder: str, found: Found, skipped: Collection[str]) -> list[str]:
        """Returns the folders in it."""
        try:
            descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        except OSError:
            return []
        inner, prefix = [], folder.rstrip("/") + "/"
        try:
            names = os.listdir(descriptor)
            # What a folder was at first it stays, or its files would seem to come or go with one marker.
            kind = self._states.get(folder, ABSENT).kind
            if kind == "left out" or (kind != "folder" and self._may_leave_out(folder, names)):
                found.left_out.add(folder)
                return []
            for name in names:
                if (path := prefix + name) not in skipped:
                    try:
                        status = os.lstat(name, dir_fd=descriptor)
                    except OSError:
                        continue
                    found.times[path] = status.st_ctime_ns
                    if stat.S_ISDIR(status.st_mode):
                        inner.append(path)
        finally:
            os.close(descriptor)
        return inner

    def _may_leave_out(self, folder: str, names: Iterable[str]) -> bool:
        return can_be_made_again(folder, set(names)) and folder not in (self.db.fact("roots") or ())

    def _note(self, path: str, state: State, changed_at: int) -> None:
        if state == ABSENT:
            self._states.pop(path, None)
            self._times.pop(path, None)
        else:
            self._states[path], self._times[path] = state, changed_at

    def _row(self, path: str) -> tuple[object, ...]:
        state = self._states.get(path, ABSENT)
        return os.fsencode(path), state.kind, state.mode, os.fsencode(state.content), self._times.get(path, _UNSURE)

    def _load(self) -> None:
        self._states, self._times = {}, {}
        for path, kind, mode, content, changed_at in self.db.rows("SELECT * FROM entries"):
            self._note(os.fsdecode(path), State(kind, mode, os.fsdecode(content)), changed_at)
        self.watched = {os.fsdecode(path) for (path,) in self.db.rows("SELECT path FROM watched")}


def _trusted_time(status: os.stat_result | None, now: int) -> int:
    """A file that changed within the clock's last tick can change again and keep its time."""
    if status is None:
        return _UNSURE
    tick = _CLOCK_TICK if status.st_ctime_ns % 10**9 else _COARSE_CLOCK_TICK
    return status.st_ctime_ns if now - status.st_ctime_ns > tick else _UNSURE
