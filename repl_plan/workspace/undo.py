"""Taking back what a run did to files."""

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from repl_plan import events
from repl_plan._util.text import counted
from repl_plan.errors import ReplPlanError
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.runs import is_running
from repl_plan.kernel.protocol import ASK_USER
from repl_plan.workspace.log import ChangeLog, name_in, open_log
from repl_plan.workspace.restoring import Aside, restore
from repl_plan.workspace.settling import holding, settle_after_kill
from repl_plan.workspace.states import Change, State, state_like
from repl_plan.workspace.wording import some_of, summary

_MOST_CONFLICTS_NAMED = 50


class ChangedSince(ReplPlanError):
    """Somebody has changed one of the run's files since, so nothing was undone."""

    def __init__(self, run: str, paths: list[str]) -> None:
        names = some_of(paths, _MOST_CONFLICTS_NAMED)
        super().__init__(f"nothing was undone, since {names} changed after run {run}; --force undoes it all the same")
        self.paths = paths


@dataclass(frozen=True, kw_only=True)
class Undone:
    run: str
    changes: list[dict[str, str]] = field(default_factory=list)
    """Those that were taken back, as `Result.changes` lists them."""
    not_restored: list[str] = field(default_factory=list)
    """Paths of which there was no copy."""
    kept: Path | None = None
    """The folder that holds what the undo replaced."""
    tool_calls: dict[str, int] = field(default_factory=dict)
    """How often the run called each tool. These cannot be undone."""

    def __str__(self) -> str:
        if self.changes:
            lines = [f"Undid run {self.run}, which had {summary(self.changes)}."]
        else:
            lines = [f"Run {self.run} has changed none of your files, or was undone already."]
        if self.kept:
            lines.append(f"What the undo replaced is kept in {self.kept}.")
        if self.not_restored:
            lines.append(f"There is no copy to restore of {some_of(self.not_restored)}.")
        if self.tool_calls:
            calls = ", ".join(f"{name} ({counted(count, 'call')})" for name, count in self.tool_calls.items())
            lines.append(f"Tool calls cannot be undone: {calls}.")
        return "\n".join(lines)


def undo_run(run_folder: Path, *, force: bool = False) -> Undone:
    if is_running(run_folder):
        raise ReplPlanError(f"run {run_folder.name} is still running")
    undone = Undone(run=run_folder.name, tool_calls=_tool_calls(run_folder))
    settle_after_kill(run_folder)
    with holding(run_folder), open_log(run_folder) as log:
        if log is None:
            return undone
        net = log.net()
        if net.changes and not Path(log.folder).is_dir():
            raise ReplPlanError(f"run {undone.run} worked in {log.folder}, which is not there any more")
        present = {path: state_like(path, after) for path, _, after in net.changes}
        # What is as it was needs nothing, so an undo that was cut short can be repeated.
        to_do = [each for each in net.changes if not log.are_alike(each.path, each.before, present[each.path])]
        others = [each for each in to_do if _is_anothers(each, present[each.path], net.shared, log)]
        if others and not force:
            raise ChangedSince(undone.run, [name_in(log.folder, each.path) for each in others])
        aside = Aside(run_folder, "undone", log.folder)
        lost = restore([each._replace(after=present[each.path]) for each in to_do], log.content, aside)
        log.mark_undone()
        return replace(
            undone,
            changes=log.listed([each for each in net.changes if each.path not in lost]),
            not_restored=[name_in(log.folder, path) for path in lost if not path.endswith("cache")],
            kept=aside.folder if aside.folder.exists() else None,
        )


def _is_anothers(change: Change, now: State, shared: set[str], log: ChangeLog) -> bool:
    if now.kind == change.after.kind == "folder":  # Its time changes with any file in it.
        return now != change.after
    return change.path in shared or not log.are_alike(change.path, change.after, now)


def _tool_calls(run_folder: Path) -> dict[str, int]:
    """A follow-up's history begins with the runs before it."""
    calls: dict[str, str] = {}
    for event in JournalReader(run_folder).read():
        match event:
            case events.RunResumed(run=run_folder.name):
                calls.clear()
            case events.ToolStarted(tool=tool) if tool != ASK_USER:
                calls[event.key] = tool
            case events.ToolFinished(key=key, error=str(error)) if not error.startswith(f"{calls.get(key)} raised"):
                calls.pop(key, None)  # It was refused.
    return dict(Counter(calls.values()))
