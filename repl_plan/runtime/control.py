"""Driving a live tree from outside: pause, step, look and type."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field

from repl_plan import events
from repl_plan.errors import UsageError
from repl_plan.runtime import unrecorded
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.tree import Tree


@dataclass
class _Held:
    call: OpenCall
    release: asyncio.Future[str | None] = field(default_factory=lambda: asyncio.get_running_loop().create_future())
    """Resolves to a person's cell, or to None for the source's own."""


class Control:
    """A source that holds each call before its next cell while paused. Use it on the run's own event loop."""

    _tree: Tree
    _inner: Source
    _emit: events.Listener

    def __init__(self, *, paused: bool = False) -> None:
        self.paused = paused
        self._steps = 0
        self._held: dict[str, _Held] = {}
        self._turn = asyncio.Lock()
        self._interjections: Counter[tuple[str, int]] = Counter()

    def attach(self, tree: Tree) -> None:
        """For `Job.adapters`."""
        self._tree, self._inner, tree.source = tree, tree.source, self
        self._emit, tree.emit = tree.emit, self._overhear

    def _overhear(self, event: events.Event) -> None:
        """A resumed run repeats what was typed before, and new cells must be numbered after those."""
        if isinstance(event, events.Interjected):
            self._interjections[event.repl, event.step] = event.number
        self._emit(event)

    @property
    def held(self) -> list[str]:
        """The REPLs that wait for us."""
        return list(self._held)

    def pause(self) -> None:
        self.paused, self._steps = True, 0

    def resume(self) -> None:
        self.paused = False
        for repl in self.held:
            self._release(repl, None)

    def step(self, repl: str | None = None) -> None:
        """Let one cell through: of that REPL if it is held, else the next that is."""
        self.paused = True
        if self._held:
            self._release(repl if repl in self._held else self.held[0], None)
        else:
            self._steps = 1

    async def variables(self, repl: str) -> str:
        """A line for each."""
        async with self._turn:
            return await unrecorded.run_in(self._tree, repl, self._any_held().call, "__show_variables__(globals())")

    async def type_cell(self, repl: str, code: str) -> str | None:
        """A held REPL takes it as its next cell. Any other runs it with no effects, and its output is returned."""
        if repl in self._held:
            self._release(repl, code)
            return None
        async with self._turn:
            held = self._any_held()
            output = await unrecorded.run_in(self._tree, repl, held.call, code)
            place = held.call
            self._tree.emit(
                events.Interjected(
                    repl=place.repl,
                    step=place.next_step,
                    number=self._interjections[place.repl, place.next_step] + 1,
                    into=repl,
                    code=code,
                    output=output,
                )
            )
            return output

    async def describe(self, name: str, arguments: str, caller: OpenCall) -> str:
        return await self._inner.describe(name, arguments, caller)

    async def next_cell(self, call: OpenCall) -> Draft:
        if self._steps:
            self._steps = 0
        elif self.paused and (typed := await self._hold(call)):
            return Draft(typed, "person")
        return await self._inner.next_cell(call)

    async def _hold(self, call: OpenCall) -> str | None:
        held = self._held[call.repl] = _Held(call)
        try:
            typed = await held.release
        finally:
            self._held.pop(call.repl, None)
        async with self._turn:  # A person's code may still be running.
            return typed

    def _release(self, repl: str, typed: str | None) -> None:
        release = self._held.pop(repl).release
        if not release.done():
            release.set_result(typed)

    def _any_held(self) -> _Held:
        if not self._held:
            raise UsageError("pause the run, and wait for its current cell to end")
        return next(iter(self._held.values()))
