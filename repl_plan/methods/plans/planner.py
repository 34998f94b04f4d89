"""`solve --plan`: a plan comes before the first cell of `main`, and stays in its prompt."""

from repl_plan.chat import Reply
from repl_plan.prompt.replies import read_blocks
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall
from repl_plan.runtime.sources import Source
from repl_plan.runtime.tree import Tree


class Planner(Source):
    def __init__(self, asker: Asker) -> None:
        self._asker = asker

    async def next_cell(self, tree: Tree, call: OpenCall) -> None:
        if call.is_main and call.plan is None:
            reply = await self._asker.ask(Question.of_method("plans", "plan", call, {"call": call}))
            call.plan = "".join(read_blocks(Reply(reply.text))[:1])  # Even half a plan may help.
