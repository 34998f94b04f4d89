"""Having a small model invent examples of a function, as many for each answer. With none, it leans to one answer."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, EndlessReasoning, Refusal
from repl_plan.learning.functions.store import AnswerStore
from repl_plan.pool.answers import model_id
from repl_plan.prompt.direct import NEEDS_CODE, DirectPrompter, Example
from repl_plan.prompt.direct_replies import read_values
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall

MOST_CHOICES = 12
_EXAMPLES = 8
_FEWEST_FOR_EACH = 3
_SURE = 0.99


def is_plain(reply: Reply) -> bool:
    """Whether it can stand without examples. In a model that leans to no, they change only a doubtful no."""
    return reply.text == "true" or (reply.text == "false" and (reply.probability or 0) >= _SURE)


class Inventor:
    """For one function of one text, whose type names its answers."""

    def __init__(
        self,
        asker: Asker,
        contract: str,
        prompter: DirectPrompter,
        choices: Sequence[Any],
        store: AnswerStore,
    ) -> None:
        self._asker = asker
        self._contract = contract
        self._prompter = prompter
        # Asked for the false ones first, a small model writes true ones.
        in_order = sorted(choices, key=lambda each: each is not True)
        self._count = max(_EXAMPLES // len(choices), _FEWEST_FOR_EACH)
        self._choices = {each if isinstance(each, str) else json.dumps(each): each for each in in_order}
        self._store = store
        self._lock = asyncio.Lock()

    @property
    def can_wait(self) -> bool:
        """Inventing is slow, and can wait for the first answer that is not plain."""
        is_yes_or_no = all(isinstance(choice, bool) for choice in self._choices.values())
        leans_to_no = self._asker.router.child.profile.leans_to_no
        return is_yes_or_no and leans_to_no and not self._store.has_invention(self._contract, self._model)

    async def examples(self, call: OpenCall) -> list[Example] | None:
        """None if the model says that the function takes code."""
        async with self._lock:
            written = await self._store.invention(self._contract, self._model, partial(self._ask, call))
        return None if written == NEEDS_CODE else self._in_turns(written)

    @property
    def _model(self) -> str:
        route = self._asker.router.child
        return model_id(route.model.name, route.profile.server)

    async def _ask(self, call: OpenCall) -> object:
        texts = {"type": "array", "items": {"type": "string"}, "minItems": self._count, "maxItems": self._count}
        lists = {"type": "object", "properties": dict.fromkeys(self._choices, texts), "required": list(self._choices)}
        schema = {"anyOf": [lists | {"additionalProperties": False}, {"type": "string", "enum": [NEEDS_CODE]}]}
        values = vars(self._prompter) | {"count": self._count}
        question = Question.of_method("invention", "examples", call, values)
        with suppress(Refusal, ContextOverflow, EndlessReasoning):
            return read_values(
                await self._asker.ask(replace(question, schema=schema, route=self._asker.router.child)), 1, None
            ).get(0)
        return None

    def _in_turns(self, written: object) -> list[Example]:
        """One for each answer, then another for each. So there are none if an answer has none."""
        lists = [written.get(name) if isinstance(written, dict) else None for name in self._choices]
        texts = [[text for text in each if isinstance(text, str)] if isinstance(each, list) else [] for each in lists]
        return [
            Example(json.dumps(text, ensure_ascii=False), choice, "")
            for turn in zip(*texts, strict=False)
            for text, choice in zip(turn, self._choices.values(), strict=True)
        ]
