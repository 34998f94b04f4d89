"""Asking the model for one function's answers, many to a request."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from repl_plan._util.concurrency import together
from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, EndlessReasoning, Refusal
from repl_plan.learning.functions.examples import Examples
from repl_plan.learning.functions.history import Place
from repl_plan.learning.functions.invention import Inventor
from repl_plan.pool.answers import argument_text
from repl_plan.prompt.direct import NEEDS_CODE, DirectPrompter, Example
from repl_plan.prompt.direct_replies import choices_in
from repl_plan.prompt.replies import STOP_SEQUENCES, read_code, read_prose_beside_code
from repl_plan.prompt.sizes import output_limit
from repl_plan.prompt.subjects import read_answers
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft

_MOST_CHARACTERS = 30_000
"""Of a request's items. Beyond that, sharing the rules saves little, and a model's attention wanders."""
_CODE_IN_A_ROW = 3

Outcome = Draft | Refusal | None
"""None sends the call to a REPL."""


@dataclass(eq=False)
class Item:
    """One question, which equal calls may share."""

    call: OpenCall
    key: str
    data: str
    outcome: asyncio.Future[Outcome] = field(default_factory=asyncio.Future)

    def settle(self, outcome: Outcome) -> None:
        if not self.outcome.done():
            self.outcome.set_result(outcome)


class Requests:
    def __init__(
        self,
        asker: Asker,
        prompter: DirectPrompter,
        examples: Examples,
        inventor: Inventor | None,
        size: int,
        at_once: int,
    ) -> None:
        self.size = size
        self.choices = choices_in(prompter.schema)
        self.asked_alone: set[str] = set()
        """Keys. If such an answer misfits, asking again would give the same."""
        self._asker = asker
        self._prompter = prompter
        self._examples = examples
        self._inventor = inventor
        self._turn = asyncio.Semaphore(at_once)
        self._code_in_a_row = 0
        self._largest_answered = 1

    @property
    def needs_code(self) -> bool:
        """The model keeps saying so, and asking it again would be paid for nothing."""
        return self._code_in_a_row >= _CODE_IN_A_ROW

    async def ask(self, items: Sequence[Item]) -> None:
        """Settles each of them."""
        items = [item for item in items if not item.outcome.done()]
        await together(self._ask_batch(items[start : start + self.size]) for start in range(0, len(items), self.size))

    async def use(self, item: Item, place: Place) -> None:
        """Settles it from a reply that was paid for earlier, if that has its answer."""
        await self._settle({place.index: item}, place.reply, place.count)

    async def _ask_batch(self, items: Sequence[Item]) -> None:
        if len(items) > self.size or (len(items) > 1 and sum(len(item.data) for item in items) > _MOST_CHARACTERS):
            return await self._ask_halves(items)
        reply = await self._reply(items)
        if len(items) > 1 and not isinstance(reply, Reply):  # One item may be the cause, and should fail alone.
            return await self._ask_halves(items)
        if isinstance(reply, Reply):
            await self._settle(dict(enumerate(items)), reply, len(items))
        if len(items) == 1:
            return items[0].settle(reply if isinstance(reply, Refusal) else None)
        missing = [item for item in items if not item.outcome.done()]
        if len(missing) == len(items):  # Batches this large are beyond the model, or beyond its reply's cap.
            self.size = max(min(self.size, len(items) // 2), self._largest_answered)
            return await self._ask_halves(items)
        self._largest_answered = max(self._largest_answered, len(items))  # Or one bad item would end all batching.
        self.size = max(self.size, self._largest_answered)
        return await together(self._ask_batch([item]) for item in missing)

    async def _ask_halves(self, items: Sequence[Item]) -> None:
        await together(map(self._ask_batch, (items[: len(items) // 2], items[len(items) // 2 :])))

    async def _reply(self, items: Sequence[Item]) -> Reply | Refusal | None:
        call, data = items[0].call, [item.data for item in items]
        invented = await self._invented(call)
        question = Question(
            call=call,
            step=call.next_step,
            subject=call.name,
            prompt=partial(self._prompter.prompt, data, [*invented, *self._examples.near(data)]),
            purpose="answer",
            stop=STOP_SEQUENCES,
            items=[(item.key, argument_text(item.data)) for item in items],
            schema=self._prompter.reply_schema(len(items)),
        )
        async with self._turn:
            if self.needs_code:
                for item in items:
                    item.settle(None)
                return Reply("")
            try:
                reply = await self._asker.ask(question)
            except Refusal as refusal:
                return refusal
            except (ContextOverflow, EndlessReasoning):
                return None
        return None if reply.refusal is not None or reply.stop_reason else reply

    async def _invented(self, call: OpenCall) -> list[Example]:
        """A small model is asked only here whether it needs code. Asked with each item, it says so at random."""
        invented = await self._inventor.examples(call) if self._inventor else []
        if invented is None:
            self._code_in_a_row = _CODE_IN_A_ROW
        elif invented and not self._prompter.repeats_name:
            self._prompter = replace(self._prompter, offers_code=bool(self._prompter.tools), repeats_name=True)
        return invented or []

    async def _settle(self, items: dict[int, Item], reply: Reply, count: int) -> None:
        values = read_answers(reply, count, self.choices, self._prompter.description)
        for index, item in items.items():
            if count == 1:
                self.asked_alone.add(item.key)
            if index in values:
                is_value = values[index] != NEEDS_CODE
                self._code_in_a_row = 0 if is_value else self._code_in_a_row + 1
                item.settle(Draft.of_value(values[index], "direct") if is_value else None)
            elif count == 1 and (code := read_code(reply)):
                limit = output_limit(await self._asker.budget(self._asker.router.child))
                item.settle(Draft(code, "model", prose=read_prose_beside_code(reply.text), output_limit=limit))
