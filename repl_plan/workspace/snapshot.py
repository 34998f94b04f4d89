"""Files as they were just before a cell touched them. A session keeps it, so that it copies only what is new."""

import os
import time
from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from repl_plan._util.folders import is_within
from repl_plan.workspace import wal
from repl_plan.workspace.pack import CannotKeep, Pack
from repl_plan.workspace.protection import Protected
from repl_plan.workspace.scanning import Found, Scanner
from repl_plan.workspace.states import (
    ABSENT,
    LARGEST_COPY,
    Change,
    Kind,
    State,
    digest_of,
    is_bytecode,
    left_out,
    read_path,
    state_like,
    status_of,
)

MOST_BYTES = 4 * 1024**3
"""That one look at a folder copies."""

_CLOCK_TICK = 20_000_000
_COARSE_CLOCK_TICK = 2_000_000_000
_UNSURE = -1
_NO_COPY = -1


@dataclass(frozen=True)
class Watch:
    """What it takes to settle a cell's changes. It is on disk too, for whoever does so after a kill."""

    folder: str
    roots: list[str]
    step: int
    protected: Protected
    skipped: list[str]
    """The host's own files."""


class _Entry(NamedTuple):
    kind: Kind
    mode: int
    content: str
    """As in a state, but empty for a copy. Its digest is taken only if the file is touched."""
    changed_at: int
    """The time of its last change of any kind, which no program can set back."""
    start: int = _NO_COPY
    size: int = 0


_NO_ENTRY = _Entry("absent", 0, "", _UNSURE)


class Snapshot:
    watch: Watch

    def __init__(self, run_folder: Path) -> None:
        self.pack = Pack(run_folder)
        self.watched: set[str] = set()
        self.is_cancelled = False
        """Another thread sets it, to end a long copy."""
        self._entries: dict[str, _Entry] = {}
        self._by_digest: dict[str, _Entry] = {}
        self._scanner = Scanner(lambda path: self._entries.get(path, _NO_ENTRY).kind)
        for record in self.pack.records():
            if fields := record.get("watch"):
                self.watch = Watch(**fields | {"protected": Protected(**fields["protected"])})
            self._take({path: _Entry(*entry) for path, entry in record.get("entries", {}).items()})
            self.watched = self.watched | set(record["watched"]) if "watched" in record else set()

    @property
    def run_folder(self) -> Path:
        return self.pack.folder.parent

    def begin(self, watch: Watch) -> None:
        self.pack.add_record(watch=asdict(watch))
        self.watch = watch

    def add(self, tops: Collection[str]) -> dict[str, State]:
        """Bring these files and folders up to date, and watch them. Returns what was read anew, with no digests."""
        if not (new_tops := {top for top in tops if not self._is_watched(top)}):
            return {}
        found = self._scan(tops)
        stale = [path for path in self._differing(tops, found) if not (self.watched and self._is_watched(path))]
        statuses = {path: found.statuses.get(path) or status_of(path) for path in stale}
        size_before, now = self.pack.size, time.time_ns()
        try:
            with self.pack.errors_explained():
                fresh = {
                    path: self._copy(
                        path, statuses[path], found, now, may_read=self.pack.size < size_before + MOST_BYTES
                    )
                    for path in sorted(stale, key=lambda path: getattr(statuses[path], "st_size", 0))
                }
            self.pack.add_record(entries=fresh, watched=list(new_tops))
        except BaseException:
            self.pack.cut_back(size_before)
            raise
        self._take(fresh)
        self.watched |= new_tops
        return {path: State(*entry[:3]) for path, entry in fresh.items()}

    def changes(self, within: Collection[str] | None = None) -> list[Change]:
        """Since each path was first watched."""
        tops = self.watched if within is None else set(filter(self._is_watched, within))
        tops = {top for top in tops if top in self.watch.protected.installed or not self._is_below(top, tops)}
        found, changes = self._scan(tops), []
        for path in sorted(self._differing(tops, found)):
            before = self._state(path)
            after = state_like(path, State("left out") if path in found.left_out else before)
            if after != before and (path in self.watched or not is_within(path, self.watch.skipped)):
                changes.append(Change(path, before, after))
        return changes

    def content(self, digest: str) -> bytes | None:
        """Of a file that `changes` has listed."""
        entry = self._by_digest.get(digest)
        return self.pack.content(entry.start, entry.size) if entry else None

    def stop_watching(self, changes: Collection[Change]) -> None:
        """The copies of what changed are out of date, and the run has those that it needs."""
        gone = dict.fromkeys((change.path for change in changes), _NO_ENTRY)
        self._take(gone)
        self._by_digest.clear()
        if gone and self.pack.size > 2 * sum(entry.size for entry in self._entries.values()):
            self.pack.clear()
            self._entries.clear()
        else:
            self.pack.add_record(entries=gone)
        self.watched = set()

    def too_large(self, top: str) -> dict[str, os.stat_result]:
        """The files there that no copy would be kept of."""
        return {path: each for path, each in self._scan([top]).statuses.items() if each.st_size > LARGEST_COPY}

    def is_new(self, path: str) -> bool:
        """Whether it has been made since it was first watched."""
        return self._is_watched(path) and path not in self._entries

    def close(self) -> None:
        self._scanner.close()
        self.pack.close()

    def remove(self) -> None:
        self.close()
        self.pack.remove()

    def _copy(self, path: str, status: os.stat_result | None, found: Found, now: int, *, may_read: bool) -> _Entry:
        if self.is_cancelled:
            raise CannotKeep("the run was stopped")
        if status is None:
            return _NO_ENTRY
        if path in found.left_out:
            return _Entry(*left_out(status), _UNSURE)
        installed = self.watch.protected.installed
        is_wanted = may_read and not is_bytecode(path) and not (installed and is_within(path, installed))
        state, content = read_path(path, status, may_read=is_wanted)
        # A file that changed within the clock's last tick can change again and keep its time.
        tick = _CLOCK_TICK if status.st_ctime_ns % 10**9 else _COARSE_CLOCK_TICK
        changed_at = status.st_ctime_ns if now - status.st_ctime_ns > tick else _UNSURE
        if content is None:
            return _Entry(*state, changed_at)
        return _Entry(*state, changed_at, self.pack.add_content(content), len(content))

    def _state(self, path: str) -> State:
        if (entry := self._entries.get(path)) is None:
            return ABSENT
        if entry.start == _NO_COPY:
            return State(*entry[:3])
        self._by_digest[digest := digest_of(self.pack.content(entry.start, entry.size))] = entry
        return State(entry.kind, entry.mode, digest)

    def _differing(self, tops: Collection[str], found: Found) -> set[str]:
        """What is new, gone or touched since it was read."""
        known, statuses = self._entries, found.statuses
        paths = {
            path for path, status in statuses.items() if known.get(path, _NO_ENTRY).changed_at != status.st_ctime_ns
        }
        if any(known.get(top, _NO_ENTRY).kind == "folder" for top in tops):
            paths |= {path for path in known.keys() - statuses.keys() if is_within(path, tops)}
        else:
            paths |= {top for top in tops if top in known and top not in statuses}
        return set(map(wal.database_of, paths))

    def _scan(self, tops: Collection[str]) -> Found:
        return self._scanner.scan(tops, set(self.watch.skipped), self.watch.roots)

    def _take(self, entries: dict[str, _Entry]) -> None:
        self._entries |= entries
        for path in [path for path, entry in entries.items() if entry.kind == "absent"]:
            del self._entries[path]

    def _is_watched(self, path: str) -> bool:
        return is_within(path, self.watched)

    def _is_below(self, path: str, tops: Collection[str]) -> bool:
        """So that a scan of the others meets it."""
        parent = os.path.dirname(path)
        return (
            self._entries.get(parent, _NO_ENTRY).kind == "folder"
            and is_within(parent, tops)
            and path not in self.watch.skipped
        )
