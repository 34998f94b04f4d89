"""Removing every trace of a run."""

from contextlib import ExitStack, suppress
from pathlib import Path

from repl_plan import events
from repl_plan._util import folders
from repl_plan.errors import ReplPlanError
from repl_plan.journal.files import JournalError
from repl_plan.journal.quotes import erase_quotes
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.runs import is_running, remove_run
from repl_plan.pool.database import PoolError
from repl_plan.pool.store import Store
from repl_plan.prompt.history import Call


def erase_run(folder: Path, pool: str | None = None) -> tuple[str | None, int]:
    """Its journal goes last: while that is there, a failed attempt can be repeated.

    Returns as `remove_run`, and how many corrections of the run's answers went with it.
    """
    if is_running(folder):
        raise ReplPlanError(f"run {folder.name} is still running")
    pools = {pool, str(folders.default_pool())}
    with suppress(JournalError):  # A damaged run must be removable too.
        for event in JournalReader(folder).read():
            if isinstance(event, events.RunStarted | events.RunResumed):
                pools.add(event.settings["pool"])
    with ExitStack() as stack:
        stores = [stack.enter_context(Store(folders.absolute(path), create=False)) for path in pools if path]
        calls: list[Call] = []
        for store in stores:
            with suppress(PoolError):  # And so must a damaged entry.
                calls = recording.calls if (recording := store.get(folder.name)) else calls
        erase_quotes(folder.name, calls)
        corrections = sum(store.erase(folder.name) for store in stores)
    return remove_run(folder), corrections
