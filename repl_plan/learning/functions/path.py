"""The path of a function's calls: the store of answers, a skill, the classifier, and then the model in batches."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from repl_plan.errors import Refusal
from repl_plan.events import VALUE_ORIGINS, Notice
from repl_plan.kernel.protocol import ASK_USER, Answered, Failed, Signature
from repl_plan.learning.functions.agreement import Agreement
from repl_plan.learning.functions.examples import Examples
from repl_plan.learning.functions.invention import MOST_CHOICES, Inventor, SessionExamples
from repl_plan.learning.functions.outcomes import Item, Outcome
from repl_plan.learning.functions.requests import Requests
from repl_plan.learning.functions.store import AnswerStore
from repl_plan.learning.skill_source import PoolSource
from repl_plan.pool.answers import Function
from repl_plan.prompt.direct import DirectPrompter
from repl_plan.prompt.direct_replies import choices_in
from repl_plan.prompt.history import Description
from repl_plan.prompt.sizes import output_limit
from repl_plan.prompt.subjects import subjects_in
from repl_plan.runtime.asking import Asker
from repl_plan.runtime.batches import Batch
from repl_plan.runtime.contracts import answer_key
from repl_plan.runtime.items import MOST_OPEN, batch_size, in_group
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.small_models import needs_help
from repl_plan.runtime.sources import Draft, Given, Source
from repl_plan.runtime.stops import GiveUp
from repl_plan.runtime.tree import Tree


class FunctionPath(Source):
    """It serves the batch of a large `parallel` whole, and any other call with a cell that hands over its answer."""

    def __init__(
        self,
        asker: Asker,
        store: AnswerStore,
        skills: PoolSource,
        agreement: Agreement | None,
        invented: SessionExamples,
        *,
        has_planner: bool,
    ) -> None:
        self._asker = asker
        self._store = store
        self._skills = skills
        self._agreement = agreement
        self._invented = invented
        self._has_planner = has_planner
        self._functions: dict[str, Function] = {}
        self._requests: dict[str, Requests] = {}
        self._asking: dict[str, asyncio.Future[Outcome]] = {}
        """By key, so that equal calls share one question. An answer leaves it for the store."""

    async def answer_batch(self, tree: Tree, batch: Batch) -> bool:
        function = self._function(batch.name, batch.contract, batch.description, batch.signature)
        keys = {index: answer_key(batch.contract, data, {}) for index, data in enumerate(batch.data) if data}
        known = self._store.find(batch.contract, list(keys.values()))
        may_ask = function.schema is not None and not self._skills.has_skill(batch.name, batch.contract)
        items: dict[int, Item] = {}
        for index, key in keys.items():
            if key in known and not self._store.has_waiting(batch.contract, key):
                batch.answers[index] = Given(known[key], "memory")
            elif may_ask:
                items[index] = Item(key, batch.data[index] or "")
        if not items:
            return True
        requests = await self._requests_for(tree, function, items[min(items)].data)
        batch.count_settled = lambda: sum(item.outcome.done() for item in items.values())
        await self._settle(function, requests, batch.caller, batch.total, list(items.values()))
        for index, item in items.items():
            outcome = self._checked(function, item.key, await item.outcome)
            if isinstance(outcome, Given) and not batch.is_shown(index):
                batch.answers[index] = outcome
            else:
                self._store.put_waiting(item.key, outcome)
        return True

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        if not (call.contract and call.returns) or call.is_asked_afresh:
            return await self._skills.next_cell(tree, call)
        function, key = await self._function_of(tree, call), call.key or ""
        if call.cells and call.cells[-1].origin == "memory" and key in self._store.corrections(call.contract):
            _warn(tree, f"a correction of {call.name} does not fit its type, so the model was asked")
        is_waiting = self._store.has_waiting(call.contract, key)
        if not (call.cells or is_waiting) and (known := self._store.find(call.contract, [key])):
            return Given(known[key], "memory").as_cell()
        is_the_models = is_waiting or self._store.is_doubted(call.contract, key)
        if not is_the_models and (draft := await self._skills.next_cell(tree, call)):
            return draft
        return None if call.needs_code else await self._direct_cell(tree, call, function)

    async def describe(self, tree: Tree, caller: OpenCall, name: str, arguments: str) -> Description | None:
        return await self._skills.describe(tree, caller, name, arguments)

    async def review(self, tree: Tree, call: OpenCall, ending: Answered | Failed) -> str | None:
        if call.is_main and isinstance(ending, Answered):
            self._store.warn_of_corrections(may_use_any=self._has_planner)
        return await self._skills.review(tree, call, ending)

    async def _direct_cell(self, tree: Tree, call: OpenCall, function: Function) -> Draft | None:
        if obstacle := _obstacle(tree, call, function):
            if self._agreement and batch_size():
                self._agreement.cannot_serve(call.name, obstacle)
            return None
        assert call.key and call.data
        requests, item = await self._requests_for(tree, function, call.data), Item(call.key, call.data)
        if self._store.has_waiting(function.contract, call.key):
            outcome = self._store.take_waiting(call.key)
        elif requests.needs_code or not _may_be_asked(call, requests):
            return None
        elif call.cells:  # An answer that did not fit the type is asked again alone.
            await requests.ask(call, [item])
            outcome = await item.outcome
        else:
            size = MOST_OPEN if self._classifier(function, requests, batch_size()) else requests.size
            serve = partial(self._settle_group, function, requests, batch_size())
            outcome = await in_group(call.contract, (call, item), size, serve, item.outcome)
        match self._checked(function, call.key, outcome):
            case Given() as given:
                return given.as_cell()
            case Draft() as draft:
                call.turns += 1
                return replace(draft, output_limit=output_limit(await self._asker.budget(self._asker.router.child)))
            case Refusal() as refusal if not self._asker.router.escalate(call):
                raise GiveUp(str(refusal))
        call.needs_code = True
        return await self._skills.next_cell(tree, call)  # While it waited, a skill may have been learned.

    async def _settle_group(
        self, function: Function, requests: Requests, total: int, members: Sequence[tuple[OpenCall, Item]]
    ) -> None:
        await self._settle(function, requests, members[0][0], total, [item for _, item in members])

    async def _settle(
        self, function: Function, requests: Requests, call: OpenCall, total: int, items: Sequence[Item]
    ) -> None:
        """`call` is the one that the requests are filed under, and `total` the size of its `parallel`."""
        for item in items:
            if self._store.has_waiting(function.contract, item.key):
                item.settle(self._store.take_waiting(item.key))
        items = [item for item in items if not item.outcome.done()]
        questions = self._questions(items) if self._store.is_on else items
        if classifier := self._classifier(function, requests, total):
            guessable = [item for item in questions if not self._store.is_doubted(function.contract, item.key)]
            await classifier.serve(function, guessable, partial(requests.ask, call), requests, total)
        await requests.ask(call, list(dict.fromkeys(questions)))

    def _questions(self, items: Sequence[Item]) -> list[Item]:
        """For each item the first that is equal to it, unless another group has asked that already."""
        firsts: dict[str, Item] = {}
        meanwhile = self._store.in_session([item.key for item in items])
        for item in items:
            if item.key in meanwhile:
                item.settle(Given(meanwhile[item.key], "shared"))
            elif (asked := self._asking.get(item.key)) and not asked.cancelled():  # As when the kernel was lost.
                asked.add_done_callback(partial(_share, item))
            else:
                self._asking[item.key], firsts[item.key] = item.outcome, item
        return [firsts[item.key] for item in items if item.key in firsts]

    def _checked(self, function: Function, key: str, outcome: Outcome) -> Outcome:
        if not isinstance(outcome, Given):
            return outcome
        self._asking.pop(key, None)
        return self._store.checked(function, key, outcome)

    def _classifier(self, function: Function, requests: Requests, total: int) -> Agreement | None:
        return (
            self._agreement
            if self._agreement and total and self._agreement.can_serve(function.name, requests)
            else None
        )

    async def _function_of(self, tree: Tree, call: OpenCall) -> Function:
        assert call.contract and call.returns
        if function := self._functions.get(call.contract):
            return function
        signature = await tree.kernel.signature(call.ticket, call.returns)
        description = Description(call.description, call.returns, tasks=call.tasks, parameters=call.parameters)
        return self._function(call.name, call.contract, description, signature)

    def _function(self, name: str, contract: str, description: Description, signature: Signature) -> Function:
        assert description.returns
        if contract not in self._functions:
            self._functions[contract] = Function(
                name=name,
                contract=contract,
                description=description.text,
                returns=description.returns,
                schema=signature.schema,
                parameters=list(description.parameters or signature.parameters),
                tasks=list(description.tasks),
            )
            self._store.open(self._functions[contract])
        return self._functions[contract]

    async def _requests_for(self, tree: Tree, function: Function, data: str) -> Requests:
        """`data` are the arguments of one of its calls."""
        route = self._asker.router.child
        is_small = await needs_help(tree, route)
        await route.model.start()
        if function.contract not in self._requests:
            assert function.schema is not None
            prompter = DirectPrompter(
                name=function.name,
                parameters=function.parameters or (),
                description=function.description,
                returns=function.returns,
                schema=function.schema,
                instructions=tree.settings.instructions,
                tasks=() if tree.settings.paper else function.tasks,
                tools=[name for name in tree.toolbox.names if name != ASK_USER],
            )
            size = route.profile.batch_size(function.name, tree.settings.batch)
            corrections = self._store.corrections(function.contract)
            choices, inventor = choices_in(function.schema) or [], None
            if is_small and 1 < len(choices) <= MOST_CHOICES and data.startswith('"'):  # A judgement of one text.
                prompter = replace(prompter, subjects=subjects_in(function.description, choices))
                on_first_use = None if corrections else partial(_warn_of_small_model, tree, function)
                inventor = Inventor(self._asker, function.contract, prompter, choices, self._invented, on_first_use)
            examples = Examples(corrections.values())
            self._requests[function.contract] = Requests(
                self._asker, function.contract, prompter, examples, inventor, size, tree.settings.concurrency
            )
        return self._requests[function.contract]


def _obstacle(tree: Tree, call: OpenCall, function: Function) -> str | None:
    if tree.episode and not call.in_parallel:
        return "it may have to look at the environment, or act in it"
    if function.schema is None:
        return "its answers are not plain data"
    if call.data is None or call.has_files:
        return "its arguments are long, are files, or are not plain data"
    return None


def _may_be_asked(call: OpenCall, requests: Requests) -> bool:
    """At first, and once more if an answer from a batch did not fit."""
    origins = [cell.origin for cell in call.cells]
    return not origins or (len(origins) == 1 and origins[0] in VALUE_ORIGINS and call.key not in requests.asked_alone)


def _share(item: Item, first: asyncio.Future[Outcome]) -> None:
    if not first.cancelled():
        outcome = first.result()
        is_direct = isinstance(outcome, Given) and outcome.origin == "direct"
        item.settle(Given(outcome.value, "shared") if isinstance(outcome, Given) and is_direct else outcome)


def _warn_of_small_model(tree: Tree, function: Function) -> None:
    text = f"{function.name} was judged by a small model with no examples of yours, so check its answers"
    _warn(tree, f"{text}: see `repl-plan pool answers` and `pool correct`")


def _warn(tree: Tree, text: str) -> None:
    tree.emit(Notice(text=text, is_warning=True))
