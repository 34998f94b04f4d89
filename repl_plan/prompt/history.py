"""What a REPL did. A prompt shows the model its own past and its demonstrations in this one shape."""

from dataclasses import dataclass, field
from typing import Any

from repl_plan.events import Action, Origin


@dataclass(kw_only=True)
class Cell:
    code: str
    output: str = ""
    error: str | None = None
    origin: Origin = "model"
    step: int = 0
    """Counts from 1, across all the calls of its REPL."""
    actions: list[Action] = field(default_factory=list)


@dataclass(kw_only=True)
class Call:
    repl: str
    """The REPL's path in the tree, such as `main/is_spam`. An item of `parallel` adds `BATCH.INDEX`."""
    description: str
    """For `main`, the task."""
    arguments: str = ""
    """A preview; for `main`, of the inputs."""
    observation: str | None = None
    cells: list[Cell] = field(default_factory=list)
    answer: Any = None
    error: str | None = None

    @property
    def name(self) -> str:
        return name_of(self.repl)

    @property
    def is_main(self) -> bool:
        return "/" not in self.repl

    @property
    def in_parallel(self) -> bool:
        return "." in self.repl


def name_of(repl: str) -> str:
    return repl.rpartition("/")[2]


def lineage(repl: str) -> tuple[str, ...]:
    """The names from `main` down to a REPL. The children of all items of a `parallel` share them."""
    return tuple(part for part in repl.split("/") if not part[0].isdigit())


def caller_name(repl: str) -> str:
    return "".join(lineage(repl)[-2:-1])
