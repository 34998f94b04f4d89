"""Finding what lies under some paths, without reading any file."""

import os
import stat
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from repl_plan.workspace.notifier import Notifier
from repl_plan.workspace.pack import CannotKeep
from repl_plan.workspace.states import Kind, can_be_made_again, status_of

MOST_FILES = 1_000_000

_WORTH_FOLLOWING = 1_000
"""Fewer files are gone through in a few milliseconds."""


@dataclass
class Found:
    statuses: dict[str, os.stat_result] = field(default_factory=dict)
    left_out: set[str] = field(default_factory=set)
    linked: set[str] = field(default_factory=set)
    """Files that can change under another name."""


class Scanner:
    def __init__(self, kind_of: Callable[[str], Kind]) -> None:
        """`kind_of` tells what a path was when it was last read."""
        self._kind_of = kind_of
        self._followed: tuple[frozenset[str], frozenset[str]] | None = None
        """The tops and the skipped paths of the large scan that the notifier keeps up to date."""
        self._found = Found()
        self._notifier: Notifier | None = None

    def scan(self, tops: Collection[str], skipped: Collection[str], roots: Collection[str]) -> Found:
        """None of the `roots` is left out, whatever it holds."""
        is_followed = self._followed == (frozenset(tops), frozenset(skipped))
        if self._notifier and is_followed and self._catch_up(self._notifier, skipped):
            return self._found
        notifier = Notifier() if any(top in roots and os.path.isdir(top) for top in tops) else None
        found = self._walk(tops, skipped, roots, notifier)
        if notifier and len(found.statuses) >= _WORTH_FOLLOWING:
            self.close()
            self._followed, self._found, self._notifier = (frozenset(tops), frozenset(skipped)), found, notifier
        elif notifier:
            notifier.close()
        return found

    def close(self) -> None:
        if self._notifier:
            self._notifier.close()
        self._followed, self._found, self._notifier = None, Found(), None

    def _catch_up(self, notifier: Notifier, skipped: Collection[str]) -> bool:
        found, (tops, _) = self._found, self._followed or ((), ())
        if (touched := notifier.touched()) is None:
            return False
        for path in {*touched, *found.linked, *tops}.difference(skipped):
            if os.path.dirname(path) in found.left_out:
                continue
            if (status := status_of(path)) is None:
                found.statuses.pop(path, None)
            elif path not in found.linked and (stat.S_ISDIR(status.st_mode) or status.st_nlink > 1):
                if path not in tops or path not in found.statuses:  # There is more to find than this one path.
                    return False
            else:
                found.statuses[path] = status
        return True

    def _walk(
        self, tops: Collection[str], skipped: Collection[str], roots: Collection[str], notifier: Notifier | None
    ) -> Found:
        found = Found({top: status for top in tops if (status := status_of(top))})
        folders = [top for top, status in found.statuses.items() if stat.S_ISDIR(status.st_mode)]
        while folders:
            folder = folders.pop()
            if notifier:
                notifier.follow(folder)
            folders += self._list(folder, found, skipped, is_root=folder in roots)
            if len(found.statuses) > MOST_FILES:
                raise CannotKeep(f"cells may write to more than {MOST_FILES:,} files; work in a smaller folder")
        return found

    def _list(self, folder: str, found: Found, skipped: Collection[str], *, is_root: bool) -> list[str]:
        """Returns the folders in it."""
        # What a folder was at first it stays, or its files would seem to come or go with one marker or mode.
        kind, prefix = self._kind_of(folder), folder.rstrip("/") + "/"
        try:
            descriptor = os.open(prefix + ".", os.O_RDONLY | os.O_DIRECTORY)
        except OSError:
            found.left_out |= {folder} if kind != "folder" else set()
            return []
        inner = []
        try:
            names = os.listdir(descriptor)
            if kind == "left out" or (kind != "folder" and not is_root and can_be_made_again(folder, names)):
                found.left_out.add(folder)
                return []
            for name in names:
                if (path := prefix + name) in skipped:
                    continue
                try:
                    status = found.statuses[path] = os.lstat(name, dir_fd=descriptor)
                except FileNotFoundError:
                    continue
                if stat.S_ISDIR(status.st_mode):
                    inner.append(path)
                elif status.st_nlink > 1:
                    found.linked.add(path)
        finally:
            os.close(descriptor)
        return inner
