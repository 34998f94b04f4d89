"""A cell is real Python, through IPython."""

import pytest

from tests.support import play

SQUARE = "def square(n):\n    try:\n        return int(n) ** 2\n    except ValueError:\n        return 0\n"


def test_decorators(run):
    case = run("def neg(f): return lambda: -f()\n@neg\ndef five(): return 5\nanswer(five())")
    assert (case.answer, case.children) == (-5, [])


def test_nested_comprehensions(run):
    assert run('answer({a + b: len(a) for a in ["x", "yy"] for b in "z"})').answer == {"xz": 1, "yyz": 2}


@pytest.mark.parametrize("first_line", ["pass", "!true"])
def test_a_string_keeps_its_prompts(run, first_line):
    assert run(f'{first_line}\ns = """\n>>> q\n"""\nanswer(s)').answer == "\n>>> q\n"


def test_only_the_last_expression_is_shown(run):
    assert run("1\n'two'", "None", "x = 3").outputs[:3] == ["'two'\n", "", ""]


def test_an_error_shows_the_cells_own_lines_and_the_repl_goes_on(run):
    case = run("import json\nv = 1\njson.loads('{')", "answer(v)")
    place, message = case.errors[0].splitlines()
    assert place == "line 3: json.loads('{')"
    assert message.startswith("JSONDecodeError")
    assert case.answer == 1


@pytest.mark.parametrize("mistake", ["x = (", "return 1", "  x = 1"])
def test_a_syntax_error_runs_nothing(run, mistake):
    case = run(f"print('ran')\n{mistake}")
    assert case.outputs[0] == ""
    assert case.errors[0].startswith("line 2")


@pytest.mark.parametrize(
    ("code", "error"),
    [
        pytest.param("input('colour? ')", "input()", id="k4"),
        pytest.param("import sys\nsys.exit(2)", "SystemExit", id="k5"),
        ("exit()", "SystemExit"),
        ("raise KeyboardInterrupt", "KeyboardInterrupt"),
        ("def f(): f()\nf()", "RecursionError"),
        ("import sys\nsys.stdout.close()\nprint(1)", "closed file"),
        ("class Odd(Exception):\n    def __str__(self): 1 / 0\nraise Odd", "Odd"),
    ],
)
def test_only_the_cell_ends(run, code, error):
    case = run("v = 8", code, "print(v)\nanswer(v)")
    assert error in case.errors[1].splitlines()[-1]
    assert (case.answer, case.outputs[2]) == (8, "8\n")


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("word = 'hi'\n!echo {word} $word", "hi hi\n"),
        ("lines = !echo hi\nlist(lines)", "['hi']\n"),
        ("%time n = double(2)\nprint('n is', n)", "n is 4\n"),
        ("%%time\nprint(double(2))", "4\n"),
        ("%timeit -n1 -r1 pass", "per loop"),
        ("%%bash\necho hi", "hi\n"),
        ("%%writefile note.txt\nhi", "note.txt"),
        ("%%capture kept\nprint('hi')", ""),
        ("%env COLOUR=red", "COLOUR=red"),
        ("%cd .", "work"),
        ("zebra = 1\n%who", "zebra"),
        ("len?", "number of items"),
        ("from IPython.display import display\ndisplay([1])", "[1]"),
    ],
)
def test_magics(run, code, shown):
    case = run(code, double="answer(get_args() * 2)")
    assert case.errors[0] is None
    assert shown in case.outputs[0]


@pytest.mark.parametrize("magic", ["%time answer(1)", "%%time\nanswer(1)", "%%capture\nanswer(1)"])
def test_an_answer_inside_a_magic(run, magic):
    case = run(f"{magic}\nprint('dropped')")
    assert case.answer == 1
    assert "dropped" not in case.outputs[0]
    assert "Unwind" not in case.outputs[0]


@pytest.mark.parametrize("waited", ["await f()", "asyncio.run(f())"])
def test_asyncio(run, waited):
    assert run(f"import asyncio\nasync def f(): return await asyncio.sleep(0, 5)\nanswer({waited})").answer == 5


def test_the_default_event_loop_is_free():
    assert play("import asyncio\nanswer(asyncio.get_event_loop().run_until_complete(asyncio.sleep(0, 5)))").answer == 5


def test_a_cell_awaits_what_an_earlier_one_started(run):
    start = "import asyncio\nasync def start(): return asyncio.create_task(asyncio.sleep(0.01, 5))\nt = await start()"
    assert run(start, "answer(await t)").answer == 5


def test_context_variables_last_from_cell_to_cell_and_reach_parallel(run):
    third = "answer([str(Decimal(1) / 3), *parallel(lambda n: str(Decimal(1) / n), [3])])"
    assert run("from decimal import *\ngetcontext().prec = 3", third).answer == ["0.333", "0.333"]


def test_future_annotations_last(run):
    case = run("from __future__ import annotations", "def f(x: Later): pass\nanswer(f.__annotations__)")
    assert case.answer == {"x": "Later"}


def test_a_cells_classes_pickle_also_after_a_child(run):
    code = "import pickle\nclass Point: pass\nother()\nanswer(type(pickle.loads(pickle.dumps(Point()))) is Point)"
    assert run(code, other="class Point: pass\nanswer()").answer is True


def test_multiprocessing(run):
    code = "import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n    answer(pool.map(square, '2x'))"
    assert run(SQUARE + code).answer == [4, 0]


def test_a_process_pool_is_pointed_to_parallel(run):
    case = run("import multiprocessing\nwith multiprocessing.Pool(1) as pool:\n    pool.map(judge, [1])")
    assert "parallel" in case.errors[0]


def test_a_function_sent_by_value_runs_in_another_python(run):
    """As joblib and dask send them."""
    code = """
import cloudpickle, subprocess, sys
worker = "import pickle, sys; print(pickle.load(sys.stdin.buffer)('x'))"
_ = subprocess.run([sys.executable, '-c', worker], input=cloudpickle.dumps(first))"""
    assert run("def first(n): return square(n)\n" + SQUARE + code).outputs[0] == "0\n"


def test_a_forked_process_ends_with_the_cell(run):
    code = "import os, sys\nif (pid := os.fork()) == 0:\n    sys.exit()\nanswer(os.waitpid(pid, 0)[0] == pid)"
    assert run(code).answer is True
