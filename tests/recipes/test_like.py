"""`--like` is `save` and `run`."""

import pytest

import repl_plan
from repl_plan import ScriptModel, UsageError
from tests.recipes.support import READ, WEEK_1, WEEK_2, author, orders, solved
from tests.recipes.test_running import CENTS, TOTAL
from tests.support import replies, solve

SUM = READ + "\nanswer({'total': table['euros'].sum()})"


def like(run, model, week, task=None):
    return solve(task, like=run, model=model, inputs={"orders": week})


def test_it_mends_a_renamed_column_and_stops_at_another_unit():
    run = solved(SUM, inputs={"orders": WEEK_1})
    mender = author(TOTAL.replace('["euros"]', '["amount"]'))
    assert like(run, mender, WEEK_2.replace("euros", "amount")).answer == {"total": 340}
    stopped = like(run, mender, CENTS.replace("euros", "amount")).result
    assert (stopped.status, stopped.model_calls) == ("failed", 0) and "100 times as large" in stopped.error
    with pytest.raises(UsageError, match="--input orders="):
        repl_plan.solve(like=run, model=mender)


def test_positional_code_is_not_run_on_moved_columns():
    run = solved(
        READ + "\nanswer(table.iloc[:, 0].sum())", inputs={"orders": orders("2,100", "3,200", header="n,euros")}
    )
    assert like(run, author(), orders("100,2", "200,3", header="euros,n")).result.status == "failed"


def test_saving_is_paid_for_once():
    run = solved(READ + "\nprint(table.euros.sum())", "answer({'total': 530})", inputs={"orders": WEEK_1})
    model = author(TOTAL)
    assert [like(run, model, week).answer for week in (WEEK_2, WEEK_1)] == [{"total": 340}, {"total": 530}]


def test_another_task_or_a_run_with_no_recipe_goes_to_the_model_with_the_instructions():
    run = solved(SUM, inputs={"orders": WEEK_1}, instructions="Count in euros.")
    other = like(run, ScriptModel(replies([READ + "\nanswer(table.euros.mean())"])), WEEK_2, "Average sales?")
    assert round(other.answer) == 113 and all(
        each in other.prompts()[0] for each in ("def main(orders)", "Count in euros.")
    )
    stated = solved("answer(42)", inputs={"orders": WEEK_1})
    assert like(stated, ScriptModel(replies(["answer(43)"])), WEEK_2).answer == 43
