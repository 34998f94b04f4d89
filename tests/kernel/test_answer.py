"""What `answer` does to the rest of its cell."""

import pytest

from tests.support import play


@pytest.mark.parametrize("clause", ["except Exception", "except", "except BaseException", "except* BaseException"])
def test_no_except_clause_catches_an_answer(run, clause):
    case = run(f"try:\n    answer('first')\n{clause}:\n    print('caught')\n    answer('second')")
    assert (case.answer, case.outputs) == ("first", [""])


def test_the_rest_is_dropped_and_clean_up_runs(run):
    case = run("""
from contextlib import ExitStack
with ExitStack() as stack:
    stack.callback(print, 'exit')
    try:
        answer(1)
        print('dropped')
    finally:
        print('finally')
print('dropped')""")
    assert (case.answer, case.outputs) == (1, ["finally\nexit\n"])


@pytest.mark.parametrize("then", ["answer(2)", "fail('late')", "1 / 0"])
def test_the_first_answer_stands(run, then):
    assert run(f"try:\n    answer(1)\nfinally:\n    {then}").answer == 1


def test_a_with_block_cannot_swallow_an_answer(run):
    case = run("""
from contextlib import suppress
for n in range(3):
    with suppress(BaseException):
        answer(n)
    print('dropped')""")
    assert (case.answer, case.outputs) == (0, [""])


def test_an_answer_from_a_task_ends_the_cell(run):
    case = run("import asyncio\nasync def f(): answer(1)\nawait asyncio.gather(f())\nprint('dropped')")
    assert (case.answer, case.outputs) == (1, [""])


def test_a_loop_with_no_arguments_resumes_and_then_asks_the_model(run):
    count = ["for i in range(2):\n    answer(i)", "answer('asked')"]
    assert run("answer([count() for _ in range(3)])", count=count).answer == [0, 1, "asked"]


def test_a_loop_that_reads_its_arguments_resumes_with_the_new_ones(run):
    add = ["total = 0\nwhile True:\n    total += get_args()\n    answer(total)"]
    assert run("answer([add(1), add(2), add(3)])", add=add).answer == [1, 3, 6]


@pytest.mark.parametrize(
    "loop",
    [
        "for x in get_args():\n    answer(x)",
        "for x in get_args():\n    if get_args():\n        answer(x)",
        "for x in get_args():\n    get_args()\n    answer(x)\n    break",
        "for x in get_args():\n    if not get_args(): continue\n    answer(x)",
    ],
)
def test_a_search_never_resumes_on_old_data(run, loop):
    assert run("answer([first([1, 2]), first([3, 4])])", first=loop).answer == [1, 3]


def test_paper_always_suspends():
    steps = ["answer(get_args())\nanswer(-get_args())"]
    assert play("answer([step(1), step(2)])", children={"step": steps}, paper=True).answer == [1, -2]
