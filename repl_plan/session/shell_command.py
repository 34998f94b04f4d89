"""A chat's `!command`. It is a run of one typed cell, so the sandbox, masking, diff and undo hold for it."""

import re

from repl_plan.prompt.history import COMMAND_MARK
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.stops import GiveUp
from repl_plan.runtime.tree import Tree

_ENDING = re.compile(r"' (?:returned non-zero exit status (\d+)|died with <Signals\.(\w+): \d+>)\.$", re.M)


class ShellCommand(Source):
    def __init__(self, task: str) -> None:
        self._command = task.removeprefix(COMMAND_MARK).strip()

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        if not call.is_main:
            return None
        if call.cells:
            raise GiveUp(_cause_in(call.cells[-1].error or ""))
        # IPython's own `!` would put variables in place of `$x` and `{x}`, and an import would leave one behind.
        return Draft(f"__import__('subprocess').check_call({self._command!r}, shell=True)\nanswer()", "person")


def _cause_in(error: str) -> str:
    if endings := _ENDING.findall(error):
        status, signal = endings[-1]  # The command's own text comes before.
        return f"the command exited with status {status}" if status else f"the command was ended by {signal}"
    return next((line for line in error.splitlines() if not line.startswith("line ")), error)
