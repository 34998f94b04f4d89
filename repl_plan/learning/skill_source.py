"""The pool as a source of cells and descriptions. What it cannot serve goes to the model."""

from dataclasses import dataclass

from repl_plan import events
from repl_plan.kernel.protocol import Answered, Ending
from repl_plan.learning.shapes import shape
from repl_plan.learning.skillbook import SkillBook
from repl_plan.pool.recording import Skill
from repl_plan.pool.retrieval import Retrieval
from repl_plan.prompt.history import Description, caller_name
from repl_plan.runtime import unrecorded
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.tree import Tree

CHECK_EVERY = 10
FAILURES_BEFORE_DEMOTION = 3


@dataclass(frozen=True)
class _Served:
    skill: Skill
    call: OpenCall
    expected: Ending | None = None
    """In a spot check, what the skill would have answered."""


class PoolSource(Source):
    """Also a listener, since it must hear how the calls that it served ended."""

    def __init__(self, retrieval: Retrieval, book: SkillBook | None, emit: events.Listener) -> None:
        self._retrieval = retrieval
        self._book = book
        self._emit = emit
        self._served: dict[str, _Served] = {}

    async def describe(self, tree: Tree, caller: OpenCall, name: str, arguments: str) -> Description | None:
        skill = self._book.find(name, caller.name) if self._book else None
        return Description(skill.description or name) if skill and skill.state != "learned" else None

    def earlier_description(self, caller: OpenCall, name: str) -> tuple[Description, str] | None:
        """With the task that it was for, since it may not hold for this one."""
        earlier = self._retrieval.earlier_call(name)
        if self._book and (skill := self._book.find(name, caller.name)):
            return Description(skill.description), earlier[1] if earlier else ""
        return (Description(earlier[0].description, earlier[0].returns), earlier[1]) if earlier else None

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft | None:
        is_fresh = call.hint is None and all(cell.origin == "continued" and not cell.error for cell in call.cells)
        skill = self._book.find(call.name, call.contract or caller_name(call.repl)) if self._book and is_fresh else None
        if skill is None or not _holds_for(skill, call):
            return None
        skill.calls += 1
        if skill.state == "learned" and skill.pure and skill.calls % CHECK_EVERY == 0:
            return await self._spot_check(tree, skill, call)
        self._served[call.repl] = _Served(skill, call)
        return Draft(skill.code, "skill")

    async def _spot_check(self, tree: Tree, skill: Skill, call: OpenCall) -> Draft:
        draft = await tree.next_cell(call, after=self)
        if shape(draft.code) != shape(skill.code):
            self._served[call.repl] = _Served(skill, call, await unrecorded.trial(tree, call, skill.code))
        return draft

    def __call__(self, event: events.Event) -> None:
        if not isinstance(event, events.CallFinished) or not (served := self._served.pop(event.repl, None)):
            return
        skill, expected = served.skill, served.expected
        if expected is None:
            skill.failures = 0 if served.call.cells[-1].origin == "skill" else skill.failures + 1
            if skill.failures >= FAILURES_BEFORE_DEMOTION:
                self._demote(skill, f"it failed {skill.failures} times in a row")
        elif event.error or not isinstance(expected, Answered) or expected.value != event.answer:
            self._demote(skill, "the model answered differently in a spot check")

    def _demote(self, skill: Skill, reason: str) -> None:
        if skill.runs:
            skill.state = "demoted"
            self._emit(events.Notice(text=f"demoted the skill {skill.name}: {reason}"))


def _holds_for(skill: Skill, call: OpenCall) -> bool:
    """A name alone says little: a declared child, or one that is described anew, may mean something else by it."""
    return skill.description == call.description if skill.state == "learned" else not call.is_declared
