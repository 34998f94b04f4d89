import pytest

from repl_plan.replay.stated import until_stated_answer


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
