"""Jobs that start from a stored run. One that writes on in a journal holds its lock while the job runs."""

import pickle
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from repl_plan import events
from repl_plan._util.text import well_formed
from repl_plan.config import read_config
from repl_plan.errors import UsageError
from repl_plan.journal.files import RunFiles
from repl_plan.journal.reader import JournalEnd, JournalReader
from repl_plan.journal.run_tree import RunTree
from repl_plan.journal.runs import is_running
from repl_plan.journal.writer import JournalWriter
from repl_plan.kernel.protocol import MAIN
from repl_plan.plugins.methods import load_procedure
from repl_plan.pool.recording import Recording
from repl_plan.recipes.program import RecipeUse
from repl_plan.replay import consent
from repl_plan.replay.demonstration import events_of
from repl_plan.replay.forking import Change, find_cell, shared_history, warnings_for
from repl_plan.replay.playback import Manner
from repl_plan.replay.rebuild import Rerun
from repl_plan.replay.recorded_env import RecordedEnv
from repl_plan.result import Result
from repl_plan.session.job import Job
from repl_plan.session.overrides import FIXED, Overrides
from repl_plan.session.starts import FollowUp, Fork, Replay, Resume, Start
from repl_plan.settings import OF_THE_CHILD_MODEL, Settings, for_another_model

_BUDGETS = ("max_calls", "max_tokens", "max_turns", "max_actions", "max_cost", "timeout")
"""These count per invocation. Every other setting carries over."""


class AlreadyOver(UsageError):
    def __init__(self, result: Result) -> None:
        super().__init__(f"run {result.run} is already over")
        self.result = result


def replay_run(folder: Path, overrides: Overrides) -> Job:
    rerun, _ = rerun_of(folder, Manner(False, overrides.repeat_effects))
    return _replay(Replay(rerun), overrides)


def replay_demonstration(recording: Recording, overrides: Overrides) -> Job:
    if recording.inputs is None or not recording.calls:
        problem = "it holds no calls or only some, it is a follow-up, or its inputs were too large to keep"
        raise UsageError(f"{recording.id} cannot be replayed: {problem}")
    past, manner = RunTree(events_of(recording)), Manner(False, overrides.repeat_effects)
    rerun = replace(_rerun(past, RunFiles(), manner), inputs={1: pickle.dumps(recording.inputs)})
    return _replay(Replay(rerun, recording.files), overrides)


@contextmanager
def resume(folder: Path, overrides: Overrides) -> Iterator[Job]:
    with closing(JournalWriter(folder)) as journal:
        past = RunTree(journal.take_up())
        if result := past.final_result:
            raise AlreadyOver(result)
        rerun = _rerun(past, journal.files, Manner(True, overrides.repeat_effects))
        job = _go_on(Resume(rerun, journal), past, overrides)
        yield replace(job, is_command=_is_command(past, len(past.tasks)))


@contextmanager
def fork(folder: Path, at: str, overrides: Overrides, *, code: str | None = None, hint: str = "") -> Iterator[Job]:
    """A new run that shares the record up to that cell. One that never began is not kept."""
    reader = JournalReader(folder)
    parent = RunTree(reader.read())
    cell = find_cell(parent, at)
    with closing(JournalWriter.create({})) as journal:
        try:
            shared = shared_history(parent, cell, journal.run)
            journal.copy(shared.history, reader.end.files, len(shared.tasks))
            rerun = _rerun(shared, journal.files, Manner(True, overrides.repeat_effects))
            change = Change.at(cell, shared, code and well_formed(code), well_formed(hint))
            rerun = replace(rerun, warnings=warnings_for(parent, cell))
            job = _go_on(Fork(rerun, journal, change), shared, overrides)
            is_command = _is_command(parent, len(shared.tasks))
            yield replace(job, is_command=is_command)
        finally:
            if not journal.has_news:
                journal.discard()


def follow_up(folder: Path, task: str | None, overrides: Overrides, *, may_be_stopped: bool = False) -> Job:
    """A new run in which `main` gets one more task, and keeps its variables. A session gives the task later."""
    rerun, end = rerun_of(folder, Manner(True, overrides.repeat_effects))
    job = replace(_go_on(FollowUp(end, rerun), rerun.past, overrides), task=task, recipe=None)
    if task is not None:
        job.require_task()
    if rerun.past.header.procedure:
        raise UsageError(f"run {folder.name} is a method's, so it cannot take another task")
    if not (rerun.past.is_over or may_be_stopped):
        raise UsageError(f"run {folder.name} has not finished; `repl-plan resume` goes on with it")
    if any(acted.action.terminated or acted.action.truncated for acted in rerun.past.every(events.Acted)):
        raise UsageError(f"the episode of run {folder.name} is over, so it cannot take another task")
    return job


def conversation_after(folder: Path, overrides: Overrides) -> Job:
    """With no task yet. A chat goes on from a run that was stopped, too."""
    if is_running(folder):
        raise UsageError(f"run {folder.name} is still running; `repl-plan tui {folder.name}` follows it")
    return follow_up(folder, None, overrides, may_be_stopped=True)


def author_of(past: RunTree, overrides: Overrides) -> Job:
    """It has the run's model and settings, for writing the run's recipe."""
    return Job(model=overrides.model or past.latest.model, settings=_settings(past, overrides))


def rerun_of(folder: Path, manner: Manner | None = None) -> tuple[Rerun, JournalEnd]:
    reader = JournalReader(folder)
    past, end = RunTree(reader.read()), reader.end
    return _rerun(past, end.files, manner or Manner()), end


def _is_command(past: RunTree, call: int) -> bool:
    """Whether that call of `main` was a chat's `!command`, which no model takes over."""
    started = past.find(events.CallStarted, MAIN, call)
    return started is not None and past.call(started).is_command


def _rerun(past: RunTree, files: RunFiles, manner: Manner) -> Rerun:
    if past.header.is_shared:
        raise UsageError(f"run {past.header.run} holds a program's calls of a function, so only that program can go on")
    if not manner.repeats_effects:
        consent.refuse_marked_cells(past, goes_on=manner.goes_on)
    calls = range(1, max(len(past.tasks), past.header.call) + 1) if files.folders else ()
    return Rerun(past=past, inputs={call: files.read_inputs(call) for call in calls}, files=files, manner=manner)


def _replay(start: Replay, overrides: Overrides) -> Job:
    rerun = start.rerun
    offline: dict[str, Any] = {"learn": False, "pool": None, "tools": (), "mcp": None, "confirm": False}
    offline["ask_before"] = ()
    offline["max_actions"] = int(rerun.past.is_over)  # One action more than the record has lets the comparison name it.
    header = rerun.past.header
    return Job(
        task=header.task,
        env=header.env or (None if header.observation is None else RecordedEnv(rerun.past)),
        settings=_settings(rerun.past, replace(overrides, settings={**overrides.settings, **offline})),
        start=start,
    )


def _go_on(start: Start, past: RunTree, overrides: Overrides) -> Job:
    header = past.header
    if header.observation is not None and not (header.env or overrides.env):
        raise UsageError("the run's environment was a Python object, so it goes on only from Python, given that again")
    if not ((model := overrides.model or past.latest.model) or header.recipe):
        raise UsageError("the run had no model: name one with --model")
    return Job(
        task=header.task,
        model=model,
        env=header.env or (None if header.observation is None else overrides.env),
        settings=_settings(past, overrides),
        procedure=load_procedure(header.procedure) if header.procedure else None,
        recipe=RecipeUse.from_json(header.recipe) if header.recipe else None,
        start=start,
    )


def _settings(past: RunTree, overrides: Overrides) -> Settings:
    header, latest = past.header, past.latest
    is_same_kind = (
        overrides.model is None or str(overrides.model).partition(":")[0] == str(latest.model).partition(":")[0]
    )
    recorded = latest.settings if is_same_kind else for_another_model(latest.settings, latest.model)
    dropped = [*_BUDGETS]
    if overrides.model not in (None, latest.model):
        dropped.append("price")
    usual_child = latest.settings.get("child_model")
    if overrides.settings.get("child_model", usual_child) != usual_child:
        dropped += OF_THE_CHILD_MODEL
    kept = {name: value for name, value in recorded.items() if name not in dropped}
    kept |= {name: value for name, value in read_config().items() if name in _BUDGETS}
    fixed = {name: getattr(header, name) for name in FIXED}
    for name, value in fixed.items():
        if overrides.settings.get(name, value) != value:
            raise UsageError(f"--{name} cannot change: the run's is {value}")
    return Settings.from_keywords({**kept, **overrides.settings, **fixed})
