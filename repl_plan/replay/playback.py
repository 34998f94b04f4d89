"""Serving a tree from the record: cells, descriptions, tool results and verdicts. The rest goes on live."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

from repl_plan import events
from repl_plan.chat import Reply
from repl_plan.errors import ReplPlanError
from repl_plan.prompt.history import lineage
from repl_plan.prompt.replies import read_action, read_code, read_description
from repl_plan.replay.comparison import Diverged
from repl_plan.replay.order import RecordedOrder
from repl_plan.replay.past import Past
from repl_plan.runtime import unrecorded
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Gate
from repl_plan.runtime.stops import GiveUp, LimitReached
from repl_plan.runtime.toolbox import Toolbox
from repl_plan.runtime.tree import REJECTED, Tree

_RECORD_ENDS = "the record ends here, since the run did not finish; `repl-plan resume` goes on with it"


@dataclass(frozen=True)
class Change:
    """What a fork does differently, at its first new cell."""

    repl: str
    step: int
    code: str | None = None
    hint: str = ""


class Playback:
    def __init__(self, past: Past, *, go_on: bool, change: Change | None = None) -> None:
        self._past = past
        self._go_on = go_on
        self._change = change

    def attach(self, tree: Tree) -> None:
        past, self._tree = self._past, tree
        self._live, self._live_review = tree.source, tree.review
        self._order = RecordedOrder(past, tree)
        tree.source, tree.review = self, self._review
        tree.toolbox = _RecordedTools(past, tree.toolbox, self._order, self._leave_record)
        if (episode := tree.episode) and episode.max_actions is not None:
            episode.max_actions += len(past.every(events.Acted))  # The limit counts per invocation.

    def notify(self, text: str) -> None:
        self._tree.emit(events.Notice(text=text))

    async def describe(self, name: str, arguments: str, caller: OpenCall) -> str:
        names = (*lineage(caller.repl), name)
        if names in self._past.descriptions:
            return self._past.descriptions[names]
        if self._past.find(events.CellFinished, caller.repl, caller.owner.steps):
            raise Diverged(f"{caller.repl}:{caller.owner.steps}", f"it now calls {name}")
        if paid := self._past.replies.get(names):
            return read_description(paid.text) or name
        await self._leave_record()
        return await self._live.describe(name, arguments, caller)

    async def next_cell(self, call: OpenCall) -> Draft:
        place = call.repl, call.next_step
        await self._repeat_interjections(call)
        if (cell := self._past.find(events.CellStarted, *place)) and cell.call == call.number:
            await self._order.wait_for(cell)
            return Draft(cell.code, cell.origin, cell.refusal, replayed=True)
        if ending := self._past.find(events.CallFinished, call.repl, call.number):
            if ending.error is None:
                raise Diverged(f"{call.repl}:{call.owner.steps}", "it no longer answers")
            await self._order.wait_for(ending)
            raise GiveUp(ending.error)
        await self._leave_record()
        if (change := self._change) and (change.repl, change.step) == place:
            if change.code:
                return Draft(change.code, "person")
            call.hint = change.hint
        elif code := self._paid_for(call):
            return Draft(code, "model")
        return await self._live.next_cell(call)

    def _paid_for(self, call: OpenCall) -> str | None:
        """A reply that arrived just before the run stopped."""
        paid = self._past.replies.get((call.repl, call.next_step))
        if paid is None or paid.call != call.number:
            return None
        read = read_action if self._tree.settings.method == "react" else read_code
        return read(Reply(paid.text, paid.cut_off))

    async def _repeat_interjections(self, call: OpenCall) -> None:
        for number in count(1):
            if not (typed := self._past.find(events.Interjected, call.repl, call.next_step, number)):
                return
            await self._order.wait_for(typed)
            await unrecorded.run_in(self._tree, typed.into, call, typed.code)
            self._tree.emit(typed)

    async def _review(self, call: OpenCall, answer: Any) -> str | None:
        if cell := self._past.find(events.CellFinished, call.repl, call.owner.steps):
            return cell.error.removeprefix(REJECTED) if cell.error and cell.error.startswith(REJECTED) else None
        return await self._live_review(call, answer) if self._live_review else None

    async def _leave_record(self) -> None:
        """New work waits for all of the record, so that nothing is paid for in a pass that goes astray."""
        await self._order.wait_for(None)
        if not self._go_on:
            raise LimitReached(_RECORD_ENDS)


class _RecordedTools(Toolbox):
    def __init__(
        self, past: Past, live: Toolbox, order: RecordedOrder, leave_record: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(live.tools.values())
        self.names = list(dict.fromkeys([*self.names, *past.tools]))
        self._past = past
        self._order = order
        self._leave_record = leave_record

    async def use(self, use: events.ToolStarted, gate: Gate | None, emit: events.Listener) -> events.ToolFinished:
        if outcome := self._past.find(events.ToolFinished, use.key):
            emit(use)
            await self._order.wait_for(outcome)
            emit(outcome)
            return outcome
        if self._past.find(events.CellFinished, use.repl, use.step):
            raise Diverged(f"{use.repl}:{use.step}", f"it now calls the tool {use.tool}")
        await self._leave_record()
        if use.tool not in self.tools:
            raise ReplPlanError(f"the run needs its tool {use.tool}: give it again with --tools or --mcp")
        return await super().use(use, gate, emit)
