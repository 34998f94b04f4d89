"""A function's calls answered as values: by the classifier where it may, and else by the model, in batches."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from repl_plan.errors import Refusal
from repl_plan.events import VALUE_ORIGINS, Notice
from repl_plan.kernel.protocol import ASK_USER
from repl_plan.learning.functions.agreement import Agreement
from repl_plan.learning.functions.examples import Examples
from repl_plan.learning.functions.history import UnusedAnswers
from repl_plan.learning.functions.invention import MOST_CHOICES, Inventor, SessionExamples
from repl_plan.learning.functions.memory import Contract, Memory
from repl_plan.learning.functions.requests import Item, Outcome, Requests
from repl_plan.prompt.direct import DirectPrompter
from repl_plan.prompt.direct_replies import choices_in
from repl_plan.prompt.subjects import subjects_in
from repl_plan.runtime.asking import Asker
from repl_plan.runtime.items import MOST_OPEN, batch_size, in_group
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.small_models import needs_help
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.stops import GiveUp
from repl_plan.runtime.tree import Tree


class DirectSource(Source):
    """What it cannot serve goes on to the model in a REPL."""

    def __init__(
        self,
        asker: Asker,
        memory: Memory,
        unused: UnusedAnswers,
        agreement: Agreement | None,
        invented: SessionExamples,
    ) -> None:
        self._asker = asker
        self._memory = memory
        self._unused = unused
        self._agreement = agreement
        self._invented = invented
        self._requests: dict[str, Requests] = {}
        self._asked: dict[str, asyncio.Future[Outcome]] = {}
        """By key, so that equal calls share one question."""

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        if not call.contract or call.hint is not None or call.needs_code:
            return None
        contract = await self._memory.contract(tree, call)
        if obstacle := self._obstacle(tree, call, contract):
            if self._agreement and batch_size():
                self._agreement.cannot_serve(call.name, obstacle)
            return None
        requests = await self._requests_for(tree, call, contract)
        if requests.needs_code or not _may_be_asked(call, requests):
            return None
        outcome = await self._outcome(call, requests)
        if isinstance(outcome, Draft):
            call.turns += outcome.origin == "model"
            return outcome
        if isinstance(outcome, Refusal) and not self._asker.router.escalate(call):
            raise GiveUp(str(outcome))
        call.needs_code = True
        return await tree.next_cell(call)  # While it waited, a skill may have been learned.

    def _obstacle(self, tree: Tree, call: OpenCall, contract: Contract) -> str | None:
        if tree.episode and not call.in_parallel:
            return "it may have to look at the environment, or act in it"
        if contract.signature.schema is None:
            return "its answers are not plain data"
        if call.data is None or call.has_files:
            return "its arguments are long, are files, or are not plain data"
        return None

    async def _outcome(self, call: OpenCall, requests: Requests) -> Outcome:
        assert call.key and call.data
        item = Item(call, call.key, call.data)
        if item.key in self._unused.classified and not call.cells:
            return Draft.of_value(self._unused.classified[item.key], "classifier")
        while not item.outcome.done() and (place := self._unused.take(item.key)):
            await requests.use(item, place)
        if call.cells or item.outcome.done():  # An answer that did not fit the type is asked again alone.
            await requests.ask([item])
            return await item.outcome
        agreement = self._agreement
        agreement = agreement if agreement and batch_size() and agreement.can_serve(call.name, requests) else None
        serve = partial(self._serve, requests, agreement)
        return await in_group(call.contract, item, MOST_OPEN if agreement else requests.size, serve, item.outcome)

    async def _serve(self, requests: Requests, agreement: Agreement | None, items: Sequence[Item]) -> None:
        questions = self._questions(items) if self._memory.is_on else items
        if agreement:
            for item in await agreement.serve(questions, requests):
                self._asked.pop(item.key, None)  # The sample vouched for it only within this batch.
        await requests.ask(list(dict.fromkeys(questions)))

    def _questions(self, items: Sequence[Item]) -> list[Item]:
        """For each item the first that is equal to it, unless an earlier group has asked that already."""
        firsts: dict[str, Item] = {}
        for item in items:
            if (asked := self._asked.get(item.key)) and not asked.cancelled():  # As when the kernel was lost.
                asked.add_done_callback(partial(_share, item))
            else:
                self._asked[item.key], firsts[item.key] = item.outcome, item
        return [firsts[item.key] for item in items if item.key in firsts]

    async def _requests_for(self, tree: Tree, call: OpenCall, contract: Contract) -> Requests:
        function, route = contract.function, self._asker.router.child
        is_small = await needs_help(tree, route)
        await route.model.start()
        if function.contract not in self._requests:
            assert function.schema is not None
            prompter = DirectPrompter(
                name=function.name,
                parameters=contract.signature.parameters,
                description=function.description,
                returns=function.returns,
                schema=function.schema,
                instructions=tree.settings.instructions,
                tasks=() if tree.settings.paper else tree.repls.tasks,
                tools=[name for name in tree.toolbox.names if name != ASK_USER],
            )
            size = route.profile.batch_size(function.name, tree.settings.batch)
            examples = Examples(contract.corrections.values())
            choices = choices_in(function.schema) or []
            is_judgement = 1 < len(choices) <= MOST_CHOICES and isinstance(json.loads(call.data or "null"), str)
            inventor = None
            if is_small and is_judgement:
                prompter = replace(prompter, subjects=subjects_in(function.description, choices))
                warn = partial(_warn_if_uncorrected, tree, contract)
                inventor = Inventor(self._asker, prompter, choices, self._invented, warn)
            self._requests[function.contract] = Requests(
                self._asker, prompter, examples, inventor, size, tree.settings.concurrency
            )
        return self._requests[function.contract]


def _warn_if_uncorrected(tree: Tree, contract: Contract) -> None:
    if not contract.corrections:
        text = f"{contract.function.name} was judged by a small model with no examples of yours, so check its answers"
        tree.emit(Notice(text=f"{text}: see `repl-plan pool answers` and `pool correct`", is_warning=True))


def _may_be_asked(call: OpenCall, requests: Requests) -> bool:
    """At first, and once more if an answer from a batch did not fit."""
    origins = [cell.origin for cell in call.cells]
    return not origins or (len(origins) == 1 and origins[0] in VALUE_ORIGINS and call.key not in requests.asked_alone)


def _share(item: Item, first: asyncio.Future[Outcome]) -> None:
    if not first.cancelled():
        outcome = first.result()
        is_direct = isinstance(outcome, Draft) and outcome.origin == "direct"
        item.settle(replace(outcome, origin="shared") if isinstance(outcome, Draft) and is_direct else outcome)
