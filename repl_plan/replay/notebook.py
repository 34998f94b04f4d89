"""A run as a Jupyter notebook, with a section for each REPL."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import nbformat

from repl_plan import events
from repl_plan._util.text import counted, printable
from repl_plan.journal.run_tree import RunTree
from repl_plan.prompt.history import Call, Cell

_v4: Any = nbformat.v4


def to_notebook(history: Sequence[events.Recorded]) -> str:
    tree = RunTree(history)
    header, result = tree.header, tree.result.latest
    outcome = f"{result.status}: {result.error or repr(result.answer)}" if result else "not finished"
    cells = [_v4.new_markdown_cell(f"# repl-plan run {header.run}\n\n{_verbatim(header.task)}\n\n{_verbatim(outcome)}")]
    sections = {path: [_v4.new_markdown_cell(f"## `{path}`")] for path in tree.nodes}
    batched = _batched_answers(tree)
    for call in tree.calls():
        section = sections[call.repl]
        section.append(_v4.new_markdown_cell(_verbatim(_opening(call))))
        for cell in call.cells:
            if cell.prose:
                section.append(_v4.new_markdown_cell(_verbatim(printable(cell.prose))))
            source = cell.code or "# The last cell goes on after its answer."
            ending = tree.find(events.CellFinished, call.repl, cell.step)
            outputs = list(_outputs(call, cell, ending.figures if ending else ()))
            section.append(_v4.new_code_cell(source, execution_count=cell.step, outputs=outputs))
            for name, count in batched[call.repl, cell.step].items():
                section.append(_v4.new_markdown_cell(_verbatim(f"{name}: {counted(count, 'answer')} at once")))
    cells += chain.from_iterable(sections.values())
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(_v4.writes(_v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})))


def _batched_answers(tree: RunTree) -> defaultdict[tuple[str, int], Counter[str]]:
    """By REPL and step: how many calls of each function were answered with no REPL."""
    counts: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for batch in tree.every(events.Batched):
        if batch.values:
            counts[batch.repl, batch.step][batch.name] += len(batch.values)
    return counts


def _opening(call: Call) -> str:
    return f"{call.description}\n{call.arguments if call.is_main else f'{call.name}({call.arguments})'}".strip()


def _outputs(call: Call, cell: Cell, figures: Sequence[str]) -> Iterator[Any]:
    if cell.output:
        yield _v4.new_output("stream", name="stdout", text=printable(cell.output))
    for png in figures:
        yield _v4.new_output("display_data", data={"image/png": png, "text/plain": "<Figure>"})
    is_last = cell is call.cells[-1]
    if error := cell.error or (is_last and call.error and f"SubtaskError: {call.error}"):
        lines = printable(error).splitlines()
        name, _, message = next((line for line in lines if not line.startswith("line ")), "").partition(": ")
        yield _v4.new_output("error", ename=name, evalue=message, traceback=lines)
    elif is_last and call.answer is not None:
        yield _v4.new_output("execute_result", data={"text/plain": repr(call.answer)}, execution_count=cell.step)


def _verbatim(text: str) -> str:
    """A fence longer than any in the text, so that none of it is Markdown or HTML."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"
