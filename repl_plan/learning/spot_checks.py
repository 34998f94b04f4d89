"""Which calls of a learned skill go to the model, so that the two can be compared."""

import asyncio
from dataclasses import dataclass, field

from repl_plan.kernel.protocol import Answered, Ending
from repl_plan.learning.evidence import task_digest
from repl_plan.learning.previews import holds_text, preview_of, traits_of
from repl_plan.learning.shapes import shape
from repl_plan.learning.skillbook import FAILURES_BEFORE_DEMOTION, SkillBook, demote
from repl_plan.learning.variation import is_same
from repl_plan.pool.recording import Sample, Skill
from repl_plan.runtime import unrecorded
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.tree import Tree

CHECK_EVERY = 10
_POLL_SECONDS = 0.001


@dataclass(eq=False)
class Turn:
    """One call that a skill could serve."""

    call: OpenCall
    number: int = 0
    """Among all the calls of the skill."""
    is_check: bool = False
    is_novel: bool = False
    expected: Ending | None = None
    """In a check for which the model wrote other code, what the skill would have answered."""
    released: asyncio.Event = field(default_factory=asyncio.Event)
    """The calls that wait for this check may go on."""


@dataclass
class _Round:
    """The turns that the items of a `parallel` reach together."""

    turns: list[Turn]
    closed: asyncio.Event = field(default_factory=asyncio.Event)


class SpotChecks:
    """Those of one skill, in one run."""

    def __init__(self, tree: Tree, book: SkillBook, skill: Skill) -> None:
        self.skill = skill
        self.earlier_calls = skill.calls
        """In other runs."""
        self.answers = 0
        """That the skill gave."""
        self.unchecked: Turn | None = None
        """The last of those, if no later call was checked."""
        self._checked_up_to = 0
        self._has_failed = False
        self._tree = tree
        self._book = book
        self._round: _Round | None = None
        self._task = task_digest(tree.repls.tasks[-1], tree.settings.instructions)
        samples = book.samples(skill)
        self._shared = set.intersection(*(traits_of(preview_of(each)) for each in samples)) if samples else set()
        self._is_new_task = bool(samples) and not tree.episode and all(each.task != self._task for each in samples)

    @property
    def is_disproved(self) -> bool:
        """By a check, or by a call that was under way as it was learned. An error says nothing of other answers."""
        return self._has_failed or (not self.skill.runs and self.skill.failures < FAILURES_BEFORE_DEMOTION)

    async def begin(self, call: OpenCall) -> Turn:
        """A call that is no check waits for the checks of its round: if one fails, it has not been answered yet."""
        turn = Turn(call)
        if (joined := self._round) and call.in_parallel:
            joined.turns.append(turn)
            await joined.closed.wait()
        else:
            joined = await self._gather(turn)
        for other in joined.turns:
            if other.is_check and not turn.is_check:
                await other.released.wait()
        return turn

    async def expect(self, turn: Turn, models_code: str) -> None:
        if shape(models_code) != shape(self.skill.code):
            turn.expected = await unrecorded.trial(self._tree, turn.call, self.skill.code)

    def end(self, turn: Turn) -> None:
        call, expected = turn.call, turn.expected
        turn.released.set()
        if not turn.is_check:
            if call.cells[-1].origin == "skill":
                self.answers += 1
                if turn.number > max(self._checked_up_to, self.unchecked.number if self.unchecked else 0):
                    self.unchecked = turn
        elif expected is None:  # The model wrote the same code, or none.
            if not call.error and not any(cell.error for cell in call.cells):
                self._passed(turn)
        elif isinstance(expected, Answered) and not call.error and is_same(expected.value, call.answer):
            self._passed(turn)
        else:
            self.fail()

    def fail(self) -> None:
        self._has_failed = True
        demote(self.skill, "the model answered differently in a spot check", self._tree.emit)

    def _passed(self, turn: Turn) -> None:
        self.skill.checks_due = max(self.skill.checks_due - 1, 0)
        self._checked_up_to = max(self._checked_up_to, turn.number)
        if self.unchecked and self.unchecked.number < turn.number:
            self.unchecked = None
        if turn.is_novel:  # So that later runs know such calls.
            known = Sample(
                shape=None,
                inputs=None,
                result=turn.call.answer,
                actions=[],
                nominates=False,
                arguments=turn.call.arguments,
                task=self._task,
            )
            self._book.add_sample(self.skill, known)

    async def _gather(self, first: Turn) -> _Round:
        gathered = self._round = _Round([first])
        try:
            while first.call.in_parallel and self._tree.kernel.stepping:  # Other items may be on their way here.
                await asyncio.sleep(_POLL_SECONDS)
            self._choose(gathered.turns)
        finally:
            self._round = None
            gathered.closed.set()
        return gathered

    def _choose(self, turns: list[Turn]) -> None:
        skill = self.skill
        for place, turn in enumerate(turns):
            skill.calls = turn.number = skill.calls + 1
            if not skill.pure:
                continue
            traits = traits_of(turn.call.arguments)
            turn.is_novel = self._is_new_task or not self._shared <= traits
            self._shared, self._is_new_task = self._shared & traits, False
            is_first_text = turn.number == 1 and holds_text(turn.call.arguments)
            turn.is_check = turn.is_novel or is_first_text or place < skill.checks_due
        # In sorted data, the last call tells the most about those before it.
        turns[-1].is_check |= skill.pure and any(turn.number % CHECK_EVERY == 0 for turn in turns)
