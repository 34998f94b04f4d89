"""Jobs that go through a recorded run again. Each holds its journal, if it has one, while the job runs."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from repl_plan import events
from repl_plan._util.text import well_formed
from repl_plan.errors import UsageError
from repl_plan.journal.reader import JournalReader, read_inputs
from repl_plan.journal.writer import JournalWriter
from repl_plan.kernel.protocol import MAIN
from repl_plan.methods.stored import load_procedure
from repl_plan.pool.recording import Recording
from repl_plan.replay import consent
from repl_plan.replay.comparison import Comparison
from repl_plan.replay.past import Past, events_of
from repl_plan.replay.playback import Change, Playback
from repl_plan.replay.recorded_env import RecordedEnv
from repl_plan.session.job import Earlier, Job
from repl_plan.settings import Settings

_BUDGETS = ("max_calls", "max_tokens", "max_turns", "max_actions", "timeout")
"""These count per invocation. Every other setting carries over."""
FIXED = ("seed", "domain")
_OF_THE_MODEL = ("base_url", "context")


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """What the user wants different this time."""

    model: object = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    repeat_effects: bool = False


def replay_run(folder: Path, overrides: Overrides) -> Job:
    return _replay(Past(JournalReader(folder).read()), read_inputs(folder), overrides)


def replay_demonstration(recording: Recording, overrides: Overrides) -> Job:
    if recording.inputs is None or not recording.calls:
        raise UsageError(f"{recording.id} cannot be replayed: it holds no calls, or its inputs were too large to keep")
    return _replay(Past(events_of(recording)), pickle.dumps(recording.inputs), overrides)


@contextmanager
def resume(folder: Path, overrides: Overrides) -> Iterator[Job]:
    with closing(JournalWriter(folder)) as journal:
        past = Past(journal.take_up())
        yield _go_on(past, read_inputs(folder), _OnlyNews(past, journal), overrides)


@contextmanager
def fork(folder: Path, at: str, overrides: Overrides, *, code: str | None = None, hint: str = "") -> Iterator[Job]:
    """A new run that shares the record up to that cell."""
    past = Past(JournalReader(folder).read())
    cell = find_cell(past, at)
    if cell.origin == "continued":
        raise UsageError(f"cell {at} only continues an earlier one; fork at that one")
    shared = _before(cell, past)
    if not overrides.repeat_effects:
        consent.refuse_marked_cells(Past(shared), past.every(events.Marked))
    change = Change(cell.repl, cell.step, code and well_formed(code), well_formed(hint))
    with _branch(folder, shared, overrides, change) as job:
        yield job


@contextmanager
def follow_up(folder: Path, task: str, overrides: Overrides) -> Iterator[Job]:
    """A new run in which `main` gets one more task, and keeps its variables."""
    past = Past(JournalReader(folder).read())
    if not (task := well_formed(task.strip())):
        raise UsageError("the task is empty: say what to do next")
    if past.header.procedure:
        raise UsageError(f"run {folder.name} is a method's, so it cannot take another task")
    if not past.is_over:
        raise UsageError(f"run {folder.name} has not finished; `repl-plan resume` goes on with it")
    if any(acted.action.terminated or acted.action.truncated for acted in past.every(events.Acted)):
        raise UsageError(f"the episode of run {folder.name} is over, so it cannot take another task")
    first = past.find(events.CallStarted, MAIN, 1)
    assert first
    next_call = replace(first, call=len(past.tasks) + 1, description=task)
    with _branch(folder, [*past.history, next_call], overrides) as job:
        yield job


def find_cell(past: Past, reference: str) -> events.CellStarted:
    """By `PATH:STEP` as `show` prints it, by the end of that path, or by a step of `main`."""
    repl, _, step = reference.rpartition(":")
    cells = [cell for cell in past.every(events.CellStarted) if str(cell.step) == step]
    found = [cell for cell in cells if cell.repl == (repl or MAIN)] or [c for c in cells if c.repl.endswith(f"/{repl}")]
    if len(found) != 1:
        problem = f"{len(found)} cells fit" if found else "no cell"
        raise UsageError(f"{problem} {reference!r}; `repl-plan show {past.header.run}` gives ids such as main:1")
    return found[0]


def _before(cell: events.CellStarted, past: Past) -> list[events.Recorded]:
    """Without the reply that became the cell, and with the results of tool calls that were running beside it."""
    earlier = [
        event
        for event in past.history[: past.history.index(cell)]
        if not (isinstance(event, events.Replied) and (event.repl, event.step) == (cell.repl, cell.step))
    ]
    shared = Past(earlier)
    late_results = [outcome for outcome in past.every(events.ToolFinished) if not shared.twin(outcome)]
    return earlier + [outcome for outcome in late_results if shared.find(events.ToolStarted, outcome.key)]


@contextmanager
def _branch(
    parent: Path, shared: Sequence[events.Recorded], overrides: Overrides, change: Change | None = None
) -> Iterator[Job]:
    """A branch that never began is not kept."""
    past, inputs = Past(shared), read_inputs(parent)
    task = past.tasks[-1] if past.find(events.CallStarted, MAIN, 2) or past.header.parent else past.header.task
    with closing(JournalWriter.create(inputs)) as journal:
        header = replace(past.header, run=journal.run, time=events.now(), task=task, parent=parent.name)
        past = Past([header, *(event for event in shared[1:] if not isinstance(event, events.RunFinished))])
        news = _OnlyNews(past, journal)
        try:
            job = _go_on(past, inputs, news, overrides, change)
            for event in past.history:
                journal(event)
            yield job
        finally:
            if not news.has_written:
                journal.discard()


def _replay(past: Past, inputs: bytes, overrides: Overrides) -> Job:
    # One action more than the record has lets the comparison name it.
    offline = {
        "learn": False,
        "pool": None,
        "tools": (),
        "mcp": None,
        "confirm": False,
        "max_actions": int(past.is_over),
    }
    job = _job(past, inputs, replace(overrides, settings={**overrides.settings, **offline}), None, go_on=False)
    return replace(job, needs_model=False)


def _go_on(past: Past, inputs: bytes, news: "_OnlyNews", overrides: Overrides, change: Change | None = None) -> Job:
    if past.header.observation is not None and past.header.env is None:
        raise UsageError("the run's environment was a Python object, so it can be replayed but cannot go on")
    job = _job(past, inputs, overrides, change, go_on=True)
    if not job.model:
        raise UsageError("the run had no model: name one with --model")
    if not overrides.repeat_effects:
        consent.refuse_open_tool_calls(past)
    return replace(job, listeners=[*job.listeners, news])


def _job(past: Past, inputs: bytes, overrides: Overrides, change: Change | None, *, go_on: bool) -> Job:
    header = past.header
    playback = Playback(past, go_on=go_on, change=change)
    listeners: list[events.Listener] = [Comparison(past, playback.notify, go_on=go_on)]
    if not overrides.repeat_effects:
        consent.refuse_marked_cells(past, past.every(events.Marked))
        listeners.append(partial(consent.refuse_unforeseen_mark, past))
    return Job(
        task=header.task,
        model=overrides.model or past.latest.model,
        env=header.env or (None if header.observation is None else RecordedEnv(past)),
        settings=_settings(past, overrides),
        earlier=Earlier(header, inputs, past.tasks, past.every(events.Replied)),
        procedure=load_procedure(header.procedure) if header.procedure and go_on else None,
        adapters=[playback.attach],
        listeners=listeners,
    )


def _settings(past: Past, overrides: Overrides) -> Settings:
    header, latest = past.header, past.latest
    is_same_kind = (
        overrides.model is None or str(overrides.model).partition(":")[0] == str(latest.model).partition(":")[0]
    )
    dropped = _BUDGETS if is_same_kind else _BUDGETS + _OF_THE_MODEL
    kept = {name: value for name, value in latest.settings.items() if name not in dropped}
    fixed = {name: getattr(header, name) for name in FIXED}
    for name, value in fixed.items():
        if overrides.settings.get(name, value) != value:
            raise UsageError(f"--{name} cannot change: the run's is {value}")
    return Settings.from_keywords({**kept, **overrides.settings, **fixed})


class _OnlyNews:
    """Writes what the journal lacks. An invocation that adds nothing leaves it as it was."""

    def __init__(self, past: Past, journal: JournalWriter) -> None:
        self.has_written = False
        self._past = past
        self._journal = journal
        self._resumed: events.RunResumed

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.RunResumed):
            self._resumed = event
        elif isinstance(event, events.Recorded) and self._is_news(event):
            if not self.has_written:
                self.has_written = True
                self._journal(self._resumed)
            self._journal(event)

    def _is_news(self, event: events.Recorded) -> bool:
        last = self._past.history[-1]
        if isinstance(event, events.RunFinished) and isinstance(last, events.RunFinished):
            return self.has_written or event.result.status == "finished" != last.result.status
        return not self._past.twin(event)
