"""Markdown that a model wrote. HTML stays text, a link shows its address, and nothing is fetched."""

from typing import ClassVar

from markdown_it import MarkdownIt
from markdown_it.token import Token
from rich import markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.theme import Theme
from textual.strip import Strip

from repl_plan._util.text import printable

from ..look import MUTED, plain, python
from .page import wrapped

_STYLES = {
    **dict.fromkeys(("h1", "h2"), "bold blue"),
    **dict.fromkeys(("h3", "h4", "h5", "h6", "table.header"), "bold"),
    **dict.fromkeys(("block_quote", "hr", "table.border", "item.bullet", "item.number"), MUTED),
    **{"code": "cyan", "code_block": "none", "link": "none", "link_url": "underline blue"},
}
_CONSOLE = Console(theme=Theme({f"markdown.{name}": style for name, style in _STYLES.items()}))
_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"]).disable("image")
_PLAIN = {"paragraph_open", "paragraph_close", "inline", "text", "softbreak", "hardbreak", "code_block"}


def markdown_lines(text: str, width: int) -> list[Strip]:
    """Text with no Markdown in it keeps its spacing, since it may be columns that a cell printed."""
    tokens = _PARSER.parse(plain(text).plain)
    every = [each for token in tokens for each in (token, *(token.children or ()))]
    if all(token.type in _PLAIN for token in every):
        return wrapped([plain(text)], width)
    for token in every:
        token.content = printable(token.content)  # An entity may stand for a control character.
        token.type = "hardbreak" if token.type == "softbreak" else token.type
    rows = _CONSOLE.render_lines(_Markdown(tokens), _CONSOLE.options.update_width(max(width, 8)), pad=False)
    strips = [Strip(Segment(each.text, each.style or _CONSOLE.get_style("none")) for each in row) for row in rows]
    filled = [number for number, strip in enumerate(strips) if strip.text.strip()]
    return strips[filled[0] : filled[-1] + 1] if filled else wrapped([plain(text)], width)


class _Heading(markdown.Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Code(markdown.CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        code = str(self.text).rstrip()
        yield Padding(python(code) if self.lexer_name in ("python", "py") else plain(code, "cyan"), (0, 0, 0, 2))


class _Table(markdown.TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            assert isinstance(table, Table)
            table.show_edge = False
            for column in table.columns:
                column.overflow = "fold"  # Or a long figure would lose its end.
            yield table


class _Markdown(markdown.Markdown):
    elements: ClassVar[dict[str, type[markdown.MarkdownElement]]] = markdown.Markdown.elements | {
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "table_open": _Table,
    }

    def __init__(self, tokens: list[Token]) -> None:
        super().__init__("", hyperlinks=False)
        self.parsed = tokens
