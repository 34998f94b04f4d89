"""When the kernel's variables are saved: wherever running the cells again would not bring them back."""

import re
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from repl_plan import events
from repl_plan.kernel.client import KernelLost
from repl_plan.kernel.protocol import MAIN
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source

if TYPE_CHECKING:
    from repl_plan.runtime.tree import Tree

PYTHON = sys.implementation.cache_tag
"""A saved function is bytecode, which only this version of Python can run."""

_MAY_WRITE = re.compile(
    r"""open\(.*["'][wax+rb]*[wax+][bt+]?["']|write|dump\(|save|\.to_(csv|excel|json|parquet|sql)|commit\("""
    r"|\b(rename|unlink|rmtree|shutil|subprocess)\b|\bos\.(re|system)|^ *(!|%%)",
    re.M,
)

Store = Callable[[Sequence[bytes]], tuple[str, ...]]
"""Keeps a checkpoint's files, and returns their names."""


class Checkpoints(Source):
    """A link with no cell of its own, and a listener. It comes after the record, so only new work is saved."""

    def __init__(self, store: Store | None) -> None:
        self.is_due = False
        """Whether to save before the next cell of `main`."""
        self._store = store
        self._saved_after: int | None = None
        self._marks = 0
        self._is_saved_in_cell = False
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
                self._is_saved_in_cell = False

    async def next_cell(self, tree: "Tree", call: OpenCall) -> Draft | None:
        if not call.is_main:
            return None
        if self.is_due:
            await self.save(tree)
        draft = await tree.next_cell(call, after=self)
        # For a fork at this cell: once it has edited a file, the cells that read the file cannot run again.
        if call.cells and self._saved_after != call.owner.steps and _MAY_WRITE.search(draft.code):
            await self.save(tree)
        return draft

    async def before_effect(self, tree: "Tree") -> None:
        """In case of a kill: the earlier cells may not work again once the effect has renamed what they read."""
        if self._marks and not self._is_saved_in_cell:
            self._is_saved_in_cell = True
            await self.save(tree, "effect")

    async def at_stop(self, tree: "Tree") -> None:
        """A cell with no effect can simply run again."""
        if self._marks or self._open_tool_calls > 0 or (self.is_due and tree.repls.is_in_cell):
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
        # After an effect, no cell can run again on variables that are missing, so each needs a checkpoint of its own.
        tree.repls.has_effects |= self.is_due
        self.is_due = (bool(unsaved) and tree.repls.has_effects) or moment != "after"
        self._saved_after = tree.repls.main.steps if moment == "after" else None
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
