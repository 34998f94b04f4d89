"""A run as a Jupyter notebook, with a section for each REPL."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import nbformat

from repl_plan import events
from repl_plan._util.text import printable
from repl_plan.journal.record import RunRecord
from repl_plan.prompt.history import Call, Cell

_v4: Any = nbformat.v4


def to_notebook(history: Sequence[events.Recorded]) -> str:
    record = RunRecord(history)
    figures = {(event.repl, event.step): event.figures for event in history if isinstance(event, events.CellFinished)}
    header, result = record.header, record.result
    outcome = f"{result.status}: {result.error or repr(result.answer)}" if result else "not finished"
    cells = [_v4.new_markdown_cell(f"# repl-plan run {header.run}\n\n{_verbatim(header.task)}\n\n{_verbatim(outcome)}")]
    for repl in record.repls.values():
        cells.append(_v4.new_markdown_cell(f"## `{repl.path}`"))
        for call in repl.calls:
            cells.append(_v4.new_markdown_cell(_verbatim(_opening(call))))
            for cell in call.cells:
                if cell.prose:
                    cells.append(_v4.new_markdown_cell(_verbatim(printable(cell.prose))))
                source = cell.code or "# The last cell goes on after its answer."
                outputs = list(_outputs(call, cell, figures.get((repl.path, cell.step), ())))
                cells.append(_v4.new_code_cell(source, execution_count=cell.step, outputs=outputs))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return str(_v4.writes(_v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})))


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
