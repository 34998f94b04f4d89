"""The model as a source of cells."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from repl_plan._util.text import counted, one_line
from repl_plan.prompt.builder import Demonstration, Prompter, Rejected
from repl_plan.prompt.history import Call
from repl_plan.prompt.replies import STOP_SEQUENCES, read_code, read_description, read_prose_beside_code
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source
from repl_plan.runtime.stops import GiveUp, OutOfTurns
from repl_plan.runtime.tree import Tree

Retrieve = Callable[[Call], Sequence[Demonstration]]
"""The demonstrations for a call, the nearest last."""

_SAME_ERROR_LIMIT = 3


class ModelSource(Source):
    def __init__(self, asker: Asker, prompter: Prompter, retrieve: Retrieve, max_turns: int) -> None:
        self._asker = asker
        self._prompter = prompter
        self._retrieve = retrieve
        self._max_turns = max_turns
        self._demonstrations: dict[tuple[str, str], Sequence[Demonstration]] = {}

    async def describe(self, tree: Tree, caller: OpenCall, name: str, arguments: str) -> str:
        prompt = partial(self._prompter.for_description, name, arguments, caller)
        question = Question(call=caller, step=caller.owner.steps, subject=name, prompt=prompt, purpose="description")
        return read_description((await self._asker.ask(question)).text)

    async def next_cell(self, tree: Tree, call: OpenCall) -> Draft:
        _give_up_if_stuck(call)
        rejected: list[Rejected] = []
        prompt = partial(
            self._prompter.for_cell, _with_advice(call), call.owner.earlier_calls, self._examples(call), rejected
        )
        question = Question(call=call, step=call.next_step, subject=call.name, prompt=prompt, stop=STOP_SEQUENCES)
        while call.turns < self._max_turns:
            reply = await self._asker.ask(question)
            if code := read_code(reply):
                return Draft(code, "model", prose=read_prose_beside_code(reply.text))
            rejected.append(Rejected(reply.text, reply.cut_off))
        raise OutOfTurns(f"gave no answer within the limit of {counted(self._max_turns, 'turn')} (--max-turns)")

    def _examples(self, call: OpenCall) -> Sequence[Demonstration]:
        """Chosen at a function's first call and then kept, so that its prompts share a prefix."""
        key = call.name, call.description
        if key not in self._demonstrations:
            self._demonstrations[key] = self._retrieve(call)
        return self._demonstrations[key]


def _with_advice(call: OpenCall) -> Call:
    advice = [call.plan and f"Plan (an outline, which has not run):\n{call.plan}", call.hint and f"Hint: {call.hint}"]
    return replace(call, description="\n".join([call.description, *filter(None, advice)])) if any(advice) else call


def _give_up_if_stuck(call: OpenCall) -> None:
    errors = [cell.error for cell in call.cells[-_SAME_ERROR_LIMIT:]]
    if call.turns >= _SAME_ERROR_LIMIT and errors[0] and errors.count(errors[0]) == _SAME_ERROR_LIMIT:
        raise GiveUp(f"the same error came {_SAME_ERROR_LIMIT} times in a row: {one_line(errors[0], 300)}")
