"""An answer on a terminal: a table as a table, and Markdown rendered. Nothing of it may go missing on the way."""

import re
from collections import Counter
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich import box
from rich.console import Console, RenderableType
from rich.markdown import Markdown
from rich.segment import Segments
from rich.table import Column, Table
from rich.text import Text

from repl_plan._util.syntax import parse
from repl_plan._util.text import columns, printable
from repl_plan.cli.display.terminal import as_text, put
from repl_plan.outputs import tables

_MOST_CELLS_DRAWN = 5_000
_LONGEST_MARKDOWN = 200_000
_FENCE_LANGUAGE = re.compile(r"^ *(?:```|~~~).*", re.M)


def show_answer(answer: Any) -> None:
    if table := tables.as_table(answer):
        _show_table(table)
    elif not (isinstance(answer, str) and _show_markdown(printable(answer.replace("\r\n", "\n")))):
        put(as_text(answer))


def _show_table(table: tables.Table) -> None:
    """One that is too large to draw, or too wide, gets a plain line for each row."""
    header, *rows = [[printable(tables.cell_text(cell)) for cell in row] for row in (table.columns, *table.rows)]
    if len(header) * len(rows) <= _MOST_CELLS_DRAWN:
        numeric = (all(isinstance(cell, int | float | None) for cell in each) for each in zip(*table.rows, strict=True))
        heads = (
            Column(Text(name), justify="right" if is_numeric else "left", overflow="fold")
            for name, is_numeric in zip(header, numeric, strict=True)
        )
        drawn = Table(*heads, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in rows:
            drawn.add_row(*map(Text, row))
        if _show_whole(drawn, "".join(cell for row in (header, *rows) for cell in row)):
            return
    put(columns([[cell.replace("\n", "\\n") for cell in row] for row in (header, *rows)]))


def _show_markdown(text: str) -> bool:
    """Only text that is plainly Markdown: in code, `#` and `**` mean something else."""
    if len(text) > _LONGEST_MARKDOWN or text.startswith("#!") or parse(text):
        return False
    # These would hide text, or spell characters that `printable` has not seen.
    tokens = MarkdownIt().enable("table").disable(["html_block", "html_inline", "entity", "image"]).parse(text)
    inline = [child for token in tokens for child in token.children or ()]
    if not any(map(_is_markup, [*tokens, *inline])):
        return False
    for token in inline:
        token.type = "hardbreak" if token.type == "softbreak" else token.type
    markdown = Markdown("", code_theme="ansi_dark", hyperlinks=False)
    markdown.parsed = tokens
    return _show_whole(markdown, _FENCE_LANGUAGE.sub("", text))


def _is_markup(token: Token) -> bool:
    is_heading = token.type == "heading_open" and token.markup.startswith("#")
    return is_heading or token.type in ("fence", "table_open") or (token.type, token.markup) == ("strong_open", "**")


def _show_whole(drawn: RenderableType, source: str) -> bool:
    """Unless a letter or a digit is lost, as when rich shortens a cell or renumbers a list."""
    console = Console()
    segments = list(console.render(drawn))
    if Counter(filter(str.isalnum, source)) - Counter("".join(each.text for each in segments)):
        return False
    console.print(Segments(segments), end="")
    return True
