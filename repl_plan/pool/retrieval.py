"""The demonstrations that one run may see: the user's and the starter pool's, less any ablation."""

from collections.abc import Iterable
from pathlib import Path

from repl_plan.pool.bugs import with_planted_bug
from repl_plan.pool.recording import Recording
from repl_plan.pool.scopes import LOCAL, folder_for, is_general, may_see
from repl_plan.pool.similarity import Entry, is_near, nearest, terms
from repl_plan.pool.starter import starter_entries, starter_recordings
from repl_plan.pool.store import Store
from repl_plan.prompt.copying import copied_preview
from repl_plan.prompt.direct_replies import stated_answer
from repl_plan.prompt.history import Call
from repl_plan.prompt.situation import Demonstration
from repl_plan.settings import GENERAL, Settings

SHOWN = 3
"""Of those that teach the language, and as many again of the user's."""
SHOWN_IN_FULL = 2
GENERAL_FULL = "general.full"
"""The starter domain that stands in for `general` in the full prompt."""


class Retrieval:
    """Chooses the demonstrations and descriptions for the calls of one run."""

    def __init__(self, store: Store, domain: str, settings: Settings, folder: Path) -> None:
        self._store = store
        own_domain = settings.pool_domain(domain)
        self._domain = own_domain if settings.method == "repl-plan" or starter_recordings(own_domain) else domain
        self._settings = settings
        self._folder = folder_for(domain, folder)

    def demonstrations(
        self, call: Call, *, full: bool = False, task: str | None = None, provider: str = LOCAL
    ) -> list[Demonstration]:
        """Those that teach the language, and then the user's own; each with the nearest last.

        `task` is the user's, if the call is a child's. `provider` will be sent the prompt.
        """
        general = starter_entries(GENERAL_FULL if full and starter_entries(GENERAL_FULL) else GENERAL)
        starter = self._allowed(general if self._domain == GENERAL else starter_entries(self._domain), call)
        own = [entry for entry in self._stored(call, provider) if self._fits(entry, call, starter)]
        # An episode teaches how to act in its environment as well as a starter's does, so the two compete.
        lessons = self._namesakes(starter + [entry for entry in own if entry.in_environment], call)
        if self._lacks_lessons(lessons, call):
            lessons += self._allowed(general, call)
        if not self._settings.children:
            delegating = {entry.recording for entry in general if not entry.call.is_main}
            lessons = [entry for entry in lessons if entry.recording not in delegating]
        shown = nearest(call, lessons, SHOWN)
        if call.is_main and self._domain == GENERAL and call.observation is None:
            # A small model needs the starter's for the form of its replies, so only the wholly unrelated go.
            asked = terms(call).keys()
            related = [entry for entry in shown if entry not in starter or not asked.isdisjoint(entry.terms)]
            shown = related or (shown[-1:] if full else [])
        added = nearest(call, self._namesakes([entry for entry in own if not entry.in_environment], call), SHOWN)
        most = SHOWN_IN_FULL if full else SHOWN
        return [
            self._demonstration(entry, task or call.description, is_starter=entry not in own, is_added=entry in added)
            for entry in (*shown[-most:], *added[-most:])
        ]

    def episodes(self, call: Call, count: int, provider: str) -> list[Recording]:
        """Whole runs, for a method that learns from their actions."""
        starter = {recording.id: recording for recording in starter_recordings(self._domain)}
        entries = self._allowed(starter_entries(self._domain), call) + self._stored(call, provider)
        chosen = [entry.recording for entry in nearest(call, entries, count)]
        return [recording for key in chosen if (recording := starter.get(key) or self._store.get(key))]

    def earlier_call(self, name: str) -> tuple[Call, str] | None:
        """The latest of that name, and its run's task. In `general`, one name means many things."""
        if self._domain == GENERAL:
            return None
        entries = [*starter_entries(self._domain), *self._store.named(self._domain, name, 1)]
        found = next((each for each in entries if each.call.name == name and self._shows(each)), None)
        return (found.call, found.task) if found else None

    def _namesakes(self, entries: list[Entry], call: Call) -> list[Entry]:
        """In a named domain, one name is one job, so its calls are shown alone if there are any."""
        if call.is_main or self._domain == GENERAL:
            return entries
        return [entry for entry in entries if entry.call.name == call.name] or entries

    def _lacks_lessons(self, lessons: list[Entry], call: Call) -> bool:
        if self._domain == GENERAL or starter_recordings(self._domain):
            return False
        return len(lessons) < SHOWN and (call.is_main or all(entry.call.name != call.name for entry in lessons))

    def _demonstration(self, entry: Entry, task: str, *, is_starter: bool, is_added: bool) -> Demonstration:
        children = entry.children if is_starter or entry.in_environment else self._store.children_of(entry.recording)
        return Demonstration(
            entry.id,
            with_planted_bug(entry.call) if self._settings.plant_bugs else entry.call,
            is_starter=is_starter,
            is_added=is_added,
            is_verified=entry.verified,
            is_same_task=entry.task == task,
            children=children,
        )

    def _stored(self, like: Call, provider: str) -> list[Entry]:
        entries = self._allowed(self._store.candidates(self._domain, self._folder, like), like)
        return [entry for entry in entries if may_see(provider, entry.seen_by, is_main=like.is_main)]

    def _fits(self, entry: Entry, call: Call, starter: Iterable[Entry]) -> bool:
        """Whether one of the user's calls would help with this one."""
        if any(cell.origin == "message" for cell in entry.call.cells):  # Small talk, or a question back.
            return False
        if entry.in_environment:  # It shows how to act there whatever its words, and its answer depends on the world.
            return True
        if not entry.verified and copied_preview(entry.call):  # A pool of an earlier release lists it still.
            return False
        if call.returns and not entry.verified and entry.call.name == call.name and _states_answer(entry.call):
            return False  # A function would only copy its own mistakes.
        if call.is_main or is_general(self._domain):
            is_alike = is_near(call, entry.call)
        else:
            is_alike = call.description == entry.call.description
        return is_alike and not self._is_contradicted(entry, starter)

    def _is_contradicted(self, entry: Entry, starter: Iterable[Entry]) -> bool:
        """By a verified answer. Among those, the newest stands."""
        call = entry.call
        twins = self._store.verified_twins(self._domain, self._folder, call)
        others = twins[:1] if entry.verified else [*starter, *twins]
        question = call.description, call.arguments
        answers = [e.call.answer for e in others if e.verified and (e.call.description, e.call.arguments) == question]
        return bool(answers) and call.answer not in answers

    def _allowed(self, entries: Iterable[Entry], like: Call) -> list[Entry]:
        return [entry for entry in entries if entry.call.is_main == like.is_main and self._shows(entry)]

    def _shows(self, entry: Entry) -> bool:
        return not self._settings.withhold or {entry.call.name, entry.recording, entry.id}.isdisjoint(
            self._settings.withhold
        )


def _states_answer(call: Call) -> bool:
    return all(stated_answer(cell.code) for cell in call.cells)
