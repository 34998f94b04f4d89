"""Declared children, and names that are mistakes. The tests share one kernel."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repl_plan._util.text import CUT, clip

TYPES = """
import dataclasses, numpy, pydantic
from typing import TypedDict
@dataclasses.dataclass
class Fee:
    amount: float
class Row(TypedDict):
    fee: Fee
class Person(pydantic.BaseModel):
    title: str
"""


def declared(returns, parameters="text: str"):
    return f'def judge({parameters}) -> {returns}:\n    """Judge it."""\n    ...\n'


@pytest.mark.parametrize(
    ("returns", "wrong", "right", "shown"),
    [
        ("bool", "'perhaps'", "__import__('numpy').bool_(True)", "True"),
        ("int", "3.5", "'3'", "3"),
        ("float", "None", "3", "3.0"),
        ("Literal['a', 'b']", "'c'", "'b'", "'b'"),
        ("list[int]", "['x']", "(1, 2)", "[1, 2]"),
        ("Fee", "{'cost': 1}", "{'amount': 1}", "Fee(amount=1.0)"),
        ("list[Row]", "[{'fee': 1}]", "[{'fee': {'amount': 2}}]", "[{'fee': Fee(amount=2.0)}]"),
        ("'Person | None'", "{}", "{'title': 'Dr'}", "Person(title='Dr')"),
    ],
)
def test_an_answer_is_converted_and_a_misfit_goes_back(run, returns, wrong, right, shown):
    case = run(f"{TYPES}{declared(returns)}answer(repr(judge('x')))", judge=[f"answer({wrong})", f"answer({right})"])
    assert case.answer == shown
    [call] = case.child_calls
    assert (call.description, "the answer must be of the type" in call.cells[0].error) == ("Judge it.", True)


def test_the_fields_of_a_class_are_shown(run):
    case = run(f"{TYPES}{declared('list[Person]')}answer(judge('x'))", judge="answer([])")
    assert all(part in case.child_calls[0].returns for part in ("list[Person]", '"title": {"type": "string"}'))


def test_a_function_has_its_parameters_and_no_memory(run):
    child = "seen = 'seen' in globals()\nfor _ in range(2):\n    answer([seen, text, get_args('n'), get_args()])"
    case = run(
        f"{declared('list', 'text, n=2')}answer([judge('a'), *parallel(judge, 'b'), judge('c', 3)])", judge=child
    )
    assert case.answer == [[False, text, n, [text, n]] for text, n in (("a", 2), ("b", 2), ("c", 3))]


def test_wrong_arguments_are_the_callers_error(run):
    assert "judge(): too many positional arguments" in run(f"{declared('int')}judge(1, 2)").errors[0]


def test_a_child_can_be_declared_anew(run):
    case = run(f"{declared('int')}a = judge('x')\n{declared('str')}answer([a, judge('x')])", judge="answer('1')")
    assert case.answer == [1, "1"]


@pytest.mark.parametrize("body", ["...", "'Judge.'", "'Judge.'; pass"])
def test_a_near_miss_at_a_declaration_says_how(run, body):
    assert "To declare a child" in run(f"def judge() -> int: {body}\njudge()").errors[0]


def test_a_docstring_may_be_formatted_and_a_function_may_call_itself(run):
    main = "rule = 'Count'\ndef size(text) -> int: f'{rule} it.'; ...\nanswer(size('abc'))"
    case = run(main, size="answer(1 + size(text[1:]) if text else 0)")
    assert (case.answer, {(call.description, call.returns) for call in case.child_calls}) == (3, {("Count it.", "int")})


def test_a_type_that_does_not_exist_is_the_callers_error(run):
    case = run(f"{declared(repr('list[' + repr('Nope') + ']'))}judge(1)")
    assert ("Nope" in case.errors[0], case.children) == (True, [])


def test_methods_and_functions_with_no_type_stay_ordinary(run):
    case = run(
        'class A:\n    def m(self) -> int: "M."; ...\ndef f(): "F."; ...\n'
        'def g() -> None: "G."; ...\nanswer([A().m(), f() or g()])'
    )
    assert (case.answer, case.children) == ([None, None], [])


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("tqdm(x)", "from tqdm import tqdm"),
        ("PdfReader(x)", "from pypdf import PdfReader"),
        ("read_csv(x)", "from pandas import read_csv"),
        ("import shutil as sh\nmake_archive(x)", "did you mean sh.make_archive?"),
        ("def load_rows(x): pass\nload_row(x)", "did you mean load_rows?"),
        ("def load_rows(x): pass\nlist(map(laod_rows, x))", "did you mean load_rows?"),
        ("paralel(str, x)", "did you mean parallel?"),
    ],
)
def test_a_forgotten_import_or_a_typo_is_a_name_error(run, code, advice):
    case = run(f"x = 'a'\n{code}")
    assert ("NameError" in case.errors[0], advice in case.errors[0], case.children) == (True, True, [])


@pytest.mark.parametrize(
    ("code", "child"),
    [
        ("def load_rows(x): return [load_row(r) for r in x]\nload_rows('a')", "load_row"),
        ("def stage1(): pass\nstage2()", "stage2"),
        ("def get_date(): pass\nget_data()", "get_data"),
        ("def plan_a(): pass\nplan_b()", "plan_b"),
        ("import re\nlabels = []\nsearch(label(1))", "label"),
    ],
)
def test_a_name_that_is_only_alike_opens_a_child(run, code, child):
    assert child in run(code, **{child: "answer()"}).children


def test_the_good_results_of_a_failed_parallel_are_within_reach(run):
    child = "n = get_args()\nanswer(n) if n != 1 else fail('no')"
    case = run("r = parallel(echo, range(3))", "answer([parallel_results, list(parallel_errors)])", echo=child)
    assert (case.answer, "parallel_results has every result" in case.errors[0]) == ([[0, None, 2], [1]], True)


@given(st.lists(st.text("ab\n", max_size=300), max_size=8), st.integers(60, 200))
def test_a_cut_states_its_size_however_often_the_text_was_cut(pieces, limit):
    kept = ""
    for piece in pieces:
        kept = clip(kept + piece, limit)
    stated = sum(int(cut[1].replace(",", "")) for cut in CUT.finditer(kept))
    assert len(CUT.sub("", kept)) + stated == len("".join(pieces))
