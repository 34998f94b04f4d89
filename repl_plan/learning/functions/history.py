"""What a run's events say of its functions' answers."""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from repl_plan import events
from repl_plan.chat import Reply
from repl_plan.pool.answers import Answer, Function, Giver, argument_text
from repl_plan.prompt.direct import NEEDS_CODE
from repl_plan.prompt.direct_replies import choices_in, stated_answer
from repl_plan.prompt.subjects import read_answers


@dataclass
class _Call:
    started: events.CallStarted
    last_cell: events.CellStarted | None = None
    has_run_code: bool = False


class AnswerFinder:
    """Fed a run's events in order, it gives each new answer of a function as its call ends."""

    def __init__(self) -> None:
        self.run = ""
        self._is_sampling = False
        self._open: dict[str, _Call] = {}
        self._models: dict[str, str] = {}
        """Which one was last asked, by the key of an open call."""
        self._replies: dict[str, events.Replied] = {}
        """The direct reply that such a call has yet to end with."""

    def in_history(self, history: Iterable[events.Event]) -> Iterator[Answer]:
        return filter(None, map(self.hear, history))

    def hear(self, event: events.Event) -> Answer | None:
        call = self._open.get(getattr(event, "repl", ""))
        match event:
            case events.RunStarted() | events.RunResumed():
                self.run, self._is_sampling = event.run or self.run, bool(event.settings["temperature"])
            case events.CallStarted(key=str()):
                self._open[event.repl] = _Call(event)
            case events.Replied(purpose="answer"):
                self._models |= dict.fromkeys(event.keys, event.model or "")
                self._replies |= dict.fromkeys(() if event.stop_reason else event.keys, event)
            case events.Replied(purpose="cell") if call:
                self._models[call.started.key or ""] = event.model or ""
            case events.CellStarted() if call:
                call.has_run_code |= not (event.origin in events.VALUE_ORIGINS or stated_answer(event.code))
                call.last_cell = event
            case events.CellFinished(error=str()) if call:
                self._replies.pop(call.started.key or "", None)
            case events.CallFinished() if call:
                del self._open[event.repl]
                self._replies.pop(call.started.key or "", None)
                return None if event.error else self._answer(call, event)
        return None

    def unclaimed(self, functions: Mapping[str, Function]) -> Iterator[Answer]:
        """The model's direct answers to calls that were stopped before they could end."""
        for started in () if self._is_sampling else (call.started for call in self._open.values()):
            reply, function = self._replies.get(key := started.key or ""), functions.get(started.contract or "")
            if reply and function:
                choices = choices_in(function.schema or {})
                values = read_answers(Reply(reply.text, reply.cut_off), len(reply.keys), choices, function.description)
                if (value := values.get(reply.keys.index(key), NEEDS_CODE)) != NEEDS_CODE:
                    yield self._given(started, value, "model", reply.model or "")

    def _answer(self, call: _Call, ending: events.CallFinished) -> Answer | None:
        started, cell, key = call.started, call.last_cell, call.started.key
        if not (key and started.contract and cell) or cell.origin in ("memory", "shared", "recalled"):
            return None
        model, stated = self._models.pop(key, ""), stated_answer(cell.code)
        giver: Giver = "code"
        # What code found out may differ another day, and the key has no observation.
        is_lasting = stated and not call.has_run_code and (started.observation is None or cell.origin == "direct")
        if cell.origin == "classifier":
            giver = "classifier"
        elif is_lasting and cell.origin == "person":
            giver = "person"
        elif is_lasting and model and not self._is_sampling:
            giver = "model"
        return self._given(started, stated[0] if stated and not ending.exact else ending.answer, giver, model)

    def _given(self, started: events.CallStarted, value: Any, giver: Giver, model: str) -> Answer:
        assert started.contract and started.key
        return Answer(
            contract=started.contract,
            key=started.key,
            giver=giver,
            model=model if giver == "model" else "",
            argument=started.arguments if started.data is None else argument_text(started.data),
            data=started.data,
            value=value,
            run=self.run,
        )


@dataclass(frozen=True)
class Place:
    """Of a call's answer within a reply."""

    reply: Reply
    index: int
    count: int


class UnusedAnswers:
    """Those that a stopped run had paid for, or the classifier had shown, and that no call got. Each serves once."""

    def __init__(self, history: Iterable[events.Recorded]) -> None:
        self.classified: dict[str, object] = {}
        self._replies: defaultdict[str, deque[Place]] = defaultdict(deque)
        waiting: dict[str, str] = {}
        for event in history:
            match event:
                case events.CallStarted(key=str(key)):
                    waiting[event.repl] = key
                case events.Replied(purpose="answer") if not event.cut_off:
                    for index, key in enumerate(event.keys):
                        self._replies[key].append(Place(Reply(event.text), index, len(event.keys)))
                case events.Classified():
                    self.classified |= event.answers
                case events.CellStarted(origin="direct" | "model") if event.repl in waiting:
                    self.take(waiting[event.repl])

    def take(self, key: str) -> Place | None:
        return self._replies[key].popleft() if self._replies.get(key) else None
