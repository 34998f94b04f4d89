"""Finding runs, and summing them up without reading whole journals."""

import fcntl
import json
import mmap
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from repl_plan._util import folders
from repl_plan.errors import UsageError
from repl_plan.journal.files import JournalError
from repl_plan.journal.reader import JOURNAL, kept_folder, read_header
from repl_plan.prompt.history import COMMAND_MARK

_COST_OF_A_REPLY = re.compile(rb'"cost": (null|[\d.e+-]+)\}\n')


@dataclass(frozen=True)
class RunSummary:
    run: str
    status: str
    """A result's status, or `running`, `killed` or `unreadable`."""
    task: str
    time: str = ""
    domain: str = ""
    model: str | None = None
    cost: float | None = None
    """Of all its invocations."""

    @property
    def is_command(self) -> bool:
        return self.task.startswith(COMMAND_MARK)


@dataclass(frozen=True)
class Conversation:
    """A run that no other continues, with those that lead to it. Most are a single run."""

    turns: list[RunSummary]
    """In their order."""

    @property
    def summary(self) -> RunSummary:
        """The latest turn's, with the first task and the cost of all. A `!command` that ended sets no status."""
        costs = [turn.cost for turn in self.turns if turn.cost is not None]
        cost = round(sum(costs), 12) if len(costs) == len(self.turns) else None
        count = f"({len(self.turns):,} turns) " if len(self.turns) > 1 else ""
        tasks, latest = [turn for turn in self.turns if not turn.is_command] or self.turns, self.turns[-1]
        status = tasks[-1].status if latest.status in ("finished", "failed") else latest.status
        return replace(latest, status=status, task=count + tasks[0].task, cost=cost)


def is_run(prefix: str) -> bool:
    return any(folder.name.startswith(prefix) for folder in _run_folders())


def find_run(prefix: str) -> Path:
    matches = [folder for folder in _run_folders() if prefix and folder.name.startswith(prefix)]
    if not matches:
        raise UsageError(f"no run {prefix!r}; `repl-plan runs` lists them")
    if len(matches) > 1:
        raise UsageError(f"{prefix!r} fits {len(matches)} runs, such as {matches[0].name} and {matches[1].name}")
    return matches[0]


def list_runs() -> list[RunSummary]:
    """The newest first."""
    return sorted(map(_summary, _run_folders()), key=lambda summary: summary.time, reverse=True)


def list_conversations() -> list[Conversation]:
    """The one with the newest turn first."""
    runs, parents = {each.run: each for each in list_runs()}, _parents(folders.home() / "runs")
    continued: set[str] = set()
    chains = []
    for run in runs:
        if run not in continued:
            chains.append(chain := [each for each in _lineage(run, parents) if each in runs])
            continued.update(chain[:-1])
    return [Conversation([runs[run] for run in chain]) for chain in chains if chain[-1] not in continued]


def own_turns(run: str) -> list[Path]:
    """The turns of that run's conversation, the latest first, without those that another branch of it still has."""
    conversations = list_conversations()
    others = [each for each in conversations if all(turn.run != run for turn in each.turns)]
    kept = {turn.run for each in others for turn in each.turns}
    turns = dict.fromkeys(turn.run for each in conversations for turn in reversed(each.turns))
    return [folders.run_folder(each) for each in turns if each not in kept]


def last_conversation(working_folder: Path) -> Path:
    """The latest run there that a person gave a model. A fork is outside its conversation."""
    times = {}
    for folder in _run_folders():
        with suppress(JournalError):
            header = read_header(folder)
            is_fork = header.parent and header.parent_bytes is None
            is_other = header.is_shared or header.is_served or header.procedure or header.recipe or is_fork
            if header.folder == str(working_folder) and header.model and header.observation is None and not is_other:
                times[folder] = header.time
    if not times:
        raise UsageError(f"there is no conversation in {working_folder} yet; `repl-plan chat` starts one")
    return max(times, key=lambda folder: times[folder])


def model_of(run: str) -> str | None:
    try:
        return read_header(folders.run_folder(run)).model
    except JournalError:  # The user may have removed it.
        return None


def is_running(folder: Path) -> bool:
    with (folder / JOURNAL).open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def remove_run(folder: Path) -> str | None:
    """While another run continues it, it is only unlisted, and that run's id is returned."""
    folder = folder.rename(kept_folder(folder))
    followers = _parents(folder.parent)
    needed = {}
    for listed in _run_folders():
        run: str | None = listed.name
        while (run := followers.get(run or "")) and run not in needed:
            needed[run] = listed.name
    for kept in folder.parent.glob(".*/"):
        if kept.name[1:] not in needed:
            shutil.rmtree(kept)
    return needed.get(folder.name[1:])


def latest_follow_up(folder: Path) -> str | None:
    """Of the finished tasks that continue this one, also by way of others."""
    parents, later = _parents(folder.parent), {folder.name}
    while more := {run for run, parent in parents.items() if parent in later} - later:
        later |= more
    summaries = [_summary(each) for each in _run_folders() if each.name in later - {folder.name}]
    finished = {each.run: each.time for each in summaries if each.status == "finished" and not each.is_command}
    ends = finished.keys() - {parents[run] for run in finished}
    return max(ends, key=lambda run: finished[run], default=None)


def _parents(runs: Path) -> dict[str, str | None]:
    """For each follow-up, listed or not, the run that it continues."""
    parents = {}
    for journal in runs.glob(f"*/{JOURNAL}"):
        with suppress(JournalError):
            if (header := read_header(journal.parent)).parent_bytes is not None:
                parents[header.run] = header.parent
    return parents


def _lineage(run: str, parents: Mapping[str, str | None]) -> list[str]:
    """The runs that lead to this one, listed or not, and then itself."""
    found = {run: None}
    while (parent := parents.get(run)) and parent not in found:
        found[run := parent] = None
    return list(reversed(found))


def _run_folders() -> list[Path]:
    return sorted(journal.parent for journal in folders.home().glob(f"runs/[!.]*/{JOURNAL}"))


def _summary(folder: Path) -> RunSummary:
    try:
        header = read_header(folder)
    except JournalError as error:
        return RunSummary(folder.name, "unreadable", str(error))
    with (folder / JOURNAL).open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        status = "running" if is_running(folder) else _status(data[data.rfind(b"\n", 0, len(data) - 1) + 1 :])
        costs = _COST_OF_A_REPLY.findall(data)
        is_known = b"null" not in costs and (costs or data.find(b'\n{"type": "Replied"') < 0)
    cost = round(sum(map(float, costs)), 12) if is_known else None
    return RunSummary(folder.name, status, header.task, header.time, header.domain, header.model, cost)


def _status(last_line: bytes) -> str:
    try:
        return str(json.loads(last_line)["result"]["status"])
    except (ValueError, LookupError, TypeError):
        return "killed"
