"""What to run."""

import keyword
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from repl_plan.errors import UsageError
from repl_plan.events import Listener
from repl_plan.runtime.episode import TextEnv
from repl_plan.runtime.sources import Gate
from repl_plan.settings import EnvSpec, Settings


@dataclass(frozen=True, kw_only=True)
class Job:
    task: str | None = None
    """None lets the environment set it."""
    model: object = None
    inputs: Mapping[str, Any] = field(default_factory=dict)
    env: EnvSpec | TextEnv | None = None
    settings: Settings = field(default_factory=Settings)

    listeners: Sequence[Listener] = ()
    gate: Gate | None = None
    stream: bool = False

    def __post_init__(self) -> None:
        if not (self.task or "").strip() and self.env is None:
            raise UsageError("the task is empty: say what to do, or give an environment")
        for name in self.inputs:
            if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
                raise UsageError(f"an input becomes a variable, so {name!r} cannot be its name")
