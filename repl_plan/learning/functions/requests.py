"""Asking the model for one function's answers, many to a request."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from repl_plan._util.concurrency import together
from repl_plan.chat import Reply
from repl_plan.errors import ContextOverflow, EndlessReasoning, Refusal
from repl_plan.events import Listener, Notice
from repl_plan.learning.functions.invention import is_plain
from repl_plan.learning.functions.outcomes import Item, outcomes_in
from repl_plan.learning.functions.wording import Wording
from repl_plan.prompt.direct import UNANSWERED, DirectPrompter, Example
from repl_plan.prompt.direct_replies import read_answers
from repl_plan.prompt.replies import STOP_SEQUENCES
from repl_plan.runtime.asking import Asker, Items, Question
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft
from repl_plan.settings import Settings
from repl_plan.values.choices import choices_in

_MOST_CHARACTERS = 30_000
"""Of a request's items. Beyond that, sharing the rules saves little, and a model's attention wanders."""
_CODE_IN_A_ROW = 3


class Requests:
    def __init__(
        self,
        asker: Asker,
        wording: Wording,
        settings: Settings,
        emit: Listener,
        hold: Callable[[], Awaitable[None]] | None = None,
        turn: asyncio.Semaphore | None = None,
    ) -> None:
        """`hold` is awaited before each request. Several that share a `turn` share the limit on requests at once."""
        self.size = asker.router.child.profile.batch_size(wording.prompter.name, settings.batch)
        self.choices = choices_in(wording.prompter.schema)
        self.asked_alone: set[str] = set()
        """Keys. If such an answer misfits, asking again would give the same."""
        self._asker = asker
        self._contract = wording.contract
        self._prompter = wording.prompter
        self._examples = wording.examples
        self._inventor = wording.inventor(asker)
        self._warning = wording.warning
        self._emit = emit
        self._asks_plainly = bool(self._inventor and self._inventor.can_wait) and not wording.examples.has_any
        self._hold = hold
        self._turn = turn or asyncio.Semaphore(settings.concurrency)
        self._code_in_a_row = 0
        self._largest_answered = 1

    @property
    def needs_code(self) -> bool:
        """The model keeps saying so, and asking it again would be paid for nothing."""
        return self._code_in_a_row >= _CODE_IN_A_ROW

    async def ask(self, call: OpenCall, items: Sequence[Item]) -> None:
        """Settles each of them. The requests are filed under that call."""
        items = [item for item in items if not item.outcome.done()]
        starts = range(0, len(items), self.size)
        await together(self._ask_batch(call, items[start : start + self.size]) for start in starts)

    async def _ask_batch(self, call: OpenCall, items: Sequence[Item]) -> None:
        if len(items) > self.size or (len(items) > 1 and sum(len(item.data) for item in items) > _MOST_CHARACTERS):
            return await self._ask_halves(call, items)
        reply = await self._reply(call, items)
        if len(items) > 1 and not isinstance(reply, Reply):  # One item may be the cause, and should fail alone.
            return await self._ask_halves(call, items)
        if len(items) == 1:
            return items[0].settle(reply if isinstance(reply, Refusal) else None)
        missing = [item for item in items if not item.outcome.done()]
        if len(missing) == len(items):  # Batches this large are beyond the model, or beyond its reply's cap.
            self.size = max(min(self.size, len(items) // 2), self._largest_answered)
            return await self._ask_halves(call, items)
        self._largest_answered = max(self._largest_answered, len(items))  # Or one bad item would end all batching.
        self.size = max(self.size, self._largest_answered)
        return await together(self._ask_batch(call, [item]) for item in missing)

    async def _ask_halves(self, call: OpenCall, items: Sequence[Item]) -> None:
        half = len(items) // 2
        await together([self._ask_batch(call, items[:half]), self._ask_batch(call, items[half:])])

    async def _reply(self, call: OpenCall, items: Sequence[Item]) -> Reply | Refusal | None:
        """It settles the items that it answers."""
        async with self._turn:
            if self._hold:
                await self._hold()
            if self._asks_plainly and len(items) == 1:
                reply = await self._send(call, items, self._prompter.for_small_model(), [], is_plain)
                if isinstance(reply, Reply) and is_plain(reply):
                    return reply
            invented = await self.invented(call)
            if self.needs_code:
                for item in items:
                    item.settle(None)
                return Reply("")
            return await self._send(call, items, self._prompter, invented, lambda reply: True)

    async def _send(
        self,
        call: OpenCall,
        items: Sequence[Item],
        prompter: DirectPrompter,
        invented: Sequence[Example],
        stands: Callable[[Reply], bool],
    ) -> Reply | Refusal | None:
        data = [item.data for item in items]
        values: list[Any] = []

        def read(reply: Reply) -> list[Any]:
            values[:] = read_answers(reply, len(items), self.choices) if stands(reply) else [UNANSWERED]
            return values

        question = Question(
            call=call,
            step=call.owner.steps if call.is_in_cell else call.next_step,
            subject=prompter.name,
            prompt=partial(prompter.prompt, data, [*invented, *self._examples.near(data)]),
            purpose="answer",
            stop=STOP_SEQUENCES,
            items=Items(self._contract, data, read),
            schema=prompter.reply_schema(len(items)),
            route=self._asker.router.child,
        )
        try:
            reply = await self._asker.ask(question)
        except Refusal as refusal:
            return refusal
        except (ContextOverflow, EndlessReasoning):
            return None
        if reply.refusal is not None or reply.stop_reason or not stands(reply):
            return None
        self._settle(items, reply, values)
        return reply

    async def invented(self, call: OpenCall) -> list[Example]:
        """A small model is asked only here whether it needs code. Asked with each item, it says so at random."""
        self._asks_plainly = False
        invented = await self._inventor.examples(call) if self._inventor else []
        if invented is None:
            self._code_in_a_row = _CODE_IN_A_ROW
        elif invented and not self._prompter.repeats_name:
            self._prompter = self._prompter.for_small_model()
        return invented or []

    def _settle(self, items: Sequence[Item], reply: Reply, values: Sequence[Any]) -> None:
        if self._warning:
            self._emit(Notice(text=self._warning, is_warning=True))
            self._warning = None
        if len(items) == 1:
            self.asked_alone.add(items[0].key)
        for index, outcome in outcomes_in(reply, values):
            if not isinstance(outcome, Draft):
                self._code_in_a_row = self._code_in_a_row + 1 if outcome is None else 0
            items[index].settle(outcome)
