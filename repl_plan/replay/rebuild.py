"""Bringing a new kernel to where a record ends, by checkpoints and by running cells again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.journal.files import RunFiles
from repl_plan.journal.run_tree import RunTree
from repl_plan.kernel.client import Kernel, KernelLost
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.history import Call, name_of
from repl_plan.replay.comparison import ArgumentsChanged
from repl_plan.replay.plan import Plan, Skip, plan_going_on, plan_replay
from repl_plan.replay.playback import Manner, Playback, ReachedSkip
from repl_plan.replay.recalled import RecalledCells
from repl_plan.replay.recovery import effects_in, recover, since_step
from repl_plan.replay.skipping import take_as_read
from repl_plan.runtime.tree import Task, Tree


@dataclass(frozen=True, kw_only=True)
class Rerun:
    """A record to go through again."""

    past: RunTree
    inputs: Mapping[int, bytes | None]
    """By the call of `main` that got them."""
    files: RunFiles
    manner: Manner
    warnings: tuple[str, ...] = ()

    @property
    def tasks(self) -> dict[int, Task]:
        return {call: Task(text, self.inputs.get(call)) for call, text in enumerate(self.past.tasks, start=1)}


class _DidNotLoad(Exception):
    """A checkpoint that was saved whole did not come back whole."""


class Rebuild:
    def __init__(self, rerun: Rerun, kernel: Kernel, emit: events.Listener, last_call: int) -> None:
        self.playback = Playback(rerun.past, rerun.manner, kernel, emit, last_call)
        self.recalled = RecalledCells()
        self._rerun = rerun
        self._last_call = last_call
        self._runs_all = rerun.manner.repeats_effects or not rerun.manner.goes_on
        self._news: list[events.Recorded] = []
        self._flawed: set[int] = set()

    def is_news(self, event: events.Event) -> bool:
        """Checks the event against the record too. In a replay, everything is shown."""
        self.playback(event)
        if not isinstance(event, events.Recorded) or not self._rerun.manner.goes_on:
            return True
        if is_new := not self.playback.past.twin(event):
            self._news.append(event)
        return is_new

    async def run_tasks(self, tree: Tree, tasks: Mapping[int, Task]) -> Call:
        changed: tuple[int, str] | None = None
        while True:
            try:
                await self._follow(self._plan(changed and changed[0]), tree, tasks, changed and changed[1])
                return await tree.run_tasks(tasks)
            except ArgumentsChanged as change:
                if self._runs_all or (changed and changed[0] <= tree.repls.main.steps):
                    raise
                tree.emit(events.Notice(text=str(change)))
                changed = tree.repls.main.steps, name_of(change.child)
            except _DidNotLoad:
                pass
            self.playback.start(RunTree([*self.playback.past.history, *self._news]))
            self._news = []
            await tree.restart()

    def _plan(self, changed_step: int | None) -> Plan:
        past, files = self.playback.past, self._rerun.files
        cells = [cell for cell in past.every(events.CellStarted) if cell.repl == MAIN and cell.call < self._last_call]
        if not changed_step and cells and not past.find(events.CellFinished, MAIN, cells[-1].step):
            changed_step = cells[-1].step  # The user stopped it, and has gone on to another task.
        return plan_replay(past, files) if self._runs_all else plan_going_on(past, files, self._flawed, changed_step)

    async def _follow(self, plan: Plan, tree: Tree, tasks: Mapping[int, Task], changed_child: str | None) -> None:
        history, lost = self.playback.past.history, {}
        for warning in (*self._rerun.warnings, *plan.warnings):
            tree.emit(events.Notice(text=warning, is_warning=True))
        for skip in plan.skips:
            await self._run_until(skip.start, tree, tasks)
            await take_as_read(tree, history[skip.start : skip.end], tasks, self.playback.pass_over)
            lost = await self._restore(skip, tree)
            if lost and not self._runs_all and (plan.left_from is None or skip is not plan.skips[-1]):
                self._flawed.add(skip.end)
                raise _DidNotLoad
        if plan.left_from is not None and self._rerun.manner.goes_on:
            saved = plan.skips[-1].checkpoint
            lost = saved.unsaved | lost if saved else lost
            await self._recover(tree, plan.left_from, saved.moment if saved else "after", lost, changed_child)

    async def _run_until(self, position: int, tree: Tree, tasks: Mapping[int, Task]) -> None:
        earlier = self.playback.past.history[:position]
        begun = {
            each.call: tasks[each.call]
            for each in earlier
            if isinstance(each, events.CallStarted) and each.repl == MAIN
        }
        self.playback.stops_at = position
        try:
            with suppress(ReachedSkip):
                if begun:
                    await tree.run_tasks(begun)
        finally:
            self.playback.stops_at = None

    async def _restore(self, skip: Skip, tree: Tree) -> dict[str, str]:
        for repl in tree.repls.lasting:
            cell = self.playback.past.find(events.CellStarted, repl.path, repl.steps + 1)
            if cell and cell.origin != "continued":  # The run itself had lost the suspended cell.
                repl.suspended = None
        try:
            return await tree.kernel.restore(skip.files if skip.files and skip.files[0] else (), tree.observation)
        except KernelLost as reason:
            raise ReplPlanError(f"the kernel cannot load a checkpoint: {reason}; --repeat-effects needs none") from None

    async def _recover(
        self, tree: Tree, step: int, moment: events.Moment, lost: Mapping[str, str], changed_child: str | None
    ) -> None:
        past, main = self.playback.past, tree.repls.open_calls.get(MAIN)
        ends_task = tree.repls.main.calls < self._last_call
        if lost:
            tree.emit(events.Notice(text=f"these could not be restored: {', '.join(lost)}", is_warning=True))
        if step <= tree.repls.main.steps and not changed_child:
            text = f"cell {MAIN}:{step} was not run again, so that no effect is repeated; the model was told"
            if ends_task and not effects_in(since_step(past.history, step)):
                text = f"cell {MAIN}:{step} was not run again, so what it had set is lost; the model was told"
            elif moment == "after":
                text += (
                    ". The variables set from there on are lost; --repeat-effects makes them again, with the effects"
                )
            tree.emit(events.Notice(text=text, is_warning=True))
        if main and changed_child:
            main.is_asked_afresh = True  # A reply that was waiting had seen the old answer.
            if not effects_in(since_step(past.history, step)):
                self.recalled.add((cell for cell in main.cells if cell.step >= step), past.header.input_names)
        await recover(
            tree, past.history, step, moment=moment, lost=lost, ends_task=ends_task, changed_child=changed_child
        )
