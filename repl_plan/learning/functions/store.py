"""The one store of functions' answers. An answer lasts for a task, for a session, or in the pool."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from repl_plan import events
from repl_plan._util.text import counted
from repl_plan.learning.functions.history import AnswerFinder, Misfit, Undelivered
from repl_plan.learning.functions.outcomes import Outcome
from repl_plan.learning.functions.rewording import Doubt, earlier_corrections, overruled_warning
from repl_plan.learning.functions.waiting import taken_over
from repl_plan.pool.answers import Answer, Function, model_id
from repl_plan.pool.database import PoolError
from repl_plan.pool.scopes import is_of_a_recipe
from repl_plan.pool.store import Store
from repl_plan.runtime.router import Router
from repl_plan.runtime.sources import Given
from repl_plan.settings import Settings
from repl_plan.values.cited import without_quotes

_SAVED_AT_ONCE = 2_000


@dataclass
class SessionAnswers:
    answers: dict[str, dict[str, Answer]] = field(default_factory=dict)
    """Models' own, by model and key."""
    functions: set[str] = field(default_factory=set)
    """The names that were called."""
    first_authors: dict[str, str] = field(default_factory=dict)
    """By key, the model whose direct reply may hold a cell."""
    inventions: dict[tuple[str, str], Any] = field(default_factory=dict)
    """By contract and model."""

    def keep_latest(self, count: int) -> None:
        """Of each model's. They go in bulk, so that most calls cost nothing."""
        for model, answers in self.answers.items():
            if len(answers) > 1.1 * count:
                self.answers[model] = dict(list(answers.items())[-count:])


@dataclass
class _Corrections:
    own: dict[str, Answer]
    doubted: dict[str, Doubt]
    """Those of another wording. Both are by key."""


class AnswerStore:
    """A listener, which keeps each new answer."""

    def __init__(
        self,
        session: SessionAnswers,
        pool: Store,
        domain: str,
        settings: Settings,
        router: Router | None,
        emit: events.Listener,
        *,
        reads_pool: bool,
        runs_recipe: bool = False,
    ) -> None:
        """Corrections are read from the pool in any case."""
        self.is_on = settings.remembers
        self._task = Undelivered()
        self._session = session
        self._pool = pool
        self._domain = domain
        routes = (router.main, router.child) if router else ()
        # An answer from before servers were recorded has only the model's name.
        names = (
            each for route in routes for each in (model_id(route.model.name, route.profile.server), route.model.name)
        )
        self._models = list(dict.fromkeys(names))
        self._emit = emit
        self._reads_pool = reads_pool
        self._may_have_moved = runs_recipe and is_of_a_recipe(domain)
        self._has_pool = self._writes_pool = settings.learn and not pool.is_temporary
        self._finder = AnswerFinder(self._session.first_authors)
        self._corrections: dict[str, _Corrections] = {}
        self._overruled: list[tuple[str, Doubt, Any]] = []
        self._unsaved: list[Answer | Misfit] = []
        self._unsaved_functions: list[Function] = []

    @property
    def run(self) -> str:
        return self._finder.run

    def recall(self, history: Iterable[events.Recorded]) -> None:
        """An earlier run's answers, from its journal."""
        finder = AnswerFinder(self._session.first_authors)
        for event in history:
            self._remember(finder.hear(event))

    def take_up(self, unanswered: Iterable[events.Recorded]) -> None:
        """The work of a task that was stopped."""
        for event in unanswered:
            self._task(event)

    def catch_up(self, earlier: Sequence[events.Recorded]) -> None:
        """The run's own events from earlier invocations. One that was not killed has saved its replies' answers."""
        ends = [position for position, event in enumerate(earlier) if isinstance(event, events.RunFinished)]
        saved_until = max(ends, default=0)
        for position, event in enumerate(earlier):
            if not (position < saved_until and isinstance(event, events.Replied) and event.contract):
                self(event)

    def __call__(self, event: events.Event) -> None:
        self.keep(list(self._finder.hear(event)))
        if isinstance(event, events.Recovered):
            self._task(event)
        if isinstance(event, events.RunFinished):
            self.save()

    def keep(self, found: Sequence[Answer | Misfit]) -> None:
        self._remember(found)
        if self._writes_pool:
            self._unsaved += found
        if len(self._unsaved) >= _SAVED_AT_ONCE:
            self.save()

    def save_again(self) -> None:
        """A run stops writing to a pool that has failed it. A service tries again with its next call."""
        self._writes_pool = self._has_pool

    def open(self, function: Function) -> None:
        """Before its first call in a run."""
        self.keep(waited := list(taken_over(self._pool.answers, self._domain, function)))
        own = [*waited, *self._pool.answers.corrections(self._domain, function.contract)]
        doubted, unused = earlier_corrections(self._pool.answers, self._domain, function, own)
        if unused:
            what = f"{counted(unused, 'correction')} of {function.name}"
            self._warn(f"this run does not use {what}, made for another task, description or type")
        if self._may_have_moved:
            self._warn_of_other_recipes(function)
        self._corrections[function.contract] = _Corrections({each.key: each for each in own}, doubted)
        self._session.functions.add(function.name)
        self._unsaved_functions += [function] if self._has_pool else []
        self.save()

    def corrections(self, contract: str) -> dict[str, Answer]:
        return self._corrections[contract].own

    def is_doubted(self, contract: str, key: str) -> bool:
        return key in self._corrections[contract].doubted

    def find(self, contract: str, keys: Sequence[str]) -> dict[str, Any]:
        """The value for each key that has a correction, or an earlier answer of one of the run's models."""
        own = self.corrections(contract)
        found = {key: own[key].value for key in keys if key in own}
        if not self.is_on:
            return found
        keys = [key for key in keys if not self._task.waiting.get(key)]  # Those count as the model's answers.
        for model in self._models:
            known = self._session.answers.get(model, {})
            found |= {key: known[key].value for key in keys if key in known and key not in found}
            if self._reads_pool and (missing := [key for key in keys if key not in found]):
                found |= self._pool.answers.values(self._domain, contract, model, missing)
        return found

    def in_session(self, keys: Sequence[str]) -> dict[str, Any]:
        """For calls that have waited, while an equal one may have been answered."""
        known = [self._session.answers.get(model, {}) for model in self._models]
        return {key: answers[key].value for answers in known for key in keys if key in answers}

    async def invention(self, contract: str, model: str, invent: Callable[[], Awaitable[Any]]) -> Any:
        """The model's examples of a function are made once. One that gave none is asked again in the next session."""
        if not self.has_invention(contract, model):
            self._session.inventions[contract, model] = value = await invent()
            if isinstance(value, dict):
                self.keep([replace(Answer.of(contract, "", "null", value, "invention", self.run), model=model)])
        return self._session.inventions[contract, model]

    def has_invention(self, contract: str, model: str) -> bool:
        inventions, key = self._session.inventions, (contract, model)
        if key not in inventions and self.is_on and (stored := self._pool.answers.invention(self._domain, *key)):
            inventions[key] = stored.value
        return key in inventions

    def has_waiting(self, contract: str, key: str) -> bool:
        return bool(self._task.waiting.get(key)) and key not in self.corrections(contract)

    def take_waiting(self, key: str) -> Outcome:
        """Each serves once."""
        return self._task.waiting[key].pop(0)

    def put_waiting(self, key: str, outcome: Outcome) -> None:
        self._task.waiting[key].append(outcome)

    def refuse(self, function: Function, key: str) -> None:
        """An answer that does not fit the type serves no more."""
        if self.corrections(function.contract).pop(key, None):
            self._warn(f"a correction of {function.name} does not fit its type, so the model was asked")
        else:
            self.keep([Misfit(function.contract, key)])

    def checked(self, function: Function, key: str, given: Given) -> Given:
        """A correction of another wording stands if the model answers as it did when it was corrected."""
        corrections = self._corrections[function.contract]
        if (doubt := corrections.doubted.pop(key, None)) is None:
            return Given(corrections.own[key].value, "memory") if key in corrections.own else given
        if without_quotes(given.value) == without_quotes(doubt.correction.value):
            return given
        if without_quotes(given.value) not in without_quotes(doubt.corrected):
            self._overruled.append((function.name, doubt, given.value))
            return given
        data, value = doubt.correction.data or "", doubt.correction.value
        corrections.own[key] = Answer.of(function.contract, key, data, value, "person", self.run)
        self.keep([corrections.own[key]])
        return Given(value, "memory")

    def answers_of(self, model: str, contract: str, limit: int) -> list[Answer]:
        """The latest, for a classifier to learn from; the newest last."""
        found: dict[str, Answer] = {}
        for each in (name for name in self._models if self.is_on and model in (name, name.partition(" at ")[0])):
            stored = self._pool.answers.of_model(self._domain, contract, each, limit) if self._reads_pool else []
            own = (answer for answer in self._session.answers.get(each, {}).values() if answer.contract == contract)
            found |= {answer.key: answer for answer in (*reversed(stored), *own)}
        return list(found.values())[-limit:]

    def warn_of_corrections(self, *, may_use_any: bool) -> None:
        """As `main` answers. `may_use_any` says that its author chose among the domain's functions."""
        if self._overruled:
            self._warn(overruled_warning(self._overruled))
            self._overruled = []
        corrected = self._pool.answers.corrected_names(self._domain) if may_use_any else []
        if corrected and self._session.functions.isdisjoint(corrected):
            self._warn(f"this run uses none of the domain's functions that have corrections: {', '.join(corrected)}")

    def _warn_of_other_recipes(self, function: Function) -> None:
        """They are not taken unasked, since a copy of a recipe may serve another customer."""
        for domain, count in self._pool.answers.corrected_elsewhere(self._domain, function.contract).items():
            if is_of_a_recipe(domain):
                self._warn(
                    f"this run does not use {counted(count, 'correction')} of {function.name}, made for a recipe with "
                    f'another name or folder. If this one was moved, put `domain = "{domain}"` in its header; '
                    "if it is another job, put a new domain there"
                )

    def _remember(self, found: Iterable[Answer | Misfit]) -> None:
        for each in found:
            if isinstance(each, Misfit):
                for answers in self._session.answers.values():
                    answers.pop(each.key, None)
            elif each.giver == "model":
                self._session.answers.setdefault(each.model, {})[each.key] = each

    def save(self) -> None:
        if not (self._writes_pool and (self._unsaved_functions or self._unsaved)):
            return
        answers = self._pool.answers
        try:
            with self._pool.transaction():
                for function in self._unsaved_functions:
                    answers.put_function(self._domain, function, self.run)
                for is_misfit, group in groupby(self._unsaved, lambda each: isinstance(each, Misfit)):
                    if is_misfit:
                        answers.forget(self._domain, [(each.contract, each.key) for each in group])
                    else:
                        answers.put(self._domain, [each for each in group if isinstance(each, Answer)])
        except PoolError as error:  # The answer matters more than the lesson.
            self._writes_pool, self._unsaved = False, self._unsaved[-_SAVED_AT_ONCE:]
            self._warn(f"the functions' answers were not added to the pool: {error}")
        else:
            self._unsaved, self._unsaved_functions = [], []

    def _warn(self, text: str) -> None:
        self._emit(events.Notice(text=text, is_warning=True))
