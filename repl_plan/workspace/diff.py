"""A run's changes as a unified diff."""

import difflib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from repl_plan._util.credentials import holds_credentials, masked
from repl_plan._util.text import well_formed
from repl_plan.workspace.known_secrets import files_in, secrets_of
from repl_plan.workspace.log import LARGEST_DIFF, ChangeLog, name_in, open_log
from repl_plan.workspace.settling import settle_after_kill
from repl_plan.workspace.states import Change, State

_LONGEST_COMPARED = 20_000
"""Lines that differ. difflib's time grows with their square."""


def diff_of(run_folder: Path, step: int | None = None) -> str:
    """Of the whole run, or of one cell of `main`. It is the same after an undo."""
    if step is None:  # A cell's is asked for while its run goes on.
        settle_after_kill(run_folder)
    with open_log(run_folder) as log:
        if log is None:
            return ""
        changes = log.net(step=step).changes or log.net(step=step, is_undone=True).changes
        secrets = secrets_of(files_in([log.folder], is_deep=False))
        by_name = {name_in(log.folder, change.path): change for change in changes}
        return "".join(
            line for each in log.listed(changes) for line in _lines(each, by_name.get(each["path"]), log, secrets)
        )


def _lines(listed: dict[str, str], change: Change | None, log: ChangeLog, secrets: set[str]) -> Iterator[str]:
    name, how = listed["path"], listed["change"]
    if change is None or "file" not in (change.before.kind, change.after.kind):
        yield f"{how} {name}{_form(change) if change else ''}\n"
        return
    before, after = change.before, change.after
    if {before.kind, after.kind} - {"file", "absent"} or (how == "changed" and before.mode != after.mode):
        yield f"{how} {name}{_form(change)}\n"
    if before.content == after.content:
        return
    old, new = _text(before, log, secrets), _text(after, log, secrets)
    if holds_credentials(change.path):
        yield f"{how} {name}, which holds credentials and is not shown\n"
    elif old is None or new is None:
        yield f"{how} {name}, which is not text or is too large to show\n"
    elif not old and not new:
        yield f"{how} {name}, which is empty\n"
    elif old == new:
        yield f"{how} {name}, but only where a secret is masked\n"
    else:
        names = [
            f"{side}/{name}" if state.kind == "file" else "/dev/null" for side, state in (("a", before), ("b", after))
        ]
        yield "".join(_unified(old, new, names)) or f"{how} {name}, in too many lines to show\n"


def _unified(old: list[str], new: list[str], names: Sequence[str]) -> Iterator[str]:
    if old and new and len(set(old) ^ set(new)) > _LONGEST_COMPARED:
        return
    for line in difflib.unified_diff(old, new, names[0], names[1]):
        yield line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n"


def _text(state: State, log: ChangeLog, secrets: set[str]) -> list[str] | None:
    content = log.content(state.content) if state.kind == "file" else b""
    if content is None or len(content) > LARGEST_DIFF or b"\0" in content:
        return None
    text = masked(content.decode(errors="backslashreplace"), secrets)
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _form(change: Change) -> str:
    forms = [_described(state) for state in (change.before, change.after) if state.kind != "absent"]
    return f": {', now '.join(forms)}"


def _described(state: State) -> str:
    if state.kind == "link":
        return f"a link to {well_formed(state.content)}"
    return (
        "a folder of which there is no copy" if state.kind == "left out" else f"a {state.kind} with mode {state.mode:o}"
    )
