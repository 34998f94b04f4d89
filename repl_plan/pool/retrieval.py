"""The demonstrations that one run may see: the user's and the starter pool's, less any ablation."""

from collections.abc import Iterable
from pathlib import Path

from repl_plan.pool.bugs import with_planted_bug
from repl_plan.pool.recording import Recording
from repl_plan.pool.similarity import Entry, nearest
from repl_plan.pool.starter import starter_entries, starter_recordings
from repl_plan.pool.store import Store
from repl_plan.prompt.builder import Demonstration
from repl_plan.prompt.history import Call
from repl_plan.settings import GENERAL, Settings

SHOWN = 3


class Retrieval:
    """Chooses the demonstrations and descriptions for the calls of one run."""

    def __init__(self, store: Store, domain: str, settings: Settings, folder: Path) -> None:
        self._store = store
        own_domain = settings.pool_domain(domain)
        self._domain = own_domain if settings.method == "repl-plan" or starter_recordings(own_domain) else domain
        self._settings = settings
        self._folder = folder

    def demonstrations(self, call: Call, *, full: bool = False) -> list[Demonstration]:
        """The nearest last."""
        entries = self._own(call)
        same_name = [entry for entry in entries if entry.call.name == call.name]
        if same_name and not call.is_main and self._domain != GENERAL:
            entries = same_name  # In a named domain, one name is one job.
        elif len(entries) < SHOWN and self._domain != GENERAL and not starter_recordings(self._domain):
            entries += self._allowed(starter_entries(GENERAL), call)
        if not self._settings.children:
            delegating = {entry.recording for entry in starter_entries(GENERAL) if not entry.call.is_main}
            entries = [entry for entry in entries if entry.recording not in delegating]
        shown = nearest(call, entries, SHOWN)
        plant = self._settings.plant_bugs
        return [Demonstration(each.id, with_planted_bug(each.call) if plant else each.call) for each in shown]

    def episodes(self, call: Call, count: int) -> list[Recording]:
        """Whole runs, for a method that learns from their actions."""
        starter = {recording.id: recording for recording in starter_recordings(self._domain)}
        chosen = [entry.recording for entry in nearest(call, self._own(call), count)]
        return [recording for key in chosen if (recording := starter.get(key) or self._store.get(key))]

    def earlier_call(self, name: str) -> tuple[Call, str] | None:
        """The latest of that name, and its run's task. In `general`, one name means many things."""
        if self._domain == GENERAL:
            return None
        entries = [*starter_entries(self._domain), *self._store.named(self._domain, name, 1)]
        found = next((each for each in entries if each.call.name == name and self._shows(each)), None)
        return (found.call, self._store.task_of(found.recording)) if found else None

    def _own(self, like: Call) -> list[Entry]:
        return self._allowed([*starter_entries(self._domain), *self._store.candidates(self._domain, like)], like)

    def _allowed(self, entries: Iterable[Entry], like: Call) -> list[Entry]:
        return [entry for entry in entries if entry.call.is_main == like.is_main and self._shows(entry)]

    def _shows(self, entry: Entry) -> bool:
        return not self._settings.withhold or {entry.call.name, entry.recording, entry.id}.isdisjoint(
            self._settings.withhold
        )
