import asyncio
import contextvars
import math
import sys
import threading
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

import repl_plan
from repl_plan import events
from repl_plan.journal.reader import JournalReader
from repl_plan.tools.functions import FunctionTool
from tests.support import cli, play, script_file

KEY = "made-up-key-0123456789abcdef"


@dataclass
class Order:
    item: str
    count: int


def price(item: str, currency: str = "EUR") -> float:
    """What one item costs."""
    return {"tea": 2.5, "thé": 3.0}[item]


async def stock(item):
    await asyncio.sleep(0)
    return len(item)


def search(query: "str", *, key: str, token=KEY) -> list[Order]:
    return [Order(query, len(key))]


def test_tools_are_shown_called_everywhere_and_journalled(home):
    played = play(
        "answer([price('tea'), stock(item='tea'), total(['tea', 'thé']), parallel(total, [['tea'], ['thé']])])",
        children={"total": "answer(sum(parallel(price, get_args())))"},
        tools=[price, stock],
    )
    assert played.answer == [2.5, 3, 5.5, [2.5, 3.0]]
    for prompt in (played.prompts()[0], played.prompts("total")[0]):
        assert "price(item: str, currency: str = 'EUR') -> float: What one item costs." in prompt
    journal = JournalReader(home / "runs" / played.result.run).read()
    results = {event.key: event.result for event in journal if isinstance(event, events.ToolFinished)}
    assert sorted(results.values()) == [2.5, 2.5, 2.5, 3, 3, 3]


def test_results_keep_their_types():
    frame = pd.DataFrame({"n": range(100)})
    values = iter([7, False, None, 1.0, "7", math.nan, (1, 2), Order("tea", 2), frame, frame.n.sum(), "a\udcff"])

    def take():
        return next(values)

    played = play(
        "got = [take() for _ in range(11)]\nanswer([[type(v).__name__ for v in got], got[7], got[8][-1]])", tools=take
    )
    kinds = ["int", "bool", "NoneType", "float", "str", "float", "list", "dict", "list", "int", "str"]
    assert played.answer == [kinds, {"item": "tea", "count": 2}, {"n": 99}]


def test_an_error_is_an_exception_in_the_cell():
    def leave():
        sys.exit(3)

    def exhausted():
        return next(iter(()))

    played = play(
        *("price('gold')", "price()", "leave()", "exhausted()", "search('tea', key='mine')"),
        "try:\n    price('gold')\nexcept ToolError:\n    answer(search('tea'))",
        tools=[price, leave, exhausted, partial(search, key=KEY)],
    )
    reasons = ["price raised KeyError: 'gold'", "missing 1 required", "SystemExit(3)", "StopIteration", "it takes"]
    for cell, reason in zip(played.cells()[:-1], reasons, strict=True):
        assert "ToolError" in cell.error and reason in cell.error
    assert played.answer == [{"item": "tea", "count": len(KEY)}]
    assert KEY not in repr(played.events)


def test_sync_tools_overlap_and_see_the_callers_context():
    barrier, user = threading.Barrier(10), contextvars.ContextVar("user")
    user.set("ada")

    def meet(number):
        barrier.wait(60)
        return f"{user.get()}{number}"

    assert play("answer(parallel(meet, range(10)))", tools=[meet]).answer == [f"ada{n}" for n in range(10)]


def test_a_signature_shows_no_module_quote_or_key():
    assert (
        FunctionTool(partial(search, key="short")).signature
        == "(query: str, *, token=...) -> list[{'item': str, 'count': int}]"
    )


def test_a_tools_file_as_windows_saves_it():
    folder = Path("mes outils")
    folder.mkdir()
    (folder / "rates_next_door.py").write_text("RATE = 2")
    source = '''
from os.path import join
from rates_next_door import RATE
def _logged(function):
    return lambda *args: print("noise") or function(*args)
@_logged
def doublé(n):
    return n * RATE
async def greet():
    """Say café."""
    return "café"
'''
    (folder / "café.py").write_text(source, encoding="utf-8-sig", newline="\r\n")
    model = script_file("answer([doublé(4), greet(), 'join' in globals(), '_logged' in globals()])")
    done = cli("solve", "Go.", "--tools", folder / "café.py", "--model", model)
    assert (done.returncode, done.stdout) == (0, '[8, "café", false, false]\n'), done.stderr


def answer():
    """Named like a primitive."""


@pytest.mark.parametrize(
    ("tools", "said"),
    [
        ([lambda: 1], "named function"),
        ([price, price], "'price' is taken"),
        ([answer], "'answer' is taken"),
        ([3], "not int"),
        (["missing.py"], "no such Python file"),
        (["broken.py"], "SyntaxError"),
        (["empty.py"], "no public function"),
    ],
)
def test_a_bad_tool_is_one_line(tools, said):
    Path("broken.py").write_text("def (")
    Path("empty.py").write_text("def hidden(): ...\n__all__ = []")
    with pytest.raises(repl_plan.UsageError, match=said):
        play("answer()", tools=tools)
