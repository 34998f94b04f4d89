import pytest


@pytest.mark.parametrize(
    ("arguments", "given"),
    [("", "None"), ("1", "1"), ("k=1", "1"), ("(1,)", "(1,)"), ("1, 2", "(1, 2)"), ("1, b=3, a=2", "(1, 3, 2)")],
)
def test_get_args(run, arguments, given):
    assert run(f"answer(echo({arguments}))", echo="answer(repr(get_args()))").answer == given


def test_get_args_by_name(run):
    case = run("answer(pick(1, name=2, self=3))", pick=["get_args('size')", "answer(get_args('name'))"])
    assert case.answer == 2
    assert "KeyError" in case.child_calls[0].cells[0].error


def test_arguments_and_answers_are_live_objects(run):
    grow = "get_args().append(1)\nanswer(get_args())"
    assert run("xs = []\nanswer([grow(xs) is xs, xs])", grow=grow).answer == [True, [1]]


def test_values_keep_their_types(run):
    give = ["answer(7)", "answer(False)", "answer()"]
    assert run("answer([type(give()).__name__ for _ in range(3)])", give=give).answer == ["int", "bool", "NoneType"]


def test_fail_raises_at_the_call_site(run):
    case = run(
        "try:\n    fetch()\nexcept SubtaskError as error:\n    answer(str(error))",
        fetch="try:\n    fail('no network')\nexcept BaseException:\n    answer('caught')",
    )
    assert "no network" in case.answer


@pytest.mark.parametrize(
    "code",
    [
        "answer = 3; answer(answer)",
        "def f(answer): answer(answer)\nf(3)",
        "del answer\nanswer(3)",
        "globals().clear()\nanswer(3)",
    ],
)
def test_a_primitive_survives_a_plain_value(run, code):
    assert run(code).answer == 3


def test_a_primitives_name_is_its_plain_value_when_not_called(run):
    code = "class Series:\n    def map(self, table): return table['a']\nanswer = {'a': 1}\nanswer(Series().map(answer))"
    assert run(code).answer == 1


def test_a_function_may_replace_a_primitive(run):
    assert run("def act(n): return n + 1\nanswer(act(1))").answer == 2


@pytest.mark.parametrize("code", ["act('go')", "get_obs()"])
def test_acting_needs_an_environment(run, code):
    assert "no environment" in run(code).errors[0]
