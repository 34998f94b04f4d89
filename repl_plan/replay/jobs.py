"""Jobs that go through a recorded run again. Each holds its journal, if it has one, while the job runs."""

import pickle
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from repl_plan import events
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.job import Earlier, Job
from repl_plan.journal.reader import JournalReader, read_inputs
from repl_plan.journal.writer import JournalWriter
from repl_plan.kernel.protocol import MAIN
from repl_plan.pool.recording import Recording
from repl_plan.replay.comparison import Comparison
from repl_plan.replay.past import Past, events_of
from repl_plan.replay.playback import Change, Playback
from repl_plan.replay.recorded_env import RecordedEnv
from repl_plan.runtime.tree import Tree
from repl_plan.settings import Settings

_BUDGETS = ("max_calls", "max_tokens", "max_turns", "max_actions", "timeout")
"""These count per invocation. Every other setting carries over."""
_OF_THE_MODEL = ("base_url", "context")


@dataclass(frozen=True, kw_only=True)
class Again:
    """What the user wants different this time."""

    model: object = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    repeat_effects: bool = False


def replay_run(folder: Path, again: Again) -> Job:
    return _replay(Past(JournalReader(folder).read()), read_inputs(folder), again)


def replay_demonstration(recording: Recording, again: Again) -> Job:
    if recording.inputs is None or not recording.calls:
        raise UsageError(f"{recording.id} cannot be replayed: it holds no calls, or its inputs were too large to keep")
    return _replay(Past(events_of(recording)), pickle.dumps(recording.inputs), again)


@contextmanager
def resume(folder: Path, again: Again) -> Iterator[Job]:
    with closing(JournalWriter(folder)) as journal:
        yield _go_on(Past(journal.take_up()), journal, again)


@contextmanager
def fork(folder: Path, at: str, again: Again, *, code: str | None = None, hint: str = "") -> Iterator[Job]:
    """A new run that shares the record up to that cell."""
    past = Past(JournalReader(folder).read())
    cell = find_cell(past, at)
    if cell.origin == "continued":
        raise UsageError(f"cell {at} only continues an earlier one; fork at that one")
    shared = [
        event
        for event in past.history[: past.history.index(cell)]
        if not (isinstance(event, events.Replied) and (event.repl, event.step) == (cell.repl, cell.step))
    ]
    with _branch(folder, shared, again, Change(cell.repl, cell.step, code, hint)) as job:
        yield job


@contextmanager
def follow_up(folder: Path, task: str, again: Again) -> Iterator[Job]:
    """A new run in which `main` gets one more task, and keeps its variables."""
    past = Past(JournalReader(folder).read())
    if not task.strip():
        raise UsageError("the task is empty: say what to do next")
    if not past.is_over:
        raise UsageError(f"run {folder.name} has not finished; `repl-plan resume` goes on with it")
    if any(acted.action.terminated or acted.action.truncated for acted in past.every(events.Acted)):
        raise UsageError(f"the episode of run {folder.name} is over, so it cannot take another task")
    first = past.find(events.CallStarted, MAIN, 1)
    assert first
    next_call = replace(first, call=len(past.tasks) + 1, description=task.strip())
    with _branch(folder, [replace(past.header, task=task.strip()), *past.history[1:], next_call], again) as job:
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


@contextmanager
def _branch(
    parent: Path, shared: Sequence[events.Recorded], again: Again, change: Change | None = None
) -> Iterator[Job]:
    history = [event for event in shared if not isinstance(event, events.RunFinished)]
    _require_consent(Past(history), again)
    with closing(JournalWriter.create(read_inputs(parent))) as journal:
        history[0] = replace(Past(history).header, run=journal.run, time=events.now(), parent=parent.name)
        for event in history:
            journal(event)
        try:
            yield _go_on(Past(history), journal, again, change)
        except UsageError:
            journal.discard()
            raise


def _replay(past: Past, inputs: bytes, again: Again) -> Job:
    job = _job(
        past, inputs, replace(again, settings={**again.settings, "learn": False, "pool": None}), None, go_on=False
    )
    actions = len(past.every(events.Acted))
    settings = replace(job.settings, tools=(), mcp=None, confirm=False, max_actions=actions + past.is_over)
    env = job.env or (None if past.header.observation is None else RecordedEnv(past))
    return replace(job, author="the record", env=env, settings=settings)


def _go_on(past: Past, journal: JournalWriter, again: Again, change: Change | None = None) -> Job:
    if past.header.observation is not None and past.header.env is None:
        raise UsageError("the run's environment was a Python object, so it can be replayed but cannot go on")
    job = _job(past, read_inputs(journal.folder), again, change, go_on=True)
    if not job.model:
        raise UsageError("the run had no model: name one with --model")
    if (more := job.settings.max_actions) is not None:
        job = replace(job, settings=replace(job.settings, max_actions=len(past.every(events.Acted)) + more))
    return replace(job, listeners=[*job.listeners, _OnlyNews(past, journal)])


def _job(past: Past, inputs: bytes, again: Again, change: Change | None, *, go_on: bool) -> Job:
    _require_consent(past, again)
    header, latest = past.header, past.latest
    is_other_model = (
        again.model is not None and str(again.model).partition(":")[0] != str(latest.model).partition(":")[0]
    )
    dropped = _BUDGETS + (_OF_THE_MODEL if is_other_model else ())
    kept = {name: value for name, value in latest.settings.items() if name not in dropped}
    trees: list[Tree] = []

    def play_back(tree: Tree) -> None:
        trees.append(tree)
        Playback(past, tree, go_on=go_on, change=change)

    return Job(
        task=header.task,
        model=again.model or latest.model,
        env=header.env,
        settings=Settings.from_keywords({**kept, **again.settings, "seed": header.seed, "domain": header.domain}),
        earlier=Earlier(header, inputs, past.tasks),
        adapters=[play_back],
        listeners=[Comparison(past, lambda text: trees[0].emit(events.Notice(text=text)), go_on=go_on)],
    )


def _require_consent(past: Past, again: Again) -> None:
    if not again.repeat_effects and (effect := next(past.side_effects(), None)):
        raise ReplPlanError(f"{effect}, and would have to run again; --repeat-effects allows that")


class _OnlyNews:
    """Writes what the journal lacks. An invocation that adds nothing leaves it as it was."""

    def __init__(self, past: Past, journal: JournalWriter) -> None:
        self._past = past
        self._journal = journal
        self._unwritten: events.RunResumed | None = None

    def __call__(self, event: events.Event) -> None:
        if isinstance(event, events.RunResumed):
            self._unwritten = event
        elif isinstance(event, events.Recorded) and not self._past.twin(event) and not self._is_no_news(event):
            if self._unwritten:
                self._journal(self._unwritten)
                self._unwritten = None
            self._journal(event)

    def _is_no_news(self, event: events.Recorded) -> bool:
        has_ending = isinstance(self._past.history[-1], events.RunFinished)
        return isinstance(event, events.RunFinished) and self._unwritten is not None and has_ending
