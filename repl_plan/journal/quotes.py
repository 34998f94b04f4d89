"""Erasing a demonstration from the prompts that quoted it, in the journals of other runs.

A follow-up points into its parent's journal by byte offset and shares its numbering of messages. So each line keeps
its length, and each erased message stays unlike every other.
"""

import fcntl
import json
import mmap
import os
import re
import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from repl_plan._util import folders
from repl_plan.journal.files import JournalError
from repl_plan.journal.reader import JOURNAL, kept_folder
from repl_plan.prompt.history import CHILD_ANSWERED, SAME_TASK, Call, Cell, without_dead_ends

_TELLING_START = 60
"""Characters. A prompt may cut a longer text."""
_SPACES_IN_A_MESSAGE = 3
"""What writing its JSON tightly saves."""
_SHORTEST_STAND_IN = 4


@dataclass(frozen=True)
class _Spelled:
    """A message, and where it is spelled out."""

    journal: Path
    offset: int
    position: int
    role: str
    content: str


class _Plan:
    def __init__(self) -> None:
        self.lines: defaultdict[Path, defaultdict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
        """For each journal, the offsets of the lines to write again, with the positions of the messages to erase."""

    def erase(self, messages: Sequence[_Spelled]) -> None:
        for message in messages:
            self.lines[message.journal][message.offset].add(message.position)


def erase_quotes(run: str, calls: Sequence[Call]) -> None:
    """`calls` are the run's, as the pool has them. If a journal that quotes it is being written, none is changed."""
    plan = _Plan()
    try:
        quoting = [path for path in folders.home().glob(f"runs/*/{JOURNAL}") if _may_quote(path, run)]
        with ExitStack() as stack:
            files = {path: stack.enter_context(_locked(path, run)) for path in quoting}
            for path in quoting:
                _find_quotes(path, run, calls, plan)
            for path, lines in plan.lines.items():
                _rewrite(files.get(path) or stack.enter_context(_locked(path, run)), lines, run)
    except OSError as error:
        raise JournalError(f"cannot erase what {error.filename} quotes of {run}: {error.strerror}") from None


def _may_quote(journal: Path, run: str) -> bool:
    if journal.parent.name.removeprefix(".") == run or not journal.stat().st_size:
        return False
    pattern = rb'"demonstrations": ?\[(?:"[^"]*", ?)*' + re.escape(_encoded(run)[:-1]) + rb'["#]'
    with journal.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return re.search(pattern, data) is not None


def _locked(journal: Path, run: str) -> BinaryIO:
    file = journal.open("r+b")
    try:
        # Shared, which keeps a writer out and does not make the run look alive.
        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        file.close()
        raise JournalError(
            f"run {journal.parent.name} is still running, and its prompts quote {run}: remove {run} once it has ended"
        ) from None
    return file


def _find_quotes(journal: Path, run: str, calls: Sequence[Call], plan: _Plan) -> None:
    spelled: list[_Spelled] = []
    is_damaged = False
    for path, offset, reply in _replies(journal):
        try:
            prompt = []
            for position, written in enumerate(reply["prompt"]):
                if written is None:  # The run's own items.
                    continue
                if isinstance(written, dict):
                    spelled.append(_Spelled(path, offset, position, **written))
                prompt.append(spelled[written if isinstance(written, int) else -1])
            names = [name for name in reply["demonstrations"] if _is_of(name, run)]
        except (LookupError, TypeError):
            is_damaged = True
            continue
        if path != journal:
            continue
        for name in names:
            plan.lines[path].setdefault(offset, set())
            number = name.partition("#")[2]
            found = (
                _turns_of(calls[int(number) - 1], prompt) if number.isdecimal() and int(number) <= len(calls) else []
            )
            plan.erase(found or [message for message in prompt if message.role != "system"])
    if is_damaged:  # Its numbers cannot be trusted.
        plan.erase([message for message in spelled if message.journal == journal])


def _replies(journal: Path) -> Iterator[tuple[Path, int, Any]]:
    """The `Replied` lines of the journals that this one continues, and then its own. None stands for damage."""
    chain: list[tuple[Path, int | None]] = [(journal, None)]
    while parent := _parent(chain[0][0]):
        if not parent[0].exists() or parent[0] in dict(chain):
            yield journal, 0, None
            break
        chain.insert(0, parent)
    for path, end in chain:
        offset = 0
        with path.open("rb") as lines:
            for line in lines:
                if offset == end or not line.endswith(b"\n"):
                    break
                if b'"Replied"' in line[:20]:
                    yield path, offset, _parsed(line)
                offset += len(line)


def _parent(journal: Path) -> tuple[Path, int] | None:
    with journal.open("rb") as lines:
        match _parsed(lines.readline()):
            case {"parent": str(parent), "parent_bytes": int(size)}:
                listed = journal.parent.with_name(Path(parent).name)
                return (listed if listed.exists() else kept_folder(listed)) / JOURNAL, size
    return None


def _turns_of(call: Call, prompt: Sequence[_Spelled]) -> list[_Spelled]:
    """They are found by what they hold, since each release words its prompts in its own way."""
    return _turns_with(call, call.cells, prompt) or _turns_with(call, without_dead_ends(call.cells), prompt)


def _turns_with(call: Call, shown: Sequence[Cell], prompt: Sequence[_Spelled]) -> list[_Spelled]:
    cells = [cell for cell in shown if cell.origin != "continued"]
    if not cells:
        return []
    length = 2 * len(cells)
    for start in range(len(prompt) - length + 1):
        opening, *turns = prompt[start : start + length]
        is_opening = opening.role == "user" and _holds(opening, call.description)
        has_arguments = _holds(opening, call.arguments) or SAME_TASK in opening.content
        if is_opening and has_arguments and all(map(_holds, turns[::2], (cell.code for cell in cells))):
            # What became of the last cell may be shown too, joined to whatever comes next.
            is_open = shown[-1].error or shown[-1].origin == "continued"
            rest = prompt[start + length :]
            outcome = [each for each in rest[:1] if is_open or CHILD_ANSWERED in each.content]
            return [opening, *turns, *outcome, *_turns_of(call, rest)]
    return []


def _holds(message: _Spelled, text: str) -> bool:
    return text.strip().partition("\n")[0][:_TELLING_START] in message.content


def _rewrite(file: BinaryIO, lines: dict[int, set[int]], run: str) -> None:
    before = os.fstat(file.fileno())
    for offset, positions in sorted(lines.items()):
        file.seek(offset)
        reply = json.loads(line := file.readline())
        spare = _SPACES_IN_A_MESSAGE if line.startswith(b'{"type": ') else 0  # Else an earlier removal took them.
        for position in positions:
            message = reply["prompt"][position]
            if (room := len(_encoded(message["content"])) - len('""') + spare) >= _SHORTEST_STAND_IN:
                message["content"] = _stand_in(room)
        reply["demonstrations"] = [name for name in reply.get("demonstrations", ()) if not _is_of(name, run)]
        file.seek(offset)
        file.write(_encoded(reply).ljust(len(line) - 1))
    file.flush()
    os.fsync(file.fileno())
    os.utime(file.fileno(), ns=(before.st_atime_ns, before.st_mtime_ns))  # It tells when the run last worked.


def _stand_in(room: int) -> str:
    """Random, since a fork copies messages and numbers them anew."""
    unique = secrets.token_urlsafe(6)
    return labelled if len(labelled := f"[erased {unique}]") <= room else unique[:room]


def _is_of(demonstration: str, run: str) -> bool:
    return demonstration.partition("#")[0] == run


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line)
    except ValueError:
        return None


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode(errors="backslashreplace")
