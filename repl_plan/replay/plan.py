"""Which of a record's cells run again, and where a checkpoint stands in for them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from repl_plan import events
from repl_plan.journal.files import RunFiles
from repl_plan.journal.run_tree import RunTree
from repl_plan.kernel.protocol import MAIN
from repl_plan.runtime.checkpoints import PYTHON


@dataclass(frozen=True)
class Skip:
    """A stretch of the history that is taken as read. The checkpoint, if there is one, is loaded after it."""

    start: int
    end: int
    checkpoint: events.Checkpointed | None = None
    files: tuple[bytes, ...] = ()


@dataclass(frozen=True)
class Plan:
    skips: tuple[Skip, ...] = ()
    left_from: int | None = None
    """The first step of `main` whose work may be missing from the variables. None if they come back whole."""
    warnings: tuple[str, ...] = ()


def plan_replay(past: RunTree, files: RunFiles) -> Plan:
    """Every cell runs, except those that the run itself left as they stood."""
    skips: list[Skip] = []
    left_from = None
    for position, event in enumerate(past.history):
        if isinstance(event, events.Recovered):
            start, left_from = _start_of_step(past, event.step, position), event.step
            while skips and skips[-1].end > start:
                start = min(start, skips.pop().start)
            skips.append(Skip(start, len(past.history)))
        elif isinstance(event, events.Checkpointed) and left_from is not None:
            skips[-1], left_from = replace(_read(position, event, files), start=skips[-1].start), None
    return Plan(tuple(skips), left_from)


def plan_going_on(past: RunTree, files: RunFiles, flawed: Collection[int] = (), changed: int | None = None) -> Plan:
    """No effect is repeated, and cells run again only on variables that are whole.

    `flawed` are the ends of checkpoints that did not load whole; `changed` is a step of `main` that must not run.
    """
    end = len(past.history)
    obstacles = list(_obstacles(past))
    if changed:
        obstacles.append((_start_of_step(past, changed, end), end))
    last_obstacle = max((position for _, position in obstacles), default=0)
    warnings: list[str] = []
    base = None
    for skip in _readable_checkpoints(past, files, warnings):
        if skip.end > last_obstacle and _is_whole(skip, flawed):
            return Plan((skip,), None, tuple(warnings))
        base = base or skip
        if skip.end <= last_obstacle:
            break
    if not obstacles:
        return Plan((), None, tuple(warnings))
    if base and base.checkpoint and not _is_whole(base, flawed):
        left_from = base.checkpoint.step + (base.checkpoint.moment == "after")
        return Plan((replace(base, end=end),), left_from, tuple(warnings))
    begin = base.end if base else 1
    stop = max(begin, min(start for start, position in obstacles if position >= begin))
    steps = sum(isinstance(event, events.CellStarted) and event.repl == MAIN for event in past.history[:stop])
    return Plan((*filter(None, [base]), Skip(stop, end)), steps + 1, tuple(warnings))


def _obstacles(past: RunTree) -> Iterator[tuple[int, int]]:
    """What must not happen twice: the position of its cell of `main`, and its own."""
    cell = 0
    for position, event in enumerate(past.history):
        match event:
            case events.CellStarted(repl=repl) if repl == MAIN:
                cell = position
            case events.Marked():
                yield cell, position
            case events.ToolStarted() if not past.find(events.ToolFinished, event.key):
                yield cell, position
            case events.Recovered():
                yield _start_of_step(past, event.step, position), position


def _start_of_step(past: RunTree, step: int, latest: int) -> int:
    cell = past.find(events.CellStarted, MAIN, step)
    return min(past.position(cell), latest) if cell else latest


def _readable_checkpoints(past: RunTree, files: RunFiles, warnings: list[str]) -> Iterator[Skip]:
    """The newest first."""
    for position in reversed(range(len(past.history))):
        if isinstance(event := past.history[position], events.Checkpointed):
            skip = _read(position, event, files)
            if not all(skip.files) or event.python != PYTHON:
                problem = "is damaged" if event.python == PYTHON else f"is for another Python, {event.python}"
                warnings.append(f"the checkpoint of cell {MAIN}:{event.step} {problem}")
            if skip.files[0]:
                yield skip


def _read(position: int, checkpoint: events.Checkpointed, files: RunFiles) -> Skip:
    contents = map(files.read_checkpoint_file, checkpoint.files) if checkpoint.python == PYTHON else [b""]
    return Skip(1, position + 1, checkpoint, tuple(contents))


def _is_whole(skip: Skip, flawed: Collection[int]) -> bool:
    saved = skip.checkpoint
    return bool(saved and saved.moment == "after" and not saved.unsaved and all(skip.files)) and skip.end not in flawed
