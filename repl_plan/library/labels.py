"""The user's own labels, from a file or from Python, as rows to score."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from repl_plan._util.text import counted, one_line
from repl_plan.errors import UsageError
from repl_plan.learning.functions.corrections import Review, answer_text
from repl_plan.learning.functions.review_files import read_changes
from repl_plan.learning.functions.sampling import labelled
from repl_plan.learning.functions.scores import Labelled, Labels
from repl_plan.library.columns import are_aligned, calls_from
from repl_plan.library.declaration import Arguments, Declaration, data_of, is_missing
from repl_plan.library.stored import StoredDeclaration, uncited
from repl_plan.pool.answers import Function
from repl_plan.prompt.direct import argument_text
from repl_plan.runtime.contracts import answer_key
from repl_plan.values.choices import choices_in
from repl_plan.values.cited import count_cited, without_quotes
from repl_plan.values.encoding import encode_plain
from repl_plan.values.return_types import ReturnType, WrongAnswer


def labels_in_file(path: Path, encoding: str | None, review: Review) -> Labels:
    """Its columns may also have the names of the function's only parameter, and of the function."""
    review = copy(review)
    function = review.function = uncited(review.function)
    parameters = function.parameters or []
    arguments = ["argument", *(parameters if len(parameters) == 1 else [])]
    changes = read_changes(path, encoding, arguments, answers=["label", "answer", function.name])
    for each in changes:
        if not (each.answer or each.is_untouched):
            raise UsageError(f"{each.place}: the label is missing")
    answers = review.as_answers(replace(each, answer=_unquoted(each.answer), is_a_models=False) for each in changes)
    labels = _counted_once([labelled(each, function) for each in answers], len(changes))
    if own := sum(each.is_a_models and each.is_untouched for each in changes):
        labels.warnings.append(
            f"in {counted(own, 'row')} the label is the function's own answer, "
            "so the score holds only if you checked them"
        )
    return labels


def labels_given(declaration: Declaration, function: Function, items: Iterable[Any], labels: Iterable[Any]) -> Labels:
    if isinstance(labels, str | bytes | dict) or getattr(labels, "ndim", 1) != 1:
        raise UsageError("score takes a list or a Series of labels, one for each item")
    calls, values = calls_from(declaration, [items]), list(labels)
    if len(calls) != len(values):
        raise UsageError(f"score got {counted(len(calls), 'item')} and {counted(len(values), 'label')}")
    if not are_aligned([items, labels]):
        raise UsageError("score pairs items and labels by position, and their indexes differ; align them first")
    returns = declaration.returns
    if returns.cites:
        returns = StoredDeclaration(uncited(function)).returns
        values = [None if is_missing(each) else without_quotes(encode_plain(each)) for each in values]
    rows: dict[str | int, Labelled] = {}
    for position, (call, label) in enumerate(zip(calls, values, strict=True)):
        try:
            row = _row(function.contract, declaration.fitted(call), _label(returns, label))
            if rows.setdefault(row.key or position, row).label != row.label:
                raise UsageError("an earlier item is the same, and has another label")
        except UsageError as error:
            raise UsageError(f"item {position}: {error}") from None
    return _counted_once(list(rows.values()), len(calls))


def possible_labels(function: Function) -> list[str]:
    """There are none unless its type names its answers."""
    return [answer_text(each) for each in choices_in(uncited(function).schema or {}) or []]


def _unquoted(text: str) -> str:
    """A review file has each cited value with its quote."""
    with suppress(ValueError, RecursionError):
        if count_cited(value := json.loads(text)):
            return answer_text(without_quotes(value))
    return text


def _label(returns: ReturnType, label: Any) -> Any:
    try:
        return encode_plain(returns.restore(None if is_missing(label) else label))
    except WrongAnswer:
        raise UsageError(f"the label {one_line(repr(label), 60)} is not of the function's type") from None


def _row(contract: str, call: Arguments, plain: Any) -> Labelled:
    if data := data_of(call):
        key = answer_key(contract, data, {})
        return Labelled(argument=argument_text(data), label=plain, key=key, data=data, call=call)
    return Labelled(argument=one_line(repr(call), 200), label=plain, call=call)


def _counted_once(rows: Sequence[Labelled], given: int) -> Labels:
    """A repeated row gets the same answer, so it is no new evidence."""
    if not rows:
        raise UsageError("there is no labelled row to score")
    repeats = given - len(rows)
    return Labels(
        list(rows), [f"a repeated row counts once, which leaves out {repeats:,} of {given:,}"] * bool(repeats)
    )
