"""Removing every trace of a run."""

from contextlib import suppress
from pathlib import Path

from repl_plan import events
from repl_plan._util import folders
from repl_plan.errors import ReplPlanError
from repl_plan.journal.files import JournalError
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.runs import is_running, remove_run
from repl_plan.pool.store import Store


def erase_run(folder: Path, pool: str | None = None) -> str | None:
    """The pools first: while the journal is there, a failed attempt can be repeated. Returns as `remove_run`."""
    if is_running(folder):
        raise ReplPlanError(f"run {folder.name} is still running")
    pools = {pool, str(folders.default_pool())}
    with suppress(JournalError):  # A damaged run must be removable too.
        for event in JournalReader(folder).read():
            if isinstance(event, events.RunStarted | events.RunResumed):
                pools.add(event.settings["pool"])
    for path in filter(None, pools):
        with Store(folders.absolute(path), create=False) as store:
            store.erase(folder.name)
    return remove_run(folder)
