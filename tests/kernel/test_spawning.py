import pytest

DOUBLE = "answer(get_args() * 2)"
FRAME = "class Frame:\n    def apply(self, f): return f(3)\n    map = apply\n"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("total = 0\nfor n in (1, 2):\n    total += double(n)\nanswer(total)", 6),
        ("answer([double(n) for n in (1, 2)])", [2, 4]),
        ("answer(sum(double(n) for n in (1, 2)))", 6),
        ("answer((lambda n: double(n))(3))", 6),
        ("answer(f'<{double(3)}>')", "<6>"),
        ("answer(double(double(1)))", 4),
        ("try:\n    n = double(3)\nexcept NameError:\n    n = None\nanswer(n)", 6),
        ("class A:\n    def double(self): return double(3)\nanswer(A().double())", 6),
        ("def f(n=double(3)): return n\nanswer(f())", 6),
        ("async def f(): return double(3)\nanswer(await f())", 6),
        ("import asyncio\nasync def f(): return double(3)\nanswer(asyncio.run(f()))", 6),
        ("answer(list(map(double, [1, 2])))", [2, 4]),
        ("answer(list(filter(double, [0, 2])))", [2]),
        ("from functools import partial\nanswer(partial(double, 3)())", 6),
        ("import functools\nanswer(functools.partial(double, 3)())", 6),
        (FRAME + "answer([Frame().apply(double), Frame().map(double)])", [6, 6]),
        ("answer([sorted([2, 1], key=double), min(2, 1, key=double), max(2, 1, key=double)])", [[1, 2], 1, 2]),
        ("xs = [2, 1]\nxs.sort(key=double)\nanswer(xs)", [1, 2]),
    ],
)
def test_an_undefined_function_is_a_child(run, code, expected):
    case = run(code, double=DOUBLE)
    assert case.answer == expected
    assert set(case.children) == {"double"}


@pytest.mark.parametrize(
    ("code", "error"),
    [
        ("print(missing)", "NameError: name 'missing' is not defined"),
        ("missing.method()", "NameError"),
        ("f = missing", "NameError"),
        ("list(map(str, missing))", "NameError"),
        ("dict(key=missing)", "NameError"),
        ("def f():\n    g()\n    g = 1\nf()", "UnboundLocalError"),
        ("sqrt(4)", "from math import sqrt"),
        ("Counter('aa')", "from collections import Counter"),
        ("list(map(Path, 'a'))", "from pathlib import Path"),
        ("json.loads('1')", "import json"),
    ],
)
def test_any_other_undefined_name_is_an_error(run, code, error):
    case = run(code)
    assert error in case.errors[0]
    assert not case.children


@pytest.mark.parametrize("name", ["search", "find", "choose", "pritn"])
def test_plain_verbs_and_typos_are_children(run, name):
    assert run(f"answer({name}(2))", **{name: DOUBLE}).answer == 4


def test_nothing_runs_twice(run):
    case = run("print('before')\nn = [print('in'), double(1)][1]\nprint('after')", double=DOUBLE)
    assert case.outputs[0] == "before\nin\nafter\n"


def test_a_later_def_wins_also_in_a_function_defined_earlier(run):
    case = run(
        "def f(): return double(3)", "first = f()", "def double(n): return -n", "answer([first, f()])", double=DOUBLE
    )
    assert case.answer == [6, -3]


def test_a_child_keeps_its_variables_and_sees_no_others(run):
    count = ["n = 1\nanswer('secret' in globals())", "answer(n + 1)"]
    assert run("secret = 0\nanswer([count(), count(), 'n' in globals()])", count=count).answer == [False, 2, False]


def test_a_child_belongs_to_its_caller(run):
    case = run("answer([double(1), outer()])", double=DOUBLE, outer="answer(double(2))")
    assert case.children == ["double", "outer", "outer/double"]


def test_ones_own_name_opens_a_new_child(run):
    case = run("answer(fact(2))", fact="n = get_args()\nanswer(fact(n - 1) * n if n else 1)")
    assert case.answer == 2
    assert case.children == ["fact", "fact/fact", "fact/fact/fact"]


def test_a_running_child_is_not_entered_again(run):
    case = run("answer(visit(lambda: visit(lambda: 7)))", visit="answer(get_args()())")
    assert (case.answer, case.children) == (7, ["visit", "visit/visit"])


@pytest.mark.parametrize("call", ["triple(n)", "act('go')"])
def test_a_thread_of_the_cell_is_pointed_to_parallel(run, call):
    case = run(
        f"from concurrent.futures import ThreadPoolExecutor\nlist(ThreadPoolExecutor().map(lambda n: {call}, [1]))"
    )
    assert "parallel" in case.errors[0].splitlines()[-1]
    assert not case.children
