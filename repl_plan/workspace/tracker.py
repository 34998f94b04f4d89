"""Following a session's cells: a copy before each write, and the list of what changed after each cell of `main`."""

import asyncio
import os
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil

from repl_plan import events
from repl_plan._util.credentials import holds_credentials, secrets_in
from repl_plan._util.folders import is_within
from repl_plan.errors import ReplPlanError
from repl_plan.kernel.client import Kernel
from repl_plan.kernel.protocol import SIGN_OF_LIFE, NeedsMark
from repl_plan.runtime.workspace import Workspace
from repl_plan.workspace.database import CannotKeep
from repl_plan.workspace.log import listed_changes, name_in
from repl_plan.workspace.protection import Protected
from repl_plan.workspace.reach import Reach
from repl_plan.workspace.settling import Watch, holding, put_back, settle
from repl_plan.workspace.snapshot import MOST_BYTES, Snapshot
from repl_plan.workspace.states import LARGEST_COPY, State, is_bytecode, status_of
from repl_plan.workspace.wording import some_of

_SQLITE_FILES = ("-wal", "-shm", "-journal")
_SECONDS_BETWEEN_SIGNS = 0.2
_LARGEST_FILE_OF_SECRETS = 100_000
_TOO_LARGE = f"{LARGEST_COPY // 1024**2} MiB"


class Tracker(Workspace):
    def __init__(self, reach: Reach, kernel: Kernel) -> None:
        self._reach = reach
        self._kernel = kernel
        self._snapshot: Snapshot | None = None
        self._watch: Watch | None = None
        """While a cell of `main` has begun to change files."""
        self._while_watching = ExitStack()
        self._has_process = False
        self._paused: list[psutil.Process] = []
        self._still_open: set[str] = set()
        self._step = 0
        self._turn = threading.Lock()
        """Copying takes place in another thread, which goes on for a moment when its run is cancelled."""

    def begin_run(self, run_folder: Path, inputs: Iterable[str], emit: events.Listener) -> None:
        self._run_folder, self._inputs, self._emit = run_folder, set(inputs), emit
        self._uncopied: set[str] = set()

    async def end_run(self) -> None:
        await self.after_cell()
        if self._reach.has_network:  # A server is of use between two tasks.
            _signal(self._paused, psutil.Process.resume)

    def close(self) -> None:
        if self._snapshot and not self._snapshot.watched:  # Else its changes could not be recorded, and wait there.
            self._snapshot.remove()

    def changes(self) -> list[dict[str, str]]:
        return listed_changes(self._run_folder)

    async def before_cell(self, step: int) -> str | None:
        self._step = step
        # These change files with no audit event.
        if self._paused or self._reach.has_c_code:
            refusal = await self._keep(None)
        else:
            refusal = await self._keep(self._still_open) if self._still_open else None
        if not refusal:
            _signal(self._paused, psutil.Process.resume)
            self._paused = []
        return refusal

    async def before_effect(self, effect: NeedsMark) -> str | None:
        if effect.kind != "write":
            return await self._keep(None) if effect.kind == "process" else None
        status = status_of(path := effect.path)
        has_other_names = status is not None and status.st_nlink > 1 and not os.path.isdir(path)
        paths = [path, *(path + suffix for suffix in _SQLITE_FILES)]
        return await self._keep(paths, written=path) or (await self._keep(None) if has_other_names else None)

    async def before_tool(self) -> None:
        """A tool may load a module or run git, so what a process did to those cannot wait for the cell's end."""
        if self._snapshot and self._watch and self._has_process:
            watch, git = self._watch, f"{self._watch.folder}/.git"
            with self._turn:
                changes = self._snapshot.changes((), [*watch.protected.files, f"{git}/hooks", f"{git}/config"])
                self._tell_put_back(watch, put_back(self._snapshot, watch, changes))

    async def after_cell(self) -> None:
        if not (self._snapshot and (watch := self._watch)):
            return
        if self._has_process:  # So that files change only while a cell runs.
            self._paused = self._kernel.other_processes()
            _signal(self._paused, psutil.Process.suspend)
        self._still_open = {path for path in self._kernel.open_files() if is_within(path, self._snapshot.watched)}
        if self._kernel.is_idle:
            await self._kernel.flush() if self._still_open else None
            await self._kernel.forget_marks()
        with self._turn, self._while_watching:
            self._watch, self._has_process = None, False
            settled = settle(self._snapshot, watch)
        if inputs := [
            each.path for each in settled.changes if self._is_input(each.path) and each.before.kind == "file"
        ]:
            names = some_of([name_in(watch.folder, path) for path in inputs])
            self._warn(f"the run changed or deleted its input {names}; an undo brings it back")
        self._tell_put_back(watch, settled.put_back)

    async def _keep(self, paths: Iterable[str] | None, written: str | None = None) -> str | None:
        """Copy these paths, or with None all that cells may write. Returns why the effect must not happen."""
        try:
            snapshot, watch = self._begin_watching()
            if refusal := written and self._refusal(written, snapshot, watch):
                return self._warn(refusal)
            self._has_process |= paths is None
            tops = [*self._reach.roots, *watch.protected.installed] if paths is None else list(paths)
            snapshot.is_cancelled = False
            fresh = await asyncio.to_thread(self._copy, snapshot, tops, watch)
        except CannotKeep as error:
            return self._warn(f"{error}, so nothing was allowed to change")
        except asyncio.CancelledError:
            snapshot.is_cancelled = True
            raise
        self._take_note(fresh, snapshot, watch)
        return None

    def _copy(self, snapshot: Snapshot, tops: Sequence[str], watch: Watch) -> dict[str, State]:
        with self._turn:
            return snapshot.watch(tops, skipped=set(watch.skipped), uncopied=watch.protected.installed)

    def _begin_watching(self) -> tuple[Snapshot, Watch]:
        if self._snapshot and self._watch:
            return self._snapshot, self._watch
        reach, folder = self._reach, self._run_folder
        if self._snapshot and self._snapshot.watched:
            raise CannotKeep("the changes of an earlier cell could not be recorded")
        with ExitStack() as stack:
            try:
                stack.enter_context(holding(folder))
                if self._snapshot and self._snapshot.db.path.parent != folder:
                    self._snapshot.move_to(folder)
            except OSError as error:
                raise CannotKeep(f"cannot keep copies in {folder}: {error.strerror}") from None
            snapshot = self._snapshot = self._snapshot or Snapshot(folder)
            watch = Watch(
                reach.folder, self._step, Protected.find(reach.folder, reach.roots, reach.host_files), reach.own_files()
            )
            snapshot.db.set_fact("roots", reach.roots)
            watch.store(snapshot)
            stack.callback(asyncio.create_task(_give_signs_of_life(folder)).cancel)
            self._kernel.tell_watchdog(folder)
            self._while_watching, self._watch = stack.pop_all(), watch
        return snapshot, watch

    def _refusal(self, path: str, snapshot: Snapshot, watch: Watch) -> str | None:
        name = name_in(watch.folder, path)
        if is_within(path, self._reach.private):
            return f"cells cannot change {name}, which is repl-plan's own"
        if reason := watch.protected.reason(path):
            return f"cells cannot change {name}, which is {reason}"
        for large in snapshot.too_large(path):
            if large not in self._reach.named and not snapshot.is_new(large) and large not in self._made():
                name = name_in(watch.folder, large)
                return f"{name} is over {_TOO_LARGE}, so a change could not be undone; --allow-write {name} allows it"
        return None

    def _made(self) -> set[str]:
        """What this run's earlier cells created needs no copy."""
        made = (each["path"] for each in self.changes() if each["change"] == "created")
        return {os.path.normpath(os.path.join(self._reach.folder, path)) for path in made}

    def _take_note(self, fresh: dict[str, State], snapshot: Snapshot, watch: Watch) -> None:
        uncopied = [
            path
            for path, state in fresh.items()
            if state.is_stamped
            and state.kind == "file"
            and not (is_bytecode(path) or watch.protected.is_environment(path))
        ]
        if uncopied:
            names = some_of([name_in(watch.folder, path) for path in uncopied])
            limits = f"{_TOO_LARGE} a file and {MOST_BYTES // 1024**3} GiB in all"
            self._warn(f"a change to {names} cannot be undone, since copies are limited to readable files, {limits}")
        for path in filter(holds_credentials, fresh):
            if len(content := snapshot.db.content(fresh[path].content) or b"") <= _LARGEST_FILE_OF_SECRETS:
                self._kernel.secrets |= secrets_in(content.decode(errors="replace"))

    def _is_input(self, path: str) -> bool:
        return is_within(path, self._inputs)

    def _tell_put_back(self, watch: Watch, paths: Sequence[str]) -> None:
        if environment := [name_in(watch.folder, path) for path in paths if watch.protected.is_environment(path)]:
            raise ReplPlanError(
                f"a cell changed the environment that repl-plan runs from ({some_of(environment)}). What it added was "
                "taken away, but an installed file cannot be put back: install again if one was changed"
            )
        if paths:
            names = some_of([name_in(watch.folder, path) for path in paths])
            self._warn(f"a cell's change to {names} was put back, since it would run outside the sandbox")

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
