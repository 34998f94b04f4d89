"""Demonstrations as the turns that open a prompt."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from repl_plan._util.credentials import masked
from repl_plan._util.syntax import names_in, parse
from repl_plan.chat import Message
from repl_plan.prompt.history import CHILD_ANSWERED, SAME_TASK, Call, Cell, variables_of, without_dead_ends
from repl_plan.prompt.rendering import data
from repl_plan.prompt.situation import Demonstration, Situation
from repl_plan.prompt.turns import Turns, call_turns, tokens_in

_SHARE = 0.4
_LONGEST_TEXT = 600
_UNCUT = 10_000
_OTHER_TASK = "(An example, from another task.)"
_END = "(The examples end here.)"


@dataclass(frozen=True)
class Example:
    id: str | None
    """None for the one on tables, which is not in the pool."""
    turns: Turns
    is_marked: bool = False
    is_added: bool = False


def examples_for(call: Call, situation: Situation, budget: int) -> list[Example]:
    """As many as fit their share of the prompt."""
    tables = [Example(None, list(_table_turns()))] if situation.has_tables else []
    shown = [_example(each, call, situation.is_full) for each in situation.demonstrations]
    while shown and sum(tokens_in(each.turns) for each in tables + shown) > budget * _SHARE:
        drop_one(shown)
    return tables + shown


def drop_one(examples: list[Example]) -> Example:
    """The farthest of the user's, or else the farthest of those that teach the language."""
    return examples.pop(next((place for place, each in enumerate(examples) if each.is_added), 0))


def end_mark(examples: Sequence[Example]) -> Turns:
    return [Message("user", _END)] if any(each.is_marked for each in examples) else []


def _example(demonstration: Demonstration, call: Call, is_full: bool) -> Example:
    shown = demonstration.call
    if demonstration.is_added:
        # An earlier release kept its output unmasked.
        cells = [replace(cell, output=masked(cell.output)) for cell in without_dead_ends(shown.cells)]
        shown = replace(shown, cells=cells)
        if shown.is_main and demonstration.is_same_task and _uses_only(shown, call):
            shown.arguments = ""  # Today's follow at once, and the earlier data is of no use.
    # A mark on each throws a small model off, and the starter's examples hold nobody's data.
    is_marked = is_full or not demonstration.is_starter
    heading = SAME_TASK if demonstration.is_same_task else _OTHER_TASK
    turns = call_turns(shown, _LONGEST_TEXT, heading if is_marked else "")
    if children := _children_called(shown, demonstration.children):
        turns.append(Message("user", f"({CHILD_ANSWERED} {' and '.join(children)}.)"))
    return Example(demonstration.id, turns, is_marked, demonstration.is_added)


def _uses_only(earlier: Call, call: Call) -> bool:
    """Whether each input of the earlier call is one of this call's too."""
    return set(variables_of(earlier)) <= set(re.findall(r"\w+", call.arguments))


def _children_called(call: Call, children: frozenset[str]) -> list[str]:
    trees = filter(None, (parse(cell.code) for cell in call.cells))
    return sorted({name for tree in trees for name in names_in(tree) & children})


@cache
def _table_turns() -> tuple[Message, ...]:
    """They show a small model how to query a table."""
    examples = data("table_examples")
    turns = [Message("user", examples["rule"])]
    for table in examples["tables"]:
        for number, each in enumerate(table["tasks"]):
            preview = "" if number else table["preview"]
            call = Call(repl="main", description=each["task"], arguments=preview, cells=[Cell(code=each["code"])])
            turns += call_turns(call, _UNCUT)
    return tuple(turns)
