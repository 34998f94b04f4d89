"""Checking a small model's query by a second route: it reads the rows that the query touched, and sees no query."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from repl_plan._util.text import one_line
from repl_plan.chat import Schema
from repl_plan.errors import ContextOverflow, EndlessReasoning, Refusal
from repl_plan.kernel.protocol import LONGEST_CELL, Answered, Failed, Rows
from repl_plan.prompt.direct_replies import read_values
from repl_plan.prompt.history import Cell
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.stops import LimitReached
from repl_plan.runtime.tree import Tree

_MOST_VALUES = 4
_NUMBER = "a number"
_AMOUNT = re.compile(r"(?i)(\w+ )?how (many|much)\b(?!.*\b(each|every|per|by)\b)")
_CHOICE = re.compile(r"(?i)\bor\b")
_FIGURE = r"-?[0-9]{1,15}(\.[0-9]+)?"


class SecondRoute:
    """A reviewer. An answer of the wrong kind is sent back once. Any other difference makes the run unsure."""

    def __init__(self, asker: Asker) -> None:
        self._asker = asker
        self._readings: dict[str, list[Any] | None] = {}
        self._sent_back: dict[int, tuple[set[str], list[Any]]] = {}
        """By call: the kinds of value that were asked for, and the reading that gave them."""

    async def review(self, tree: Tree, call: OpenCall, ending: Answered | Failed) -> str | None:
        # Only a small model is shown tables. What a child has judged, no reading can check.
        is_queried = call.tables and not tree.repls.descriptions and any(map(_has_query, call.cells))
        if not (is_queried and isinstance(ending, Answered) and (rows := await tree.kernel.rows(call.description))):
            if call.tables and tree.repls.doubts and isinstance(ending, Answered):  # Saying it again settles nothing.
                call.unsure = tree.repls.doubts.get(repr(ending.value))
            return None
        given = list({repr(each): each for each in _values_in(ending.value)}.values())
        if not (_is_empty(given) or _kinds(given[0], rows) or call.was_sent_back):
            return None  # It is no value of the table, but a sentence or the name of a file.
        read = await self._reading_for(tree, call, given, rows)
        if read is not None and _agree(given, read, rows):
            return None
        may_ask = not call.was_sent_back and call.turns < tree.settings.max_turns
        if may_ask and read and (advice := _advice(given, read, rows)):
            call.was_sent_back, self._sent_back[call.number] = True, (_kinds(read[0], rows), read)
            return advice
        second = "no answer" if read is None else _shown(read)
        call.unsure = f"the query gave {_shown(given)}, but reading the rows that it touched gave {second}"
        return None

    async def _reading_for(self, tree: Tree, call: OpenCall, given: Sequence[Any], rows: Rows) -> list[Any] | None:
        wanted, first = self._sent_back.get(call.number, (None, None))
        if wanted and not any(wanted & _kinds(each, rows) for each in given[:_MOST_VALUES]):
            return first  # A query that is still of another kind gets no new reading, which might agree by chance.
        if rows.text not in self._readings:
            self._readings[rows.text] = await self._read(tree, call, rows)
        return self._readings[rows.text]

    async def _read(self, tree: Tree, call: OpenCall, rows: Rows) -> list[Any] | None:
        task = "\n".join(filter(None, [tree.settings.instructions, "\nThen: ".join(tree.repls.tasks[-2:])]))
        question = Question.of_method("second_route", "reading", call, {"rows": rows.text, "task": task})
        question = replace(question, schema=reading_schema(rows, call.description))
        try:
            read = read_values(await self._asker.ask(question), 1, None).get(0)
        except (Refusal, ContextOverflow, EndlessReasoning, LimitReached):
            return None
        return None if read is None else _values_in(read)


def _has_query(cell: Cell) -> bool:
    return cell.origin == "model" and "sql(" in cell.code


def reading_schema(rows: Rows, task: str) -> Schema:
    # A model that has opened a quote must still be able to write a number.
    figures = [{"type": "number"}, {"type": "string", "pattern": f"^{_FIGURE}$"}]
    if _AMOUNT.match(task):  # It would list what it should count.
        return {"type": "array", "items": {"anyOf": figures}, "maxItems": 1}
    texts = {text for _, cells in rows.columns for text in _possible_answers(cells, task)}
    kinds = [*figures, {"type": "string", "enum": sorted(texts | {"yes", "no"})}]
    return {"type": "array", "items": {"anyOf": kinds}, "maxItems": _MOST_VALUES}


def _possible_answers(cells: Sequence[Any], task: str) -> set[str]:
    """A small model gives back the value that it is asked about. That can be right only if the task offers a choice."""
    texts = {_short(cell) for cell in cells if isinstance(cell, str)}
    named = {text for text in texts if re.search(rf"(?i)(?<!\w){re.escape(text)}(?!\w)", task)}
    return texts - named if len(named) == 1 and not _CHOICE.search(task) else texts


def _agree(given: Sequence[Any], read: Sequence[Any], rows: Rows) -> bool:
    """A small model cannot calculate, or read many rows. There it checks only what kind of value is wanted."""
    if _is_empty(given):
        return _is_empty(read)
    if _is_empty(read):
        return not rows.are_enough
    if not rows.are_enough:
        return any(_kinds(each, rows) & _kinds(read[0], rows) for each in given[:_MOST_VALUES])
    if len(given) > 1 and len(read) > 1:
        return not set(map(_key, given)).isdisjoint(map(_key, read))
    # Of several values, one will do only if they are one row's, as a name and its total are.
    is_one_row = len(given) == 1 or _kinds(given[0], rows).isdisjoint(_kinds(given[1], rows))
    return is_one_row and _key(read[0]) in map(_key, given)


def _advice(given: Sequence[Any], read: Sequence[Any], rows: Rows) -> str | None:
    """It never holds the value that was read, or the next query would only copy that."""
    if _is_empty(read) or _is_empty(given):
        return None
    wanted = _kinds(read[0], rows)
    if wanted and (wanted.isdisjoint(_kinds(given[0], rows)) or len(read) == 1 < len(given)):
        what = _NUMBER if _NUMBER in wanted else f"{'one' if len(read) == 1 else 'each'} {min(wanted)}"
        return f"the task asks for {what}. Send a query that selects that."
    return None


def _kinds(value: Any, rows: Rows) -> set[str]:
    """The columns that hold it. A number, which may be calculated, is a kind of its own."""
    if isinstance(_key(value), int | float) and not isinstance(value, bool):
        return {_NUMBER}
    return {name for name, cells in rows.columns if _key(value) in map(_key, cells)}


def _values_in(answer: Any) -> list[Any]:
    if isinstance(answer, dict):
        return _values_in(list(answer.items()))
    if isinstance(answer, list | tuple):
        return [value for part in answer for value in _values_in(part)]
    return [] if answer is None else [answer]


def _is_empty(values: Sequence[Any]) -> bool:
    return all(each is not False and _key(each) in (0, "") for each in values)


def _key(value: Any) -> object:
    """A number may be text in the table, or in the reading."""
    if isinstance(value, str):
        return float(value) if re.fullmatch(_FIGURE, value) else _short(value).casefold()
    return value


def _short(text: str) -> str:
    return one_line(text, LONGEST_CELL)


def _shown(values: Sequence[Any]) -> str:
    return one_line(", ".join(json.dumps(each, ensure_ascii=False) for each in values), 200) or "nothing"
