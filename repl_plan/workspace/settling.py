"""After a cell: putting back what is protected, and recording the rest as the run's changes."""

import fcntl
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from repl_plan.kernel.protocol import SIGN_OF_LIFE
from repl_plan.workspace import git
from repl_plan.workspace.database import CannotKeep
from repl_plan.workspace.log import ChangeLog
from repl_plan.workspace.protection import Protected
from repl_plan.workspace.restoring import Aside
from repl_plan.workspace.snapshot import SNAPSHOT, Snapshot
from repl_plan.workspace.states import Change, is_bytecode, status_of


@dataclass(frozen=True)
class Watch:
    """What it takes to settle a cell's changes. The snapshot holds it too, for whoever does so after a kill."""

    folder: str
    step: int
    protected: Protected
    skipped: list[str]
    """The host's own files."""

    def store(self, snapshot: Snapshot) -> None:
        snapshot.db.set_fact("watch", asdict(self))

    @classmethod
    def stored(cls, snapshot: Snapshot) -> "Watch":
        fields = snapshot.db.fact("watch")
        return cls(**fields | {"protected": Protected(**fields["protected"])})


@dataclass(frozen=True)
class Settled:
    changes: list[Change] = field(default_factory=list)
    put_back: list[str] = field(default_factory=list)


def put_back(snapshot: Snapshot, watch: Watch, changes: Collection[Change]) -> list[str]:
    aside = Aside(snapshot.db.path.parent, "refused", watch.folder)
    return watch.protected.put_back(list(changes), snapshot.db.content, aside)


def settle(snapshot: Snapshot, watch: Watch, last_sign_of_life: int | None = None) -> Settled:
    """A file that is newer than that sign has been changed by somebody else since."""
    skipped = set(watch.skipped)
    touched = snapshot.changes(skipped)
    later = {each.path for each in touched if last_sign_of_life and _changed_at(each.path) > last_sign_of_life}
    refused = put_back(snapshot, watch, [each for each in touched if each.path not in later])
    changes = [each for each in (snapshot.changes(skipped) if refused else touched) if _is_recorded(each)]
    if changes:
        with closing(ChangeLog(snapshot.db.path.parent)) as log:
            log.add(changes, watch.folder, watch.step, snapshot.db.content, later)
    snapshot.stop_watching(touched)
    return Settled(changes, refused)


@contextmanager
def recording(run_folder: Path, working_folder: str, path: Path) -> Iterator[None]:
    """Around our own write of one file, which then is a change of that run like any other."""
    with holding(run_folder):
        snapshot, watch = Snapshot(run_folder), Watch(working_folder, 0, Protected([], [], []), [])
        try:
            watch.store(snapshot)
            if any(state.is_stamped for state in snapshot.watch([str(path)], skipped=(), uncopied=()).values()):
                raise CannotKeep(
                    f"cannot write {path}: no copy could be kept of it, since it is unreadable or too large"
                )
            yield
        finally:
            settle(snapshot, watch)
            snapshot.remove()


def settle_after_kill(run_folder: Path, *, is_session_over: bool = False) -> None:
    """If a cell was changing files when the run was killed. The watchdog does it at once, unless it is killed too."""
    if not (run_folder / SNAPSHOT).exists():
        return
    with holding(run_folder):
        if not (run_folder / SNAPSHOT).exists():
            return
        snapshot = Snapshot(run_folder)
        try:
            if snapshot.watched or is_session_over:  # Else a session may still be using it.
                settle(snapshot, Watch.stored(snapshot), (run_folder / SIGN_OF_LIFE).stat().st_mtime_ns)
                snapshot.remove()
        finally:
            snapshot.db.close()


@contextmanager
def holding(run_folder: Path) -> Iterator[None]:
    """One process at a time watches, settles or undoes a run's changes."""
    with (run_folder / SIGN_OF_LIFE).open("ab") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)  # A fork may hold the file open.


def _changed_at(path: str) -> int:
    return status.st_ctime_ns if (status := status_of(path)) else 0


def _is_recorded(change: Change) -> bool:
    """An undo never deletes git's objects, so that no commit is lost."""
    return not (is_bytecode(change.path) or (change.before.kind == "absent" and git.is_object(change.path)))
