"""When the kernel's variables are saved: wherever running the cells again would not bring them back."""

import re
import sys
from collections.abc import Callable, Sequence

from repl_plan import events
from repl_plan.kernel.client import Kernel, KernelLost
from repl_plan.kernel.protocol import MAIN
from repl_plan.runtime.repls import OpenCall, Repls

PYTHON = sys.implementation.cache_tag
"""A saved function is bytecode, which only this version of Python can run."""

_MAY_WRITE = re.compile(
    r"""open\(.*["'][wax+rb]*[wax+][bt+]?["']|write|dump\(|save|\.to_(csv|excel|json|parquet|sql)|commit\("""
    r"|\b(rename|unlink|rmtree|shutil|subprocess)\b|\bos\.(re|system)|^ *(!|%%)",
    re.M,
)

Store = Callable[[Sequence[bytes]], tuple[str, ...]]
"""Keeps a checkpoint's files, and returns their names."""


class Checkpoints:
    """Also a listener, since it must hear of effects. With no store, nothing is saved."""

    def __init__(self, store: Store | None, kernel: Kernel, repls: Repls, emit: events.Listener) -> None:
        self._is_due = False
        """Whether to save before the next cell of `main`."""
        self._store = store
        self._kernel = kernel
        self._repls = repls
        self._emit = emit
        self._saved_after: int | None = None
        self._marks = 0
        self._is_saved_in_cell = False
        self._open_tool_calls = 0

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.Marked():
                self._marks += 1
                self._is_due = True
            case events.ToolStarted():
                self._open_tool_calls += 1
            case events.ToolFinished():
                self._open_tool_calls -= 1
            case events.CellFinished(repl=repl) if repl == MAIN:
                self._marks = self._open_tool_calls = 0
                self._is_saved_in_cell = False

    async def between_cells(self) -> None:
        if self._is_due:
            await self.save()

    async def before_cell(self, main: OpenCall, code: str) -> None:
        """For a fork at this cell: once it has edited a file, the cells that read the file cannot run again."""
        if main.cells and self._saved_after != main.owner.steps and _MAY_WRITE.search(code):
            await self.save()

    async def before_effect(self) -> None:
        """In case of a kill: the earlier cells may not work again once the effect has renamed what they read."""
        if self._marks and not self._is_saved_in_cell:
            self._is_saved_in_cell = True
            await self.save("effect")

    async def at_stop(self) -> None:
        """A cell with no effect can simply run again."""
        if self._marks or self._open_tool_calls > 0 or (self._is_due and self._repls.is_in_cell):
            await self.save("stop")

    async def save(self, moment: events.Moment = "after") -> None:
        if self._store is None:
            return
        repls = self._repls.lasting
        try:
            if self._is_due and moment != "effect":
                await self._kernel.flush()
            unsaved, files = await self._kernel.save([repl.path for repl in repls])
            names = self._store(files)
        except (KernelLost, OSError) as error:
            self._emit(events.Notice(text=f"the variables were not saved: {getattr(error, 'strerror', error)}"))
            return
        unsaved |= {f"the cell in which {repl.path} waits": "it is running" for repl in repls if repl.suspended}
        # After an effect, no cell can run again on variables that are missing, so each needs a checkpoint of its own.
        self._repls.has_effects |= self._is_due
        self._is_due = (bool(unsaved) and self._repls.has_effects) or moment != "after"
        self._saved_after = self._repls.main.steps if moment == "after" else None
        self._emit(
            events.Checkpointed(
                step=self._repls.main.steps,
                moment=moment,
                files=names,
                unsaved=unsaved,
                batches={repl.path: repl.family.batches for repl in repls if repl.family.batches},
                python=PYTHON,
            )
        )
