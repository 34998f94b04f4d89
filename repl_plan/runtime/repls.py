"""The host's picture of the tree, kept up from new events or from a record's. The variables are in the kernel."""

import asyncio
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypedDict

from repl_plan.chat import Image
from repl_plan.events import CallFinished, CallStarted, CellFinished, CellStarted, Origin, Remarked
from repl_plan.kernel.protocol import MAIN, Answered
from repl_plan.prompt.history import ADDED, Call, Cell, Description

CALLS_REMEMBERED = 6

_SERVED_BY = {
    "memory": "memory",
    "recalled": "memory",
    "shared": "memory",
    "skill": "skill",
    "classifier": "classifier",
}


def server_of(origin: Origin) -> str:
    return _SERVED_BY.get(origin, "model")


def declaration(name: str, docstring: str, returns: str | None) -> tuple[str, ...]:
    return "def", name, docstring, returns or ""


def latest_tasks(earlier: Sequence[str], present: str) -> list[str]:
    """One that was given again counts once."""
    return [*(task for task in earlier if task != present), present][-CALLS_REMEMBERED:]


@dataclass
class Family:
    """The children that a name reaches: those of one REPL, or of one item of `parallel`."""

    path: str
    in_parallel: bool = False
    children: dict[str, "Repl"] = field(default_factory=dict)
    batches: int = 0

    def descendants(self) -> Iterator["Repl"]:
        """Those that can be called again, which the items of a `parallel` cannot."""
        for child in self.children.values():
            yield child
            yield from child.family.descendants()


@dataclass
class Repl:
    family: Family
    depth: int = 0
    caller: str | None = None
    calls: int = 0
    steps: int = 0
    earlier_calls: deque[Call] = field(default_factory=deque)
    suspended: str | None = None
    """The fiber that waits, after an `answer`, for the next call."""

    @property
    def path(self) -> str:
        return self.family.path

    def remember(self, call: Call) -> None:
        self.earlier_calls.append(call)
        # Old calls leave in bulk, so that most prompts extend the last one and a prefix cache hits.
        if len(self.earlier_calls) > CALLS_REMEMBERED:
            for _ in range(CALLS_REMEMBERED // 2 + 1):
                self.earlier_calls.popleft()


class Place(TypedDict):
    repl: str
    call: int
    step: int


@dataclass(kw_only=True)
class OpenCall(Call):
    """A call that has not answered yet."""

    owner: Repl
    number: int
    ticket: int
    digest: str | None = None
    """Of its arguments."""
    contract: str | None = None
    tasks: tuple[str, ...] = ()
    """The user's that a function sees."""
    parameters: tuple[str, ...] = ()
    key: str | None = None
    data: str | None = None
    has_files: bool = False
    is_declared: bool = False
    is_plain: bool = True
    """The preview shows all of its arguments."""
    has_hidden_arguments: bool = False
    """Its latest prompt had no room for all of them."""
    is_escalated: bool = False
    """The children's model could not finish it."""
    images: list[Image | None] | None = None
    """Among its arguments, once the kernel has been asked."""
    tables: dict[str, str] | None = None
    """A preview of each input that a small model may query, once the kernel has been asked."""
    figures: Sequence[str] = ()
    """Of its latest cell."""
    was_sent_back: bool = False
    unsure: str | None = None
    """Why the answer of its latest cell is in doubt."""
    standing_cell: str | None = None
    """Code that gives a doubted answer again, until the next request takes it."""
    is_in_cell: bool = False
    is_asked_afresh: bool = False
    """It goes to the model, past any skill, remembered answer or paid reply."""
    hint: str = ""
    """Advice for the model."""
    plan: str | None = None
    turns: int = 0
    """Model replies in this invocation."""
    interjections: Counter[int] = field(default_factory=Counter)
    """How often a person ran code elsewhere before each of its steps."""
    remarks: int = 0
    """How often the user added to its task."""
    first_variables: dict[str, str] | None = None
    """In a chat, a preview of each variable at its first request."""

    @property
    def in_parallel(self) -> bool:
        return self.owner.family.in_parallel

    @property
    def place(self) -> Place:
        """The key of the events of its latest cell."""
        return Place(repl=self.repl, call=self.number, step=self.owner.steps)

    def doubt(self, answered: Answered) -> None:
        """The runtime sends this answer back of its own accord, so the model may stand by it."""
        is_whole = self.is_main or answered.exact
        self.standing_cell = f"answer({answered.value!r})" if is_whole else self.cells[-1].code

    @property
    def next_step(self) -> int:
        return self.owner.steps + 1


@dataclass
class Repls:
    """All of a session's, from one task to the next."""

    main: Repl = field(default_factory=lambda: Repl(Family(MAIN)))
    open_calls: dict[str, OpenCall] = field(default_factory=dict)
    """By path, each after its caller."""
    earlier_tasks: list[str] = field(default_factory=list)
    chat_turns: list[Call] = field(default_factory=list)
    """In a chat, every call of `main` that is over."""
    count: int = 1
    skill_calls: int = 0
    """In the latest task."""
    served_by: Counter[str] = field(default_factory=Counter)
    inputs: dict[str, str] = field(default_factory=dict)
    """A preview of each."""
    new_inputs: dict[str, str] = field(default_factory=dict)
    """Those that came with the latest task."""
    _told_inputs: dict[str, str] = field(default_factory=dict)
    has_effects: bool = False
    """Whether the session has changed anything outside the kernel."""
    unsure: str | None = None
    """Why the latest answer of `main` is in doubt."""
    doubts: dict[str, str] = field(default_factory=dict)
    """The same for earlier tasks, by the answer's `repr`."""
    note: str = ""
    """For the model, with its next task."""
    descriptions: dict[tuple[str, ...], Description] = field(default_factory=dict)
    """For this task: by lineage, or for a declared function by `declaration`."""
    earlier_descriptions: dict[tuple[str, ...], tuple[Description, str]] = field(default_factory=dict)
    """With the task that each was for."""
    describing: dict[tuple[str, ...], asyncio.Lock] = field(default_factory=dict)

    @property
    def lasting(self) -> list[Repl]:
        return [self.main, *self.main.family.descendants()]

    @property
    def is_in_cell(self) -> bool:
        return MAIN in self.open_calls and self.open_calls[MAIN].is_in_cell

    @property
    def tasks(self) -> list[str]:
        """The user's latest, the present one last."""
        if (call := self.open_calls.get(MAIN)) is None:
            return self.earlier_tasks
        return latest_tasks(self.earlier_tasks, call.description)

    def child(self, caller: OpenCall, family: Family, name: str) -> Repl:
        if name not in family.children:
            own_family = Family(f"{family.path}/{name}", family.in_parallel)
            family.children[name] = Repl(own_family, caller.owner.depth + 1, caller.repl)
            self.count += 1
        return family.children[name]

    def begin_task(self, *, is_chat: bool) -> str:
        """Returns what `main` is shown as its arguments. A chat lists the older inputs among the variables."""
        self.new_inputs = {name: each for name, each in self.inputs.items() if self._told_inputs.get(name) != each}
        self._told_inputs = dict(self.inputs)
        shown = self.new_inputs if is_chat else self.inputs
        lines = [*(f"{name} = {preview}" for name, preview in shown.items()), *filter(None, [self.note])]
        self.earlier_descriptions |= {
            names: (each.in_tasks(self.tasks), (each.tasks or self.tasks)[-1])
            for names, each in self.descriptions.items()
        }
        self.descriptions, self.note, self.skill_calls, self.served_by = {}, "", 0, Counter()
        return "\n".join(lines)

    def open_call(self, repl: Repl, started: CallStarted, ticket: int) -> OpenCall:
        repl.calls = started.call
        if started.returns:  # A function has no memory.
            repl.earlier_calls.clear()
            repl.suspended = None
        self.open_calls[repl.path] = OpenCall(
            repl=repl.path,
            owner=repl,
            number=started.call,
            ticket=ticket,
            description=started.description,
            arguments=started.arguments,
            returns=started.returns,
            observation=started.observation,
            digest=started.digest,
            contract=started.contract,
            key=started.key,
            data=started.data,
            has_files=bool(started.files),
        )
        return self.open_calls[repl.path]

    def add_remark(self, remark: Remarked) -> None:
        """It becomes part of the task, so children see it too, and `main` gets fresh turns."""
        main = self.open_calls[MAIN]
        main.description += f"\n{ADDED}{remark.text}"
        main.remarks, main.turns = remark.number, 0
        self.descriptions = {names: each for names, each in self.descriptions.items() if not each.tasks}
        if main.cells:
            self.tell_main(ADDED + remark.text)

    def begin_cell(self, started: CellStarted) -> Cell:
        call = self.open_calls[started.repl]
        call.owner.steps, call.is_in_cell = started.step, True
        call.cells.append(Cell(code=started.code, prose=started.prose, origin=started.origin, step=started.step))
        return call.cells[-1]

    def finish_cell(self, finished: CellFinished) -> None:
        call = self.open_calls[finished.repl]
        call.cells[-1].output, call.cells[-1].error = finished.output, finished.error
        call.is_in_cell, call.figures = False, finished.figures
        if call.is_main:  # A crash cancels the other items of a `parallel`, and they never close.
            self.open_calls, self.unsure = {MAIN: call}, finished.unsure

    def close_call(self, finished: CallFinished, *, is_chat: bool) -> None:
        call = self.open_calls[finished.repl]
        call.answer, call.error = finished.answer, finished.error
        if call.error is None and call.cells[-1].origin == "skill":
            self.skill_calls += 1
        if call.error is None and call.returns:
            self.count_served(call.cells[-1].origin)
        if not call.returns:
            call.owner.remember(call)
        if call.is_main:
            if self.unsure:
                self.doubts[repr(call.answer)] = self.unsure
            if not call.is_command:
                self.earlier_tasks = self.tasks
            if is_chat:
                self.chat_turns.append(call)
        del self.open_calls[call.repl]

    def count_served(self, origin: Origin, calls: int = 1) -> None:
        self.served_by[server_of(origin)] += calls

    def tell_main(self, note: str) -> None:
        """Where its next prompt will end."""
        if (call := self.open_calls.get(MAIN)) is None:
            self.note = note
        elif call.cells:
            call.cells[-1].output = f"{call.cells[-1].output.rstrip()}\n{note}".lstrip()
        else:
            call.arguments = f"{call.arguments}\n{note}".lstrip()

    def forget_children(self) -> None:
        """The kernel was lost, so no history may speak of their variables any more."""
        for child in self.main.family.descendants():
            child.earlier_calls.clear()
            child.suspended = None
