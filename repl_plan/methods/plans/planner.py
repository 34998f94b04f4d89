"""`solve --plan`: a plan comes before the first cell of `main`, and stays in its prompt."""

from repl_plan.chat import Reply
from repl_plan.prompt.replies import read_blocks
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Draft, Source


class Planner:
    def __init__(self, model: Source, asker: Asker) -> None:
        self._model = model
        self._asker = asker

    async def describe(self, name: str, arguments: str, caller: OpenCall) -> str:
        return await self._model.describe(name, arguments, caller)

    async def next_cell(self, call: OpenCall) -> Draft:
        if call.is_main and call.plan is None:
            reply = await self._asker.ask(Question.of_method("plans", "plan", call, {"call": call}))
            call.plan = "".join(read_blocks(Reply(reply.text))[:1])  # Even half a plan may help.
        return await self._model.next_cell(call)
