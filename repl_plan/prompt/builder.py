"""Prompts that always fit: rules, demonstrations as earlier turns, then the REPL's own history."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain

from repl_plan._util.text import clip
from repl_plan.chat import Message
from repl_plan.errors import ContextOverflow
from repl_plan.events import Origin
from repl_plan.prompt.history import Call, Cell
from repl_plan.prompt.rendering import data, render
from repl_plan.prompt.tokens import estimate_tokens

_TOKENS_PER_MESSAGE = 5
_DEMONSTRATIONS_SHARE = 0.4
_DEMONSTRATION_TEXT = 600
_CELLS_FOR_DESCRIPTION = 3
_CELLS_DROPPED_AT_ONCE = 8
_SHORTEST_TEXT = 60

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
class Prompt:
    messages: tuple[Message, ...]
    demonstrations: tuple[str, ...] = ()

    @cached_property
    def tokens(self) -> int:
        return _tokens(self.messages)


class Prompter:
    def __init__(self, briefing: Briefing) -> None:
        self._rules = Message("system", render("rules", **vars(briefing), brief=False))
        # Most children make one judgement, and the rules would be half of its cost.
        is_brief = briefing.environment is None
        self._rules_for_children = Message("system", render("rules", **vars(briefing), brief=is_brief))

    def rules(self, call: Call) -> Message:
        return self._rules if call.is_main else self._rules_for_children

    def for_cell(
        self,
        call: Call,
        earlier_calls: Iterable[Call],
        demonstrations: Sequence[Demonstration],
        rejected: Sequence[Rejected],
        budget: int,
    ) -> Prompt:
        shown = [(each.id, call_turns(each.call, _DEMONSTRATION_TEXT)) for each in demonstrations]
        while shown and sum(_tokens(turns) for _, turns in shown) > budget * _DEMONSTRATIONS_SHARE:
            del shown[0]
        rules = self.rules(call)
        for limit in text_limits(budget):
            examples = list(shown)
            opening = [_opening(call, limit)]
            calls = [call_turns(earlier, limit) for earlier in earlier_calls]
            cells = [_cell_turns(cell, limit) for cell in call.cells]
            cells += [_rejected_turns(reply, limit) for reply in rejected]
            excess = _tokens(chain([rules], *(turns for _, turns in examples), *calls, opening, *cells)) - budget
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
                turns = chain([rules], *(turns for _, turns in examples), *calls, opening, *cells)
                return Prompt(alternating(turns), tuple(name for name, _ in examples))
        raise does_not_fit(budget)

    def for_description(self, name: str, arguments: str, caller: Call, budget: int) -> Prompt:
        cells = [cell.code for cell in caller.cells[-_CELLS_FOR_DESCRIPTION:] if cell.code and not cell.error]
        for limit in text_limits(budget):
            turns = [Message("system", render("describe_rules"))]
            for example in data("describe_examples"):
                turns += [Message("user", render("describe", **example, limit=limit))]
                turns += [Message("assistant", example["description"])]
            asked = render(
                "describe", task=caller.description, cells=cells, name=name, arguments=arguments, limit=limit
            )
            if (prompt := Prompt((*turns, Message("user", asked)))).tokens <= budget:
                return prompt
        raise does_not_fit(budget)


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


def _opening(call: Call, limit: int) -> Message:
    return Message("user", render("call", call=call, limit=limit))


def call_turns(call: Call, limit: int) -> Turns:
    turns = [_opening(call, limit), *chain.from_iterable(_cell_turns(cell, limit) for cell in call.cells)]
    answered = call.cells and not call.cells[-1].error and call.cells[-1].origin != "continued"
    return turns[:-1] if answered else turns


def _cell_turns(cell: Cell, limit: int) -> Turns:
    return list(_rendered_cell(cell.code, cell.output, cell.error, cell.origin, limit))


@lru_cache(1_024)
def _rendered_cell(code: str, output: str, error: str | None, origin: Origin, limit: int) -> tuple[Message, ...]:
    outcome = Message(
        "user", render("outcome", cell=Cell(code=code, output=output, error=error, origin=origin), limit=limit)
    )
    if origin == "continued":
        return (outcome,)
    return Message("assistant", f"```python\n{clip(code, limit * 4)}\n```"), outcome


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
