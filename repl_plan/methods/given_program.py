"""A cell that the user's program gives `main`, in place of a planning model."""

from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.stops import GiveUp
from repl_plan.runtime.tree import Tree


class GivenProgram(Source):
    def __init__(self, code: str) -> None:
        self._code = code

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        if call.is_main and call.cells:
            lines = (call.cells[-1].error or "it gave no answer").splitlines()
            raise GiveUp(next((line for line in lines if line.startswith("SubtaskError")), lines[-1]))
        return Draft(self._code, "method") if call.is_main else None
