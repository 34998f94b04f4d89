"""Feeding the pool from a run's events."""

import json
from dataclasses import dataclass, field, replace
from typing import Any

from repl_plan import events
from repl_plan.journal.record import RunRecord
from repl_plan.learning.evidence import task_digest
from repl_plan.learning.shapes import shape
from repl_plan.learning.skillbook import SkillBook
from repl_plan.pool.database import PoolError
from repl_plan.pool.recording import Recording, Sample, Skill
from repl_plan.pool.store import Store
from repl_plan.prompt.history import Call, caller_name, name_of

_WRITTEN = {"model", "continued"}
_ANSWERED = {"direct", "person"}
"""Origins whose answers a skill must reproduce. Any that is in neither set is no evidence."""
_LONGEST_TOOL_CALLS = 20_000


@dataclass
class _Effects:
    """Of one open call, and of the children below it."""

    started: events.CallStarted
    actions: list[str] = field(default_factory=list)
    tools: dict[str, list[Any]] = field(default_factory=dict)


class Learner:
    """A listener. Skills are learned as calls end; the pool is written once, when the run does."""

    def __init__(
        self,
        store: Store,
        book: SkillBook | None,
        pool_domain: str,
        seen_by: dict[str, str] | None,
        emit: events.Listener,
    ) -> None:
        self._store = store
        self._book = book
        self._pool_domain = pool_domain
        self._seen_by = seen_by
        self._emit = emit
        self._record = RunRecord()
        self._task = ""
        self._open: dict[str, _Effects] = {}
        self._with_skill: set[str] = set()
        """Open calls that are no evidence: a skill serves them, or a spot check, which judges by result."""

    def __call__(self, event: events.Event) -> None:
        self._record(event)
        match event:
            case events.CallStarted():
                self._open[event.repl] = _Effects(event)
                if event.caller is None:
                    self._task = task_digest(event.description, self._record.header.settings.get("instructions"))
                if self._book and self._book.find(name_of(event.repl), _scope(event)):
                    self._with_skill.add(event.repl)
            case events.Acted():
                for effects in self._open.values():  # Nothing acts in parallel, so these are its callers.
                    effects.actions.append(event.action.action)
            case events.ToolStarted():
                for repl, effects in self._open.items():
                    if f"{event.repl}/".startswith(f"{repl}/"):
                        effects.tools[event.key] = [event.tool, event.args, event.kwargs, None]
            case events.ToolFinished():
                for effects in self._open.values():
                    if use := effects.tools.get(event.key):
                        use[3] = event.result
            case events.Recovered():  # A call that was stopped is no evidence.
                self._open.clear()
            case events.CallFinished() if event.repl in self._open:
                self._weigh(self._record.call(event.repl, event.call), self._open.pop(event.repl))
                self._with_skill.discard(event.repl)
            case events.RunFinished():
                self._save()

    def _weigh(self, call: Call, effects: _Effects) -> None:
        if not self._book or call.is_main or not call.cells:
            return
        first, tools = call.cells[0], list(effects.tools.values())
        is_evidence = first.origin in _WRITTEN or (first.origin in _ANSWERED and not call.error)
        if call.repl in self._with_skill or not is_evidence:
            return
        is_clean = len(call.cells) == 1 and first.origin == "model" and not (first.error or call.error)
        sample = Sample(
            shape=shape(first.code) if is_clean else None,
            inputs=effects.started.values,
            result=call.answer,
            actions=effects.actions,
            used_tools=bool(tools),
            nominates=first.origin in _WRITTEN,
            arguments=call.arguments,
            tools=tools if len(json.dumps(tools, default=repr)) <= _LONGEST_TOOL_CALLS else [],
            task=self._task,
        )
        candidate = Skill(
            name=call.name,
            description=call.description,
            code=first.code,
            state="learned",
            caller=_scope(effects.started),
            recording=self._record.header.run,
        )
        match self._book.observe(candidate, sample, self._record.header.tools):
            case "learned":
                self._emit(events.Notice(text=f"learned the skill {call.name}: its calls had the same code"))
            case "demoted":
                self._emit(events.Notice(text=f"demoted the skill {call.name}: another call of it disagreed"))

    def _save(self) -> None:
        if self._store.is_temporary:
            return
        recording = replace(Recording.of(self._record), domain=self._pool_domain, seen_by=self._seen_by)
        try:
            with self._store.transaction():
                self._store.put(recording)
                if self._book:
                    self._book.save(recording.id, run_failed=recording.failed)
        except PoolError as error:  # The answer matters more than the lesson.
            self._emit(events.Notice(text=f"the run was not added to the pool: {error}"))


def _scope(call: events.CallStarted) -> str:
    """Where a skill that is learned from this call may serve."""
    return call.contract or caller_name(call.repl)
