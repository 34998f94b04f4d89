"""Who watches a run, and who steers it."""

from collections.abc import Sequence
from dataclasses import dataclass

from repl_plan.events import Listener
from repl_plan.runtime.control import Control
from repl_plan.runtime.sources import Gate, Source
from repl_plan.tools.ask_user import AskUser


@dataclass(frozen=True, kw_only=True)
class FrontEnd:
    """What the command line, the TUI or a program brings to one run. The default is a run with nobody there."""

    listeners: Sequence[Listener] = ()
    stream: bool = False
    """The listeners also hear each reply while it arrives."""
    gate: Gate | None = None
    """Asks under `--confirm`, in place of the terminal."""
    control: Control | None = None
    """Pauses, typed cells and remarks."""
    ask_user: AskUser | None = None
    teacher: Source | None = None
    """Gives every cell, in place of a model."""
    is_chat: bool = False
    news: str = ""
    """In a chat, what the user has done since the last task."""
