"""Following a session's cells: a copy before each write, and the list of what changed after each cell of `main`."""

import asyncio
import os
import threading
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from repl_plan import events
from repl_plan._util.credentials import MASK
from repl_plan._util.folders import is_within
from repl_plan.errors import ReplPlanError
from repl_plan.kernel.client import Kernel
from repl_plan.kernel.protocol import SIGN_OF_LIFE, NeedsMark
from repl_plan.runtime.workspace import Workspace
from repl_plan.workspace import wal
from repl_plan.workspace.known_secrets import files_in, secrets_of
from repl_plan.workspace.log import listed_changes, name_in
from repl_plan.workspace.pack import CannotKeep
from repl_plan.workspace.protection import Protected
from repl_plan.workspace.reach import Reach
from repl_plan.workspace.settling import holding, put_back, settle
from repl_plan.workspace.snapshot import MOST_BYTES, Snapshot, Watch
from repl_plan.workspace.states import LARGEST_COPY, State, is_bytecode, status_of
from repl_plan.workspace.wording import some_of

_SECONDS_BETWEEN_SIGNS = 0.2
_TOO_LARGE = f"{LARGEST_COPY // 1024**2} MiB"


class Tracker(Workspace):
    def __init__(self, reach: Reach, kernel: Kernel) -> None:
        self._reach = reach
        self._kernel = kernel
        self._snapshot: Snapshot | None = None
        self._watching: ExitStack | None = None
        """While a cell of `main` has begun to change files."""
        self._has_process = self._has_had_process = False
        self._paused: list[psutil.Process] = []
        self._still_open: set[str] = set()
        self._users_large_files: set[int] = set()
        """By their inodes, which a rename keeps."""
        self._step = 0
        self._turn = threading.Lock()
        """Copying takes place in another thread, which goes on for a moment when its run is cancelled."""
        kernel.secrets |= secrets_of([*reach.readable, *files_in([reach.folder], is_deep=False)])

    def begin_run(self, run_folder: Path, inputs: Iterable[str], emit: events.Listener) -> None:
        self._run_folder, self._inputs, self._emit = run_folder, set(inputs), emit

    async def end_run(self) -> None:
        await self.after_cell()
        if self._reach.has_network:  # A server is of use between two tasks.
            _signal(self._paused, psutil.Process.resume)

    def close(self) -> None:
        if self._snapshot and self._snapshot.watched:  # Its changes could not be recorded, and wait there.
            self._snapshot.close()
        elif self._snapshot:
            self._snapshot.remove()

    def changes(self) -> list[dict[str, str]]:
        return listed_changes(self._run_folder)

    async def before_cell(self, step: int) -> str | None:
        self._step = step
        # These change files with no audit event.
        if self._paused or self._reach.has_c_code:
            refusal = await self._keep_all()
        else:
            refusal = await self._keep(self._still_open) if self._still_open else None
        if not refusal:
            _signal(self._paused, psutil.Process.resume)
            self._paused = []
        return refusal

    async def before_effect(self, effect: NeedsMark) -> str | None:
        if effect.kind != "write":
            return await self._keep_all() if effect.kind == "process" else None
        status = status_of(path := effect.path)
        has_other_names = status is not None and status.st_nlink > 1 and not os.path.isdir(path)
        refusal = await self._keep([path, *(path + suffix for suffix in (*wal.SUFFIXES, "-journal"))], effect)
        return refusal or (await self._keep_all() if has_other_names else None)

    async def before_tool(self) -> None:
        """A tool may load a module or run git, so what a process did to those cannot wait for the cell's end."""
        if self._snapshot and self._has_process:
            git = f"{self._reach.folder}/.git"
            with self._turn:
                changes = self._snapshot.changes(
                    [*self._snapshot.watch.protected.files, f"{git}/hooks", f"{git}/config"]
                )
                self._tell_put_back(self._snapshot.watch, put_back(self._snapshot, changes))

    async def after_cell(self) -> None:
        if not (self._snapshot and self._watching):
            return
        if self._has_process:  # So that files change only while a cell runs.
            self._paused = self._kernel.other_processes()
            _signal(self._paused, psutil.Process.suspend)
        self._still_open = {path for path in self._kernel.open_files() if is_within(path, self._snapshot.watched)}
        if self._kernel.is_idle:
            if self._still_open:
                await self._kernel.flush()
            await self._kernel.forget_marks()
        with self._turn, self._watching:
            self._watching, self._has_process = None, False
            settled = settle(self._snapshot)
        lost = [each.path for each in settled.changes if each.before.kind == "file"]
        if inputs := [path for path in lost if is_within(path, self._inputs)]:
            self._warn(f"the run changed or deleted its input {self._names(inputs)}; an undo brings it back")
        if settled.with_mask:
            self._warn(f"a cell wrote {MASK} into {self._names(settled.with_mask)}, perhaps in place of a real value")
        self._tell_put_back(self._snapshot.watch, settled.put_back)

    async def _keep_all(self) -> str | None:
        if not self._has_had_process:  # Unlike Python, it can read any file of credentials in the folders.
            self._kernel.secrets |= secrets_of(files_in(self._reach.readable, is_deep=True))
        self._has_had_process = True
        refusal = await self._keep(None)
        self._has_process |= refusal is None
        return refusal

    async def _keep(self, paths: Collection[str] | None, write: NeedsMark | None = None) -> str | None:
        """Copy these paths, or with None all that cells may write. Returns why the effect must not happen."""
        try:
            snapshot = self._begin_watching()
            if refusal := write and self._refusal(write, snapshot):
                return self._warn(refusal)
            snapshot.is_cancelled = False
            tops = [*self._reach.roots, *snapshot.watch.protected.installed] if paths is None else paths
            fresh = await asyncio.to_thread(self._copy, snapshot, tops)
        except CannotKeep as error:
            return self._warn(f"{error}, so nothing was allowed to change")
        except asyncio.CancelledError:
            snapshot.is_cancelled = True
            raise
        if not (write and write.keeps_content):
            self._tell_uncopied(fresh, snapshot.watch)
        if paths is None:
            self._kernel.secrets |= secrets_of(fresh)
        return None

    def _copy(self, snapshot: Snapshot, tops: Collection[str]) -> dict[str, State]:
        with self._turn:
            return snapshot.add(tops)

    def _begin_watching(self) -> Snapshot:
        if self._snapshot and self._watching:
            return self._snapshot
        if self._snapshot and self._snapshot.watched:
            raise CannotKeep("the changes of an earlier cell could not be recorded")
        reach, folder = self._reach, self._run_folder
        with ExitStack() as stack:
            try:
                stack.enter_context(holding(folder))
                snapshot = self._snapshot = self._snapshot_in(folder)
            except OSError as error:
                raise CannotKeep(f"cannot keep copies in {folder}: {error.strerror}") from None
            protected = Protected.find(reach.folder, reach.roots, reach.host_files)
            snapshot.begin(Watch(reach.folder, reach.roots, self._step, protected, reach.own_files()))
            stack.callback(asyncio.create_task(_give_signs_of_life(folder)).cancel)
            self._kernel.tell_watchdog(folder)
            self._watching = stack.pop_all()
        return snapshot

    def _snapshot_in(self, run_folder: Path) -> Snapshot:
        """The session's, which moves on from run to run."""
        if self._snapshot and self._snapshot.pack.folder.exists():
            self._snapshot.pack.move_to(run_folder)
            return self._snapshot
        if self._snapshot:  # Its run was removed.
            self._snapshot.close()
        return Snapshot(run_folder)

    def _refusal(self, write: NeedsMark, snapshot: Snapshot) -> str | None:
        name = self._names([write.path])
        if is_within(write.path, self._reach.private):
            return f"cells cannot change {name}, which is repl-plan's own"
        if reason := snapshot.watch.protected.reason(write.path):
            return f"cells cannot change {name}, which is {reason}"
        for path, status in snapshot.too_large(write.path).items():
            if not (path in self._reach.named or snapshot.is_new(path) or self._was_made(path)):
                self._users_large_files.add(status.st_ino)
            if status.st_ino in self._users_large_files and not write.keeps_content:
                name = self._names([path])
                return f"{name} is over {_TOO_LARGE}, so a change could not be undone; --allow-write {name} allows it"
        return None

    def _was_made(self, path: str) -> bool:
        """By one of this run's earlier cells."""
        return {"path": self._names([path]), "change": "created"} in self.changes()

    def _tell_uncopied(self, fresh: dict[str, State], watch: Watch) -> None:
        stamped = (path for path, state in fresh.items() if state.kind == "file" and state.is_stamped)
        if uncopied := [path for path in stamped if not (is_bytecode(path) or watch.protected.is_environment(path))]:
            limits = f"readable files, {_TOO_LARGE} a file and {MOST_BYTES // 1024**3} GiB in all"
            self._warn(f"a change to {self._names(uncopied)} cannot be undone, since copies are limited to {limits}")

    def _tell_put_back(self, watch: Watch, paths: Sequence[str]) -> None:
        if environment := list(filter(watch.protected.is_environment, paths)):
            raise ReplPlanError(
                f"a cell changed the environment that repl-plan runs from ({self._names(environment)}). What it added "
                "was taken away, but an installed file cannot be put back: install again if one was changed"
            )
        if paths:
            self._warn(f"a cell's change to {self._names(paths)} was put back, since it would run outside the sandbox")

    def _names(self, paths: Iterable[str]) -> str:
        return some_of([name_in(self._reach.folder, path) for path in paths])

    def _warn(self, text: str) -> str:
        self._emit(events.Notice(text=text, is_warning=True))
        return text


async def _give_signs_of_life(run_folder: Path) -> None:
    """For a kill that takes the watchdog too."""
    while True:
        with suppress(OSError):
            os.utime(run_folder / SIGN_OF_LIFE)
        await asyncio.sleep(_SECONDS_BETWEEN_SIGNS)


def _signal(processes: Iterable[psutil.Process], send: Callable[[psutil.Process], None]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            send(process)
