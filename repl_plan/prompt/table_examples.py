"""The demonstration that shows a small model how to query a table."""

from functools import cache

from repl_plan.chat import Message
from repl_plan.prompt.history import Call, Cell
from repl_plan.prompt.rendering import data
from repl_plan.prompt.turns import call_turns

_UNCUT = 10_000


@cache
def table_turns() -> tuple[Message, ...]:
    examples = data("table_examples")
    turns = [Message("user", examples["rule"])]
    for table in examples["tables"]:
        for number, each in enumerate(table["tasks"]):
            preview = "" if number else table["preview"]
            call = Call(repl="main", description=each["task"], arguments=preview, cells=[Cell(code=each["code"])])
            turns += call_turns(call, _UNCUT)
    return tuple(turns)
