"""Asking the model to write a recipe, or to mend one."""

from functools import partial

from repl_plan.prompt.dialogues import prompt_for
from repl_plan.prompt.replies import read_code
from repl_plan.runtime.asking import Asker, Question
from repl_plan.runtime.repls import OpenCall

TRIES = 3


async def ask_for_recipe(asker: Asker, call: OpenCall, role: str, **values: object) -> str:
    """The code of its reply, which is empty if there is none."""
    prompt = partial(prompt_for, "recipes", role, values)
    question = Question(call=call, step=call.next_step, subject="recipe", prompt=prompt, purpose="recipe")
    return (read_code(await asker.ask(question)) or "") + "\n"
