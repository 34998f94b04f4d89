"""`solve --plan`: a plan comes before the first cell of `main`, and stays in its prompt."""

from repl_plan.chat import Reply
from repl_plan.prompt.replies import read_blocks
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall


async def write_plan(asker: Asker, main: OpenCall) -> str:
    reply = await asker.ask(Question.of_method("plans", "plan", main, {"call": main}))
    return "".join(read_blocks(Reply(reply.text))[:1])  # Even half a plan may help.
