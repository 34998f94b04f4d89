"""`/answers`: correcting a function's answers from the chat."""

from pathlib import Path
from typing import Any

from textual.app import App

from repl_plan._util.text import counted, one_line
from repl_plan.errors import UsageError
from repl_plan.learning.functions.corrections import Change, Review, answer_text
from repl_plan.pool.answers import Answer
from repl_plan.pool.store import Store

from ..look import plain
from ..screens.answers import AnswersDialog
from ..screens.dialogs import Question
from .feed import Chat

_CORRECTIONS_TOLD = 5


async def review_answers(app: App[Any], chat: Chat, name: str) -> None:
    """With no name, of the function that ran last."""
    job = chat.ready_session().job
    if chat.is_growing:
        raise UsageError("a task is running; its answers can be corrected once it ends")
    if not (job.settings.learn and job.settings.pool):
        raise UsageError("answers are kept in the pool, and this session does not write to one")
    if not (name := name or chat.transcript.function):
        raise UsageError("no function has run yet; a function is a child with a return type")
    with Store(Path(job.settings.pool), create=False) as store:
        review = Review(store, name, job.pool_domain)
        if not review.answers():
            raise UsageError(f"{name} has given no answer yet")
        carried = await _carry_over(app, review, chat.corrections[name])
        await app.push_screen_wait(dialog := AnswersDialog(review))
    if made := [*carried, *dialog.corrections]:
        chat.corrections[name] += dialog.corrections
        chat.news.append(_news(name, made))
        chat.transcript.note(f"Kept {counted(len(made), 'correction')} of {name}. /again runs the last task with that.")


async def _carry_over(app: App[Any], review: Review, earlier: list[Answer]) -> list[Answer]:
    """Each new task may change the rules, so it takes the user's word that a correction still holds."""
    corrected = {each.argument for each in review.answers() if each.giver == "person"}
    if not (unused := {each.argument: each for each in earlier if each.argument not in corrected}):
        return []
    lines = "\n".join(f"{one_line(each.argument, 50)}  →  {answer_text(each.value)}" for each in unused.values())
    if not await app.push_screen_wait(Question("Do your corrections from an earlier task still hold?", plain(lines))):
        earlier.clear()
        return []
    return review.correct(Change(each.argument, answer_text(each.value), each.key) for each in unused.values())


def _news(name: str, corrections: list[Answer]) -> str:
    """Or the model would answer from its variables, which still hold the old answers."""
    told = (f"{one_line(each.argument, 60)!r} is {each.value!r}" for each in corrections[:_CORRECTIONS_TOLD])
    return (
        f"The user has corrected {counted(len(corrections), 'answer')} of {name}, such as: {'; '.join(told)}. "
        f"Your variables hold the old ones, so call {name} again as it is."
    )
