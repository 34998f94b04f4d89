import re

import pytest

import repl_plan
from repl_plan import ScriptModel, events
from repl_plan.prompt.builder import Prompter
from repl_plan.prompt.history import Call, Cell
from repl_plan.prompt.situation import Briefing, Conversation, Situation
from repl_plan.runtime.control import Control
from repl_plan.session import new_jobs
from repl_plan.session.front_end import FrontEnd
from repl_plan.session.sessions import OpenSession
from repl_plan.session.stored_jobs import replay_run
from tests.replay.support import arun, assert_replays, differences, folder, overrides, script
from tests.support import Played, cell, play


def test_on_question_answers_ask_user_and_the_journal_replays_it():
    answers = {"Which year?": 2024, "Sure?": None}
    played = play(
        "year = ask_user('Which year?')", "ask_user(question='Sure?')", "answer(year)", on_question=answers.get
    )
    assert played.answer == "2024"
    assert "ask_user(question: str) -> str" in played.prompts()[0]
    assert "the user gave no answer" in played.cells()[1].error
    assert_replays(played)
    with repl_plan.Session(
        after=played.result.run, model=script("answer(ask_user('Still there?'))", "fail()")
    ) as later:
        assert later.solve("Go on.").status == "failed"
    with pytest.raises(repl_plan.UsageError, match="on_question takes a function"):
        repl_plan.solve("A test.", on_question="yes")


async def test_a_remark_reaches_main_and_its_children_and_a_message_ends_the_task():
    replies = {"main": [cell("x = 1"), cell("x = 2"), cell("y = tax(x)"), "It is *7*."], "tax": cell("answer(7)")}
    chat = OpenSession(new_jobs.for_person(overrides(ScriptModel(replies), max_turns=2)))
    control, seen = Control(), []

    def remark_while_the_model_writes(event):
        if isinstance(event, events.Replied) and "x = 2" in event.text:
            control.remarks.append("Use 7% VAT.")

    try:
        front = FrontEnd(is_chat=True, control=control, listeners=[seen.append, remark_while_the_model_writes])
        result = await chat.run(chat.job_for("Price it.", {}), front)
        assert await chat.variables() == {"x": "1  # int", "y": "7  # int"}
    finally:
        await chat.aclose()
    played = Played(result, seen)
    assert (played.answer, played.cells()[-1].origin) == ("It is *7*.", "message")
    assert "Use 7% VAT." in played.prompts()[2].rpartition("x = 2")[2]
    assert "Use 7% VAT." in played.prompts("tax")[0]
    again = await arun(replay_run(folder(played), overrides()))
    assert (again.answer, again.of(events.Remarked), differences(again)) == (
        "It is *7*.",
        played.of(events.Remarked),
        [],
    )


@pytest.mark.parametrize("budget", [900, 3_500, 100_000])
def test_a_long_conversation_fits_and_names_every_variable(budget):
    earlier = [
        Call(repl="main", description=f"Turn {n}.", cells=[Cell(code=f"v{n} = work({n})\n" * 5)], answer=n * 1_000)
        for n in range(200)
    ]
    variables = {f"v{n}": repr("text " * 40) for n in range(40)}
    call = Call(repl="main", description="Now.", cells=[Cell(code=f"new{n} = 1", output="x " * 150) for n in range(30)])
    chat = Conversation(earlier, variables, [*variables, "new0"])
    for cells in (call.cells, []):
        call.cells = cells
        prompt = Prompter(Briefing(is_chat=True)).for_cell(call, Situation(conversation=chat), budget)
        text = "\n".join(message.content for message in prompt.messages)
        assert prompt.tokens <= budget
        assert set(re.findall(r"\w+", text.rpartition("Variables:")[2])) >= {*variables, *["new0"] * bool(cells)}
        assert "Turn 0." in text
        assert "Turn 199." in text
        assert "answered: 199000" in text
        left_out = re.search(r"\((\d+) turns left out\)", text)
        assert len(re.findall(r"Turn \d+\.", text)) + (int(left_out[1]) if left_out else 0) == 200
        assert ("condensed" in text) == (budget < 100_000)
