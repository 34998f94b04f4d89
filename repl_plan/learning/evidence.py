"""When a REPL's calls prove that it needs no model.

A false promotion silently replaces judgement with a constant, while a missed one only costs model calls.
So every doubt here counts against promotion.
"""

import json
from collections.abc import Sequence

from repl_plan.learning.shapes import literals
from repl_plan.learning.variation import Case, holds_constant, is_blank, is_computed
from repl_plan.pool.recording import Sample

CALLS_NEEDED = 3
_SAMPLES_KEPT = 30


def is_new_evidence(sample: Sample, samples: Sequence[Sample]) -> bool:
    """Whether keeping it could change the verdict."""
    if is_blocked(samples):
        return False
    if is_blocked([*samples, sample]):
        return True
    known = _distinct(samples)
    outcomes = [(each.result, each.actions) for each in known]
    new_outcome = len(known) < CALLS_NEEDED or (sample.result, sample.actions) not in outcomes
    return len(known) < _SAMPLES_KEPT and new_outcome and all(each.inputs != sample.inputs for each in known)


def proves_skill(code: str, samples: Sequence[Sample]) -> bool:
    distinct = _distinct(samples)
    if is_blocked(samples) or len(distinct) < CALLS_NEEDED:
        return False
    results = [Case(sample.result, sample.inputs) for sample in distinct]
    if len({tuple(sample.actions) for sample in distinct}) > 1:
        return not holds_constant(results)
    # What a guard answers to an empty input says nothing about the code behind it.
    return is_computed([result for result in results if not is_blank(result.inputs)], literals(code))


def is_blocked(samples: Sequence[Sample]) -> bool:
    """For good: the code differed, or with no effect to explain it, one input had two results."""
    shapes = {sample.shape for sample in samples}
    pure = {(json.dumps(each.inputs), json.dumps(each.result)) for each in samples if each.is_pure}
    return None in shapes or len(shapes) > 1 or len(pure) > len({inputs for inputs, _ in pure})


def _distinct(samples: Sequence[Sample]) -> list[Sample]:
    return list({json.dumps(sample.inputs): sample for sample in samples if sample.counts}.values())
