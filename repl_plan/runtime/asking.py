"""Requests to the model: admitted by the ledger, fitted to the context, and recorded."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from repl_plan import events
from repl_plan._util.text import well_formed
from repl_plan.chat import Purpose, Reply, Request, Schema
from repl_plan.errors import ContextOverflow, EndlessReasoning
from repl_plan.prompt.builder import Prompt
from repl_plan.prompt.dialogues import prompt_for
from repl_plan.prompt.direct import argument_text
from repl_plan.prompt.replies import read_prose
from repl_plan.prompt.sizes import longest_reply, reply_limit
from repl_plan.prompt.tokens import estimate_tokens
from repl_plan.runtime.ledger import Ledger
from repl_plan.runtime.paid_replies import PaidReplies
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.router import Route, Router, naming_childs_flags
from repl_plan.settings import Settings

_SHRINK = 0.75
_GROWTH = 4
_SLOWEST_TOKENS_A_SECOND = 5
"""A server on a CPU."""


@dataclass(frozen=True)
class Items:
    """Calls of one function, whose answers a request asks for."""

    contract: str
    data: Sequence[str]
    read: Callable[[Reply], Sequence[Any]]
    """Finds a value for each in the reply."""


@dataclass(frozen=True, kw_only=True)
class Question:
    call: OpenCall
    step: int
    subject: str
    prompt: Callable[[int], Prompt]
    """Builds a prompt of at most that many tokens, or raises `ContextOverflow`."""
    purpose: Purpose = "cell"
    stop: Sequence[str] = ()
    items: Items | None = None
    route: Route | None = None
    """In place of the call's own."""
    schema: Schema | None = None
    least_temperature: float = 0.0
    standing_cell: str | None = None

    @classmethod
    def of_method(cls, method: str, role: str, call: OpenCall, values: Mapping[str, object]) -> "Question":
        prompt = partial(prompt_for, method, role, values)
        return cls(call=call, step=call.next_step, subject=role, prompt=prompt, purpose="method")


class Asker:
    def __init__(
        self,
        router: Router,
        ledger: Ledger,
        paid: PaidReplies,
        settings: Settings,
        emit: events.Listener,
        *,
        stream: bool,
    ) -> None:
        self.router = router
        self._ledger = ledger
        self._paid = paid
        self._settings = settings
        self._emit = emit
        self._stream = stream

    @property
    def model_name(self) -> str:
        return self.router.main.model.name

    async def budget(self, route: Route, purpose: Purpose = "cell") -> int:
        """The most tokens of a prompt."""
        await route.model.start()  # A model may know its context only then.
        room = route.model.context - self._reply_limit(route, purpose)
        return min(room, route.most_that_fits or room)

    async def ask(self, question: Question) -> Reply:
        route = question.route or self.router.choose(question.call)
        with nullcontext() if route is self.router.main else naming_childs_flags():
            return await self._ask(route, question)

    def allow_longer_replies(self, route: Route) -> None:
        """For reasoning that no tag marks. It does nothing at the ceiling."""
        with suppress(EndlessReasoning):
            self._allow_longer_replies(route, self._reply_limit(route, "cell"))

    async def _ask(self, route: Route, question: Question) -> Reply:
        call = question.call
        while True:
            prompt = question.prompt(await self.budget(route, question.purpose))
            paid = self._paid.take(
                question.purpose, call.repl, call.number, question.step, question.subject, prompt.messages
            )
            if paid and not (call.is_asked_afresh and question.purpose == "cell"):
                return paid
            max_tokens = self._reply_limit(route, question.purpose)
            try:
                reply = await self._pay(route, question, prompt, max_tokens)
            except ContextOverflow:
                route.most_that_fits = int(prompt.tokens * _SHRINK)
                continue
            if not _is_all_reasoning(reply):
                call.turns += question.purpose == "cell"
                return reply
            self._allow_longer_replies(route, max_tokens)

    def _reply_limit(self, route: Route, purpose: Purpose) -> int:
        return self._settings.max_reply_tokens or max(route.reply_limit, reply_limit(route.model.context, purpose))

    def _allow_longer_replies(self, route: Route, spent: int) -> None:
        ceiling = self._settings.max_reply_tokens or longest_reply(route.model.context)
        if spent >= ceiling:
            advice = "--max-reply-tokens" if self._settings.max_reply_tokens else "--context and --max-reply-tokens"
            raise EndlessReasoning(
                f"{route.model.name} spent a whole reply of {spent:,} tokens on reasoning: "
                f"lower --reasoning, or raise {advice}"
            )
        if route.reply_limit <= spent:
            route.reply_limit = min(spent * _GROWTH, ceiling)
            text = f"{route.model.name} needs room to reason, so its replies may now have {route.reply_limit:,} tokens"
            self._emit(events.Notice(text=text))

    async def _pay(self, route: Route, question: Question, prompt: Prompt, max_tokens: int) -> Reply:
        longest = Reply("", prompt_tokens=prompt.tokens, completion_tokens=max_tokens)
        most_cost = 0.0 if self._settings.max_cost is None else route.cost_of(longest) or 0.0
        async with self._ledger.request(prompt.tokens + max_tokens, most_cost):
            started = time.monotonic()
            reply = await route.model.complete(self._request(question, prompt, max_tokens))
            if reply.completion_tokens is None and _is_all_reasoning(reply):
                reply = replace(reply, prompt_tokens=None, completion_tokens=max_tokens)  # Unseen, and paid for.
            return self._record(route, question, prompt, reply, time.monotonic() - started)

    def _request(self, question: Question, prompt: Prompt, max_tokens: int) -> Request:
        def on_text(text: str) -> None:
            self._emit(events.Streamed(repl=question.call.repl, text=text))

        return Request(
            messages=prompt.messages,
            subject=question.subject,
            purpose=question.purpose,
            max_tokens=max_tokens,
            temperature=max(self._settings.temperature, question.least_temperature),
            stop=question.stop,
            on_text=on_text if self._stream and not (question.items and question.call.is_in_cell) else None,
            images=prompt.images,
            arguments=[argument_text(data) for data in question.items.data] if question.items else [],
            schema=question.schema,
            standing_cell=question.standing_cell,
            reasoning=self._settings.reasoning,
            seconds=self._settings.request_timeout or max(Request.seconds, max_tokens / _SLOWEST_TOKENS_A_SECOND),
        )

    def _record(self, route: Route, question: Question, prompt: Prompt, given: Reply, seconds: float) -> Reply:
        items = question.items
        text = well_formed(given.text or given.refusal or "")
        prompt_tokens = given.prompt_tokens or prompt.tokens
        completion_tokens = estimate_tokens(text) if given.completion_tokens is None else given.completion_tokens
        reply = replace(
            given,
            text=text,
            cut_off=given.cut_off or given.refusal is not None,
            prompt_tokens=prompt_tokens,
            completion_tokens=completion_tokens,
        )
        self._emit(
            events.Replied(
                repl=question.call.repl,
                call=question.call.number,
                step=question.step,
                purpose=question.purpose,
                subject=question.subject,
                prompt=prompt.messages,
                demonstrations=prompt.demonstrations,
                text=text,
                cut_off=reply.cut_off,
                prompt_tokens=prompt_tokens,
                completion_tokens=completion_tokens,
                estimated=not given.prompt_tokens or given.completion_tokens is None,
                model=route.model.name,
                seconds=round(seconds, 3),
                images=sum(map(len, prompt.images.values())),
                stop_reason=reply.stop_reason,
                cached_tokens=reply.cached_tokens,
                reasoning_tokens=reply.reasoning_tokens,
                server=route.profile.server,
                contract=items.contract if items else None,
                data=tuple(items.data) if items else (),
                values=tuple(items.read(reply)) if items else (),
                cost=route.cost_of(reply),
            )
        )
        return reply


def _is_all_reasoning(reply: Reply) -> bool:
    return reply.cut_off and not reply.stop_reason and reply.refusal is None and not read_prose(reply.text)
