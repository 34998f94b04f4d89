"""No side effect happens twice unless the user allows it."""

from collections.abc import Iterable

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.replay.past import Past


class NeedsConsent(ReplPlanError):
    def __init__(self, repl: str, step: int, what: str) -> None:
        self.effect = f"cell {repl}:{step} {what}, and would have to run again"
        super().__init__(f"{self.effect}; --repeat-effects allows that")


def refuse_marked_cells(past: Past, marks: Iterable[events.Marked]) -> None:
    """The marks may come from a longer record: a fork's open cells had not reached theirs yet."""
    for mark in marks:
        if past.find(events.CellStarted, mark.repl, mark.step):
            raise NeedsConsent(mark.repl, mark.step, mark.what)


def refuse_open_tool_calls(past: Past) -> None:
    for use in past.every(events.ToolStarted):
        if not past.find(events.ToolFinished, use.key):
            raise NeedsConsent(use.repl, use.step, f"was calling the tool {use.tool} when the run stopped")


def refuse_unforeseen_mark(past: Past, event: events.Event) -> None:
    """A listener, since a demonstration keeps no marks. A cell waits on its mark, so nothing has happened yet."""
    if isinstance(event, events.Marked) and past.find(events.CellFinished, event.repl, event.step):
        raise NeedsConsent(event.repl, event.step, event.what)
