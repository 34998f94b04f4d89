"""The host's picture of the tree. The variables are in the kernel."""

from collections import deque
from dataclasses import dataclass, field
from typing import TypedDict

from repl_plan.prompt.history import Call

CALLS_REMEMBERED = 6


@dataclass
class Family:
    """The children that a name reaches: those of one REPL, or of one item of `parallel`."""

    path: str
    children: dict[str, "Repl"] = field(default_factory=dict)
    batches: int = 0

    def forget(self) -> None:
        """The kernel was lost, so no history may speak of variables any more."""
        for child in self.children.values():
            child.earlier_calls.clear()
            child.suspended = None
            child.family.forget()


@dataclass
class Repl:
    family: Family
    description: str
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
    hint: str | None = None
    """A person's advice. Even an empty one sends the call to the model, past any skill."""
    plan: str | None = None
    turns: int = 0
    """Model replies in this invocation."""

    @property
    def place(self) -> Place:
        """The key of the events of its latest cell."""
        return Place(repl=self.repl, call=self.number, step=self.owner.steps)

    @property
    def next_step(self) -> int:
        return self.owner.steps + 1
