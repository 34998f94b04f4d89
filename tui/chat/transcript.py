"""A session's events as the blocks of a conversation."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

from rich.text import Text

from repl_plan import events
from repl_plan._util import folders
from repl_plan._util.text import counted, dollars
from repl_plan.cli.display.batches import is_outermost, items_in
from repl_plan.errors import ReplPlanError
from repl_plan.journal.writer import figure_paths
from repl_plan.kernel.protocol import ASK_USER, MAIN
from repl_plan.outputs.tables import as_table
from repl_plan.prompt.history import ADDED, COMMAND_MARK, name_of
from repl_plan.result import Result
from repl_plan.runtime.usage import Usage
from repl_plan.workspace.diff import diff_of
from repl_plan.workspace.log import listed_changes
from repl_plan.workspace.wording import summary

from ..look import MUTED, plain
from ..tables import Table
from .blocks import (
    ANSWER,
    QUESTION,
    UNSURE,
    Batch,
    Block,
    Caption,
    CellBlock,
    CommandBlock,
    Data,
    DiffBlock,
    Figure,
    Note,
    Prose,
    Said,
    TableBlock,
)

_FIGURES = re.compile(r"(?<= )\d[\d.,]*( [MG]B)?")


class Transcript:
    """A listener."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.revision = 0
        self.tasks: list[str] = []
        self.answer: Any = None
        """The latest."""
        self.is_unsure = False
        """Of that answer."""
        self.ending: events.CallFinished | None = None
        self.function = ""
        """The one that was called last."""
        self.usage = Usage()
        self.by_model: defaultdict[str, Usage] = defaultdict(Usage)
        self.served_by: Counter[str] = Counter()
        self.has_children = False
        """In the latest task."""
        self.is_unfolded = False
        self.is_task_shown = False
        """A live task is shown as it is sent, since its event comes only when the kernel is up."""
        self.runs: list[Path] = []
        """The folder of each task's run."""
        self._is_new_task = self._is_command = False
        self._cell: CellBlock | None = None
        self._doubt: str | None = None
        self._batch: Batch | None = None
        self._questions: dict[str, str] = {}

    def add(self, block: Block) -> None:
        self.blocks.append(block)
        self.revision += 1

    def note(self, text: str, style: str = MUTED) -> None:
        self.add(Note(plain(text, style)))

    def unfold_all(self, is_unfolded: bool) -> None:
        self.is_unfolded = is_unfolded
        for block in self.blocks:
            if isinstance(block, CellBlock | DiffBlock):
                block.is_unfolded = is_unfolded
                block.changed()

    def __call__(self, event: events.Event) -> None:
        self.revision += 1
        match event:
            case events.RunStarted(run=run) | events.RunResumed(run=str(run)):
                self.runs = [each for each in self.runs if each.name != run] + [folders.run_folder(run)]
            case events.CallStarted(repl=repl) if repl == MAIN:
                self.end_task()
                self.tasks.append(event.description)
                if not self.is_task_shown:
                    self.add(Said(event.description))
                self.has_children, self._is_new_task, self._is_command = False, True, False
            case events.CallStarted(contract=str()):
                self.function = name_of(event.repl)
            case events.Batched():
                self.function = event.name
            case events.Remarked():
                self.tasks[-1] += f"\n{ADDED}{event.text}"
                self.add(Said(event.text))
            case events.Replied():
                model = event.model or "(not recorded)"
                self.usage, self.by_model[model] = self.usage.plus(event), self.by_model[model].plus(event)
            case events.CellStarted(repl=repl) if repl == MAIN and event.origin != "message":
                if event.prose:
                    self.add(Prose(event.prose))
                self._start_cell(event)
            case events.Progressed() if is_outermost(event):
                self._show_progress(event)
            case events.ToolStarted(tool=tool) if tool == ASK_USER:
                self._questions[event.key] = " ".join(map(str, [*event.args, *event.kwargs.values()]))
            case events.ToolFinished() if event.key in self._questions:
                self.add(Prose(self._questions.pop(event.key), QUESTION))
                self.add(Said(event.error or str(event.result)))
            case events.CellFinished() if not items_in(event.repl):
                self._doubt = event.unsure
                for png, path in zip(event.figures, figure_paths(self.runs[-1], event), strict=True):
                    self.add(Figure(png, path))
            case events.CallFinished(repl=repl, error=None) if repl == MAIN:
                self._show_answer(event)
            case events.RunFinished():
                self.end_task()
                self._show_result(event.result)
            case events.Notice(is_warning=False) if not event.text.startswith("model: "):  # The footer has that.
                self._show_notice(event.text)
        if self._cell:
            self._follow_cell(self._cell, event)

    def _start_cell(self, started: events.CellStarted) -> None:
        if self._is_new_task and started.origin == "person" and self.tasks[-1].startswith(COMMAND_MARK):
            self._is_command = True
            self.tasks.pop()
        self._is_new_task = False
        self._cell = (CommandBlock if self._is_command else CellBlock)(started, is_unfolded=self.is_unfolded)
        self.add(self._cell)

    def _follow_cell(self, cell: CellBlock, event: events.Event) -> None:
        match event:
            case events.CallStarted():
                cell.calls += 1
                self.has_children = True
            case events.Batched():
                cell.calls += len(event.values)
            case events.Marked() if event.what not in cell.effects:
                cell.effects.append(event.what)
            case events.CellFinished(repl=repl, step=step) if (repl, step) == (MAIN, cell.started.step):
                cell.finished, cell.is_stopped, self._cell = event, False, None
                self._end_batch()
                self._show_changes(step)
            case _:
                return
        cell.changed()

    def _show_answer(self, ending: events.CallFinished) -> None:
        """The doubt is the cell's, since a fork keeps no results of earlier tasks."""
        if ending.answer is not None:
            self.answer, self.ending, self.is_unsure = ending.answer, ending, bool(self._doubt)
            self.add(_answer_block(ending.answer, UNSURE if self._doubt else ANSWER))
        if self._doubt:
            self.note(f"Unsure: {self._doubt}.", "yellow")

    def _show_changes(self, step: int) -> None:
        with suppress(ReplPlanError):  # A damaged record of changes is reported by /diff.
            if changes := listed_changes(self.runs[-1], step=step):
                self.add(DiffBlock(summary(changes), diff_of(self.runs[-1], step), self.is_unfolded))

    def _show_notice(self, text: str) -> None:
        """It takes the place of one that differs only in its figures, as with a download or a retry."""
        last = self.blocks[-1] if self.blocks else None
        if isinstance(last, Caption) and _FIGURES.sub("", last.text.plain) == _FIGURES.sub("", text):
            self.blocks.pop()
        self.add(Caption(plain(text, MUTED)))

    def _show_progress(self, progress: events.Progressed) -> None:
        if not (self._batch and self._batch.progress.batch == progress.batch):
            self._end_batch()
            self._batch = Batch(progress)
            self.add(self._batch)
        self._batch.progress = progress
        self._batch.changed()

    def _end_batch(self) -> None:
        if batch := self._batch:
            batch.is_stopped, self._batch = batch.progress.done < batch.progress.total, None
            batch.changed()

    def end_task(self) -> None:
        """What is still open was stopped. A resume may yet finish the cell."""
        self._end_batch()
        if self._cell:
            self._cell.is_stopped = True
            self._cell.changed()

    def _show_result(self, result: Result) -> None:
        self.served_by.update(result.served_by)
        if result.status == "interrupted":
            self.note("Stopped.", "yellow")
        elif result.error and result.status != "unsure":
            self.note(result.error, "yellow" if result.status == "limit" else "red")
        for warning in result.warnings:
            self.add(Caption(plain(f"warning: {warning}", "yellow")))
        verdict = [] if result.success is None else ["success" if result.success else "no success"]
        cost = [dollars(result.cost)] if result.cost else []
        calls = [] if self._is_command else [counted(result.model_calls, "model call")]
        parts = [*verdict, *calls, *cost, f"{result.seconds:.1f} s"]
        parts += ["/diff · /undo"] if result.changes else []
        parts += [f"/answers reviews {self.function}"] if any(result.served_by.values()) else []
        self.add(Caption(plain(" · ".join(parts), MUTED)))


def _answer_block(answer: Any, sign: Text) -> Block:
    if table := as_table(answer):
        return TableBlock(Table(table.columns, table.rows), sign)
    return Prose(answer, sign) if isinstance(answer, str) and answer.strip() else Data(answer, sign)
