"""When a REPL's calls prove that it needs no model.

A false promotion silently replaces judgement with a constant, while a missed one only costs model calls.
So every doubt here counts against promotion.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from repl_plan.pool.shapes import literal_words

CALLS_NEEDED = 3
_SAMPLES_KEPT = 30
_VALUES_SEEN_WHOLE = 150  # The kernel cuts larger arguments, and a copy of the cut part would look computed.

Path = tuple[int | str, ...]


@dataclass(frozen=True, kw_only=True)
class Sample:
    """One call that the model served."""

    shape: str | None
    """Of its single, clean cell; None if it was anything else."""
    inputs: Any
    result: Any
    actions: list[str]
    used_tools: bool = False
    counts: bool = True
    """A call from a failed run can block a promotion, but not earn one."""


def is_news(sample: Sample, samples: Sequence[Sample]) -> bool:
    """Whether keeping it could change the verdict."""
    if _is_blocked(samples):
        return False
    if _is_blocked([*samples, sample]):
        return True
    known = _distinct(samples)
    outcomes = [(each.result, each.actions) for each in known]
    new_outcome = len(known) < CALLS_NEEDED or (sample.result, sample.actions) not in outcomes
    return len(known) < _SAMPLES_KEPT and new_outcome and all(each.inputs != sample.inputs for each in known)


def proves_skill(code: str, samples: Sequence[Sample]) -> bool:
    distinct = _distinct(samples)
    if _is_blocked(samples) or len(distinct) < CALLS_NEEDED:
        return False
    return len({tuple(sample.actions) for sample in distinct}) > 1 or _computes_its_result(code, distinct)


def _is_blocked(samples: Sequence[Sample]) -> bool:
    shapes = {sample.shape for sample in samples}
    return None in shapes or len(shapes) > 1


def _distinct(samples: Sequence[Sample]) -> list[Sample]:
    return list({json.dumps(sample.inputs): sample for sample in samples if sample.counts}.values())


def _computes_its_result(code: str, samples: Sequence[Sample]) -> bool:
    """Every field must vary, and not merely by holding a copy of the input."""
    fields: dict[Path, list[tuple[Any, Any]]] = defaultdict(list)
    for sample in samples:
        inputs = [leaf for _, leaf in _leaves(sample.inputs, with_keys=True)]
        if len(inputs) > _VALUES_SEEN_WHOLE:
            return False
        for path, leaf in _leaves(sample.result):
            fields[path].append((leaf, _masked(leaf, inputs)))
    shared = [values for values in fields.values() if len(values) > 1]
    # A field that only one result has is no evidence alone. Under keys that come from the input, all are such.
    keyed = [values[0] for path, values in fields.items() if len(values) == 1 and path and isinstance(path[-1], str)]
    groups = [*shared, keyed] if len(keyed) > 1 else shared
    words = literal_words(code)
    return bool(groups) and all(_varies(values, words) for values in groups)


def _varies(values: list[tuple[Any, Any]], literal_words: set[str]) -> bool:
    computed = [(raw, masked) for raw, masked in values if masked is not _COPY]
    # A word of the code's own in every result, as in f"{len(text)} letters: spam", may be a verdict.
    always_said = literal_words.intersection(*(re.findall(r"\w+", str(raw).casefold()) for raw, _ in values))
    distinct_raw, distinct_masked = ({repr(pair[side]) for pair in computed} for side in (0, 1))
    return len(distinct_raw) > 1 and len(distinct_masked) > 1 and not always_said


_COPY = object()


def _masked(leaf: Any, inputs: list[Any]) -> Any:
    if not isinstance(leaf, str):
        return (
            _COPY if any(each == leaf and isinstance(each, bool) == isinstance(leaf, bool) for each in inputs) else leaf
        )
    texts = [str(each) for each in inputs]
    if any(leaf in text for text in texts):
        return _COPY
    for text in sorted(filter(None, texts), key=len, reverse=True):
        leaf = leaf.replace(text, "\0")
    return leaf


def _leaves(value: Any, path: Path = (), *, with_keys: bool = False) -> Iterator[tuple[Path, Any]]:
    if isinstance(value, dict) and value:
        for key, item in value.items():
            if with_keys:
                yield path, key
            yield from _leaves(item, (*path, key), with_keys=with_keys)
    elif isinstance(value, list) and value:
        for index, item in enumerate(value):
            yield from _leaves(item, (*path, index), with_keys=with_keys)
    else:
        yield path, value
