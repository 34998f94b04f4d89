"""A run as a tree of REPLs, calls and cells, built from its events alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from repl_plan import events
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.history import ADDED, Call, Cell
from repl_plan.result import Result


@dataclass
class ReplRecord:
    path: str
    calls: list[Call] = field(default_factory=list)
    cells: dict[int, Cell] = field(default_factory=dict)
    """By step."""


class RunRecord:
    """A listener. It passes over the end of what an earlier run began."""

    header: events.RunStarted

    def __init__(self, history: Iterable[events.Event] = ()) -> None:
        self.repls: dict[str, ReplRecord] = {}
        self.calls: list[Call] = []
        """In the order in which they began."""
        self.calls_in_batches = 0
        """Those with no REPL, which `calls` lacks."""
        self.result: Result | None = None
        self._calls: dict[tuple[str, int], Call] = {}
        for event in history:
            self(event)

    def __call__(self, event: events.Event) -> None:
        match event:
            case events.RunStarted():
                self.header = event
            case events.CallStarted():
                call = Call(
                    repl=event.repl,
                    description=event.description,
                    arguments=event.arguments,
                    returns=event.returns,
                    observation=event.observation,
                )
                self.repls.setdefault(event.repl, ReplRecord(event.repl)).calls.append(call)
                self.calls.append(call)
                self._calls[event.repl, event.call] = call
            case events.CellFinished() | events.CallFinished() if (event.repl, event.call) not in self._calls:
                pass
            case events.CellStarted():
                cell = Cell(code=event.code, prose=event.prose, origin=event.origin, step=event.step)
                self.repls[event.repl].cells[event.step] = cell
                self.call(event.repl, event.call).cells.append(cell)
            case events.Remarked() if call_of_main := self._calls.get((MAIN, event.call)):
                call_of_main.description += f"\n{ADDED}{event.text}"
            case events.Acted():
                self.repls[event.repl].cells[event.step].actions.append(event.action)
            case events.CellFinished():
                cell = self.repls[event.repl].cells[event.step]
                cell.output, cell.error = event.output, event.error
            case events.CallFinished():
                call = self.call(event.repl, event.call)
                call.answer, call.error = event.answer, event.error
            case events.Batched():
                self.calls_in_batches += len(event.values)
            case events.RunResumed():
                self.result = None
            case events.RunFinished():
                self.result = event.result

    def call(self, repl: str, number: int) -> Call:
        return self._calls[repl, number]
