"""A run as it stood at any moment. A moment is a count of events, so going back in time is a look-up."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from repl_plan import events
from repl_plan.cli.display.batches import running_batch
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.history import lineage, name_of
from repl_plan.result import Result
from repl_plan.runtime.contracts import answer_key
from repl_plan.runtime.usage import Usage

T = TypeVar("T")

State = Literal["thinking", "running", "waiting", "answered", "failed", "skill", "paused", "stopped"]
UNDER_WAY: tuple[State, ...] = ("thinking", "running", "waiting")

_STOPS = (events.CellStarted, events.Acted, events.CellFinished, events.CallFinished, events.RunFinished)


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
    """One REPL of the tree."""

    path: str
    parent: "Node | None"
    started_at: int
    next_sibling: "Node | None" = None
    children: list["Node"] = field(default_factory=list)
    status: TimeSeries[NodeStatus] = field(default_factory=lambda: TimeSeries(NodeStatus()))
    entries: list[int] = field(default_factory=list)
    """The moments of its own events."""
    cells: list[int] = field(default_factory=list)
    """The moments at which its cells began."""
    open_children: int = 0

    @property
    def label(self) -> str:
        """Its name, after its place in any `parallel`."""
        items = self.path.removeprefix(self.parent.path if self.parent else "").split("/")[1:-1]
        return "".join(f"#{item.partition('.')[2]} " for item in items) + name_of(self.path)


def caller_of(repl: str) -> str:
    """The path of the REPL that calls this one; empty for `main`."""
    parts = repl.split("/")[:-1]
    while parts and not lineage(parts[-1]):
        parts.pop()
    return "/".join(parts)


class Story:
    """A run's events, indexed so that its state at any moment can be looked up."""

    def __init__(self, history: Iterable[events.Event] = ()) -> None:
        self.header: events.RunStarted | None = None
        self.nodes: dict[str, Node] = {}
        self.roots: list[Node] = []
        self.stops: list[int] = []
        """The moments that a step of the timeline lands on."""
        self.replies: defaultdict[tuple[str, int], list[events.Replied]] = defaultdict(list)
        self.streaming: dict[str, str] = {}
        """The replies that are streaming in, by REPL."""
        self.batch: events.Progressed | None = None
        """The outermost `parallel` that is under way."""
        self.notice = ""
        self.revision = 0
        """Changes with every event, even one that is no moment."""

        self.node_count = TimeSeries(0)
        self.active_repl = TimeSeries(MAIN)
        self.usage = TimeSeries(Usage())
        """Per invocation, as the limits are."""
        self.actions = TimeSeries(0)
        self.settings: TimeSeries[dict[str, Any]] = TimeSeries({})
        self.model: TimeSeries[str | None] = TimeSeries(None)
        self.observation: TimeSeries[str | None] = TimeSeries(None)
        self.result: TimeSeries[Result | None] = TimeSeries(None)
        self._events: list[events.Recorded] = []
        self._keys: dict[str, str | None] = {}
        """Of each REPL's latest call."""
        self._direct_replies: dict[str | None, events.Replied] = {}
        """By the key of each call that it answers. A batch's reply is recorded under only one of them."""
        for event in history:
            self.add(event)

    @property
    def now(self) -> int:
        return len(self._events)

    @property
    def is_over(self) -> bool:
        """Whether `main` has answered or failed, so that there is nothing to resume."""
        return MAIN in self.nodes and self.nodes[MAIN].status.latest.state not in UNDER_WAY

    def event(self, moment: int) -> events.Recorded:
        return self._events[moment - 1]

    def cell(self, moment: int) -> events.CellStarted:
        cell = self.event(moment)
        assert isinstance(cell, events.CellStarted)
        return cell

    def reply_for(self, cell: events.CellStarted) -> events.Replied | None:
        replies = self.replies.get((cell.repl, cell.step), [])
        return next((reply for reply in reversed(replies) if reply.purpose == "cell"), None)

    def add(self, event: events.Event) -> None:
        self.revision += 1
        self.batch = running_batch(self.batch, event)
        match event:
            case events.Streamed():
                self.streaming[event.repl] = self.streaming.get(event.repl, "") + event.text
            case events.Progressed():
                pass
            case events.Notice():
                self.notice = event.text
            case _:
                self._events.append(event)
                self._apply(event)
                if isinstance(event, _STOPS):
                    self.stops.append(self.now)

    def _apply(self, event: events.Recorded) -> None:
        now = self.now
        match event:
            case events.RunStarted():
                self.header = event
                self.observation.set(now, event.observation)
                self._begin_invocation(event)
            case events.RunResumed():
                self._begin_invocation(event)
            case events.RunFinished():
                self.streaming.clear()
                self.result.set(now, event.result)
                self.active_repl.set(now, MAIN)
            case events.CallStarted():
                if event.repl not in self.nodes:
                    self._add_node(event.repl)
                node = self._add_entry(event.repl)
                self._keys[event.repl] = event.key
                self._update(node, state="thinking", calls=event.call)
                self._count_child(node.parent, +1)
            case events.Replied():
                node, tokens = self.nodes[event.repl], event.prompt_tokens + event.completion_tokens
                self.streaming.pop(event.repl, None)
                self.replies[event.repl, event.step].append(event)
                self._direct_replies |= {answer_key(event.contract or "", data, {}): event for data in event.data}
                if event.purpose == "method":  # No cell will show it.
                    self._add_entry(event.repl)
                self._update(node, tokens=node.status.latest.tokens + tokens)
                self.usage.set(now, self.usage.latest.plus(event))
            case events.CellStarted():
                node = self._add_entry(event.repl)
                node.cells.append(now)
                if event.origin == "direct" and (paid := self._direct_replies.get(self._keys[event.repl])):
                    self.replies.setdefault((event.repl, event.step), [paid])
                self._update(node, state="running")
            case events.Acted():
                self._add_entry(event.repl)
                self.observation.set(now, event.action.observation)
                self.actions.set(now, event.action.number)
            case events.CellFinished():
                self._update(self._add_entry(event.repl), state="thinking")
            case events.CallFinished():
                node = self._add_entry(event.repl)
                by_skill = bool(node.cells) and self.cell(node.cells[-1]).origin == "skill"
                self._update(node, state="failed" if event.error is not None else "skill" if by_skill else "answered")
                self._count_child(node.parent, -1)
            case events.Interjected():
                self._add_entry(event.into)
            case events.Recovered() | events.Remarked():
                self._add_entry(MAIN)
            case events.ToolStarted() | events.ToolFinished() | events.Marked():
                self._add_entry(event.repl)

    def _begin_invocation(self, event: events.RunStarted | events.RunResumed) -> None:
        self.settings.set(self.now, event.settings)
        self.model.set(self.now, event.model)
        self.usage.set(self.now, Usage())
        self.result.set(self.now, None)

    def _add_node(self, path: str) -> None:
        parent = self.nodes.get(caller_of(path))
        node = self.nodes[path] = Node(path, parent, self.now)
        siblings = parent.children if parent else self.roots
        if siblings:
            siblings[-1].next_sibling = node
        siblings.append(node)
        self.node_count.set(self.now, len(self.nodes))

    def _add_entry(self, path: str) -> Node:
        node = self.nodes[path]
        node.entries.append(self.now)
        if self.active_repl.latest != path:
            self.active_repl.set(self.now, path)
        return node

    def _update(self, node: Node, **changes: Any) -> None:
        node.status.set(self.now, node.status.latest._replace(**changes))

    def _count_child(self, parent: Node | None, change: int) -> None:
        if parent:
            parent.open_children += change
            self._update(parent, state="waiting" if parent.open_children else "running")
