"""`solve --like RUN`: an earlier run's `main` cells, on new inputs."""

from collections import deque
from dataclasses import replace
from pathlib import Path

from repl_plan import events
from repl_plan.errors import UsageError
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.record import RunRecord
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.history import lineage
from repl_plan.replay.past import Past
from repl_plan.replay.stated import until_stated_answer
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft
from repl_plan.runtime.tree import Tree
from repl_plan.session.job import Job


def like(folder: Path, job: Job) -> Job:
    past = Past(JournalReader(folder).read())
    if missing := [name for name in past.header.input_names if name not in job.inputs]:
        raise UsageError(f"run {folder.name} had the input {missing[0]}: give a new one with --input {missing[0]}=FILE")
    if len(past.tasks) > 1:
        raise UsageError(f"run {folder.name} holds {len(past.tasks)} tasks, and --like repeats a run of one")
    if past.header.observation is not None and job.env is None:
        raise UsageError(f"run {folder.name} had an environment: name one with --env")
    return replace(job, adapters=[*job.adapters, lambda tree: _Recalled(past, tree).attach()])


class _Recalled:
    """The model takes over at the first error."""

    def __init__(self, past: Past, tree: Tree) -> None:
        self._past = past
        self._tree = tree
        self._live = tree.source
        cells = RunRecord(past.history).repls[MAIN].cells.values() if past.every(events.CallStarted) else []
        self._cells = deque(
            until_stated_answer((cell.code for cell in cells if not cell.error), past.header.input_names)
        )

    def attach(self) -> None:
        for use in self._past.every(events.ToolStarted):
            if use.tool not in self._tree.toolbox.names:  # Or the name would open a child.
                raise UsageError(f"the run used the tool {use.tool}: give it again with --tools or --mcp")
        self._tree.source = self

    async def describe(self, name: str, arguments: str, caller: OpenCall) -> str:
        known = self._past.descriptions.get((*lineage(caller.repl), name))
        return known or await self._live.describe(name, arguments, caller)

    async def next_cell(self, call: OpenCall) -> Draft:
        if call.is_main and self._cells and not any(cell.error for cell in call.cells):
            return Draft(self._cells.popleft(), "recalled")
        return await self._live.next_cell(call)
