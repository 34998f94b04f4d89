"""The subjects that a description lists for each answer, in lines such as "billing: invoices, refunds and fees".

A small model can tell that a message is about refunds, and then still picks the answer whose name sounds nearest.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from repl_plan.chat import Reply
from repl_plan.prompt.direct_replies import read_values

_LINE = re.compile(r"""^[ \t]*(?:[-*][ \t]+)?["'`]?([^:\n]+?)["'`]?:[ \t]+(.+)$""", re.M)
_LAST_JOINT = re.compile(r" (?:and|or) ")
_CONDITION = re.compile(r"\b(?:but|not|except|unless|if|when|only|without|both)\b|[.;:()]", re.I)
_MOST_WORDS = 4


def subjects_in(description: str, choices: Sequence[Any]) -> dict[str, str]:
    """The answer of each subject, and then each answer as a subject of its own.

    There are none unless the lines are plain lists, and at most one answer, such as "other", has no line.
    """
    lists = [(name, _split(listed)) for name, listed in _LINE.findall(description) if name in choices]
    pairs = [(subject, name) for name, subjects in lists for subject in subjects]
    if (
        not all(isinstance(choice, str) for choice in choices)
        or len(dict(lists)) < max(len(choices) - 1, 2)
        or not all(len(subjects) > 1 and all(map(_is_plain, subjects)) for _, subjects in lists)
    ):
        return {}
    answers = {choice: choice for choice in choices}
    meanings = Counter(word.casefold() for word, _ in {*pairs, *answers.items()})
    return {subject: name for subject, name in pairs if meanings[subject.casefold()] == 1} | answers


def read_answers(reply: Reply, count: int, choices: Sequence[Any] | None, description: str) -> dict[int, Any]:
    """By the index of the item. A subject is read as its answer."""
    subjects = subjects_in(description, choices or ())
    values = read_values(reply, count, list(subjects) or choices)
    return {index: subjects.get(said, said) if isinstance(said, str) else said for index, said in values.items()}


def _split(listed: str) -> list[str]:
    """With no comma, "angry and late" may well be one condition."""
    *others, last = listed.strip().removesuffix(".").split(",")
    parts = [*others, *_LAST_JOINT.split(f" {last}")] if others else [last]
    return [part.strip() for part in parts if part.strip()]


def _is_plain(subject: str) -> bool:
    return len(subject.split()) <= _MOST_WORDS and not _CONDITION.search(subject)
