"""A run's events, indexed by their keys."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import Any, TypeVar, cast

from repl_plan import events
from repl_plan.kernel.protocol import MAIN
from repl_plan.pool.recording import Recording
from repl_plan.prompt.history import OVERTAKEN, REFUSED, Description, lineage, rejection_in
from repl_plan.prompt.replies import read_description
from repl_plan.result import Result
from repl_plan.runtime.usage import Usage
from repl_plan.settings import Settings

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
            return event.batch, event.start
        case events.Interjected():
            return event.repl, event.step, event.number
        case events.Remarked():
            return event.call, event.number
        case events.Acted():
            return (event.action.number,)
        case events.ToolStarted() | events.ToolFinished():
            return (event.key,)
    return None


class PastRun:
    def __init__(self, history: Iterable[events.Recorded]) -> None:
        self.history = list(history)
        header = self.history[0]
        assert isinstance(header, events.RunStarted)
        self.header = header
        self._positions: dict[object, int] = {
            (type(event), key_of(event)): position for position, event in enumerate(self.history)
        }
        self.tasks: list[str] = []
        """Those that `main` began."""
        self.descriptions: dict[tuple[int, tuple[str, ...]], Description] = {}
        """By the task's number and the lineage."""
        for event in self.history:
            match event:
                case events.CallStarted(repl=repl) if repl == MAIN:
                    self.tasks.append(event.description)
                case events.CallStarted():
                    description = Description(event.description, event.returns, tasks=event.tasks)
                    self.descriptions.setdefault((len(self.tasks), lineage(event.repl)), description)
                case events.Batched():
                    description = Description(event.description, event.returns, tasks=event.tasks)
                    self.descriptions.setdefault((len(self.tasks), (*lineage(event.repl), event.name)), description)
                case events.Replied(purpose="description") if (said := read_description(event.text)).mistake:
                    self.descriptions[len(self.tasks), (*lineage(event.repl), event.subject)] = said

    def every(self, kind: type[E]) -> list[E]:
        return [event for event in self.history if isinstance(event, kind)]

    def find(self, kind: type[E], *key: Hashable) -> E | None:
        position = self._positions.get((kind, key))
        return None if position is None else cast(E, self.history[position])

    def position(self, event: events.Recorded) -> int:
        """Of an event that has a key."""
        return self._positions[type(event), key_of(event)]

    def twin(self, event: E) -> E | None:
        key = key_of(event)
        return None if key is None else self.find(type(event), *key)

    @property
    def own_events(self) -> list[events.Recorded]:
        """Without those of the runs that it continues."""
        starts = (n for n, each in enumerate(self.history) if getattr(each, "run", None) == self.header.run)
        return self.history[max(starts) + 1 :]

    @property
    def unanswered(self) -> list[events.Recorded]:
        """All that happened since `main` last answered."""
        answers = [each for each in self.every(events.CallFinished) if each.repl == MAIN and each.error is None]
        return self.history[self.position(answers[-1]) + 1 if answers else 0 :]

    @property
    def latest(self) -> events.RunStarted | events.RunResumed:
        """The model and settings of the last invocation."""
        return next(reversed(self.every(events.RunResumed)), self.header)

    @property
    def is_over(self) -> bool:
        return self.find(events.CallFinished, MAIN, max(len(self.tasks), self.header.call)) is not None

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


def events_of(recording: Recording) -> Iterator[events.Recorded]:
    """A demonstration as a journal. It keeps no tool results and no marks."""
    settings = Settings(paper=recording.paper, children=recording.children)
    yield events.RunStarted(
        run=recording.id,
        time=events.now(),
        task=recording.task,
        domain=recording.domain,
        model=None,
        settings=settings.without_secrets(),
        seed=recording.seed,
        folder=".",
        input_names=tuple(recording.inputs or ()),
        inputs=recording.inputs,
        observation=recording.observation,
        judged=recording.judged,
    )
    calls: dict[str, int] = {}
    steps: dict[str, int] = {}
    for call in recording.calls:
        repl = call.repl
        number = calls[repl] = calls.get(repl, 0) + 1
        yield events.CallStarted(
            repl=repl,
            call=number,
            caller=None,
            description=call.description,
            arguments=call.arguments,
            values=None,
            returns=call.returns,
            observation=call.observation,
        )
        for cell in call.cells:
            step = steps[repl] = steps.get(repl, 0) + 1
            refusal = cell.error if cell.error in (REFUSED, OVERTAKEN) else None
            yield events.CellStarted(
                repl=repl,
                call=number,
                step=step,
                code=cell.code,
                origin=cell.origin,
                refusal=refusal,
                prose=cell.prose,
            )
            yield from (events.Acted(repl=repl, call=number, step=step, action=action) for action in cell.actions)
            yield events.CellFinished(
                repl=repl,
                call=number,
                step=step,
                output=cell.output,
                error=cell.error,
                rejection=rejection_in(cell.error),
            )
        yield events.CallFinished(repl=repl, call=number, answer=call.answer, error=call.error)
