"""Prompts that always fit: rules, demonstrations as earlier turns, then the REPL's own history."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, groupby

from repl_plan.chat import Message
from repl_plan.errors import ContextOverflow
from repl_plan.history import Call, Cell
from repl_plan.prompt.rendering import data, render
from repl_plan.prompt.tokens import estimate_tokens
from repl_plan.text import clip

_TOKENS_PER_MESSAGE = 5
_DEMONSTRATIONS_SHARE = 0.4
_DEMONSTRATION_TEXT = 600
_CELLS_FOR_DESCRIPTION = 3
_SHORTEST_TEXT = 60

Turns = list[Message]


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """What is at hand in a run. It is the same for every REPL, so it opens every prompt."""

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

    @property
    def tokens(self) -> int:
        return _tokens(self.messages)


class Prompter:
    def __init__(self, briefing: Briefing) -> None:
        self._rules = Message("system", render("rules", **vars(briefing)))

    def for_cell(
        self,
        call: Call,
        earlier_calls: Iterable[Call],
        demonstrations: Sequence[Demonstration],
        rejected: Sequence[Rejected],
        budget: int,
    ) -> Prompt:
        shown = [(each.id, call_turns(each.call, _DEMONSTRATION_TEXT)) for each in demonstrations]
        while sum(_tokens(turns) for _, turns in shown) > budget * _DEMONSTRATIONS_SHARE:
            del shown[0]
        for limit in text_limits(budget):
            calls = [call_turns(earlier, limit) for earlier in earlier_calls]
            cells = [_cell_turns(cell, limit) for cell in call.cells]
            cells += [_rejected_turns(reply, limit) for reply in rejected]
            opening = [_opening(call, limit)]
            while True:
                turns = chain([self._rules], *(turns for _, turns in shown), *calls, opening, *cells)
                prompt = Prompt(alternating(turns), tuple(name for name, _ in shown))
                if prompt.tokens <= budget:
                    return prompt
                if not (droppable := calls or (cells if len(cells) > 1 else shown)):
                    break
                del droppable[0]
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
    outcome = Message("user", render("outcome", cell=cell, limit=limit))
    if cell.origin == "continued":
        return [outcome]
    return [Message("assistant", f"```python\n{clip(cell.code, limit * 4)}\n```"), outcome]


def _rejected_turns(reply: Rejected, limit: int) -> Turns:
    said = clip(reply.text.strip(), min(limit, 400)) or "(nothing)"
    return [Message("assistant", said), Message("user", render("rejected", cut_off=reply.cut_off))]


def alternating(turns: Iterable[Message]) -> tuple[Message, ...]:
    """Many chat templates refuse two user messages in a row."""
    by_role = groupby(turns, key=lambda turn: turn.role)
    return tuple(Message(role, "\n\n".join(turn.content for turn in run)) for role, run in by_role)


def _tokens(messages: Iterable[Message]) -> int:
    return sum(estimate_tokens(message.content) + _TOKENS_PER_MESSAGE for message in messages)
