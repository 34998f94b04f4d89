"""When the kernel's variables are saved: wherever running the cells again would not bring them back."""

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from repl_plan import events
from repl_plan.kernel.client import KernelLost
from repl_plan.kernel.protocol import MAIN
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Source

if TYPE_CHECKING:
    from repl_plan.runtime.tree import Tree

PYTHON = sys.implementation.cache_tag
"""A saved function is bytecode, which only this version of Python can run."""

Store = Callable[[Sequence[bytes]], tuple[str, ...]]
"""Keeps a checkpoint's files, and returns their names."""


class Checkpoints(Source):
    """A link that gives no cell, and a listener. It comes after the record, so only new work is saved."""

    def __init__(self, store: Store | None) -> None:
        self.is_due = False
        """Whether to save before the next cell of `main`."""
        self._store = store
        self._marks = 0
        self._open_tool_calls = 0

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Marked():
                self._marks += 1
                self.is_due = True
            case events.ToolStarted():
                self._open_tool_calls += 1
            case events.ToolFinished():
                self._open_tool_calls -= 1
            case events.CellFinished(repl=repl) if repl == MAIN:
                self._marks = self._open_tool_calls = 0

    async def next_cell(self, tree: "Tree", call: OpenCall) -> None:
        if call.is_main and self.is_due:
            await self.save(tree)

    async def before_effect(self, tree: "Tree") -> None:
        """In case of a kill: the earlier cells may not work again once the effect has renamed what they read."""
        if self._marks == 1:
            await self.save(tree, "effect")

    async def at_stop(self, tree: "Tree") -> None:
        """A cell with no effect can simply run again."""
        if self._marks or self._open_tool_calls > 0:
            await self.save(tree, "stop")

    async def save(self, tree: "Tree", moment: events.Moment = "after") -> None:
        if self._store is None:
            return
        repls = tree.repls.lasting
        try:
            if self.is_due and moment != "effect":
                await tree.kernel.flush()
            unsaved, files = await tree.kernel.save([repl.path for repl in repls])
            names = self._store(files)
        except (KernelLost, OSError) as error:
            tree.emit(events.Notice(text=f"the variables were not saved: {getattr(error, 'strerror', error)}"))
            return
        unsaved |= {f"the cell in which {repl.path} waits": "it is running" for repl in repls if repl.suspended}
        # No later cell can run again on variables that are missing, so each needs a checkpoint of its own.
        self.is_due = bool(unsaved) or moment != "after"
        tree.emit(
            events.Checkpointed(
                step=tree.repls.main.steps,
                moment=moment,
                files=names,
                unsaved=unsaved,
                batches={repl.path: repl.family.batches for repl in repls if repl.family.batches},
                python=PYTHON,
            )
        )
