"""Cells of `main` that were paid for earlier, on data that has changed since."""

from collections import deque
from collections.abc import Iterable

from repl_plan.prompt.history import Cell
from repl_plan.replay.stated import until_stated_answer
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.tree import Tree


class RecalledCells(Source):
    """The model takes over at the first error."""

    def __init__(self) -> None:
        self._cells: deque[str] = deque()
        self._has_begun = False

    def add(self, cells: Iterable[Cell], inputs: Iterable[str]) -> None:
        self._cells += until_stated_answer((cell.code for cell in cells if not cell.error), inputs)

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        if call.is_main and self._has_begun and call.cells[-1].error:
            self._cells.clear()
        if not (call.is_main and self._cells):
            return None
        self._has_begun = True
        return Draft(self._cells.popleft(), "recalled")
