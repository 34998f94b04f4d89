"""`solve --like RUN`: an earlier run's `main` cells, on new inputs."""

import ast
from collections import deque
from dataclasses import replace
from pathlib import Path

from repl_plan import events
from repl_plan.errors import UsageError
from repl_plan.history import lineage
from repl_plan.job import Job
from repl_plan.journal.reader import JournalReader
from repl_plan.kernel.protocol import MAIN
from repl_plan.record import RunRecord
from repl_plan.replay.past import Past
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft
from repl_plan.runtime.tree import Tree


def like(folder: Path, job: Job) -> Job:
    past = Past(JournalReader(folder).read())
    if missing := [name for name in past.header.input_names if name not in job.inputs]:
        raise UsageError(f"run {folder.name} had the input {missing[0]}: give a new one with --input {missing[0]}=FILE")
    return replace(job, adapters=[*job.adapters, lambda tree: _Recalled(past, tree).attach()])


class _Recalled:
    """The model takes over at the first error."""

    def __init__(self, past: Past, tree: Tree) -> None:
        self._past = past
        self._tree = tree
        self._live = tree.source
        cells = RunRecord(past.history).repls[MAIN].cells.values() if past.every(events.CallStarted) else []
        self._cells = deque(cell.code for cell in cells if not cell.error)

    def attach(self) -> None:
        self._tree.source = self

    async def describe(self, name: str, arguments: str, caller: OpenCall) -> str:
        known = self._past.descriptions.get((*lineage(caller.repl), name))
        return known or await self._live.describe(name, arguments, caller)

    async def next_cell(self, call: OpenCall) -> Draft:
        if call.is_main and self._cells:
            code = self._cells.popleft()
            if not any(cell.error for cell in call.cells) and not _states_its_answer(code):
                return Draft(code, "recalled")
            self._cells.clear()
        return await self._live.next_cell(call)


def _states_its_answer(code: str) -> bool:
    """In `answer(42)` the model copied what it had read, and that was about the old inputs."""
    try:
        statements = ast.parse(code).body
    except SyntaxError:
        return False
    match statements[-1:]:
        case [ast.Expr(value=ast.Call(func=ast.Name(id="answer"), args=[value]))]:
            read = {node.id for node in ast.walk(value) if isinstance(node, ast.Name)}
            return read <= {name for statement in statements for name in _constant_names(statement)}
    return False


def _constant_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=ast.Constant()):
            return [name]
    return []
