"""When a REPL's calls nominate its code as a skill.

A false promotion silently replaces judgement with a constant, while a missed one only costs model calls.
So every doubt here counts against promotion.
"""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence

from repl_plan.learning.hidden_verdicts import hidden_verdict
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
    known = _distinct(each for each in samples if each.nominates == sample.nominates)
    outcomes = [(each.result, each.actions) for each in known]
    new_outcome = len(known) < CALLS_NEEDED or (sample.result, sample.actions) not in outcomes
    return len(known) < _SAMPLES_KEPT and new_outcome and all(each.inputs != sample.inputs for each in known)


def nominates(code: str, samples: Sequence[Sample], tools: Collection[str] = ()) -> bool:
    distinct = _distinct(sample for sample in samples if sample.nominates)
    if is_blocked(samples) or len(distinct) < CALLS_NEEDED or hidden_verdict(code, samples, tools):
        return False
    results = [Case(sample.result, sample.inputs) for sample in distinct]
    if len({tuple(sample.actions) for sample in distinct}) > 1:
        return not holds_constant(results)
    # What a guard answers to an empty input says nothing about the code behind it.
    return is_computed([result for result in results if not is_blank(result.inputs)], literals(code))


def is_blocked(samples: Sequence[Sample]) -> bool:
    """For good: the code differed, or with no effect to explain it, one input had two results."""
    samples = [sample for sample in samples if sample.nominates]
    shapes = {sample.shape for sample in samples}
    pure = {(json.dumps(each.inputs), json.dumps(each.result)) for each in samples if each.is_pure}
    return None in shapes or len(shapes) > 1 or len(pure) > len({inputs for inputs, _ in pure})


def task_digest(task: str, instructions: str | None) -> str:
    return hashlib.sha256(repr((task, instructions or "")).encode()).hexdigest()[:16]


def _distinct(samples: Iterable[Sample]) -> list[Sample]:
    return list({json.dumps(sample.inputs): sample for sample in samples if sample.counts}.values())
