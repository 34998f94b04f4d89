"""Where a run starts from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from repl_plan.journal.reader import JournalEnd
from repl_plan.journal.writer import JournalWriter
from repl_plan.replay.forking import Change
from repl_plan.replay.rebuild import Rerun


@dataclass(frozen=True)
class New:
    """From nothing, in a journal of its own."""


@dataclass(frozen=True)
class Resume:
    """From where a run stopped, in that run's journal."""

    rerun: Rerun
    journal: JournalWriter


@dataclass(frozen=True)
class Fork:
    """From a cell of a run, in a journal that has a copy of all before that cell."""

    rerun: Rerun
    journal: JournalWriter
    change: Change


@dataclass(frozen=True)
class FollowUp:
    """From the end of a run, with one more task, in a journal of its own."""

    after: JournalEnd
    rerun: Rerun | None
    """None if the kernel is still as that run left it."""


@dataclass(frozen=True)
class Replay:
    """From the start of a record to its end, with no model and no journal."""

    rerun: Rerun
    files: Mapping[str, str] = field(default_factory=dict)
    """A demonstration's. With any, it works in a temporary folder that holds these texts."""


Start = New | Resume | Fork | FollowUp | Replay
