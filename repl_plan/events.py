"""Everything that anyone outside the runtime learns about a run.

Events are keyed by REPL path, call and step, never by their order: parallel children interleave.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from repl_plan.chat import Message, Purpose
from repl_plan.result import Result
from repl_plan.settings import EnvSpec

__all__ = [
    "Acted",
    "Batched",
    "CallFinished",
    "CallStarted",
    "CellFinished",
    "CellStarted",
    "Checkpointed",
    "Classified",
    "Event",
    "Interjected",
    "Marked",
    "Notice",
    "Progressed",
    "Recovered",
    "Remarked",
    "Replied",
    "RunFinished",
    "RunResumed",
    "RunStarted",
    "Streamed",
    "ToolFinished",
    "ToolStarted",
]

FORMAT_VERSION = 3

Origin = Literal[
    "model", "skill", "person", "method", "recalled", "continued", "memory", "classifier", "direct", "shared", "message"
]
"""Who wrote a cell. A `recalled` cell was paid for earlier; a `continued` one is the rest of a suspended cell.
A `message` answers with what the model said in a chat, in a reply that had no code."""
VALUE_ORIGINS = ("memory", "classifier", "direct", "shared")
"""Such a cell only hands a function's answer to the kernel. A `direct` answer is a model's, given with no code.
A `shared` one is the direct answer to an equal call, which this call waited for."""

EFFECT_WORDS = {
    "write": "wrote ",
    "process": "started a process",
    "connection": "opened a connection to ",
    "action": "acted in a live environment",
    "more": "had more than 1,000 effects",
}

Moment = Literal["after", "effect", "stop"]


@dataclass(kw_only=True)
class Action:
    """One step of the environment."""

    number: int
    """Counts the episode's actions from 1."""
    action: str
    observation: str
    reward: float = 0.0
    terminated: bool = False
    truncated: bool = False
    success: bool = False


@dataclass(frozen=True, kw_only=True)
class _Timed:
    at: float = field(default_factory=lambda: round(time.time(), 3), compare=False, repr=False)
    """Seconds since 1970. An event is the same event whenever it happens, so comparisons leave this out."""


class _Dated:
    """The start of an invocation, which has its time as text."""

    time: str

    @property
    def at(self) -> float:
        return datetime.fromisoformat(self.time).timestamp()


@dataclass(frozen=True, kw_only=True)
class RunStarted(_Dated):
    version: int = FORMAT_VERSION
    run: str
    time: str
    task: str
    domain: str
    model: str | None
    settings: dict[str, Any]
    seed: int
    """For the environment, `random` and `PYTHONHASHSEED`."""
    folder: str
    """The working folder."""
    input_names: tuple[str, ...]
    inputs: dict[str, str] | None
    """The inputs if all are short texts, for the pool. In full they lie beside the journal."""
    tools: tuple[str, ...] = ()
    env: EnvSpec | None = None
    """How to make the environment again."""
    observation: str | None = None
    max_actions: int | None = None
    """The first invocation's limit, which may be the environment's own."""
    kind: str | None = None
    """The type of task, if the environment names one. It is for reports, never for prompts."""
    judged: bool = True
    """False if there is an environment, and it gives no verdict."""
    procedure: dict[str, Any] | None = None
    """The method that writes the cells, with its settings."""
    parent: str | None = None
    """The run that this one forks or continues."""
    parent_bytes: int | None = None
    """If this journal holds only what is new: how much of the parent's comes before it."""
    call: int = 1
    """Which of its session's tasks this is, and so which call of `main`."""
    requires: tuple[str, ...] = ()
    """Whether it had a `check` or an `output_type`, which a journal cannot hold."""
    constructors: dict[str, Any] = field(default_factory=dict)
    """The classes that the tools take, each with its fields or members, so that cells replay without the tools."""
    input_paths: tuple[str, ...] = ()
    """The files and folders among its session's inputs, which cells may read."""
    input_files: tuple[str, ...] = ()
    """The files that were named as its session's inputs."""
    profiles: dict[str, Any] = field(default_factory=dict)
    """What each of its session's inputs of `Path`s looked like, since those may change."""
    recipe: dict[str, Any] | None = None
    """The recipe that gives the cell of `main`."""
    is_served: bool = False
    """A caller of `repl-plan serve` gave the task."""
    is_shared: bool = False
    """It holds a program's calls of a function. Each call or `map` ends with a `RunFinished` of its own."""


@dataclass(frozen=True, kw_only=True)
class RunResumed(_Dated):
    """What follows is the work of a later invocation."""

    time: str
    model: str | None
    settings: dict[str, Any]
    run: str | None = None
    """Where a session's journals are read as one: the run whose own events begin here."""
    constructors: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class CallStarted(_Timed):
    repl: str
    call: int
    caller: str | None
    description: str
    arguments: str
    values: Any
    """What `get_args()` gives in a child, as bounded JSON."""
    observation: str | None
    digest: str | None = None
    """Of a child's whole arguments, unless one of them has no value to compare, as a connection has not."""
    files: dict[str, str] = field(default_factory=dict)
    """A digest of each file that the arguments name."""
    returns: str | None = None
    """The type of a function's answers. Any other child has none."""
    contract: str | None = None
    """A digest of a function's name, description, type and task. What is learned about it holds only for that."""
    data: str | None = None
    """A function's whole arguments as JSON, if they are short and plain."""
    key: str | None = None
    """Equal for the calls of a function that ask the same."""
    tasks: tuple[str, ...] = ()
    """The user's that a function sees, if it is kept from an earlier task."""


@dataclass(frozen=True, kw_only=True)
class ShownCall:
    """A call that had no REPL, in full."""

    index: int
    arguments: str
    values: Any
    """These two are as in `CallStarted`."""
    digest: str
    """Of its arguments, whatever their names."""
    answer: Any
    origin: Origin


@dataclass(frozen=True, kw_only=True)
class Batched(_Timed):
    """Calls of a function got their answers, with no REPL: those of a `parallel`, or a single one."""

    repl: str
    call: int
    step: int
    batch: str
    """How the paths of its items begin. For a single call, how that of its REPL would."""
    start: int
    """The index of its first item. For a single call, how many came before it in its cell or its item."""
    is_single: bool
    name: str
    description: str
    returns: str
    tasks: tuple[str, ...]
    contract: str
    digest: str
    """Of all its arguments."""
    left: list[int]
    """The items, counted from `start`, that go on to REPLs of their own."""
    values: list[Any]
    """Of the others, in order."""
    origins: dict[Origin, int]
    shown: list[ShownCall]
    """Those among a `parallel`'s first hundred, and a few later ones whose direct answers are new."""
    keys: list[str]
    """For each of `values`, where a paid answer serves only one call, as under a temperature."""

    @property
    def size(self) -> int:
        return len(self.left) + len(self.values)

    @property
    def answered(self) -> list[int]:
        """The items that `values` are for."""
        left = set(self.left)
        return [index for index in range(self.size) if index not in left]


@dataclass(frozen=True, kw_only=True)
class Replied(_Timed):
    """One paid reply. A description belongs to the cell of the caller that needed it."""

    repl: str
    call: int
    step: int
    purpose: Purpose
    subject: str
    """The name of the REPL that the cell or the description is for; for a method, its step."""
    prompt: tuple[Message, ...]
    demonstrations: tuple[str, ...]
    text: str
    cut_off: bool
    prompt_tokens: int
    completion_tokens: int
    estimated: bool
    model: str | None = None
    seconds: float | None = None
    images: int = 0
    """How many the prompt had."""
    stop_reason: str | None = None
    cached_tokens: int = 0
    reasoning_tokens: int = 0
    server: str | None = None
    """The model's host and port."""
    contract: str | None = None
    """For the purpose `answer`: the function's, with the arguments of each call as JSON and the value read for each."""
    data: tuple[str, ...] = ()
    values: tuple[Any, ...] = ()
    cost: float | None = None
    """Keep it last: `runs` adds these up without parsing the lines."""


@dataclass(frozen=True, kw_only=True)
class CellStarted(_Timed):
    repl: str
    call: int
    step: int
    code: str
    origin: Origin
    refusal: str | None = None
    """Why the cell was not run, if it was not."""
    prose: str = ""
    """What the model said beside the code."""
    output_limit: int = 8_000
    """The most characters of output that it keeps."""


@dataclass(frozen=True, kw_only=True)
class Interjected(_Timed):
    """Before the cell at this step, a person ran code in another REPL."""

    repl: str
    step: int
    number: int
    into: str
    code: str
    output: str


@dataclass(frozen=True, kw_only=True)
class Remarked(_Timed):
    """Before the cell of `main` at this step, the user added something to the task."""

    call: int
    step: int
    number: int
    """Counts from 1 in each call."""
    text: str


@dataclass(frozen=True, kw_only=True)
class Marked(_Timed):
    """The cell is about to change the world outside the kernel, so it must not run again unasked."""

    repl: str
    call: int
    step: int
    kind: Literal["write", "process", "connection", "action", "more"]
    """An `action` is one in a live environment. `more` stands for a cell's effects past the first thousand."""
    target: str = ""
    """A file's name as the cell gave it, or an address."""
    what: str = field(init=False)
    """The same in words, which follow "it"."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "what", EFFECT_WORDS[self.kind] + self.target)


@dataclass(frozen=True, kw_only=True)
class ToolStarted(_Timed):
    repl: str
    call: int
    step: int
    key: str
    """Names this tool call within the run, whatever ran beside it."""
    tool: str
    args: list[Any]
    kwargs: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class ToolFinished(_Timed):
    repl: str
    key: str
    result: Any
    error: str | None


@dataclass(frozen=True, kw_only=True)
class Acted(_Timed):
    repl: str
    call: int
    step: int
    action: Action


@dataclass(frozen=True, kw_only=True)
class CellFinished(_Timed):
    repl: str
    call: int
    step: int
    output: str
    error: str | None
    figures: tuple[str, ...] = ()
    """PNG images, in base64."""
    rejection: str | None = None
    """Why the answer that the cell gave was sent back, if it was."""
    unsure: str | None = None
    """Why that answer is in doubt, if a second route did not bear it out."""
    warnings: tuple[str, ...] = ()
    """Those that its code gave, such as what `match` may have missed."""


@dataclass(frozen=True, kw_only=True)
class CallFinished(_Timed):
    repl: str
    call: int
    answer: Any
    error: str | None
    exact: bool = False
    """A child's answer is this very JSON, with nothing converted or cut."""
    decimals: tuple[str, ...] = ()
    """The texts in the answer of `main` that were Decimals."""
    has_row_numbers: bool = False
    """In that answer, a table's unnamed index of integers became a column."""


@dataclass(frozen=True, kw_only=True)
class Classified(_Timed):
    """A sample showed that the classifier may serve these calls of a function."""

    name: str
    total: int
    served: int
    agreement: float
    sampled: int
    agreed: int
    answers: dict[str, Any]
    """By the calls' keys."""

    @property
    def claim(self) -> str:
        return (
            f"a classifier answered {self.served:,} of {self.total:,} calls of {self.name}. It agreed with the model "
            f"on {self.agreed:,} of a random {self.sampled:,} like them, so with 95% confidence at least "
            f"{self.agreement * 100:.4g}% of all those answers equal the model's. That is agreement, not truth"
        )


@dataclass(frozen=True, kw_only=True)
class Checkpointed(_Timed):
    """The variables were saved: after this cell of `main`, before its first effect, or where it was stopped."""

    step: int
    moment: Moment
    files: tuple[str, ...]
    """Their digests, which are their names too. The first is the index."""
    unsaved: dict[str, str]
    """Why each variable that is left out is."""
    batches: dict[str, int]
    """How often each REPL had called `parallel`."""
    python: str


@dataclass(frozen=True, kw_only=True)
class Recovered(_Timed):
    """The cells of `main` from this step on were left as they stood. What was open ends, and a checkpoint follows."""

    step: int
    note: str
    """What the model is told."""


@dataclass(frozen=True, kw_only=True)
class RunFinished(_Timed):
    result: Result


@dataclass(frozen=True, kw_only=True)
class Streamed:
    """A piece of a reply that is still arriving."""

    repl: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Progressed:
    """How far a `parallel` is. It comes as the batch begins, and as each item ends."""

    repl: str
    batch: str
    """How the paths of its items begin, such as `main/1` for `main/1.7/is_spam`."""
    done: int
    """Those that failed included."""
    failed: int
    total: int
    seconds_left: float | None
    served_by: dict[str, int] = field(default_factory=dict)
    """As in a result, for the calls of functions since the batch began."""


@dataclass(frozen=True, kw_only=True)
class Notice:
    """A line for the user, such as the size of a download."""

    text: str
    is_warning: bool = False
    """It bears on the answer, so the result lists it too."""


Recorded = (
    RunStarted
    | RunResumed
    | RunFinished
    | CallStarted
    | CallFinished
    | Batched
    | CellStarted
    | CellFinished
    | Replied
    | Acted
    | ToolStarted
    | ToolFinished
    | Marked
    | Interjected
    | Classified
    | Remarked
    | Checkpointed
    | Recovered
)
Event = Recorded | Streamed | Progressed | Notice

Listener = Callable[[Event], None]


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")
