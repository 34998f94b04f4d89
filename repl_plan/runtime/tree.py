"""The core loop: a call asks its source for a cell, runs it, and goes on until it has an answer."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from repl_plan import events
from repl_plan.kernel import protocol
from repl_plan.kernel.client import Kernel
from repl_plan.kernel.protocol import MAIN, MAIN_TICKET, Answered, Ending, Failed, Finished, NeedsChild
from repl_plan.prompt.history import Cell, lineage
from repl_plan.runtime.effects import RunningCell
from repl_plan.runtime.episode import Episode
from repl_plan.runtime.repls import Family, OpenCall, Repl
from repl_plan.runtime.sources import Draft, Gate, Review, Source
from repl_plan.runtime.stops import Crash, EpisodeOver, GiveUp, LimitReached, OutOfTurns
from repl_plan.runtime.toolbox import Toolbox
from repl_plan.settings import Settings

REJECTED = "Your answer was rejected: "
REFUSED = "The user did not allow this cell to run."


@dataclass(kw_only=True)
class Tree:
    kernel: Kernel
    source: Source = field(init=False)
    """Set once the tree exists, since a source may need it."""
    emit: events.Listener
    settings: Settings
    seed: int
    episode: Episode | None = None
    toolbox: Toolbox = field(default_factory=Toolbox)
    gate: Gate | None = None
    review: Review | None = None

    main: Repl = field(default_factory=lambda: Repl(Family(MAIN), description=""))
    repls: int = 1
    skill_calls: int = 0
    stepping: int = 0
    """How many fibers are in the kernel, or queue for it."""
    _inputs: str = ""
    _descriptions: dict[tuple[str, ...], str] = field(default_factory=dict)
    _describing: dict[tuple[str, ...], asyncio.Lock] = field(default_factory=dict)

    async def set_up(self) -> None:
        observation = self.episode.observation if self.episode else None
        previews = await self.kernel.set_up(
            protocol.Setup(observation, self.toolbox.names, self.settings.paper, self.seed)
        )
        self._inputs = "\n".join(f"{name} = {preview}" for name, preview in previews.items())

    async def call(self, call: OpenCall) -> Answered | Failed:
        """One call, from its arguments to its answer."""
        ending: Ending = Finished()
        try:
            if call.owner.suspended:
                ending = await self.run_cell(call, Draft("", "continued"))
            while isinstance(ending, Finished):
                ending = await self.run_cell(call, await self.source.next_cell(call))
        except GiveUp as reason:
            if call.is_main and isinstance(reason, OutOfTurns):
                raise LimitReached(f"main {reason}") from None
            ending = Failed(str(reason))
        except (EpisodeOver, Crash) as stop:
            self._close(call, Failed(str(stop)) if isinstance(stop, Crash) else Answered(None))
            raise
        self._close(call, ending)
        return ending

    async def run_cell(self, call: OpenCall, draft: Draft) -> Ending:
        is_new = not draft.replayed and draft.origin != "continued"
        if is_new and self.gate and not await self.gate(f"{call.repl}:{call.next_step}", draft.code):
            draft = replace(draft, refusal=REFUSED)
        cell = self._begin(call, draft)
        running = RunningCell(self, call, cell)
        try:
            ending = Finished(draft.refusal) if draft.refusal else await running.run()
        except EpisodeOver:
            self._finish(call, running, None)
            raise
        except Crash as crash:
            if not call.is_main:
                self._finish(call, running, str(crash))
                raise
            await self._replace_kernel()
            ending = Finished(f"{crash}\nThis is a new kernel: your variables are gone, except the inputs.")
        if isinstance(ending, Answered) and call.is_main and self.review:
            ending = Finished(f"{REJECTED}{reason}") if (reason := await self.review(call, ending.value)) else ending
        self._finish(call, running, ending.error if isinstance(ending, Finished) else None)
        return ending

    async def run_tasks(self, tasks: Sequence[str]) -> Answered | Failed:
        """Each follow-up is one more call of `main`, with the variables of those before."""
        *earlier, last = tasks
        for task in earlier:
            await self.call(self.open_main(task))
        return await self.call(self.open_main(last))

    def open_main(self, task: str) -> OpenCall:
        self.main.description = task
        return self._open(self.main, MAIN_TICKET, self._inputs, None)

    async def call_child(self, caller: OpenCall, family: Family, need: NeedsChild) -> Answered | Failed:
        depth = caller.owner.depth + 1
        if depth > self.settings.max_depth:
            return Failed(f"children may nest only {self.settings.max_depth} deep (--max-depth); do it here")
        if need.name not in family.children:
            path = f"{family.path}/{need.name}"
            description = await self._describe(lineage(path), need, caller)
            family.children[need.name] = Repl(Family(path), description, depth, caller.repl)
            self.repls += 1
        return await self.call(self._open(family.children[need.name], need.ticket, need.preview, need.arguments))

    async def _describe(self, names: tuple[str, ...], need: NeedsChild, caller: OpenCall) -> str:
        """Once for all the items of a `parallel`."""
        async with self._describing.setdefault(names, asyncio.Lock()):
            if names not in self._descriptions:
                self._descriptions[names] = await self.source.describe(need.name, need.preview, caller)
        return self._descriptions[names]

    def _open(self, repl: Repl, ticket: int, arguments: str, values: object) -> OpenCall:
        repl.calls += 1
        episode = self.episode
        call = OpenCall(
            repl=repl.path,
            description=repl.description,
            arguments=arguments,
            observation=episode.observation if episode and episode.shows_observation else None,
            owner=repl,
            number=repl.calls,
            ticket=ticket,
        )
        self.emit(
            events.CallStarted(
                repl=call.repl,
                call=call.number,
                caller=repl.caller,
                description=call.description,
                arguments=arguments,
                values=values,
                observation=call.observation,
            )
        )
        return call

    def _begin(self, call: OpenCall, draft: Draft) -> Cell:
        call.owner.steps += 1
        call.cells.append(cell := Cell(code=draft.code, origin=draft.origin, step=call.owner.steps))
        self.emit(events.CellStarted(**call.place, code=draft.code, origin=draft.origin, refusal=draft.refusal))
        return cell

    def _finish(self, call: OpenCall, running: RunningCell, error: str | None) -> None:
        cell = call.cells[-1]
        cell.error = error
        self.emit(events.CellFinished(**call.place, output=cell.output, error=error, figures=tuple(running.figures)))

    def _close(self, call: OpenCall, ending: Answered | Failed) -> None:
        if isinstance(ending, Answered):
            call.answer = ending.value
            self.skill_calls += call.cells[-1].origin == "skill"
        else:
            call.error = ending.reason
        call.owner.remember(call)
        self.emit(events.CallFinished(repl=call.repl, call=call.number, answer=call.answer, error=call.error))

    async def _replace_kernel(self) -> None:
        await self.kernel.launch()
        await self.set_up()
        self.main.family.forget()
