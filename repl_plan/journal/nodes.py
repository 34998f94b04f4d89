"""The REPLs of a run's tree. A moment is a count of events, so going back in time is a look-up."""

from bisect import bisect_right
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from repl_plan.prompt.history import lineage, name_of

T = TypeVar("T")

State = Literal["thinking", "running", "waiting", "answered", "unsure", "failed", "skill", "paused", "stopped"]
"""No event tells that a REPL is `paused` or `stopped`: only whoever watches the run knows."""
UNDER_WAY: tuple[State, ...] = ("thinking", "running", "waiting")


class TimeSeries(Generic[T]):
    """A value that changes over time."""

    __slots__ = ("_moments", "_values")

    def __init__(self, first: T) -> None:
        self._moments = [0]
        self._values = [first]

    @property
    def latest(self) -> T:
        return self._values[-1]

    def set(self, moment: int, value: T) -> None:
        self._moments.append(moment)
        self._values.append(value)

    def at(self, moment: int) -> T:
        return self._values[bisect_right(self._moments, moment) - 1]


class NodeStatus(NamedTuple):
    state: State = "thinking"
    calls: int = 0
    tokens: int = 0


@dataclass(eq=False, slots=True)
class Node:
    """One REPL."""

    path: str
    parent: "Node | None"
    started_at: int
    """The first moment at which it exists."""
    next_sibling: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    status: TimeSeries[NodeStatus] = field(default_factory=lambda: TimeSeries(NodeStatus()))
    entries: list[int] = field(default_factory=list)
    """The positions of its own events in the history."""
    cells: list[int] = field(default_factory=list)
    """Those of them that begin a cell."""
    open_children: int = 0

    @property
    def label(self) -> str:
        """Its name, after its place in any `parallel`."""
        items = self.path.removeprefix(self.parent.path if self.parent else "").split("/")[1:-1]
        return "".join(f"#{item.partition('.')[2]} " for item in items) + name_of(self.path)

    def update(self, moment: int, **changes: Any) -> None:
        self.status.set(moment, self.status.latest._replace(**changes))

    def count_child(self, moment: int, change: int) -> None:
        self.open_children += change
        state = "waiting" if self.open_children else "running"
        if state != self.status.latest.state:
            self.update(moment, state=state)


def caller_of(repl: str) -> str:
    """The path of the REPL that calls this one; empty for `main`."""
    parts = repl.split("/")[:-1]
    while parts and not lineage(parts[-1]):
        parts.pop()
    return "/".join(parts)
