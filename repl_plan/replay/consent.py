"""No side effect happens twice unless the user allows it."""

from repl_plan import events
from repl_plan.errors import ReplPlanError
from repl_plan.journal.run_tree import RunTree


class NeedsConsent(ReplPlanError):
    def __init__(self, repl: str, step: int, what: str) -> None:
        self.effect = f"cell {repl}:{step} {what}, and would have to run again"
        super().__init__(f"{self.effect}; --repeat-effects allows that")


def refuse_marked_cells(past: RunTree, *, goes_on: bool) -> None:
    """To go on, a checkpoint serves instead. But none holds a live environment, or a method's progress."""
    for mark in past.every(events.Marked):
        if not goes_on or past.header.procedure or mark.kind == "action":
            raise NeedsConsent(mark.repl, mark.step, mark.what)
    if goes_on and past.header.procedure:
        for use in past.every(events.ToolStarted):
            if not past.find(events.ToolFinished, use.key):
                raise NeedsConsent(use.repl, use.step, f"was calling the tool {use.tool} when the run stopped")


def refuse_unforeseen_mark(past: RunTree, event: events.Event) -> None:
    """A listener, since a demonstration keeps no marks. A cell waits on its mark, so nothing has happened yet."""
    if isinstance(event, events.Marked) and past.find(events.CellFinished, event.repl, event.step):
        raise NeedsConsent(event.repl, event.step, event.what)
