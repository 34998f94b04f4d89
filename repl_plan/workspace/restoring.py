"""Putting paths back as they were. What stands there now is moved aside, never deleted."""

import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from repl_plan.errors import ReplPlanError
from repl_plan.workspace import wal
from repl_plan.workspace.states import Change, State, status_of

Content = Callable[[str], bytes | None]
"""By its digest."""


class Aside:
    """A new folder among a run's files. It is made when the first thing comes."""

    def __init__(self, run_folder: Path, name: str, working_folder: str) -> None:
        self.folder = next(path for number in count(1) if not (path := run_folder / f"{name}-{number}").exists())
        self._working_folder = working_folder

    def take(self, path: str) -> None:
        inside = os.path.relpath(path, self._working_folder).replace("../", "_up/")
        (target := self.folder / inside).parent.mkdir(parents=True, exist_ok=True)
        if target.is_dir() and _is_folder(path):  # Some of what it held is there already.
            for name in os.listdir(path):
                self.take(os.path.join(path, name))
            os.rmdir(path)
            return
        for log in wal.logs_of(path):
            shutil.move(log, target.with_name(os.path.basename(log)))
        shutil.move(path, target)


def restore(changes: Sequence[Change], content: Content, aside: Aside) -> list[str]:
    """Give each path its state from before. Returns those of which there is no copy, and which stay as they are."""
    changes = sorted(changes, key=lambda change: change.path.split("/"))  # Folders come before what they hold.
    moved = {change.after.content: change.path for change in changes if change.after.is_stamped}
    lost = []
    try:
        for path, before, after in changes:
            if after.kind == "folder" and _is_folder(path):
                os.chmod(path, after.mode | stat.S_IRWXU)
            if before.is_stamped and (source := moved.get(before.content)) and status_of(source):
                _move_back(source, path, before, aside)
            elif before.kind != "absent" and not _put(path, before, content, aside):
                lost.append(path)
        for path, before, after in reversed(changes):
            if before.kind == "absent":
                _take_away(path, after, aside)
            elif before.kind == "folder" and _is_folder(path):
                os.chmod(path, before.mode)
    except OSError as error:
        raise ReplPlanError(f"cannot restore {path}: {error.strerror or error}") from None
    return lost


def _put(path: str, state: State, content: Content, aside: Aside) -> bool:
    data = content(state.content) if state.kind == "file" else b""
    if data is None or state.kind == "left out":
        return False
    if state.kind == "folder" and _is_folder(path):
        return True
    with _opened_up(parent := os.path.dirname(path)):
        draft = os.path.join(parent, f".repl-plan-{secrets.token_hex(8)}")
        try:
            if state.kind == "folder":
                os.mkdir(draft, stat.S_IRWXU)
            elif state.kind == "link":
                os.symlink(state.content, draft)
            else:
                with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                    file.write(data)
                    os.fchmod(file.fileno(), state.mode)
            _replace(draft, path, aside)
        finally:
            with suppress(FileNotFoundError):
                (os.rmdir if state.kind == "folder" else os.unlink)(draft)
    return True


def _move_back(source: str, path: str, state: State, aside: Aside) -> None:
    """There is no copy of it, but it was only renamed."""
    if source != path:
        with _opened_up(os.path.dirname(path)):
            _replace(source, path, aside)
    os.chmod(path, state.mode)


def _replace(source: str, path: str, aside: Aside) -> None:
    if os.path.lexists(path):
        aside.take(path)
    os.rename(source, path)


def _take_away(path: str, made: State, aside: Aside) -> None:
    if status_of(path) is None:
        return
    with _opened_up(os.path.dirname(path)):
        if not _is_folder(path) or made.kind == "left out":
            aside.take(path)
            return
        shutil.rmtree(os.path.join(path, "__pycache__"), ignore_errors=True)
        try:
            os.rmdir(path)
        except OSError:  # It stays if it holds something that is not the run's.
            if os.path.basename(path) == ".git":  # All that is left are the objects of a repository that the run made.
                aside.take(path)


@contextmanager
def _opened_up(folder: str) -> Iterator[None]:
    if os.path.realpath(folder) != folder:
        raise NotADirectoryError(0, "a link has taken the place of one of its folders")
    os.makedirs(folder, exist_ok=True)
    mode = stat.S_IMODE(os.stat(folder).st_mode)
    is_closed = not os.access(folder, os.W_OK | os.X_OK)
    if is_closed:
        os.chmod(folder, mode | stat.S_IRWXU)
    try:
        yield
    finally:
        if is_closed:
            os.chmod(folder, mode)


def _is_folder(path: str) -> bool:
    return (status := status_of(path)) is not None and stat.S_ISDIR(status.st_mode)
