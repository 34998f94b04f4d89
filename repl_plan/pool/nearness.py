"""Choosing the demonstrations nearest to a call."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from repl_plan.history import Call

_WORD = re.compile(r"[^\W\d_]+")
_LITERAL = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_TEXT_READ = 600

_ARGUMENT_WEIGHT = 0.3
_PARAMETER_WEIGHT = 0.2
_UNVERIFIED = 0.7
_WITH_ERRORS = 0.9


@dataclass(frozen=True)
class Entry:
    """One call in the pool."""

    id: str
    call: Call
    verified: bool

    @property
    def recording(self) -> str:
        return self.id.rpartition("#")[0]

    @cached_property
    def terms(self) -> dict[str, float]:
        return terms(self.call)


def nearest(call: Call, entries: Sequence[Entry], count: int) -> list[Entry]:
    """By TF-IDF cosine over words and pairs of words; the nearest comes last, next to the task."""
    vectors = [entry.terms for entry in entries]
    spread = Counter(term for vector in vectors for term in vector)
    rarity = {term: math.log(1 + len(entries) / seen) for term, seen in spread.items()}
    query = terms(call)

    def score(index: int) -> float:
        entry, vector = entries[index], vectors[index]
        shared = sum(weight * query[term] * rarity[term] ** 2 for term, weight in vector.items() if term in query)
        length = math.hypot(*(weight * rarity[term] for term, weight in vector.items())) or 1
        trust = (1 if entry.verified else _UNVERIFIED) * (_WITH_ERRORS if _has_errors(entry.call) else 1)
        return (shared / length + 1e-6) * trust

    chosen: dict[tuple[str, ...], Entry] = {}
    for index in sorted(range(len(entries)), key=score, reverse=True):
        entry = entries[index]
        chosen.setdefault((entry.call.description, *(cell.code for cell in entry.call.cells)), entry)
        if len(chosen) == count:
            break
    return list(reversed(chosen.values()))


def terms(call: Call) -> dict[str, float]:
    """A word that the code copies into a string is a parameter, and says little about the kind of task."""
    parameters = {word for cell in call.cells for text in _LITERAL.findall(cell.code) for word in _words(text)}
    words = _words(call.description if call.is_main else f"{call.name} {call.description}")
    weights = dict.fromkeys(_words(call.arguments), _ARGUMENT_WEIGHT)
    for group in (*zip(words), *pairwise(words)):
        weights[" ".join(group)] = 1.0 if parameters.isdisjoint(group) else _PARAMETER_WEIGHT
    return weights


def _words(text: str) -> list[str]:
    return [word.removesuffix("s") if len(word) > 3 else word for word in _WORD.findall(text[:_TEXT_READ].lower())]


def _has_errors(call: Call) -> bool:
    return any(cell.error for cell in call.cells)
