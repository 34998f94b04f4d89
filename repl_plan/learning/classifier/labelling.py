"""Labelling a batch: the model teaches a classifier, and a random sample decides how much the classifier serves."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil, floor

import numpy as np

from repl_plan.learning.classifier.guessing import Guesses, guess
from repl_plan.learning.classifier.sampling import Plan, cheapest_plan, vouched_for

Ask = Callable[[Sequence[int]], Awaitable[Sequence[int | None]]]

MOST_EXAMPLES = 4000
_RISK_SHARE = 0.8  # Each test takes this share of the risk that is left, so that all of them stay within it.


@dataclass(frozen=True)
class Served:
    labels: dict[int, int] = field(default_factory=dict)
    """The classifier's label for each item that it serves. The model was asked none of these."""
    sampled: int = 0
    """How many items of the random sample the classifier was as sure of as of those that it serves."""
    agreed: int = 0
    """On how many of these it agreed with the model."""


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
    """With a chance of at least 1 - risk, the served labels leave `agreement` of all items with the model's label.

    Vectors have length 1. `ask` gets each item at most once; the caller asks for those neither asked nor served.
    """
    batch = _Batch(vectors, known_vectors, known_labels, ask, seed)
    allowed = floor((1 - Fraction(str(agreement))) * len(vectors))
    if not allowed:
        return Served()
    while len(items := batch.unasked()):
        size = step * ceil(max(20, len(vectors) / 100, len(batch.answers) / 8) / step)
        if len(batch.labels) < 20:
            await batch.ask(batch.random.permutation(items)[:size])
            continue
        guesses = await asyncio.to_thread(batch.guess)
        plan = cheapest_plan(guesses.doubts, allowed, risk * _RISK_SHARE)
        if plan.left > size and len(batch.labels) < MOST_EXAMPLES:
            await batch.ask(guesses.items[-size:])
            continue
        return await _test(batch, guesses, plan) if plan.size < len(items) else Served()
    return Served()


class _Batch:
    def __init__(
        self, vectors: np.ndarray, known_vectors: np.ndarray, known_labels: Sequence[int], ask: Ask, seed: int
    ) -> None:
        self.vectors = np.asarray(vectors, np.float32)
        self.examples = list(np.asarray(known_vectors, np.float32))
        self.labels = list(known_labels)
        self.answers: dict[int, int | None] = {}
        self.random = np.random.default_rng(seed)
        self._ask = ask

    def unasked(self) -> np.ndarray:
        return np.setdiff1d(np.arange(len(self.vectors)), list(self.answers))

    async def ask(self, items: np.ndarray) -> None:
        indices = items.tolist()
        for item, label in zip(indices, await self._ask(indices), strict=True):
            self.answers[item] = label
            if label is not None:
                self.examples.append(self.vectors[item])
                self.labels.append(label)

    def guess(self) -> Guesses:
        latest = slice(-MOST_EXAMPLES, None)
        return guess(np.array(self.examples[latest]), np.array(self.labels[latest]), self.vectors, self.unasked())


async def _test(batch: _Batch, guesses: Guesses, plan: Plan) -> Served:
    items, labels = guesses.items.tolist(), guesses.labels.tolist()
    ranks = batch.random.choice(len(items), plan.size, replace=False)
    await batch.ask(guesses.items[ranks])
    disagreements = [rank for rank in ranks.tolist() if batch.answers[items[rank]] != labels[rank]]
    end = vouched_for(disagreements, plan.tolerated, len(items))
    sampled = int((ranks < end).sum())
    served = {item: label for item, label in zip(items[:end], labels[:end], strict=True) if item not in batch.answers}
    return Served(served, sampled, sampled - min(len(disagreements), plan.tolerated))
