"""Types between cells, tools and the answer, through a real kernel."""

from __future__ import annotations

import enum
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TypedDict

import pandas as pd
import pytest
from pydantic import BaseModel, Field

import repl_plan
from repl_plan.tools.annotations import arrives_as
from tests.replay.support import script
from tests.support import cli, play


class Speed(enum.Enum):
    SLOW = "slow"
    FAST = "fast"


@dataclass
class Address:
    city: str
    floor: int = 0


class Parcel(BaseModel):
    """A thing to send."""

    to: Address
    kilos: float = Field(description="With the box.")
    speed: Speed = Speed.SLOW


class Receipt(BaseModel):
    due: date
    fee: Decimal = Field(alias="Fee")


class Row(TypedDict):
    day: date | None


def test_types_reach_the_tool_and_the_answer_and_the_run_replays_without_its_tools():
    got = []

    def ship(parcel: Parcel, on: date, fee, labels: list[str] | None = None) -> Receipt:
        got.append((parcel, on, fee, labels))
        return Receipt(due=on, Fee=fee)

    def handle():
        return object()

    played = play(
        "from datetime import date\nfrom decimal import Decimal\nday, fee = date(2030, 1, 2), Decimal('1.10')",
        "Parcel(weight=1)",
        "ship(Parcel(to=Address('Graz'), kilos='heavy'), day, fee)",
        "ship(print, day, fee)",
        "parcel = Parcel(to=Address('Graz'), kilos=2, speed=Speed.FAST)\nship({'a': 1}, '2030-01-03', '1')\nhandle()",
        "answer(x for x in [1])",
        "receipt = ship(parcel, day, fee, {'b', 'a'})\nanswer([receipt, {'due': day, 'fee': fee}])",
        tools=[ship, handle],
        output_type=list[Receipt],
    )
    assert got == [
        ({"a": 1}, "2030-01-03", "1", None),
        (Parcel(to=Address("Graz"), kilos=2, speed=Speed.FAST), date(2030, 1, 2), Decimal("1.10"), ["a", "b"]),
    ]
    assert played.answer == [Receipt(due=date(2030, 1, 2), Fee=Decimal("1.10"))] * 2
    reasons = [None, "to, kilos, speed", "ship was not called", "a tool takes data", None, "use list(...)", None]
    for cell, reason in zip(played.cells(), reasons, strict=True):
        assert reason in cell.error if reason else cell.error is None
    assert played.result.warnings == ["the tool handle returned a value of type object, and cells got only its repr"]
    for line in (
        "-> {'due': str (date), 'Fee': str}",
        "Parcel(*, to: Address, kilos: float, speed: Speed = Speed.SLOW): A thing to send. kilos: With the box.",
        "Address(city: str, floor: int = 0)\n",
        "Speed: an enum of Speed.SLOW, Speed.FAST",
    ):
        assert line in played.prompts()[0]

    replayed = cli("replay", played.result.run)
    assert replayed.returncode == 0, replayed.stderr
    assert (
        "tool: ship(Parcel(to=Address(city='Graz'), kilos=2, speed=<Speed.FAST: 'fast'>), date('2030-01-02')"
        in replayed.stderr
    )
    model = script("answer([type(parcel) is Parcel, parcel.speed, parcel.to, print])")
    with repl_plan.Session(after=played.result.run, model=model) as session:
        result = session.solve("And the parcel?")
    assert result.answer == [True, "fast", {"city": "Graz"}, "<built-in function print>"]
    assert "only its repr" in result.warnings[-1]


@pytest.mark.parametrize(
    ("hint", "shown"),
    [
        (dict[int, set[Decimal]], "dict[str, list[str (decimal)]]"),
        (tuple[int, Speed] | None, "[int, Literal['slow', 'fast']] | None"),
        (Iterator[Row], "list[{'day': str (date) | None}]"),
        (tuple[Address, ...], "list[{'city': str, 'floor': int}]"),
        (pd.DataFrame, "list[dict]"),
    ],
)
def test_the_prompt_shows_what_really_comes_back(hint, shown):
    assert arrives_as(hint) == shown
