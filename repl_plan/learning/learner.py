"""Feeding the pool from a run's events."""

from dataclasses import dataclass, field, replace

from repl_plan import events
from repl_plan.journal.record import RunRecord
from repl_plan.learning.shapes import shape
from repl_plan.learning.skillbook import SkillBook
from repl_plan.pool.database import PoolError
from repl_plan.pool.recording import Recording, Sample, Skill
from repl_plan.pool.store import Store
from repl_plan.prompt.history import Call, caller_name, name_of


@dataclass
class _Effects:
    """Of one open call, and of the children below it."""

    started: events.CallStarted
    actions: list[str] = field(default_factory=list)
    used_tools: bool = False


class Learner:
    """A listener. Skills are learned as calls end; the pool is written once, when the run does."""

    def __init__(self, store: Store, book: SkillBook | None, pool_domain: str, emit: events.Listener) -> None:
        self._store = store
        self._book = book
        self._pool_domain = pool_domain
        self._emit = emit
        self._record = RunRecord()
        self._open: dict[str, _Effects] = {}
        self._with_skill: set[str] = set()
        """Open calls that are no evidence: a skill serves them, or a spot check, which judges by result."""

    def __call__(self, event: events.Event) -> None:
        self._record(event)
        match event:
            case events.CallStarted():
                self._open[event.repl] = _Effects(event)
                if self._book and self._book.find(name_of(event.repl), _scope(event)):
                    self._with_skill.add(event.repl)
            case events.Acted():
                for effects in self._open.values():  # Nothing acts in parallel, so these are its callers.
                    effects.actions.append(event.action.action)
            case events.ToolStarted():
                for repl, effects in self._open.items():
                    effects.used_tools |= f"{event.repl}/".startswith(f"{repl}/")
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
        if call.repl in self._with_skill or call.cells[0].origin in ("skill", "recalled"):
            return
        first = call.cells[0]
        is_clean = len(call.cells) == 1 and first.origin != "continued" and not (first.error or call.error)
        sample = Sample(
            shape=shape(first.code) if is_clean else None,
            inputs=effects.started.values,
            result=call.answer,
            actions=effects.actions,
            used_tools=effects.used_tools,
        )
        candidate = Skill(
            name=call.name,
            description=call.description,
            code=first.code,
            state="learned",
            caller=_scope(effects.started),
            recording=self._record.header.run,
        )
        match self._book.observe(candidate, sample):
            case "learned":
                self._emit(events.Notice(text=f"learned the skill {call.name}: its calls need no model now"))
            case "demoted":
                self._emit(events.Notice(text=f"demoted the skill {call.name}: another call of it disagreed"))

    def _save(self) -> None:
        if self._store.is_temporary:
            return
        recording = replace(Recording.of(self._record), domain=self._pool_domain)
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
