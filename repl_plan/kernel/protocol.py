"""The wire format: the host sends one command, and the kernel replies with where it stopped.

A *fiber* is a greenlet that runs one cell, or one item of `parallel`.
A *ticket* stands for live objects that stay in the kernel: a call's arguments and answer, or a batch.
"""

import json
from dataclasses import dataclass
from typing import Any, Literal, get_args

MAIN = "main"
PRIMITIVES = ("get_args", "answer", "fail", "act", "get_obs", "parallel")
BOUNDS_FILE = "bounds.json"
MAX_OUTPUT = 8_000
"""The most characters of output that a cell keeps."""


@dataclass
class Setup:
    """The first command. The pickled inputs travel beside it, as the message's buffer."""

    observation: str | None
    tools: list[str]
    paper: bool
    seed: int


@dataclass
class RunCell:
    fiber: str
    repl: str
    ticket: int
    code: str
    step: int


@dataclass
class RunItem:
    fiber: str
    ticket: int
    index: int


@dataclass
class Resume:
    """Give a stopped fiber what it asked for. After an answer, `value` is the next call's ticket."""

    fiber: str
    value: Any = None


@dataclass
class Throw:
    fiber: str
    error: Literal["SubtaskError", "ToolError", "NameError", "RuntimeError", "KeyboardInterrupt"]
    message: str = ""


@dataclass
class Flush:
    """The last command: write out the files that cells left open."""


Command = Setup | RunCell | RunItem | Resume | Throw | Flush


@dataclass
class Ready:
    inputs: dict[str, str]
    """A short preview of each."""


@dataclass
class Finished:
    error: str | None = None


@dataclass
class Answered:
    value: Any
    """JSON: whole for `main`, bounded for a child."""
    suspended: bool = False


@dataclass
class Failed:
    reason: str


@dataclass
class NeedsChild:
    name: str
    ticket: int
    preview: str
    arguments: Any
    """What `get_args()` gives, as bounded JSON."""


@dataclass
class NeedsAction:
    action: str


@dataclass
class NeedsTool:
    name: str
    args: list[Any]
    kwargs: dict[str, Any]


@dataclass
class NeedsParallel:
    ticket: int
    count: int


@dataclass
class NeedsMark:
    """The cell is about to write a file, start a process or open a connection: journal that first."""

    what: str


@dataclass
class NeedsFigure:
    png: str
    """In base64."""


Ending = Finished | Answered | Failed
Effect = NeedsChild | NeedsAction | NeedsTool | NeedsParallel | NeedsMark | NeedsFigure
Stop = Ready | Ending | Effect

MAIN_TICKET = 0

_TYPES = {kind.__name__: kind for kind in get_args(Command | Stop)}


def encode(message: Command | Stop) -> str:
    return json.dumps([type(message).__name__, vars(message)])


def decode(text: str) -> Any:
    kind, fields = json.loads(text)
    return _TYPES[kind](**fields)
