"""The subjects that a description lists for each answer, in lines such as "billing: invoices, refunds and fees".

A small model can tell that a message is about refunds, and then still picks the answer whose name sounds nearest.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Any

from repl_plan.chat import Reply
from repl_plan.prompt.direct import UNANSWERED
from repl_plan.prompt.direct_replies import read_values

_HEADED_LINE = re.compile(r"""(?:(?:[-*]|\d+\.) +)?["'`*]*([^:]+?)["'`*]*: +(.+)""")
_COMMA = re.compile(r",\s+(?:or\s+)?")
_RULE = re.compile(
    r"\b(?:but|not|never|no \w+|except|excluding|than|over|under|unless|if|when|only|without|both)\b|[.;:()]", re.I
)
_CATCH_ALL = re.compile(r"(?:anything|everything|all) else|the rest", re.I)
_MOST_WORDS = 4


def subjects_in(description: str, choices: Sequence[Any]) -> dict[str, str]:
    """The answer of each subject, and then each answer as a subject of its own.

    A subject decides the answer alone, so there are none if any part of the description may be a rule.
    """
    if not all(isinstance(choice, str) for choice in choices):
        return {}
    summary, sections = _sections(description, choices)
    lists = [(name, _split(listed)) for name, listed in sections if not _CATCH_ALL.fullmatch(listed)]
    pairs = [(subject, name) for name, subjects in lists for subject in subjects]
    if (
        _RULE.search(summary)
        or len(dict(lists)) < max(len(choices) - 1, 2)
        or not all(len(subjects) > 1 and all(map(_is_plain, subjects)) for _, subjects in lists)
    ):
        return {}
    answers = {choice: choice for choice in choices}
    meanings = Counter(word.casefold() for word, _ in {*pairs, *answers.items()})
    return {subject: name for subject, name in pairs if meanings[subject.casefold()] == 1} | answers


def read_answers(reply: Reply, count: int, choices: Sequence[Any] | None, description: str) -> list[Any]:
    """One for each item. A subject is read as its answer."""
    subjects = subjects_in(description, choices or ())
    values = {} if reply.stop_reason else read_values(reply, count, list(subjects) or choices)
    said = (values.get(index, UNANSWERED) for index in range(count))
    return [subjects.get(each, each) if isinstance(each, str) else each for each in said]


def _sections(description: str, choices: Sequence[str]) -> tuple[str, list[tuple[str, str]]]:
    """The text before the first answer's line, and each answer with all that follows it up to the next one's line."""
    names = {choice.casefold(): choice for choice in choices}
    sections = [("", [""])]
    for line in map(str.strip, description.splitlines()):
        if (headed := _HEADED_LINE.fullmatch(line)) and headed[1].casefold() in names:
            sections.append((names[headed[1].casefold()], [headed[2]]))
        else:  # A blank line or a capital letter starts a new sentence, and anything else is a wrapped line.
            is_new = len(sections) > 1 and (line[:1].isupper() or not sections[-1][1][-1])
            sections[-1][1].append(f". {line}" if line and is_new else line)
    texts = [(name, " ".join(lines).strip().rstrip(".:")) for name, lines in sections]
    return texts[0][1], texts[1:]


def _split(listed: str) -> list[str]:
    """With no comma, "angry and late" may well be one condition."""
    *others, last = _COMMA.split(listed)
    parts = [*others, *f" {last}".split(" and ")] if others else [last]
    return [part.strip() for part in parts if part.strip() not in ("", "etc")]


def _is_plain(subject: str) -> bool:
    return len(subject.split()) <= _MOST_WORDS and not _RULE.search(subject)
