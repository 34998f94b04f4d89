import json

import pytest

from tests.support import play


@pytest.mark.parametrize(
    ("value", "arrives"),
    [
        ("{3, 1, 2}", [1, 2, 3]),
        ("(1, (2,))", [1, [2]]),
        ("{1: None}", {"1": None}),
        ("[numpy.int8(1), numpy.True_, numpy.eye(2)]", [1, True, [[1, 0], [0, 1]]]),
        ("dataclasses.make_dataclass('Point', ['x'])({1})", {"x": [1]}),
        ("[float('nan'), 1j, b'a']", ["nan", "1j", "b'a'"]),
        ("(loop := []).append(loop) or loop", ["..."]),
    ],
)
def test_values_leave_as_json(run, value, arrives):
    assert run(f"import dataclasses, numpy\nanswer({value})").answer == arrives


def test_a_childs_large_values_stay_whole_in_the_kernel_and_small_outside(run):
    case = run("answer(len(echo(['x' * 100] * 100_000)))", echo="answer(get_args())")
    call = case.child_calls[0]
    assert case.answer == 100_000
    assert len(call.arguments + json.dumps(call.answer)) < 50_000


def test_the_answer_of_main_is_whole():
    played = play("answer(['x' * 100_000, list(range(1_000)), 10**5000])")
    assert played.answer == ["x" * 100_000, list(range(1_000)), "1" + "0" * 5000]
