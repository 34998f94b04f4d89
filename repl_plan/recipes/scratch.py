"""A trial's working folder: the run's own as it was before the run, without the inputs, and safe to write."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from repl_plan._util.folders import parents_of
from repl_plan.workspace.log import open_log
from repl_plan.workspace.states import State, digest_of, is_bytecode

_STAMPED = (".png", ".jpg", ".jpeg", ".svg", ".pdf", ".docx", ".pptx", ".zip", ".gz", ".parquet", ".db", ".sqlite")
"""Such a file holds the time or other incidental bytes, so only its presence is compared."""


@dataclass(frozen=True)
class Written:
    """A path that the run's cells changed."""

    before: bytes | None
    was_folder: bool
    after: State


def written_by(run_folders: Iterable[Path]) -> dict[str, Written]:
    """By path. The folders are those of a conversation's runs, the latest first."""
    found: dict[str, Written] = {}
    for folder in run_folders:
        with open_log(folder) as log:
            if log is None:
                continue
            not_by_cells = {each.path for each in log.net(step=0).changes}
            for path, before, after in [*log.net().changes, *log.net(is_undone=True).changes]:
                if path not in not_by_cells and not is_bytecode(path):
                    content = log.content(before.content) if before.kind == "file" else None
                    found[path] = Written(
                        content, before.kind == "folder", found[path].after if path in found else after
                    )
    return found


def fill(scratch: Path, folder: Path, written: Mapping[str, Written], inputs: Collection[str]) -> None:
    """What the run left alone is a link, through which the sandbox lets nothing be written."""
    opened = {parent for path in (*written, *inputs) for parent in parents_of(path)}

    def fill_one(source: Path) -> None:
        paths = {*source.glob("*"), *(Path(path) for path in written if Path(path).parent == source)}
        for path in paths:
            target, change = scratch / path.relative_to(folder), written.get(str(path))
            if change and change.before is not None:
                target.write_bytes(change.before)
            elif str(path) in inputs or (change and not change.was_folder):
                continue
            elif change or str(path) in opened:
                target.mkdir()
                fill_one(path)
            else:
                target.symlink_to(path)

    fill_one(folder)


def difference_in_files(scratch: Path, folder: Path, written: Mapping[str, Written]) -> str | None:
    for name, change in written.items():
        path = Path(name)
        if not path.is_relative_to(folder) or ".git" in path.parts:
            continue
        relative = path.relative_to(folder)
        made = scratch / relative
        if change.after.kind == "absent" and os.path.lexists(made):
            return f"it does not remove {relative}, as the run did"
        if change.after.kind == "file" and (made.is_symlink() or not made.is_file()):
            return f"it does not write {relative}, as the run did"
        if change.after.kind == "file" and not _is_same(made, path, change.after):
            return f"the {relative} that it writes differs from the run's"
    return None


def _is_same(made: Path, original: Path, after: State) -> bool:
    if made.suffix.lower() in _STAMPED or after.is_stamped or digest_of(made.read_bytes()) == after.content:
        return True
    if made.suffix.lower() != ".xlsx":
        return False
    if not (original.is_file() and digest_of(original.read_bytes()) == after.content):
        return True  # The run's own workbook is gone, so there are no values to compare.
    return _values_in(made) == _values_in(original)


def _values_in(workbook: Path) -> dict[str, list[Any]] | None:
    import openpyxl

    try:
        with workbook.open("rb") as file:
            return {
                sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(file, read_only=True).worksheets
            }
    except Exception:  # A cell may have written anything under that name.
        return None
