"""Going on after cells that were stopped, or whose variables are lost, and telling the model so."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import dropwhile

from repl_plan import events
from repl_plan._util.text import one_line
from repl_plan.kernel.protocol import MAIN, Failed
from repl_plan.prompt.history import STOPPED
from repl_plan.prompt.rendering import render
from repl_plan.runtime.stops import EpisodeOver
from repl_plan.runtime.toolbox import as_code
from repl_plan.runtime.tree import Tree

_EFFECTS_NAMED = 12


def since_step(history: Sequence[events.Recorded], step: int) -> list[events.Recorded]:
    """The events from that cell of `main` on."""

    def is_earlier(event: events.Recorded) -> bool:
        return not (isinstance(event, events.CellStarted) and (event.repl, event.step) == (MAIN, step))

    return list(dropwhile(is_earlier, history))


def effects_in(history: Sequence[events.Recorded]) -> list[str]:
    """What these events changed outside the kernel, in words that follow "it"."""
    returned = {event.key for event in history if isinstance(event, events.ToolFinished)}
    effects = Counter[str]()
    for event in history:
        match event:
            case events.Marked():
                effects[event.what] = 1
            case events.Acted():
                effects[f"took the action {one_line(event.action.action)!r}"] += 1
            case events.ToolStarted() if event.key in returned:
                effects[f"called {one_line(as_code(event))}"] += 1
            case events.ToolStarted():
                effects[f"was calling {one_line(as_code(event))}, which may or may not have happened"] += 1
    named = [what if times == 1 else f"{what} {times} times" for what, times in effects.items()]
    if (excess := len(named) - _EFFECTS_NAMED) > 1:
        named[_EFFECTS_NAMED // 2 : -_EFFECTS_NAMED // 2] = [f"did {excess:,} more such things"]
    return named


def _answers_in(history: Sequence[events.Recorded]) -> int:
    one_by_one = sum(isinstance(event, events.CallFinished) and event.repl != MAIN for event in history)
    return one_by_one + sum(len(event.values) for event in history if isinstance(event, events.Batched))


async def recover(
    tree: Tree,
    history: Sequence[events.Recorded],
    step: int,
    *,
    moment: events.Moment,
    lost: Mapping[str, str],
    ends_task: bool,
    changed_child: str | None = None,
) -> None:
    """`moment` says how the variables stand to the cell at `step`; "after" is after the cell before it."""
    left = since_step(history, step)
    note = render(
        "recovery",
        cells=tree.repls.main.steps + 1 - step,
        is_stopped=tree.repls.is_in_cell,
        effects=effects_in(left),
        answers=0 if ends_task else _answers_in(left),
        moment=moment,
        lost=lost,
        changed_child=changed_child,
    )
    tree.repls.has_effects = True
    tree.emit(events.Recovered(step=step, note=note))
    for call in reversed(list(tree.repls.open_calls.values())):
        if call.is_in_cell:
            tree.finish_cell(call, STOPPED)
        if not call.is_main:
            tree.close_call(call, Failed(STOPPED))
    tree.repls.tell_main(note)
    await tree.checkpoints.save()
    if tree.episode and tree.episode.is_over:
        raise EpisodeOver
