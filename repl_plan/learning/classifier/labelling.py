"""Labelling a batch: the model teaches a classifier, and a random sample decides how much the classifier serves."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor

import numpy as np

from repl_plan.learning.classifier.guessing import Guesses, guess
from repl_plan.learning.classifier.neighbours import most_novel, smoothed
from repl_plan.learning.classifier.sampling import Plan, cheapest_plan, vouched_for

Ask = Callable[[Sequence[int]], Awaitable[Sequence[int | None]]]

MOST_EXAMPLES = 3000
"""Only the latest are used, since a fit takes the cube of their number."""

_FEWEST_EXAMPLES = 20
_RISK_SHARE = 0.8  # Each test takes this share of the risk that is left, so all of them together stay within it.
_CAUTION = 0.6  # Doubts are estimated on items that were asked for being hard, so they run high.
_USEFUL = 0.75  # The promise would allow a few guesses that are right less often than this. We serve none.


@dataclass(frozen=True)
class Served:
    labels: dict[int, int] = field(default_factory=dict)
    """The classifier's label for each item that it serves. The model was asked none of these."""
    sampled: int = 0
    """The size of the random sample, counting the items that ranked among the served ones."""
    agreed: int = 0
    """On how many of these the classifier agreed with the model."""


async def label_batch(
    vectors: np.ndarray,
    known_vectors: np.ndarray,
    known_labels: Sequence[int],
    ask: Ask,
    *,
    agreement: float,
    risk: float,
    step: int,
    seed: int,
) -> Served:
    """With a chance of at least 1 - risk, serving these labels leaves `agreement` of all items with the model's label.

    Vectors have length 1, and the known ones come oldest first. `ask` gets each item at most once. The caller asks
    for the items that were neither asked nor served.
    """
    allowed = floor((1 - Fraction(str(agreement))) * len(vectors))  # In floats, 1 - 0.9 is less than 0.1.
    if not allowed:
        return Served()
    batch = await asyncio.to_thread(_Batch, vectors, known_vectors, known_labels, ask, step, seed)
    served, caution, retest_cost = Served(), _CAUTION, 0
    while len(vectors) - len(batch.answers.keys() | served.labels.keys()) > retest_cost:
        if len(batch.labels) < _FEWEST_EXAMPLES:
            await batch.ask(batch.random.permutation(batch.unasked())[: batch.round_size()])
            continue
        guesses = await asyncio.to_thread(batch.guess)
        plan = cheapest_plan(caution * guesses.doubts, allowed, _RISK_SHARE * risk)
        useful = np.quantile(guesses.doubts, 0.1) <= 1 - _USEFUL
        if not useful and batch.had_a_fair_try():
            break
        if not useful or (plan.left > batch.round_size() and len(batch.answers) < MOST_EXAMPLES):
            await batch.ask(await asyncio.to_thread(batch.most_telling, guesses))
            continue
        tested = await _test(batch, guesses, plan)
        served = max(tested, batch.still_unasked(served), key=lambda option: len(option.labels))
        if len(batch.answers) >= MOST_EXAMPLES:
            break
        # If much is left, the doubts were too low: teach for longer before the next test.
        risk, caution, retest_cost = (1 - _RISK_SHARE) * risk, 2 * caution, 3 * plan.size
    return batch.still_unasked(served)


class _Batch:
    """The items, the model's answers so far, and the examples that the classifier learns from."""

    def __init__(
        self,
        vectors: np.ndarray,
        known_vectors: np.ndarray,
        known_labels: Sequence[int],
        ask: Ask,
        step: int,
        seed: int,
    ) -> None:
        together = smoothed(np.array([*vectors, *known_vectors[-MOST_EXAMPLES:]], np.float32))
        self.vectors = together[: len(vectors)]
        self.examples = list(together[len(vectors) :])
        self.labels = list(known_labels[-MOST_EXAMPLES:])
        self.answers: dict[int, int | None] = {}
        self.random = np.random.default_rng(seed)
        self._ask = ask
        self._step = step

    async def ask(self, items: np.ndarray) -> None:
        indices = items.tolist()
        for item, label in zip(indices, await self._ask(indices), strict=True):
            self.answers[item] = label
            if label is not None:
                self.examples.append(self.vectors[item])
                self.labels.append(label)
        del self.examples[:-MOST_EXAMPLES], self.labels[:-MOST_EXAMPLES]

    def unasked(self) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self.vectors)), list(self.answers))

    def still_unasked(self, served: Served) -> Served:
        labels = {item: label for item, label in served.labels.items() if item not in self.answers}
        return Served(labels, served.sampled, served.agreed) if labels else Served()

    def round_size(self) -> int:
        """Rounds grow with what has been asked, so there are few of them."""
        wanted = max(_FEWEST_EXAMPLES, min(len(self.vectors) / 100, 200), len(self.answers) / 5)
        return self._step * ceil(wanted / self._step)

    def had_a_fair_try(self) -> bool:
        return len(self.answers) >= min(max(200, 5 * len(set(self.labels))), MOST_EXAMPLES)

    def guess(self) -> Guesses:
        return guess(np.array(self.examples), np.array(self.labels), self.vectors, self.unasked())

    def most_telling(self, guesses: Guesses) -> np.ndarray:
        """Of the items that the classifier is least sure of, those least like each other and the examples."""
        unsure = guesses.items[-3 * self.round_size() :]
        return unsure[most_novel(self.vectors[unsure], np.array(self.examples), self.round_size())]


async def _test(batch: _Batch, guesses: Guesses, plan: Plan) -> Served:
    items, labels = guesses.items.tolist(), guesses.labels.tolist()
    ranks = batch.random.choice(len(items), plan.size, replace=False)
    await batch.ask(guesses.items[ranks])
    disagreements = [rank for rank in ranks.tolist() if batch.answers[items[rank]] != labels[rank]]
    end = vouched_for(disagreements, plan.tolerated, len(items))
    sampled = int((ranks < end).sum())
    agreed = sampled - min(len(disagreements), plan.tolerated)
    if agreed <= _USEFUL * sampled:
        return Served()
    return batch.still_unasked(Served(dict(zip(items[:end], labels[:end], strict=True)), sampled, agreed))
