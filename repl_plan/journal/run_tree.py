"""A run as a tree of REPLs, folded from its events. It also knows how the run stood at each earlier moment."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import Any, TypeVar, cast

from repl_plan import events
from repl_plan.journal.nodes import Node, State, TimeSeries, caller_of
from repl_plan.kernel.protocol import MAIN
from repl_plan.prompt.history import ADDED, Call, Cell, Description, lineage
from repl_plan.prompt.replies import read_description
from repl_plan.result import Result
from repl_plan.runtime.usage import Usage

E = TypeVar("E", bound=events.Recorded)


def key_of(event: events.Event) -> tuple[Hashable, ...] | None:
    """What makes two events the same one, in any two passes over a run."""
    match event:
        case events.RunStarted():
            return ()
        case events.CallStarted() | events.CallFinished():
            return event.repl, event.call
        case events.CellStarted() | events.CellFinished() | events.Marked():
            return event.repl, event.step
        case events.Batched():
            return event.batch, event.step, event.start
        case events.Interjected():
            return event.repl, event.step, event.number
        case events.Remarked():
            return event.call, event.number
        case events.Acted():
            return (event.action.number,)
        case events.ToolStarted() | events.ToolFinished():
            return (event.key,)
    return None


class RunTree:
    """An event's position is its index in `history`. The items of a batch are never looked at one by one."""

    def __init__(self, history: Iterable[events.Recorded] = ()) -> None:
        self.history: list[events.Recorded] = []
        self.nodes: dict[str, Node] = {}
        self.roots: list[Node] = []
        self.tasks: list[str] = []
        """Those that `main` began."""
        self.descriptions: dict[tuple[int, tuple[str, ...]], Description] = {}
        """By the task's number and the lineage."""
        self.replies: defaultdict[tuple[str, int], list[events.Replied]] = defaultdict(list)
        """By REPL and step."""
        self.invocation: TimeSeries[events.RunStarted | events.RunResumed | None] = TimeSeries(None)
        self.usage = TimeSeries(Usage())
        """Per invocation, as the limits are."""
        self.result: TimeSeries[Result | None] = TimeSeries(None)
        self.node_count = TimeSeries(0)
        self.active_repl = TimeSeries(MAIN)
        self._by_kind: defaultdict[type, list[int]] = defaultdict(list)
        self._by_key: defaultdict[type, dict[object, int]] = defaultdict(dict)
        for event in history:
            self.add(event)

    # Folding.

    def add(self, event: events.Recorded) -> None:
        position = len(self.history)
        self.history.append(event)
        self._by_kind[type(event)].append(position)
        self._by_key[type(event)][key_of(event)] = position
        self._add_to_run(event)
        # A follow-up hears the end of what an earlier run began, in REPLs that it does not know.
        if node := self.nodes.get(_repl_of(event)):
            self._add_to_node(node, event, position)

    def _add_to_run(self, event: events.Recorded) -> None:
        task = len(self.tasks)
        match event:
            case events.RunStarted() | events.RunResumed():
                self.invocation.set(self.now, event)
                self.usage.set(self.now, Usage())
                self.result.set(self.now, None)
            case events.RunFinished():
                self.result.set(self.now, event.result)
                self.active_repl.set(self.now, MAIN)
            case events.CallStarted():
                if event.repl not in self.nodes:
                    self._add_node(event.repl)
                if event.repl == MAIN:
                    self.tasks.append(event.description)
                else:
                    self.descriptions.setdefault((task, lineage(event.repl)), _description(event))
            case events.Batched():
                self.descriptions.setdefault((task, (*lineage(event.repl), event.name)), _description(event))
            case events.Replied():
                self.replies[event.repl, event.step].append(event)
                self.usage.set(self.now, self.usage.latest.plus(event))
                if event.purpose == "description" and (said := read_description(event.text)).mistake:
                    self.descriptions[task, (*lineage(event.repl), event.subject)] = said

    def _add_node(self, path: str) -> None:
        parent = self.nodes.get(caller_of(path))
        node = self.nodes[path] = Node(path, parent, self.now)
        siblings = parent.children if parent else self.roots
        if siblings:
            siblings[-1].next_sibling = node
        siblings.append(node)
        self.node_count.set(self.now, len(self.nodes))

    def _add_to_node(self, node: Node, event: events.Recorded, position: int) -> None:
        now = self.now
        match event:
            case events.CallStarted():
                node.update(now, state="thinking", calls=event.call)
                if node.parent:
                    node.parent.count_child(now, +1)
            case events.Replied():
                node.update(now, tokens=node.status.latest.tokens + event.prompt_tokens + event.completion_tokens)
                if event.purpose != "method":  # Its cell stands for it.
                    return
            case events.CellStarted():
                node.cells.append(position)
                node.update(now, state="running")
            case events.CellFinished():
                node.update(now, state="thinking")
            case events.CallFinished():
                by_skill = bool(node.cells) and self.cell(node.cells[-1]).origin == "skill"
                answered: State = "unsure" if self.doubt_about(event) else "skill" if by_skill else "answered"
                node.update(now, state="failed" if event.error is not None else answered)
                if node.parent:
                    node.parent.count_child(now, -1)
        node.entries.append(position)
        if self.active_repl.latest != node.path:
            self.active_repl.set(now, node.path)

    # Finding events.

    @property
    def now(self) -> int:
        return len(self.history)

    def every(self, kind: type[E], since: int = 0) -> list[E]:
        positions = self._by_kind[kind]
        return [cast(E, self.history[position]) for position in positions[bisect_left(positions, since) :]]

    def last(self, kind: type[E], moment: int) -> E | None:
        """As the run stood at that moment."""
        positions = self._by_kind[kind]
        count = bisect_left(positions, moment)
        return cast(E, self.history[positions[count - 1]]) if count else None

    def find(self, kind: type[E], *key: Hashable) -> E | None:
        position = self._by_key[kind].get(key)
        return None if position is None else cast(E, self.history[position])

    def position(self, event: events.Recorded) -> int:
        """Of an event that has a key."""
        return self._by_key[type(event)][key_of(event)]

    def twin(self, event: E) -> E | None:
        key = key_of(event)
        return None if key is None else self.find(type(event), *key)

    def cell(self, position: int) -> events.CellStarted:
        cell = self.history[position]
        assert isinstance(cell, events.CellStarted)
        return cell

    def replies_for(self, cell: events.CellStarted) -> list[events.Replied]:
        """A reply that answers several calls is recorded under only one of them, so the others search for it."""
        if own := self.replies.get((cell.repl, cell.step)):
            return own
        if cell.origin == "direct" and (call := self.find(events.CallStarted, cell.repl, cell.call)):
            for event in reversed(self.history[: self.position(cell)]):
                if isinstance(event, events.Replied) and event.contract == call.contract and call.data in event.data:
                    return [event]
        return []

    # Calls, in the shape that prompts and the pool have.

    def calls(self, repl: str | None = None) -> list[Call]:
        """Of one REPL or of all, in the order in which they began. Those of a `Batched` have no REPL."""
        return [self.call(started) for started in self.every(events.CallStarted) if repl in (None, started.repl)]

    def cells(self, repl: str) -> list[Cell]:
        return [cell for call in self.calls(repl) for cell in call.cells]

    def call(self, started: events.CallStarted) -> Call:
        call = Call(
            repl=started.repl,
            description=started.description,
            arguments=started.arguments,
            returns=started.returns,
            observation=started.observation,
        )
        entries = self.nodes[started.repl].entries
        for index in range(bisect_left(entries, self.position(started)) + 1, len(entries)):
            match event := self.history[entries[index]]:
                case events.CellStarted():
                    call.cells.append(Cell(code=event.code, prose=event.prose, origin=event.origin, step=event.step))
                case events.Acted():
                    call.cells[-1].actions.append(event.action)
                case events.CellFinished():
                    call.cells[-1].output, call.cells[-1].error = event.output, event.error
                case events.Remarked():
                    call.description += f"\n{ADDED}{event.text}"
                case events.CallFinished():
                    call.answer, call.error = event.answer, event.error
                case events.CallStarted():
                    break
        return call

    # The run as a whole.

    @property
    def header(self) -> events.RunStarted:
        header = self.last(events.RunStarted, self.now)
        assert header
        return header

    @property
    def own_events(self) -> list[events.Recorded]:
        """Without those of the runs that it continues."""
        run = self.header.run
        starts = (n for n, each in enumerate(self.history) if getattr(each, "run", None) == run)
        return self.history[max(starts) + 1 :]

    @property
    def unanswered(self) -> list[events.Recorded]:
        """All that happened since `main` last answered."""
        answers = [each for each in self.every(events.CallFinished) if each.repl == MAIN and each.error is None]
        return self.history[self.position(answers[-1]) + 1 if answers else 0 :]

    @property
    def latest(self) -> events.RunStarted | events.RunResumed:
        """The model and settings of the last invocation."""
        return self.invocation.latest or self.header

    @property
    def is_over(self) -> bool:
        """Whether `main` has answered or failed, so that there is nothing to resume."""
        if not self.tasks:
            return False
        return self.find(events.CallFinished, MAIN, max(len(self.tasks), self.header.call)) is not None

    def doubt_about(self, ending: events.CallFinished) -> str | None:
        """Why that answer is unsure, if it is."""
        started = self.find(events.CallStarted, MAIN, ending.call) if ending.repl == MAIN else None
        cells = self.call(started).cells if started else []
        last = self.find(events.CellFinished, MAIN, cells[-1].step) if cells else None
        return last.unsure if last else None

    @property
    def tools(self) -> list[str]:
        """Those that it began with, and those that a later invocation brought and used."""
        return list(dict.fromkeys([*self.header.tools, *(use.tool for use in self.every(events.ToolStarted))]))

    @property
    def constructors(self) -> dict[str, Any]:
        later = {name: each for event in self.every(events.RunResumed) for name, each in event.constructors.items()}
        return self.header.constructors | later

    @property
    def final_result(self) -> Result | None:
        """Of a run that is over, with the counters of an invocation that has nothing to do."""
        ending = [event for event in self.history[-4:] if key_of(event) or isinstance(event, events.RunFinished)]
        match ending[-2:]:
            case [events.CallFinished(repl=repl), events.RunFinished(result=result)] if repl == MAIN and self.is_over:
                return replace(result, **Usage().for_result(), models={}, seconds=0.0)
        return None


def call_in(batch: events.Batched, shown: events.ShownCall) -> Call:
    """As if a REPL had given its answer."""
    family = batch.batch if batch.is_single else f"{batch.batch}.{batch.start + shown.index}"
    return Call(
        repl=f"{family}/{batch.name}",
        description=batch.description,
        arguments=shown.arguments,
        returns=batch.returns,
        cells=[Cell(code=f"answer({shown.answer!r})", origin=shown.origin)],
        answer=shown.answer,
    )


def _repl_of(event: events.Recorded) -> str:
    """The REPL in which the event shows; empty if it is about the whole run."""
    match event:
        case events.Interjected():
            return event.into
        case events.Recovered() | events.Remarked():
            return MAIN
    return getattr(event, "repl", "")


def _description(call: events.CallStarted | events.Batched) -> Description:
    return Description(call.description, call.returns, tasks=call.tasks)
