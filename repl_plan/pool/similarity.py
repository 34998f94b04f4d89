"""Choosing the demonstrations nearest to a call."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from repl_plan.prompt.history import Call

_WORD = re.compile(r"[^\W\d_]+|\d+(?:[./:-]\d+)*%?")
_LITERAL = re.compile(r""""[^"\n]*"|'[^'\n]*'""")
_TEXT_READ = 600

_PREVIEW = re.compile(r"^\w+ = (.*)", re.M)
_FORMS = {
    "json": re.compile(r"""['"](?:\s|\\n)*[\[{]"""),
    "table": re.compile(r"""['"](?:[\w "]{0,30}(?:[,;|]|\\t)(?! ))+[\w "]{0,30}\\n"""),
    "lines": re.compile(r".*# str, [\d,]+ lines$"),
    "text": re.compile(r".*# str, "),
    "object": re.compile(""),
}

_COMMON_WORDS = """
    0 a about all an and any are as at be by can did do does each else false for from give has have how i if in into
    is it its many me much my of on or our please return s so than that the their them then there these this those to
    true us was we were what when where which who why will with you your
"""
_PREVIEW_WORDS = "characters dict items lines list str"

_NEAR_IN_WORDS = 0.3
_NEAR_IN_DATA = 0.5
_ARGUMENT_WEIGHT = 0.3
_PARAMETER_WEIGHT = 0.2
_OTHER_FORM = 0.35
_UNVERIFIED = 0.7
_WITH_ERRORS = 0.9
_WORTH_ITS_TOKENS = 0.5
"""Of the best score. A child's demonstrations are exempt: they serve many calls, and should show both verdicts."""


@dataclass(frozen=True)
class Entry:
    """One call in the pool."""

    id: str
    call: Call
    verified: bool
    in_environment: bool = False
    task: str = ""
    """Its run's."""
    seen_by: dict[str, str] | None = None
    children: frozenset[str] = frozenset()
    """The names of its run's children, for a starter outside an environment. The store is asked for the user's."""

    @property
    def recording(self) -> str:
        return self.id.rpartition("#")[0]

    @cached_property
    def terms(self) -> dict[str, float]:
        return terms(self.call)

    @cached_property
    def forms(self) -> set[str]:
        return _input_forms(self.call)


def nearest(call: Call, entries: Sequence[Entry], count: int) -> list[Entry]:
    """By TF-IDF cosine over words and pairs of words; the nearest comes last, next to the task."""
    vectors = [entry.terms for entry in entries]
    spread = Counter(term for vector in vectors for term in vector)
    rarity = {term: math.log(1 + len(entries) / seen) for term, seen in spread.items()}
    query, forms = terms(call), _input_forms(call)

    def score(index: int) -> float:
        entry, vector = entries[index], vectors[index]
        shared = sum(weight * query[term] * rarity[term] ** 2 for term, weight in vector.items() if term in query)
        length = math.hypot(*(weight * rarity[term] for term, weight in vector.items())) or 1
        trust = (1 if entry.verified else _UNVERIFIED) * (_WITH_ERRORS if _has_errors(entry.call) else 1)
        return (shared / length + 1e-6) * trust * (1 if entry.forms == forms else _OTHER_FORM)

    chosen: dict[tuple[str, ...], Entry] = {}
    scores = [score(index) for index in range(len(entries))]
    for index in sorted(range(len(entries)), key=scores.__getitem__, reverse=True):
        if call.is_main and scores[index] < max(scores) * _WORTH_ITS_TOKENS:
            break
        entry = entries[index]
        chosen.setdefault((entry.call.description, *(cell.code for cell in entry.call.cells)), entry)
        if len(chosen) == count:
            break
    return list(reversed(chosen.values()))


def is_near(call: Call, other: Call) -> bool:
    """Whether they ask much the same, or are tasks over much the same data. The rest of the pool plays no part."""
    return (
        call.description == other.description
        or _overlap(_asked(call), _asked(other), _COMMON_WORDS) >= _NEAR_IN_WORDS
        or (call.is_main and _overlap(_data(call), _data(other), _COMMON_WORDS + _PREVIEW_WORDS) >= _NEAR_IN_DATA)
    )


def _overlap(first: str, second: str, ignored: str) -> float:
    """The cosine of their sets of words."""
    skipped = set(_words(ignored))
    ours, theirs = set(_words(first)) - skipped, set(_words(second)) - skipped
    return len(ours & theirs) / (math.sqrt(len(ours) * len(theirs)) or 1)


def _asked(call: Call) -> str:
    return call.description if call.is_main else f"{call.name} {call.description}"


def _data(call: Call) -> str:
    return call.arguments.replace(r"\n", " ")


def terms(call: Call) -> dict[str, float]:
    """A word that the code copies into a string is a parameter, and says little about the kind of task."""
    parameters = {word for cell in call.cells for text in _LITERAL.findall(cell.code) for word in _words(text)}
    words = _words(_asked(call))
    weights = dict.fromkeys(_words(_data(call)), _ARGUMENT_WEIGHT)
    for group in (*zip(words), *pairwise(words)):
        weights[" ".join(group)] = 1.0 if parameters.isdisjoint(group) else _PARAMETER_WEIGHT
    return weights | dict.fromkeys(_input_forms(call), 1.0)


def _input_forms(call: Call) -> set[str]:
    """How a task is solved depends as much on the form of its data as on its words."""
    previews = _PREVIEW.findall(call.arguments) if call.is_main else []
    return {next(f"<{form}>" for form, looks in _FORMS.items() if looks.match(text)) for text in previews}


def _words(text: str) -> list[str]:
    """Numbers keep only their form, so that one date or percentage is near another."""
    words = _WORD.findall(re.sub(r"\d+", "0", text[:_TEXT_READ].lower()))
    return [word.removesuffix("s") if len(word) > 3 else word for word in words]


def _has_errors(call: Call) -> bool:
    return any(cell.error for cell in call.cells)
