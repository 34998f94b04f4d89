"""Requests to the model: admitted by the ledger, fitted to the context, and recorded."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from repl_plan import events
from repl_plan._util.text import well_formed
from repl_plan.chat import Purpose, Reply, Request
from repl_plan.errors import ContextOverflow
from repl_plan.prompt.builder import Prompt
from repl_plan.prompt.dialogues import prompt_for
from repl_plan.prompt.sizes import reply_limit
from repl_plan.prompt.tokens import estimate_tokens
from repl_plan.runtime.ledger import Ledger
from repl_plan.runtime.paid_replies import PaidReplies
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.router import Router
from repl_plan.settings import Settings

_SHRINK = 0.75


@dataclass(frozen=True, kw_only=True)
class Question:
    call: OpenCall
    step: int
    subject: str
    prompt: Callable[[int], Prompt]
    """Builds a prompt of at most that many tokens, or raises `ContextOverflow`."""
    purpose: Purpose = "cell"
    stop: Sequence[str] = ()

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
        self._most_that_fits: dict[str, int] = {}

    @property
    def model_name(self) -> str:
        return self.router.main.name

    async def context(self, call: OpenCall) -> int:
        model = self.router.choose(call)
        await model.start()  # A local model knows its context only once it is loaded.
        return model.context

    def budget(self, call: OpenCall, purpose: Purpose = "cell") -> int:
        """The most tokens of a prompt, once `context` has been awaited."""
        model = self.router.choose(call)
        return self._most_that_fits.get(model.name, model.context - self._reply_limit(model.context, purpose))

    def _reply_limit(self, context: int, purpose: Purpose) -> int:
        return self._settings.max_reply_tokens or reply_limit(context, purpose)

    async def ask(self, question: Question) -> Reply:
        call, model = question.call, self.router.choose(question.call)
        max_tokens = self._reply_limit(await self.context(call), question.purpose)
        while True:
            prompt = question.prompt(self.budget(call, question.purpose))
            place = call.repl, call.number, question.step
            paid = self._paid.take(question.purpose, *place, question.subject, prompt.messages)
            if paid and (call.hint is None or question.purpose != "cell"):
                return paid
            try:
                async with self._ledger.request(prompt.tokens + max_tokens):
                    started = time.monotonic()
                    reply = await model.complete(self._request(question, prompt, max_tokens))
                    return self._record(question, prompt, reply, model.name, time.monotonic() - started)
            except ContextOverflow:
                self._most_that_fits[model.name] = int(prompt.tokens * _SHRINK)

    def _request(self, question: Question, prompt: Prompt, max_tokens: int) -> Request:
        def on_text(text: str) -> None:
            self._emit(events.Streamed(repl=question.call.repl, text=text))

        return Request(
            messages=prompt.messages,
            subject=question.subject,
            purpose=question.purpose,
            max_tokens=max_tokens,
            temperature=self._settings.temperature,
            stop=question.stop,
            on_text=on_text if self._stream else None,
        )

    def _record(self, question: Question, prompt: Prompt, reply: Reply, model: str, seconds: float) -> Reply:
        text = well_formed(reply.text)
        replied = events.Replied(
            repl=question.call.repl,
            call=question.call.number,
            step=question.step,
            purpose=question.purpose,
            subject=question.subject,
            prompt=prompt.messages,
            demonstrations=prompt.demonstrations,
            text=text,
            cut_off=reply.cut_off,
            prompt_tokens=reply.prompt_tokens or prompt.tokens,
            completion_tokens=estimate_tokens(text) if reply.completion_tokens is None else reply.completion_tokens,
            estimated=not reply.prompt_tokens or reply.completion_tokens is None,
            model=model,
            seconds=round(seconds, 3),
        )
        question.call.turns += question.purpose == "cell"
        self._emit(replied)
        return Reply(text, reply.cut_off)
