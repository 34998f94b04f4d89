"""The classifier: kernel ridge regression, which has a closed form, as do its guesses at held-out examples."""

from dataclasses import dataclass

import numpy as np

from repl_plan.learning.classifier.neighbours import blocks

_SHARPNESS = 3.0
_RIDGE = 0.07


@dataclass(frozen=True)
class Guesses:
    """Ranked, surest first."""

    items: np.ndarray
    labels: np.ndarray
    doubts: np.ndarray
    """An estimate of the chance that each is wrong."""


def guess(examples: np.ndarray, labels: np.ndarray, vectors: np.ndarray, items: np.ndarray) -> Guesses:
    """Learns from the examples, and guesses the labels of these items of `vectors`."""
    classes, numbers = np.unique(labels, return_inverse=True)
    targets = np.eye(len(classes) + 1, dtype=np.float32)[numbers]  # The spare column gives a lone class a runner-up.
    inverse = np.linalg.inv(_similarity(examples, examples) + _RIDGE * np.eye(len(examples), dtype=np.float32))
    weights = inverse @ targets
    # What each example would have scored, had it been left out.
    held_out, held_out_margins = _best(targets - weights / inverse.diagonal()[:, None])
    best, margins = _best(np.concatenate([_similarity(vectors[part], examples) @ weights for part in blocks(items)]))
    order = np.argsort(-margins, kind="stable")
    doubts = _doubts(held_out_margins, held_out != numbers, margins[order])
    return Guesses(items[order], classes[best[order]], doubts)


def _similarity(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The Gaussian kernel, for vectors of length 1."""
    products: np.ndarray = rows @ columns.T
    products -= 1
    products *= _SHARPNESS
    np.exp(products, out=products)
    return products


def _best(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's best class, and its lead over the next."""
    top = np.partition(scores, -2, axis=1)
    return scores[:, :-1].argmax(axis=1), top[:, -1] - top[:, -2]


def _doubts(seen_margins: np.ndarray, was_wrong: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """A logistic curve from margin to the chance of a wrong guess, fitted by Newton's method."""
    features = np.column_stack([np.ones(len(seen_margins)), seen_margins])
    prior = 0.05 * np.eye(2)  # Keeps the curve finite when no guess was wrong.
    curve = np.zeros(2)
    for _ in range(12):
        chances = _logistic(features @ curve)
        curvature = (features.T * chances * (1 - chances)) @ features + prior
        curve += np.linalg.solve(curvature, features.T @ (was_wrong - chances) - prior @ curve)
    return _logistic(curve[0] + curve[1] * margins.astype(float))


def _logistic(values: np.ndarray) -> np.ndarray:
    chances: np.ndarray = (1 + np.tanh(values / 2)) / 2
    return chances
