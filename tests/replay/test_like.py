import pytest

from repl_plan.errors import UsageError
from repl_plan.replay.stated import until_stated_answer
from repl_plan.session.job import Job
from repl_plan.session.stored_jobs import like
from tests.replay.support import folder, follow_up, run, script
from tests.support import play


def run_like(earlier, model, **inputs):
    return run(like(folder(earlier), Job(task="Again.", model=model, inputs=inputs)))


def test_new_inputs_and_the_model_at_the_first_error():
    children = {"twice": "answer(get_args() * 2)"}
    cells = "oops", "numbers = list(map(int, text.split()))", "answer(twice(sum(numbers)))"
    earlier = play(*cells, children=children, inputs={"text": "1 2"})

    same = run_like(earlier, script(**children), text="5 6")
    assert (same.answer, same.result.model_calls) == (22, 1)

    mended = run_like(earlier, script("answer(text)"), text="five")
    assert (mended.answer, [cell.origin for cell in mended.cells()]) == ("five", ["recalled", "model"])
    assert "ValueError" in mended.prompts()[0]

    with pytest.raises(UsageError, match="--input text="):
        run_like(earlier, script())


def test_a_stated_answer_is_not_repeated():
    earlier = play("print(text)", "answer(42)", inputs={"text": "42"})
    later = run_like(earlier, script("answer(43)"), text="it is 43")
    assert (later.answer, later.cells()[0].output) == (43, "it is 43\n")


def test_a_missing_tool_and_a_run_of_several_tasks_are_refused():
    def rate():
        return 2

    earlier = play("answer(rate())", tools=[rate])
    with pytest.raises(UsageError, match="tool rate"):
        run_like(earlier, script())
    with pytest.raises(UsageError, match="2 tasks"):
        run_like(follow_up(earlier, "More.", script("answer(3)")), script())


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        (["answer(6 * 7)"], []),
        (["answer(value={'a': [1]})"], []),
        (["answer(round(3.14, 1))"], []),
        (["top = ['a', 'b']\nanswer(top)"], []),
        (["n = 42\nprint(n)", "answer(f'{n} rows')"], ["n = 42\nprint(n)"]),
        (["save(text)\nanswer('done')"], ["save(text)"]),
        (["%time\nanswer(42)"], []),
    ],
)
def test_stated_answers(cells, kept):
    assert list(until_stated_answer(cells, ["text"])) == kept


@pytest.mark.parametrize(
    "cells",
    [
        ["answer(len(text))"],
        ["answer(input)"],
        ["answer(open('data').read())"],
        ["total = 0\nfor line in text: total += 1\nanswer(total)"],
        ["rows = []", "rows.extend(text)", "answer(rows)"],
        ["for line in text:\n    if line: answer(True)\nanswer(False)"],
        ["sum = len(text)\nanswer(sum)"],
        ["save(text)\nanswer()"],
    ],
)
def test_computed_answers(cells):
    assert list(until_stated_answer(cells, ["text", "input"])) == cells
