"""`@path` in a message: finding the files that it names, and completing a path."""

import glob
import os
import re
from dataclasses import dataclass

from repl_plan._util.folders import absolute

_MENTION = re.compile(r'(?<![^\s(])@(?:"([^"\n]+)"|([^\s"]+))')
_UNFINISHED = re.compile(r'(?<![^\s(])@(?:"([^"\n]*)|([^\s"]*))$')
_CLOSING = ".,;:!?)'"
_MOST_COMPLETIONS = 200


@dataclass(frozen=True)
class Mention:
    path: str
    start: int
    end: int

    @property
    def exists(self) -> bool:
        if "*." in self.path and any(glob.iglob(str(absolute(self.path)), recursive=True)):  # noqa: PTH207
            return True
        return os.path.exists(absolute(self.path))  # noqa: PTH110 - `Path.exists` raises for a name that is too long.


def _mentions(text: str) -> list[Mention]:
    """The punctuation after a path is the sentence's."""
    found = []
    for match in _MENTION.finditer(text):
        path = match[1] or match[2].rstrip(_CLOSING) or match[2]
        found.append(Mention(path, match.start(), match.end() if match[1] else match.start() + 1 + len(path)))
    return found


def attached(text: str) -> list[Mention]:
    return [mention for mention in _mentions(text) if mention.exists]


def missing(text: str) -> list[str]:
    """What looks like a path, and is none. `@property` and `@ann` are only words."""
    return [each.path for each in _mentions(text) if re.search(r"[./]", each.path) and not each.exists]


def unfinished(text: str) -> tuple[int, str] | None:
    """If the text ends inside a mention: where that begins, and the path so far."""
    match = _UNFINISHED.search(text)
    return (match.start(), match[1] or match[2] or "") if match else None


def written(path: str) -> str:
    """A folder's quote is left open, so that the completion can go on inside it."""
    is_folder = path.endswith("/")
    if re.search(r"\s", path) or path[-1] in _CLOSING:
        return f'@"{path}' if is_folder else f'@"{path}" '
    return f"@{path}" if is_folder else f"@{path} "


def completions(start: str) -> list[str]:
    """Names that begin as the path's last part does, and then those that hold it."""
    folder, slash, part = start.rpartition("/")
    try:
        with os.scandir(absolute(folder + slash)) as entries:
            names = [each.name + "/" * each.is_dir() for each in entries if part.casefold() in each.name.casefold()]
    except (OSError, ValueError):
        return []
    names = [name for name in names if name.isprintable() and (part.startswith(".") or not name.startswith("."))]
    names.sort(key=lambda name: (not name.casefold().startswith(part.casefold()), name.casefold()))
    return [folder + slash + name for name in names[:_MOST_COMPLETIONS]]
