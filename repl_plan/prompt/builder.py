"""Prompts that always fit: rules, demonstrations as earlier turns, then the REPL's own history."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import chain

from repl_plan._util.text import clip, counted
from repl_plan.chat import Message
from repl_plan.errors import ContextOverflow
from repl_plan.events import Origin
from repl_plan.prompt import sizes
from repl_plan.prompt.history import Call, Cell
from repl_plan.prompt.rendering import data, render
from repl_plan.prompt.tokens import estimate_tokens

_TOKENS_PER_MESSAGE = 5
_DEMONSTRATIONS_SHARE = 0.4
_DEMONSTRATION_TEXT = 600
_CELLS_FOR_DESCRIPTION = 3
_CELLS_DROPPED_AT_ONCE = 8
_SHORTEST_TEXT = 60
_FEW_TURNS = 3
_RULES_PER_TEXT = 4
"""The user's task and instructions are cut last: they may be this many times as long as any other text."""
_EXAMPLE = "(An example, from another task.)"
_AFTER_EXAMPLES = "(The examples end here.)"

Turns = list[Message]


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """What is at hand in a run. It is constant, so it opens every prompt."""

    environment: str | None = None
    """The environment's instructions, or None if there is no environment."""
    children: bool = True
    functions: Mapping[str, str] = field(default_factory=dict)
    """Tools and skills: what each signature does."""
    packages: Sequence[str] = ()
    folders: Sequence[str] = ()
    network: bool = False
    instructions: str | None = None
    # Only the full prompt has these:
    date: str = ""
    listing: str = ""
    """Of the working folder."""
    turns: int = 0
    seconds: float = 0
    max_calls: int = 0


@dataclass(frozen=True)
class Demonstration:
    id: str
    call: Call


@dataclass(frozen=True)
class Rejected:
    """A reply that held no code to run."""

    text: str
    cut_off: bool


@dataclass(frozen=True)
class ArgumentsView:
    text: str
    is_whole: bool
    piece: int = 0
    """How many characters of such text would fit."""


@dataclass(frozen=True, kw_only=True)
class Situation:
    """All that a call's next prompt may show, beside the call."""

    is_full: bool = False
    tasks: Sequence[str] = ()
    """The user's, as background for a child."""
    earlier_calls: Iterable[Call] = ()
    demonstrations: Sequence[Demonstration] = ()
    rejected: Sequence[Rejected] = ()
    views: Sequence[ArgumentsView] = ()
    """In place of the preview: the first that fits, or else the last."""
    turns_left: int | None = None


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    demonstrations: tuple[str, ...] = ()
    hides_arguments: bool = False
    cuts_rules: bool = False

    @cached_property
    def tokens(self) -> int:
        return _tokens(self.messages)


class Prompter:
    def __init__(self, briefing: Briefing) -> None:
        self._briefing = briefing
        self._system = cache(self._render_system)

    def rules(self, call: Call) -> Message:
        """The brief ones, for no model in particular."""
        return self._system(call.is_main, False, (), 0, sys.maxsize)

    def for_cell(self, call: Call, situation: Situation, budget: int) -> Prompt:
        shown = [(each.id, call_turns(each.call, _DEMONSTRATION_TEXT, _EXAMPLE)) for each in situation.demonstrations]
        while shown and sum(_tokens(turns) for _, turns in shown) > budget * _DEMONSTRATIONS_SHARE:
            del shown[0]
        users_rules = self._briefing.instructions or "", "\nThen: ".join(situation.tasks)
        room_for_view = budget * sizes.ARGUMENTS_SHARE - max(sum(map(estimate_tokens, users_rules)) - budget // 10, 0)
        fitting = (each for each in situation.views if estimate_tokens(each.text) <= room_for_view)
        view = next(fitting, situation.views[-1] if situation.views else None)
        if view and not view.is_whole:  # Figures and other scripts take more tokens than prose.
            view = replace(view, piece=int(max(room_for_view, 0) * 0.8 * len(view.text) / estimate_tokens(view.text)))
        closing = _closing(call, situation)
        for limit in text_limits(budget):
            rules = self._system(call.is_main, situation.is_full, tuple(situation.tasks), budget, limit)
            examples, end_of_examples = list(shown), [Message("user", _AFTER_EXAMPLES)] if shown else []
            opening = [_opening(call, limit, view=view)]
            calls = [call_turns(earlier, limit) for earlier in situation.earlier_calls]
            cells = [_cell_turns(cell, limit) for cell in call.cells]
            cells += [_rejected_turns(reply, limit) for reply in situation.rejected]
            fixed = [rules, *end_of_examples, *opening, *closing]
            excess = _tokens(chain(fixed, *(turns for _, turns in examples), *calls, *cells)) - budget
            while excess > 0 and calls:
                excess -= _tokens(calls.pop(0))
            while excess > 0 and len(cells) > 1:
                # In bulk, so that most prompts extend the last one and a prefix cache hits.
                old = slice(_CELLS_DROPPED_AT_ONCE if len(cells) > 4 * _CELLS_DROPPED_AT_ONCE else 1)
                excess -= _tokens(chain(*cells[old]))
                del cells[old]
            while excess > 0 and examples:
                excess -= _tokens(examples.pop(0)[1])
            if excess <= 0:
                if dropped := len(call.cells) + len(situation.rejected) - len(cells):
                    opening.append(Message("user", f"(Your first {counted(dropped, 'turn')} here no longer fit.)"))
                before = [*chain(*(turns for _, turns in examples)), *end_of_examples] if examples else []
                turns = chain([rules], before, *calls, opening, *cells, closing)
                names, is_cut = tuple(name for name, _ in examples), bool(view and not view.is_whole)
                return Prompt(alternating(turns), names, is_cut, max(map(len, users_rules)) > limit * _RULES_PER_TEXT)
        raise does_not_fit(budget)

    def for_description(
        self, name: str, arguments: str, caller: Call, earlier: str | None, is_full: bool, budget: int
    ) -> Prompt:
        """`earlier` is how another task described that name."""
        cells = [cell.code for cell in caller.cells[-_CELLS_FOR_DESCRIPTION:] if cell.code and not cell.error]
        for limit in text_limits(budget):
            turns = [Message("system", render("full_describe_rules" if is_full else "describe_rules"))]
            for example in data("describe_examples"):
                turns += [Message("user", render("describe", **example, earlier=None, limit=limit))]
                turns += [Message("assistant", example["description"] + f"\nReturns: {example['returns']}" * is_full)]
            asked = {"task": caller.description, "cells": cells, "name": name, "arguments": arguments}
            turns += [Message("user", render("describe", **asked, earlier=earlier, limit=limit))]
            if (prompt := Prompt(tuple(turns))).tokens <= budget:
                return prompt
        raise does_not_fit(budget)

    def _render_system(self, is_main: bool, is_full: bool, tasks: tuple[str, ...], budget: int, limit: int) -> Message:
        values = vars(self._briefing) | {"reading_limit": budget and sizes.reading_limit(budget)}
        if is_full:
            rules = render("full_rules", **values, is_main=is_main, output_limit=sizes.output_limit(budget))
        else:  # Most children make one judgement, and the rules would be half of its cost.
            rules = render("rules", **values, brief=not is_main and self._briefing.environment is None)
        background = render(
            "background", instructions=self._briefing.instructions, tasks=tasks, limit=limit * _RULES_PER_TEXT
        )
        return Message("system", f"{rules}\n\n{background}".strip())


def _closing(call: Call, situation: Situation) -> Turns:
    turns = situation.turns_left
    if turns is None or not (turns <= _FEW_TURNS if situation.is_full else call.is_main and turns == 1):
        return []
    return [Message("user", render("turns_left", turns=turns, is_main=call.is_main))]


def text_limits(budget: int) -> Iterator[int]:
    """How many characters one output may take: at first about a third of the prompt, then less and less."""
    limit = budget
    while limit > _SHORTEST_TEXT:
        yield limit
        limit //= 2
    yield _SHORTEST_TEXT


def does_not_fit(budget: int) -> ContextOverflow:
    return ContextOverflow(
        f"the prompt does not fit the model's context (about {max(budget, 0):,} tokens, after room for the reply) "
        "even when trimmed: pass long text with --input, or change --context or --max-reply-tokens"
    )


def _opening(call: Call, limit: int, heading: str = "", view: ArgumentsView | None = None) -> Message:
    return Message("user", render("call", call=call, limit=limit, heading=heading, view=view))


def call_turns(call: Call, limit: int, heading: str = "") -> Turns:
    turns = [_opening(call, limit, heading), *chain.from_iterable(_cell_turns(cell, limit) for cell in call.cells)]
    answered = call.cells and not call.cells[-1].error and call.cells[-1].origin != "continued"
    return turns[:-1] if answered else turns


def _cell_turns(cell: Cell, limit: int) -> Turns:
    return list(_rendered_cell(cell.prose, cell.code, cell.output, cell.error, cell.origin, limit))


@lru_cache(1_024)
def _rendered_cell(
    prose: str, code: str, output: str, error: str | None, origin: Origin, limit: int
) -> tuple[Message, ...]:
    outcome = Message(
        "user", render("outcome", cell=Cell(code=code, output=output, error=error, origin=origin), limit=limit)
    )
    if origin == "continued":
        return (outcome,)
    return Message("assistant", f"{clip(prose, limit // 2)}\n```python\n{clip(code, limit * 4)}\n```".lstrip()), outcome


def _rejected_turns(reply: Rejected, limit: int) -> Turns:
    said = clip(reply.text.strip(), min(limit, 400)) or "(nothing)"
    return [Message("assistant", said), Message("user", render("rejected", cut_off=reply.cut_off))]


def alternating(turns: Iterable[Message]) -> tuple[Message, ...]:
    """Many chat templates refuse two user messages in a row."""
    joined: list[Message] = []
    for turn in turns:
        if joined and joined[-1].role == turn.role:
            turn = Message(turn.role, f"{joined.pop().content}\n\n{turn.content}")
        joined.append(turn)
    return tuple(joined)


def _tokens(messages: Iterable[Message]) -> int:
    return sum(estimate_tokens(message.content) + _TOKENS_PER_MESSAGE for message in messages)
