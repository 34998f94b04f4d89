"""Going through part of a record without running its cells. Only the environment is driven again."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from repl_plan import events
from repl_plan.kernel.protocol import MAIN, Answered, Failed, NeedsChild
from repl_plan.prompt.history import Description, lineage
from repl_plan.runtime.repls import Family, declaration
from repl_plan.runtime.sources import Draft
from repl_plan.runtime.tree import Task, Tree

_NO_TICKET = -1


async def take_as_read(tree: Tree, history: Iterable[events.Recorded], tasks: Mapping[int, Task]) -> None:
    repls = tree.repls
    items: dict[str, Family] = {}
    for event in history:
        match event:
            case events.CallStarted(repl=repl) if repl == MAIN:
                await tree.open_main(tasks[event.call])
            case events.CallStarted():
                _open_child(tree, event, items)
            case events.Batched():
                _know(tree, (*lineage(event.repl), event.name), event)
            case events.CellStarted():
                tree.begin_cell(repls.open_calls[event.repl], Draft.recorded(event))
            case events.Acted() if tree.episode:
                repls.open_calls[event.repl].cells[-1].actions.append(
                    taken := await tree.episode.step(event.action.action)
                )
                tree.emit(replace(event, action=taken))
            case events.CellFinished():
                call = repls.open_calls[event.repl]
                note, call.cells[-1].output = call.cells[-1].output, event.output
                tree.finish_cell(call, event.error, event.figures, event.rejection)
                if note:
                    repls.tell_main(note)
            case events.CallFinished():
                ending = Answered(event.answer, exact=event.exact) if event.error is None else Failed(event.error)
                tree.close_call(repls.open_calls[event.repl], ending)
            case events.Interjected():
                repls.open_calls[event.repl].interjections[event.step] = event.number
                tree.emit(event)
            case events.Remarked() if event.number > repls.open_calls[MAIN].remarks:
                tree.add_remark(repls.open_calls[MAIN], event.text)
            case events.ToolStarted() | events.ToolFinished():
                tree.emit(event)
            case events.Marked():
                repls.has_effects = True
            case events.Recovered():
                repls.has_effects = True
                repls.tell_main(event.note)
            case events.Checkpointed():
                for each in repls.lasting:
                    each.family.batches = event.batches.get(each.path, 0)


def _open_child(tree: Tree, call: events.CallStarted, items: dict[str, Family]) -> None:
    caller = tree.repls.open_calls[call.caller or MAIN]
    path, _, name = call.repl.rpartition("/")
    family = caller.owner.family
    if path != family.path:
        family.batches = max(family.batches, int(path.removeprefix(f"{family.path}/").partition(".")[0]))
        family = items.setdefault(path, Family(path, in_parallel=True))
    description = _know(tree, lineage(call.repl), call)
    need = NeedsChild(name, _NO_TICKET, call.arguments, call.values, call.digest, call.files, data=call.data)
    tree.open_child(caller, family, need, description)


def _know(tree: Tree, names: tuple[str, ...], call: events.CallStarted | events.Batched) -> Description:
    """The record does not say whether the child was declared, so it is known in both ways."""
    description = Description(call.description, call.returns, tasks=call.tasks)
    for key in (names, declaration(names[-1], call.description, call.returns)):
        tree.repls.descriptions[key] = description
    return description
