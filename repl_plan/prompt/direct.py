"""Asking for a function's answers as values, with no REPL: the prompt, and the shape that the reply must have."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from repl_plan.chat import Message, Schema
from repl_plan.prompt.builder import Prompt, does_not_fit
from repl_plan.prompt.rendering import render
from repl_plan.prompt.turns import Turns, tokens_in

NEEDS_CODE = "NEEDS_CODE"
UNANSWERED = "UNANSWERED"
"""Among a reply's values, it stands for an item that the reply did not settle."""
_EXAMPLES_SHARE = 0.3


@dataclass(frozen=True)
class Example:
    data: str
    value: Any
    source: str
    """The demonstration that it counts as, so that removing a run finds the quote."""


@dataclass(frozen=True, kw_only=True)
class DirectPrompter:
    """For one function. Nothing is cut: what does not fit goes to a REPL, which can read it in pieces."""

    name: str
    parameters: Sequence[str]
    description: str
    returns: str
    schema: Schema
    instructions: str | None
    tasks: Sequence[str]
    tools: Sequence[str]
    offers_code: bool = True
    repeats_name: bool = False
    """After each argument, as a question. By then a small model has lost sight of what is asked."""

    def for_small_model(self) -> "DirectPrompter":
        return replace(self, offers_code=bool(self.tools), repeats_name=True)

    def prompt(self, items: Sequence[str], examples: Sequence[Example], budget: int) -> Prompt:
        """`items` are the calls' arguments, as JSON, and the nearest example comes last."""
        is_batch = len(items) > 1
        rules, asked = self._rules[is_batch], Message("user", numbered(items) if is_batch else self._alone(items[0]))
        room = min(budget - tokens_in([rules, asked]), budget * _EXAMPLES_SHARE)
        if room < 0:
            raise does_not_fit(budget)
        while tokens_in(shown := self._example_turns(examples, is_batch)) > room:
            examples = examples[1:]
        sources = tuple(dict.fromkeys(example.source for example in examples if example.source))
        return Prompt((rules, *shown, asked), sources)

    def reply_schema(self, count: int) -> Schema:
        answer = {name: part for name, part in self.schema.items() if name not in ("$defs", "title")}
        definitions = self.schema.get("$defs", {})
        if self.offers_code and answer.get("type") == "string":
            answer |= {"enum": [*answer["enum"], NEEDS_CODE]} if "enum" in answer else {}
        elif self.offers_code:
            answer = {"anyOf": [answer, {"type": "string", "enum": [NEEDS_CODE]}]}
        if count == 1:
            return answer | ({"$defs": definitions} if definitions else {})
        numbers = [str(number) for number in range(1, count + 1)]
        return {
            "type": "object",
            "properties": {number: {"$ref": "#/$defs/_answer"} for number in numbers},
            "required": numbers,
            "additionalProperties": False,
            "$defs": {**definitions, "_answer": answer},
        }

    def _alone(self, item: str) -> str:
        question = self.name.replace("_", " ").strip().capitalize()
        return f"{item}\n{question}?" if self.repeats_name else item

    def _example_turns(self, examples: Sequence[Example], is_batch: bool) -> Turns:
        if is_batch and examples:
            answers = {str(number): each.value for number, each in enumerate(examples, start=1)}
            pairs = [(numbered([each.data for each in examples]), answers)]
        else:
            pairs = [(self._alone(each.data), each.value) for each in examples]
        return [
            message
            for asked, value in pairs
            for message in (Message("user", asked), Message("assistant", json.dumps(value, ensure_ascii=False)))
        ]

    @cached_property
    def _rules(self) -> dict[bool, Message]:
        tasks = [task for task in self.tasks if task != self.description]
        longest = max(map(len, [self.instructions or "", "\nThen: ".join(tasks)]))
        background = render("background", instructions=self.instructions, tasks=tasks, limit=longest)
        values = vars(self) | {"background": background, "needs_code": NEEDS_CODE}
        return {each: Message("system", render("direct_rules", **values, is_batch=each)) for each in (False, True)}


def numbered(items: Sequence[str]) -> str:
    return "\n".join(f"{number}. {item}" for number, item in enumerate(items, start=1))


def argument_text(data: str) -> str:
    """For people: a text as it is, and anything else as JSON."""
    return str(json.loads(data)) if data.startswith('"') else data
