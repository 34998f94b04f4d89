"""Restoring the picture of the REPLs from part of a record. No cell runs; only the environment is driven again."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from repl_plan import events
from repl_plan.kernel.protocol import MAIN, MAIN_TICKET
from repl_plan.prompt.history import Description, lineage
from repl_plan.runtime.repls import Family, Repls, declaration
from repl_plan.runtime.tree import Task, Tree

_NO_TICKET = -1


async def take_as_read(
    tree: Tree,
    history: Iterable[events.Recorded],
    tasks: Mapping[int, Task],
    pass_over: Callable[[events.Recorded], None],
) -> None:
    """`pass_over` is told of each event that does not happen again."""
    repls = tree.repls
    items: dict[str, Family] = {}
    for event in history:
        match event:
            case events.CallStarted(repl=repl) if repl == MAIN:
                await tree.bind(tasks[event.call].inputs)
                arguments = repls.begin_task(is_chat=tree.is_chat)
                repls.open_call(repls.main, replace(event, arguments=arguments), MAIN_TICKET)
            case events.CallStarted():
                _open_child(repls, event, items)
            case events.Batched():
                _know(repls, (*lineage(event.repl), event.name), event)
                for origin, count in event.origins.items():
                    repls.count_served(origin, count)
            case events.CellStarted():
                repls.begin_cell(event)
            case events.Acted() if tree.episode:
                taken = await tree.episode.step(event.action.action)
                repls.open_calls[event.repl].cells[-1].actions.append(taken)
                tree.emit(replace(event, action=taken))  # It has happened again, so it is checked.
                continue
            case events.CellFinished():
                note = repls.open_calls[event.repl].cells[-1].output
                repls.finish_cell(event)
                if note:
                    repls.tell_main(note)
            case events.CallFinished():
                repls.close_call(event, is_chat=tree.is_chat)
            case events.Interjected():
                repls.open_calls[event.repl].interjections[event.step] = event.number
            case events.Remarked():
                if event.number <= repls.open_calls[MAIN].remarks:  # It was heard just before this stretch.
                    continue
                repls.add_remark(event)
            case events.Marked():
                repls.has_effects = True
            case events.Recovered():
                repls.has_effects = True
                repls.tell_main(event.note)
            case events.Checkpointed():
                for each in repls.lasting:
                    each.family.batches = event.batches.get(each.path, 0)
        pass_over(event)


def _open_child(repls: Repls, call: events.CallStarted, items: dict[str, Family]) -> None:
    caller = repls.open_calls[call.caller or MAIN]
    path, _, name = call.repl.rpartition("/")
    family = caller.owner.family
    if path != family.path:
        family.batches = max(family.batches, int(path.removeprefix(f"{family.path}/").partition(".")[0]))
        family = items.setdefault(path, Family(path, in_parallel=True))
    _know(repls, lineage(call.repl), call)
    repls.open_call(repls.child(caller, family, name), call, _NO_TICKET)


def _know(repls: Repls, names: tuple[str, ...], call: events.CallStarted | events.Batched) -> None:
    """The record does not say whether the child was declared, so it is known in both ways."""
    description = Description(call.description, call.returns, tasks=call.tasks)
    for key in (names, declaration(names[-1], call.description, call.returns)):
        repls.descriptions[key] = description
