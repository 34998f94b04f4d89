"""A demonstration's events in the order in which they most likely happened.

The pool keeps whole calls, in the order in which they began, and not which cell made each. The numbers of the
actions, and the names in each cell's code, tell nearly all of the rest.
"""

import math
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from repl_plan import events
from repl_plan.journal.nodes import caller_of
from repl_plan.pool.recording import Recording
from repl_plan.prompt.history import name_of
from repl_plan.replay.demonstration import events_of

_REPEATS = re.compile(r"\b(for|while|map|filter|parallel|apply|key)\b")


@dataclass
class _Call:
    """The events of one call, and the calls that it made."""

    repl: str
    own: list[events.Recorded] = field(default_factory=list)
    children: list["_Call"] = field(default_factory=list)

    @property
    def first_action(self) -> float:
        own = [event.action.number for event in self.own if isinstance(event, events.Acted)]
        return min([*own, *(child.first_action for child in self.children)], default=math.inf)


def in_order(recording: Recording) -> Iterator[events.Recorded]:
    header, *rest = events_of(recording)
    top = _Call("")
    current, latest = top, {"": top}
    for event in rest:
        if isinstance(event, events.CallStarted):
            current = latest[event.repl] = _Call(event.repl)
            latest.get(caller_of(event.repl), top).children.append(current)
        current.own.append(event)
    yield header
    for call in top.children:
        yield from _interleave(call)


def _interleave(call: _Call) -> Iterator[events.Recorded]:
    waiting = deque(call.children)
    cells = deque(event.code for event in call.own if isinstance(event, events.CellStarted))
    actions = deque(event.action.number for event in call.own if isinstance(event, events.Acted))
    code, called = "", set[str]()

    def is_of_this_cell(child: _Call) -> bool:
        name = name_of(child.repl)
        if actions and actions[0] < child.first_action < math.inf:
            return False
        if not any(_mentions(later, name) for later in cells):
            return _mentions(code, name) or not cells
        return _mentions(code, name) and (name not in called or bool(_REPEATS.search(code)))

    def children_before(action: float) -> Iterator[events.Recorded]:
        while waiting and (is_of_this_cell(waiting[0]) if action == math.inf else acts_before(action)):
            called.add(name_of(waiting[0].repl))
            yield from _interleave(waiting.popleft())

    def acts_before(action: float) -> bool:
        return any(child.first_action < action for child in waiting)

    for event in call.own:
        match event:
            case events.CellStarted():
                code, called = cells.popleft(), set()
            case events.Acted():
                yield from children_before(actions.popleft())
            case events.CellFinished() | events.CallFinished():
                yield from children_before(math.inf)
        yield event


def _mentions(code: str, name: str) -> bool:
    return bool(re.search(rf"\b{re.escape(name)}\b", code))
