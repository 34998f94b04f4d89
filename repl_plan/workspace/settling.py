"""After a cell: putting back what is protected, and recording the rest as the run's changes."""

import fcntl
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from repl_plan.kernel.protocol import SIGN_OF_LIFE
from repl_plan.workspace import git
from repl_plan.workspace.log import ChangeLog
from repl_plan.workspace.pack import SNAPSHOT, CannotKeep
from repl_plan.workspace.protection import Protected
from repl_plan.workspace.restoring import Aside
from repl_plan.workspace.snapshot import Snapshot, Watch
from repl_plan.workspace.states import Change, is_bytecode, status_of


@dataclass(frozen=True)
class Settled:
    changes: list[Change]
    put_back: list[str]
    with_mask: list[str]
    """Files into which the mask of a secret was written."""


def put_back(snapshot: Snapshot, changes: Collection[Change]) -> list[str]:
    aside = Aside(snapshot.run_folder, "refused", snapshot.watch.folder)
    return snapshot.watch.protected.put_back(list(changes), snapshot.content, aside)


def settle(snapshot: Snapshot, last_sign_of_life: int | None = None) -> Settled:
    """A file that is newer than that sign has been changed by somebody else since."""
    touched, watch, with_mask = snapshot.changes(), snapshot.watch, []
    later = {each.path for each in touched if last_sign_of_life and _changed_at(each.path) > last_sign_of_life}
    refused = put_back(snapshot, [each for each in touched if each.path not in later])
    changes = [each for each in (snapshot.changes() if refused else touched) if _is_recorded(each)]
    if changes:
        with closing(ChangeLog(snapshot.run_folder)) as log:
            log.add(changes, watch.folder, watch.step, snapshot.content, later)
            with_mask = [each.path for each in changes if log.has_gained_mask(each)]
    snapshot.stop_watching(touched)
    return Settled(changes, refused, with_mask)


@contextmanager
def recording(run_folder: Path, working_folder: str, path: Path) -> Iterator[None]:
    """Around our own write of one file, which then is a change of that run like any other."""
    with holding(run_folder):
        snapshot = Snapshot(run_folder)
        try:
            snapshot.begin(Watch(working_folder, [], 0, Protected([], [], []), []))
            if any(state.is_stamped for state in snapshot.add([str(path)]).values()):
                raise CannotKeep(f"cannot write {path}: it is unreadable or too large, so no copy can be kept")
            yield
        finally:
            if snapshot.watched:
                settle(snapshot)
            snapshot.remove()


def settle_after_kill(run_folder: Path, *, is_session_over: bool = False) -> None:
    """If a cell was changing files when the run was killed. The watchdog does it at once, unless it is killed too."""
    if not (run_folder / SNAPSHOT).exists():
        return
    with holding(run_folder):
        if not (run_folder / SNAPSHOT).exists():
            return
        with closing(Snapshot(run_folder)) as snapshot:
            if snapshot.watched:
                settle(snapshot, (run_folder / SIGN_OF_LIFE).stat().st_mtime_ns)
            elif not is_session_over:  # A session may still be using it.
                return
            snapshot.remove()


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
