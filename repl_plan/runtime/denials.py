"""Telling the user which flag opens a path, or the network, that the sandbox kept from a cell."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from repl_plan import events
from repl_plan._util.credentials import holds_credentials
from repl_plan.kernel.sandbox import Sandbox

_DENIAL = re.compile(r"permission denied|not a git repository", re.I)
_QUOTED = re.compile(r"['\"\u2018]([^'\"\u2019]+)['\"\u2019]")
_BARE = re.compile(r"(?:^|\s)((?:/|\.\./)[^:]*)")
_BY_SHELL = re.compile(r"\S*sh: (?:(?:line )?\d+: )?(?:cannot (?:create|open) )?(.+): Permission denied")
_NO_NETWORK = re.compile(
    r"the sandbox has no network|could not resolve host|temporary failure in name resolution|^curl: \(7\)"
    r"|(connect|urlopen).{0,200}permission denied|fatal: unable to access 'http",
    re.I | re.M,
)
_LONGEST_LINE = 5_000
_MOST_LINES = 100
_MOST_TOLD = 5


class Denials:
    """A listener. Landlock reports nothing, so it reads what the cell, or a program that the cell ran, has said."""

    def __init__(self, sandbox: Sandbox | None, folder: Path, emit: events.Listener) -> None:
        self._sandbox = sandbox
        self._folder = folder.resolve()
        self._emit = emit
        self._told: set[str] = set()

    def __call__(self, event: events.Event) -> None:
        if not (self._sandbox and isinstance(event, events.CellFinished)):
            return
        said = f"{event.output}\n{event.error or ''}"
        if not self._sandbox.network and _NO_NETWORK.search(said):
            self._tell("the sandbox denied a connection: --allow-net lets cells use the network")
        for name in self._named_in(said):
            with suppress(OSError, ValueError, RuntimeError):  # The text may be no path at all.
                self._tell(_advice((self._folder / name).resolve(), self._sandbox))

    def _tell(self, text: str | None) -> None:
        if text and text not in self._told and len(self._told) < _MOST_TOLD:
            self._told.add(text)
            self._emit(events.Notice(text=text, is_warning=True))

    def _named_in(self, said: str) -> Iterator[str | Path]:
        lines = list(filter(_DENIAL.search, said.splitlines())) if _DENIAL.search(said) else []
        for line in (line[:_LONGEST_LINE] for line in lines[:_MOST_LINES]):
            if "or any of the parent directories" in line or "or any parent up to" in line:  # git cannot look there.
                yield from [each for each in self._folder.parents if os.access(each / ".git", os.F_OK)][:1]
            elif by_shell := _BY_SHELL.match(line):
                yield shutil.which(by_shell[1]) or by_shell[1]
            elif not _NO_NETWORK.search(line):
                yield from _QUOTED.findall(line) or _BARE.findall(line)[-1:]


def _advice(path: Path, sandbox: Sandbox) -> str | None:
    """None if the sandbox is not the cause, or should not be opened there."""

    def is_among(paths: list[str]) -> bool:
        return any(path.is_relative_to(Path(each).resolve()) for each in paths)

    if holds_credentials(str(path)) and path.is_file() and is_among([*sandbox.read, *sandbox.write]):
        flag = f"--allow-read {shlex.quote(str(path))}"
        return f"cells cannot read {path}, which holds credentials by its name: {flag} opens it"
    if is_among([*sandbox.write, *sandbox.private, "/proc", "/sys", "/dev"]):
        return None
    is_new = not path.exists()
    target = path.parent if is_new else path
    flags = []
    if not is_new and not is_among(sandbox.read) and os.access(path, os.R_OK):
        flags.append(f"--allow-read {shlex.quote(str(path))} lets cells read it")
    if os.access(target, os.W_OK):
        flags.append(f"--allow-write {shlex.quote(str(target))} lets {'them' if flags else 'cells'} write there")
    return f"the sandbox denied {path}: {', and '.join(flags)}" if flags else None
