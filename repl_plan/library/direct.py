"""The answers that need no kernel: remembered ones, the classifier's, and the model's direct ones."""

import asyncio
import json
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any

from repl_plan import events
from repl_plan._util.text import one_line
from repl_plan.errors import Refusal, ReplPlanError
from repl_plan.kernel.protocol import MAIN, MAIN_TICKET
from repl_plan.learning.functions.agreement import Agreement
from repl_plan.learning.functions.answering import Answering, Calls
from repl_plan.learning.functions.outcomes import Item, Outcome
from repl_plan.learning.functions.requests import Requests
from repl_plan.learning.functions.store import AnswerStore
from repl_plan.learning.functions.wording import Wording
from repl_plan.library.declaration import Arguments, Declaration, data_of
from repl_plan.library.rounds import Round
from repl_plan.library.sharing import SharedRequests
from repl_plan.prompt.history import Description
from repl_plan.runtime.asking import Asker
from repl_plan.runtime.batches import Batch
from repl_plan.runtime.contracts import answer_key
from repl_plan.runtime.items import MOST_OPEN
from repl_plan.runtime.paid_replies import PaidReplies
from repl_plan.runtime.repls import Family, OpenCall, Repl, server_of
from repl_plan.runtime.small_models import needs_help
from repl_plan.runtime.sources import Given
from repl_plan.runtime.stops import LimitReached
from repl_plan.session.job import Job
from repl_plan.session.resources import Resources, open_skills
from repl_plan.settings import GENERAL
from repl_plan.values.argument_data import names_a_file
from repl_plan.values.choices import choices_in

_ANSWERS_KEPT = 50_000
_CALLS_SHOWN = 100
_EVIDENCE_KEPT = 30


class DirectAnswers:
    def __init__(
        self, declaration: Declaration, job: Job, resources: Resources, emit: events.Listener, most_requests: int
    ) -> None:
        assert resources.router
        settings, pool, router = job.settings, resources.store, resources.router
        reads_pool = job.domain != GENERAL
        self.store = AnswerStore(
            resources.answers, pool, job.pool_domain, settings, router, emit, reads_pool=reads_pool
        )
        self.evidence: deque[events.Batched] = deque(maxlen=_EVIDENCE_KEPT)
        """The latest direct answers, which a skill must reproduce."""
        self._declaration = declaration
        self._function = declaration.as_function(settings.instructions)
        self._job = job
        self._resources = resources
        self._router = router
        self._emit = emit
        self._may_read = bool(settings.allow_read or settings.allow_write) or resources.sandbox is None
        self._agreement = None
        if settings.agreement:
            self._agreement = Agreement(settings.agreement, self.store, router.child.model.name, resources.seed, emit)
        self._caller = OpenCall(
            repl=MAIN, description="", owner=Repl(Family(MAIN), steps=1), number=1, ticket=MAIN_TICKET, is_in_cell=True
        )
        self._turn = asyncio.Semaphore(most_requests)
        self._preparing = asyncio.Lock()
        self._corrections_read: object = None
        self._wording: Wording | None = None
        self._shared = SharedRequests()
        self._under_way: dict[str, asyncio.Event] = {}
        """By key, the single calls that are being asked."""

    async def answer(self, work: Round, *, is_map: bool) -> dict[str, list[Outcome]]:
        """Returns, by key, what the model has said of the calls that go on to a REPL."""
        self.store.save_again()
        self._resources.answers.keep_latest(max(_ANSWERS_KEPT, 2 * len(work.calls)))
        self._read_corrections()
        left: dict[str, list[Outcome]] = {}
        for start in range(0, len(work.calls), MOST_OPEN):
            batch = self._batch(work, start)
            keys = dict(batch.keys)
            try:
                await self._remember(batch)
                if batch.keys:
                    await (self._ask(work, [batch]) if is_map else self._ask_single(work, batch))
            finally:
                self._record(work, batch, keys)
                self._take_left(work, batch, left)
        self.store.warn_of_corrections(may_use_any=False)
        return left

    def _read_corrections(self) -> None:
        """Again, if someone has made one since."""
        stamp = self._resources.store.answers.corrections_stamp(self._job.pool_domain, self._function.contract)
        if stamp != self._corrections_read:
            self.store.open(self._function)
            self._corrections_read, self._wording = stamp, None

    def _batch(self, work: Round, start: int) -> Batch:
        function, calls = self._function, work.calls[start : start + MOST_OPEN]
        data = [None if start + index in work.errors else self._data(each) for index, each in enumerate(calls)]
        first = enumerate(data[: max(_CALLS_SHOWN - start, 0)])
        return Batch(
            fit=partial(self._fit, work),
            ticket=MAIN_TICKET,
            caller=self._caller,
            path=f"{MAIN}/{work.number}",
            start=start,
            total=len(work.calls),
            name=function.name,
            contract=function.contract,
            description=Description(function.description, function.returns),
            is_declared=True,
            data=data,
            digest="",
            keys={index: answer_key(function.contract, each, {}) for index, each in enumerate(data) if each},
            shown={index: _shown(calls[index], each) for index, each in first if each},
        )

    def _data(self, arguments: Arguments) -> str | None:
        return None if self._may_read and names_a_file(list(arguments.values())) else data_of(arguments)

    async def _fit(self, work: Round, indices: list[int], values: list[Any]) -> list[int]:
        """Each caller gets a copy, since the store keeps the value."""
        for index, value in zip(indices, values, strict=True):
            with suppress(Exception):  # Its REPL will say what is wrong with it.
                work.values[index] = self._declaration.returns.convert(deepcopy(value), work.calls[index])
        return [index for index in indices if index not in work.values]

    async def _remember(self, batch: Batch) -> None:
        await Answering(self.store, None).remember(self._function, batch.keys, batch.give)

    async def _ask_single(self, work: Round, batch: Batch) -> None:
        """An equal call that is under way is waited for."""
        key = batch.keys[0]
        if self.store.is_on and key in self._under_way:
            await self._under_way[key].wait()
            await self._remember(batch)
            if batch.answers:
                return
        is_asked = self._under_way.setdefault(key, asyncio.Event())
        try:
            await self._ask_with_others(work, batch)
        finally:
            is_asked.set()
            self._under_way.pop(key, None)

    async def _ask_with_others(self, work: Round, batch: Batch) -> None:
        """Only with a closed type, in which no caller's text can surface in another's answer."""
        await (route := self._router.child).model.start()
        size = route.profile.batch_size(self._function.name, self._job.settings.batch)
        if size == 1 or self._function.schema is None or choices_in(self._function.schema) is None:
            return await self._ask(work, [batch])
        sharers: list[Batch] = []

        async def ask_for_all(batches: Sequence[Batch]) -> None:
            sharers.extend(batches)
            await self._ask(work, batches)

        try:
            await self._shared.join(batch, size, ask_for_all)
        except (ReplPlanError, LimitReached):
            if len(sharers) == 1:
                raise
            if batch.keys:  # The cause may be another caller's text, or the limit of the caller who paid.
                await self._ask(work, [batch])

    async def _ask(self, payer: Round, batches: Sequence[Batch]) -> None:
        places = [(batch, index) for batch in batches for index in batch.keys]
        items = {
            number: Item(batch.keys[index], batch.data[index] or "") for number, (batch, index) in enumerate(places)
        }

        async def give(answers: Mapping[int, Given]) -> list[int]:
            return [
                number for number, given in answers.items() if await places[number][0].give({places[number][1]: given})
            ]

        function, book = self._function, open_skills(self._job, self._resources.store)
        skill = book.find(function.name, function.contract) if book else None
        calls = Calls(
            function=function,
            caller=self._caller,
            items=items,
            total=sum(batch.total or 0 for batch in batches),
            open_requests=partial(self._open_requests, payer),
            has_skill=bool(skill and skill.description == function.description),
        )
        answering = Answering(self.store, self._agreement)
        try:
            await answering.ask(calls, give)
        except (ReplPlanError, LimitReached, asyncio.CancelledError):
            await give(answering.paid_for(function, items))
            raise

    async def _open_requests(self, payer: Round, data: str) -> Requests:
        settings, route = self._job.settings, self._router.child
        asker = Asker(self._router, payer.ledger, PaidReplies(), settings, self._emit, stream=False)
        async with self._preparing:  # So that a small model invents its examples once.
            if (wording := self._wording) is None:
                await route.model.start()
                is_helped = await needs_help(settings, route, has_episode=False)
                tools = [tool.name for tool in self._resources.tools]
                wording = Wording.of(self._function, data, self.store, settings, tools, is_helped=is_helped)
                self._wording = wording
            requests = Requests(asker, wording, settings, self._emit, turn=self._turn)
            await requests.invented(self._caller)
        return requests

    def _record(self, work: Round, batch: Batch, keys: Mapping[int, str]) -> None:
        if batch.answers:
            for index in batch.telling():
                batch.shown[index] = _shown(work.calls[batch.start + index], batch.data[index] or "null")
            self._emit(event := batch.as_event(keys, (), self._job.settings))
            for origin, count in event.origins.items():
                work.served_by[server_of(origin)] += count
            if "direct" in event.origins:
                self.evidence.append(event)

    def _take_left(self, work: Round, batch: Batch, left: dict[str, list[Outcome]]) -> None:
        for index, key in batch.keys.items():
            if self.store.has_waiting(batch.contract, key):
                outcome = self.store.take_waiting(key)
                if isinstance(outcome, Refusal) and self._router.child is self._router.main:
                    work.fail(batch.start + index, outcome, Refusal)
                else:
                    left.setdefault(key, []).append(outcome)


def _shown(arguments: Arguments, data: str) -> tuple[str, Any]:
    return ", ".join(f"{name}={one_line(repr(value), 200)}" for name, value in arguments.items()), json.loads(data)
