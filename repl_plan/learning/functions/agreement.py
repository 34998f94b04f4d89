"""`--agreement`: the classifier's share of a `parallel`."""

import json
import math
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from repl_plan import events
from repl_plan._util.concurrency import call_off_loop
from repl_plan.learning.functions.outcomes import Item
from repl_plan.learning.functions.requests import Requests
from repl_plan.learning.functions.store import AnswerStore
from repl_plan.pool.answers import Answer, Function
from repl_plan.prompt.direct import argument_text
from repl_plan.runtime.items import MOST_OPEN
from repl_plan.runtime.sources import Given

AskModel = Callable[[Sequence[Item]], Awaitable[None]]

_RISK = 0.05
_FEWEST_ITEMS = 30
"""A sample could not vouch for fewer."""


class Agreement:
    def __init__(self, share: float, store: AnswerStore, model: str, seed: int, emit: events.Listener) -> None:
        from repl_plan.learning.classifier.embeddings import require_extra  # numpy is slow to load.

        require_extra()
        self._share = share
        self._store = store
        self._model = model
        self._seed = seed
        self._emit = emit
        self._told: set[str] = set()

    def can_serve(self, name: str, requests: Requests) -> bool:
        if requests.choices is None:
            self.cannot_serve(name, "its type is not a bool, a Literal or an Enum")
        return requests.choices is not None

    def cannot_serve(self, name: str, reason: str) -> None:
        if name not in self._told:
            self._told.add(name)
            self._notify(f"--agreement cannot serve {name}, since {reason}; the model is asked")

    async def serve(
        self, function: Function, items: Sequence[Item], ask_model: AskModel, requests: Requests, total: int
    ) -> None:
        """Settles what the model labels on the way, and what the classifier serves. `total` is the whole `parallel`."""
        from repl_plan.learning.classifier.embeddings import embed
        from repl_plan.learning.classifier.labelling import MOST_EXAMPLES, label_batch

        if not items:
            return
        choices = requests.choices or []
        labels = {json.dumps(choice): number for number, choice in enumerate(choices)}

        async def ask(indices: Sequence[int]) -> list[int | None]:
            await ask_model(list(dict.fromkeys(items[index] for index in indices)))
            return [labels.get(_answer_as_json(items[index])) for index in indices]

        served, guesses = None, {}
        if len(items) >= _FEWEST_ITEMS:
            earlier = self._store.answers_of(self._model, function.contract, MOST_EXAMPLES)
            known = [each for each in earlier if each.data and json.dumps(each.value) in labels]
            texts = [*(argument_text(item.data) for item in items), *(each.argument for each in known)]
            vectors = await call_off_loop(embed, texts, partial(self._notify_from_thread, items[0]))
            self._seed += 1  # Each batch has a fresh sample.
            served = await label_batch(
                vectors[: len(items)],
                vectors[len(items) :],
                [labels[json.dumps(each.value)] for each in known],
                ask,
                agreement=self._share,
                risk=_RISK / math.ceil(total / MOST_OPEN),
                step=requests.size,
                seed=self._seed,
            )
            guesses = {items[i]: choices[label] for i, label in served.labels.items() if not items[i].outcome.done()}
        if not (served and guesses):
            self._notify(
                f"agreement of {self._share:.4g} could not be shown for {function.name}, so the model answers all"
            )
            return
        event = events.Classified(
            name=function.name,
            total=len(items),
            served=sum(item in guesses for item in items),
            agreement=self._share,
            sampled=served.sampled,
            agreed=served.agreed,
            answers={item.key: value for item, value in guesses.items()},
        )
        self._emit(event)
        self._emit(events.Notice(text=event.claim, is_warning=True))
        run, contract = self._store.run, function.contract
        self._store.keep(
            [Answer.of(contract, item.key, item.data, value, "classifier", run) for item, value in guesses.items()]
        )
        for item, value in guesses.items():
            item.settle(Given(value, "classifier"))

    def _notify(self, text: str) -> None:
        self._emit(events.Notice(text=text))

    def _notify_from_thread(self, item: Item, text: str) -> None:
        item.outcome.get_loop().call_soon_threadsafe(self._notify, text)


def _answer_as_json(item: Item) -> str:
    outcome = item.outcome.result()
    return json.dumps(outcome.value) if isinstance(outcome, Given) else ""
