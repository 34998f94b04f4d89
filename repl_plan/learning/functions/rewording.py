"""A person's corrections of a function, once its task or its description is worded otherwise."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from repl_plan._util.text import counted, one_line
from repl_plan.pool.answers import Answer, Answers, Function
from repl_plan.pool.scopes import is_general
from repl_plan.runtime.contracts import answer_key

_ROWS_NAMED = 5


@dataclass(frozen=True)
class Doubt:
    correction: Answer
    corrected: list[Any]
    """What was answered for that argument under the correction's wording."""


def earlier_corrections(
    answers: Answers, domain: str, function: Function, own: Iterable[Answer]
) -> tuple[dict[str, Doubt], int]:
    """Those that may cross over, by their keys under this contract; and how many others there are."""
    seen, doubted, unused = {each.argument for each in own}, {}, 0
    for _, other in answers.functions(domain, function.name):  # The latest first.
        corrections = [each for each in answers.corrections(domain, other.contract) if each.argument not in seen]
        seen.update(each.argument for each in corrections)
        may_cross = not is_general(domain) and function.has_form_of(other)
        for correction in corrections:
            if may_cross and correction.data:
                corrected = answers.corrected_values(domain, other.contract, correction.key)
                doubted[answer_key(function.contract, correction.data, {})] = Doubt(correction, corrected)
            else:
                unused += 1
    return doubted, unused


def overruled_warning(rows: Sequence[tuple[str, Doubt, Any]]) -> str:
    """Each row is a function's name, a correction and the model's new answer."""
    named = [
        f"{name}({one_line(doubt.correction.argument, 40)!r}) is now {value!r}, not {doubt.correction.value!r}"
        for name, doubt, value in rows[:_ROWS_NAMED]
    ]
    return (
        f"under today's wording the model answers {counted(len(rows), 'corrected row')} in a new way, and its answer "
        f"is used: {'; '.join(named)}. `repl-plan pool answers` lists such rows first, for review"
    )
