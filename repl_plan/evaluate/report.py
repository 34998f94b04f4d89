"""An evaluation as one HTML page, with no script and nothing to fetch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from repl_plan import events
from repl_plan._util import folders
from repl_plan._util.text import clip, printable
from repl_plan.evaluate.results import Outcome
from repl_plan.evaluate.summary import rows, summarise
from repl_plan.journal.files import JournalError
from repl_plan.journal.reader import JournalReader
from repl_plan.journal.run_tree import RunTree
from repl_plan.prompt.history import Cell

CELLS_SHOWN = 3


def report(outcomes: Sequence[Outcome], facts: dict[str, Any]) -> str:
    summary = summarise(outcomes)
    page = _templates().get_template("report.html.jinja")
    return page.render(
        facts=facts,
        summary=summary,
        rows=rows(summary),
        results=[outcome.result for outcome in outcomes],
        failures=[(each, _last_cells(each.result.run)) for each in outcomes if not each.result.success],
    )


def calls_plot(outcomes: Sequence[Outcome]) -> str:
    """The report's plot of model calls by episode, as an SVG file."""
    plots: Any = _templates().get_template("plots.svg.jinja").module
    return str(plots.calls([outcome.result for outcome in outcomes]))


def _last_cells(run: str | None) -> list[tuple[str, Cell]]:
    """In the order in which they ended, so a caller follows its children."""
    try:
        history = list(JournalReader(folders.run_folder(run)).read()) if run else []
    except JournalError:  # The user may have removed it.
        return []
    tree = RunTree(history)
    ended = tree.every(events.CellFinished)[-CELLS_SHOWN:]
    return [(f"{each.repl}:{each.step}", tree.cells(each.repl)[each.step - 1]) for each in ended]


def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["shown"] = lambda text: printable(clip(str(text), 2_000))
    return templates
