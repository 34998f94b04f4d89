"""The prompts of the methods. Each step of one has a dialogue: a worked example, and then the question."""

from collections.abc import Mapping
from itertools import cycle

from repl_plan.chat import Message
from repl_plan.prompt.builder import Prompt, does_not_fit, text_limits
from repl_plan.prompt.rendering import data, render_text


def prompt_for(method: str, role: str, values: Mapping[str, object], budget: int) -> Prompt:
    """If it is too long, the worked example goes first, and then long texts lose their middles."""
    *example, question = data(method)[role]
    speakers = cycle(("user", "assistant"))
    shown = tuple(Message(next(speakers), turn.strip()) for turn in example)  # type: ignore[arg-type]
    for limit in text_limits(budget * 2):
        asked = Message("user", render_text(question, **values, limit=limit))
        for prompt in (Prompt((*shown, asked)), Prompt((asked,))):
            if prompt.tokens <= budget:
                return prompt
    raise does_not_fit(budget)
