"""The forms that begin a run: a new task, a fork, a resume and a follow-up."""

import shlex
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from repl_plan import events
from repl_plan._util.text import printable
from repl_plan.errors import UsageError
from repl_plan.inputs.bindings import read_inputs
from repl_plan.replay.consent import NeedsConsent
from repl_plan.session import new_jobs, stored_jobs
from repl_plan.session.job import Job
from repl_plan.session.overrides import Overrides
from repl_plan.settings import EnvSpec

from .live import LiveRun
from .look import plain
from .screens.dialogs import Field, Filled, Form, Question

if TYPE_CHECKING:
    from .app import ReplPlanApp

Opener = Callable[[Filled, Overrides], AbstractContextManager[Job]]


class Launcher:
    def __init__(self, app: "ReplPlanApp", flags: Overrides) -> None:
        self._app = app
        self._flags = flags

    def new_task(self) -> None:
        fields = [
            Field("task", "Task", hint="what to do; an environment may set it", kind="text"),
            Field("inputs", "Inputs", hint="NAME=FILE ..."),
            Field("env", "Env", hint="as --env: alfworld, minigrid:ID, browser:URL, ..."),
        ]
        self._ask("New task", "Start", fields, _new_job, usual_model="the default")

    def fork(self, folder: Path, cell: events.CellStarted) -> None:
        at = f"{cell.repl}:{cell.step}"

        def open_fork(filled: Filled, overrides: Overrides) -> AbstractContextManager[Job]:
            code, hint = filled.values["code"], filled.values["hint"]
            is_edited = code not in ("", printable(cell.code).rstrip())
            if is_edited and hint:
                raise UsageError("change the code or give a hint, not both")
            return stored_jobs.fork(folder, at, overrides.for_old_run(), code=code if is_edited else None, hint=hint)

        fields = [
            Field("code", "Code", cell.code, kind="code"),
            Field("hint", "Hint", hint="or leave the code, and the model is asked again"),
        ]
        self._ask(f"Fork at {at}", "Fork", fields, open_fork)

    def resume(self, folder: Path) -> None:
        self._ask(
            f"Resume {folder.name}",
            "Resume",
            [],
            lambda _, overrides: stored_jobs.resume(folder, overrides.for_old_run()),
        )

    def follow_up(self, folder: Path) -> None:
        def open_follow_up(filled: Filled, overrides: Overrides) -> AbstractContextManager[Job]:
            return nullcontext(stored_jobs.follow_up(folder, filled.values["task"], overrides.for_old_run()))

        field = Field("task", "Task", hint="main keeps its variables", kind="text")
        self._ask("Follow-up task", "Start", [field], open_follow_up)

    def _ask(self, title: str, verb: str, fields: list[Field], opener: Opener, usual_model: str = "the run's") -> None:
        model = Field("model", "Model", str(self._flags.model or ""), f"{usual_model}, or openai:NAME, local, ...")
        self._app.push_screen(Form(title, [*fields, model], partial(self._open, opener), verb=verb, starts_run=True))

    def _open(self, opener: Opener, filled: Filled) -> Callable[[], object]:
        overrides = replace(self._flags, model=filled.values["model"] or None)

        def repeat_effects(is_allowed: bool | None) -> None:
            if is_allowed:
                with self._app.reporting():
                    self._app.start(
                        LiveRun(opener(filled, replace(overrides, repeat_effects=True)), paused=filled.paused)
                    )

        try:
            return partial(self._app.start, LiveRun(opener(filled, overrides), paused=filled.paused))
        except NeedsConsent as refusal:
            return partial(
                self._app.push_screen, Question("Repeat side effects?", plain(refusal.effect)), repeat_effects
            )


def _new_job(filled: Filled, flags: Overrides) -> AbstractContextManager[Job]:
    values = filled.values
    inputs = _read_inputs(values["inputs"])
    env = EnvSpec(values["env"]) if values["env"] else None
    return nullcontext(new_jobs.for_person(flags, task=values["task"], inputs=inputs, env=env))


def _read_inputs(bindings: str) -> dict[str, object]:
    try:
        return read_inputs(shlex.split(bindings))
    except ValueError:
        raise UsageError("inputs are NAME=FILE, with quotes around a path that has spaces") from None
