"""Everything that anyone outside the runtime learns about a run.

Events are keyed by REPL path, call and step, never by their order: parallel children interleave.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from repl_plan.chat import Message, Purpose
from repl_plan.history import Action, Origin
from repl_plan.result import Result
from repl_plan.settings import EnvSpec

FORMAT_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class RunStarted:
    version: int = FORMAT_VERSION
    run: str
    time: str
    task: str
    domain: str
    model: str | None
    settings: dict[str, Any]
    seed: int
    """For the environment, `random` and `PYTHONHASHSEED`."""
    inputs: dict[str, str] | None
    """The inputs if all are short texts, for the pool. In full they lie beside the journal."""
    env: EnvSpec | None = None
    """How to make the environment again."""
    observation: str | None = None
    kind: str | None = None
    """The type of task, if the environment names one. It is for reports, never for prompts."""


@dataclass(frozen=True, kw_only=True)
class CallStarted:
    repl: str
    call: int
    caller: str | None
    description: str
    arguments: str
    values: Any
    """What `get_args()` gives in a child, as bounded JSON."""
    observation: str | None


@dataclass(frozen=True, kw_only=True)
class Replied:
    """One paid reply. A description belongs to the cell of the caller that needed it."""

    repl: str
    call: int
    step: int
    purpose: Purpose
    subject: str
    """The name of the REPL that the cell or the description is for."""
    prompt: tuple[Message, ...]
    demonstrations: tuple[str, ...]
    text: str
    cut_off: bool
    prompt_tokens: int
    completion_tokens: int
    estimated: bool


@dataclass(frozen=True, kw_only=True)
class CellStarted:
    repl: str
    call: int
    step: int
    code: str
    origin: Origin


@dataclass(frozen=True, kw_only=True)
class Acted:
    repl: str
    call: int
    step: int
    action: Action


@dataclass(frozen=True, kw_only=True)
class CellFinished:
    repl: str
    call: int
    step: int
    output: str
    error: str | None


@dataclass(frozen=True, kw_only=True)
class CallFinished:
    repl: str
    call: int
    answer: Any
    error: str | None


@dataclass(frozen=True, kw_only=True)
class RunFinished:
    result: Result


@dataclass(frozen=True, kw_only=True)
class Streamed:
    """A piece of a reply that is still arriving."""

    repl: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Notice:
    """A line for the user, such as the size of a download."""

    text: str


Recorded = RunStarted | CallStarted | Replied | CellStarted | Acted | CellFinished | CallFinished | RunFinished
Live = Streamed | Notice
Event = Recorded | Live

Listener = Callable[[Event], None]
