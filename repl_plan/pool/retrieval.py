"""The pool as a run sees it."""

from repl_plan.history import Call
from repl_plan.pool.nearness import Entry, nearest
from repl_plan.pool.starter import starter_recordings
from repl_plan.prompt.builder import Demonstration
from repl_plan.settings import GENERAL

SHOWN = 3


class Retrieval:
    def __init__(self, domain: str) -> None:
        self._domain = domain

    def demonstrations(self, call: Call) -> list[Demonstration]:
        entries = _entries(self._domain, call) or _entries(GENERAL, call)
        return [Demonstration(entry.id, entry.call) for entry in nearest(call, entries, SHOWN)]


def _entries(domain: str, like: Call) -> list[Entry]:
    return [
        Entry(f"{recording.id}#{number}", call, recording.verified)
        for recording in starter_recordings(domain)
        for number, call in enumerate(recording.calls, start=1)
        if call.is_main == like.is_main
    ]
