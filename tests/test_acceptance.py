from datetime import date
from typing import Literal

import pytest
from pydantic import BaseModel

import repl_plan
from repl_plan.runtime.acceptance import Acceptance
from tests.support import play


class Trip(BaseModel):
    city: str
    day: date


def test_a_rejected_answer_goes_back_with_the_reason():
    played = play(
        "trip = {'city': 'Graz'}\nanswer([trip])",
        "trip['day'] = '2030-01-02'\nanswer([trip])",
        "answer([trip | {'city': rename()}])",
        children={"rename": "answer('Lyon')"},
        output_type=list[Trip],
        check=lambda trips: trips[0].city == "Lyon" or "it must be in France",
    )
    assert (played.answer, played.result.success) == ([Trip(city="Lyon", day=date(2030, 1, 2))], True)
    first, second, third = played.prompts()
    assert '"required": ["city", "day"]' in first
    assert "answer.0.day: Field required" in second
    assert "it must be in France" in third


def test_an_answer_that_is_never_accepted_is_not_returned():
    result = play("answer(1)", "answer(2)", check=lambda n: False, max_turns=2).result
    assert (result.status, result.success, result.answer) == ("limit", False, None)


@pytest.mark.parametrize(
    ("output_type", "sent", "received"),
    [(int, "3", 3), (set[int], [1], {1}), (dict[int, tuple[str]], {"1": ["a"]}, {1: ("a",)}), (Literal["é"], "é", "é")],
)
async def test_any_type_that_pydantic_knows(output_type, sent, received):
    acceptance = Acceptance(output_type)
    assert acceptance.convert(sent) == received
    assert await acceptance.reason_against(sent) is None
    assert (await acceptance.reason_against("other")).startswith("answer: ")


@pytest.mark.parametrize(
    ("verdict", "reason"),
    [
        *((verdict, None) for verdict in (True, None, "", [], (True, "unused"))),
        *((verdict, "the check returned False") for verdict in (False, 0, (False, ""), (False, None))),
        ("too low", "too low"),
        ((False, "too low"), "too low"),
        ((False, ValueError("too low")), "too low"),
        (["too low", "odd"], "too low; odd"),
    ],
)
async def test_verdicts(verdict, reason):
    async def check(answer):
        return verdict

    assert await Acceptance(check=check).reason_against(1) == reason


async def test_a_check_that_raises_rejects():
    assert await Acceptance(check=lambda n: 1 / n).reason_against(0) == "ZeroDivisionError: division by zero"


@pytest.mark.parametrize(
    "options",
    [
        *({"output_type": Acceptance}, {"output_type": "Trip"}, {"check": "n > 1"}, {"inputs": [1]}, {"task": 1}),
        *({"data": "games"}, {"env_options": {"size": 3}}, {"env_options": {"size": {3}}, "env": "grasp"}),
    ],
)
def test_a_wrong_request_names_its_option(options):
    with pytest.raises(repl_plan.UsageError, match=next(iter(options))):
        play(**options)
