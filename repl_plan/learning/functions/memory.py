"""Serving a function's call from a person's correction, or from the same model's earlier answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from repl_plan import events
from repl_plan._util.text import counted
from repl_plan.kernel.protocol import Signature
from repl_plan.learning.functions.history import AnswerFinder
from repl_plan.pool.answers import Answer, Function
from repl_plan.pool.database import PoolError
from repl_plan.pool.store import Store
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.tree import Tree
from repl_plan.settings import Settings

_SAVED_AT_ONCE = 200

SessionAnswers = dict[tuple[str, str], Answer]
"""Models' own answers, by model and key."""


@dataclass
class Contract:
    """A function, as one run knows it."""

    function: Function
    signature: Signature
    corrections: dict[str, Answer] = field(default_factory=dict)


class Memory(Source):
    """Also a listener, which keeps each new answer."""

    def __init__(
        self,
        session: SessionAnswers,
        store: Store,
        domain: str,
        settings: Settings,
        models: Sequence[str],
        emit: events.Listener,
        *,
        reads_pool: bool,
    ) -> None:
        """`models` are the run's, the main one first. Corrections are read from the pool in any case."""
        self.is_on = not (settings.fresh or settings.temperature)
        self._session = session
        self._store = store
        self._domain = domain
        self._models = models
        self._emit = emit
        self._reads_pool = reads_pool
        self._writes_pool = settings.learn and not store.is_temporary
        self._finder = AnswerFinder()
        self._contracts: dict[str, Contract] = {}
        self._unsaved: list[Answer] = []

    def recall(self, history: Iterable[events.Recorded]) -> None:
        """An earlier run's answers, from its journal."""
        self._keep(AnswerFinder().in_history(history))

    def __call__(self, event: events.Event) -> None:
        if answer := self._finder.hear(event):
            self._keep([answer])
            self._unsaved.append(answer)
        if isinstance(event, events.RunFinished):
            self._unsaved += self._finder.unclaimed({key: each.function for key, each in self._contracts.items()})
        if self._unsaved and (len(self._unsaved) >= _SAVED_AT_ONCE or isinstance(event, events.RunFinished)):
            self._save()

    async def contract(self, tree: Tree, call: OpenCall) -> Contract:
        assert call.contract and call.returns
        if call.contract not in self._contracts:
            signature = await tree.kernel.signature(call.ticket, call.returns)
            about = {"name": call.name, "contract": call.contract, "description": call.description}
            if call.contract not in self._contracts:  # Another item may have come first.
                function = Function(**about, returns=call.returns, schema=signature.schema)
                self._contracts[call.contract] = Contract(function, signature, self._corrections(function))
                self._save(function)
        return self._contracts[call.contract]

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        if not call.contract or call.hint is not None:
            return None
        contract, key = await self.contract(tree, call), call.key
        correction = contract.corrections.get(key or "")
        if correction and call.cells and call.cells[-1].origin == "memory":
            self._warn(f"a correction of {call.name} does not fit its type, so the model was asked")
        if call.cells or key is None:
            return None
        answer = correction or self._earlier(call.contract, key)
        return Draft.of_value(answer.value, "memory") if answer else None

    def answers_of(self, model: str, contract: str, limit: int) -> list[Answer]:
        """The latest, for a classifier to learn from; the newest last."""
        if not self.is_on:
            return []
        stored = self._store.answers.of_model(self._domain, contract, model, limit) if self._reads_pool else []
        own = (each for each in self._session.values() if (each.model, each.contract) == (model, contract))
        return list({each.key: each for each in (*reversed(stored), *own)}.values())[-limit:]

    def _earlier(self, contract: str, key: str) -> Answer | None:
        for model in self._models if self.is_on else ():
            if answer := self._session.get((model, key)):
                return answer
            answer = self._store.answers.find(self._domain, contract, model, key) if self._reads_pool else None
            if answer and answer.run != self._finder.run:  # A resumed run takes its unclaimed ones from its journal.
                return answer
        return None

    def _keep(self, answers: Iterable[Answer]) -> None:
        self._session.update({(each.model, each.key): each for each in answers if each.giver == "model"})

    def _corrections(self, function: Function) -> dict[str, Answer]:
        answers = self._store.answers
        own = answers.corrections(self._domain, function.contract)
        others = [
            each for _, each in answers.functions(self._domain, function.name) if each.contract != function.contract
        ]
        unused = {each.argument for other in others for each in answers.corrections(self._domain, other.contract)}
        if unused := unused - {each.argument for each in own}:
            self._warn(
                f"this run does not use {counted(len(unused), 'correction')} of {function.name}, "
                "made for another task, description or type"
            )
        return {each.key: each for each in own}

    def _save(self, function: Function | None = None) -> None:
        answers, self._unsaved = self._unsaved, []
        if not self._writes_pool:
            return
        try:
            with self._store.transaction():
                if function:
                    self._store.answers.put_function(self._domain, function, self._finder.run)
                self._store.answers.put(self._domain, answers)
        except PoolError as error:  # The answer matters more than the lesson.
            self._writes_pool = False
            self._emit(events.Notice(text=f"the functions' answers were not added to the pool: {error}"))

    def _warn(self, text: str) -> None:
        self._emit(events.Notice(text=text, is_warning=True))
