"""Constants that a model copied into its code from data or from a tool's result, and that so hold for one run only."""

import ast
import io
import re
import tokenize
from collections.abc import Collection, Iterator
from contextlib import suppress
from datetime import date
from typing import Literal, NamedTuple

from repl_plan import events
from repl_plan._util.syntax import parse
from repl_plan._util.text import one_line
from repl_plan.journal.run_tree import RunTree
from repl_plan.kernel.protocol import MAIN
from repl_plan.recipes.findings import findings_in, stated_in_answer
from repl_plan.recipes.recipe import is_declaration, main_in

_COMMON_NUMBERS = ("0", "1", "2", "10", "100", "1000")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?!\w)")
_PART_OF_A_TEXT = re.compile(r"""'([^']+)'|"([^"]+)"|\b([A-ZÀ-Þ][a-zß-ž]+|[A-Za-z]+-?\d+)\b""")
_KEY = re.compile(r"""["']([^"'\n]{1,60})["']\s*:""")
_RULE = re.compile(r"#.*\b(rule|left out)\b", re.IGNORECASE)
_LAYOUT = ("figsize", "dpi", "fontsize", "size", "width", "height", "rotation", "alpha", "linewidth", "indent", "pad")


class Constant(NamedTuple):
    text: str
    kind: Literal["number", "text", "finding"]
    """A finding counts as copied even if nothing showed it."""

    def __str__(self) -> str:
        return self.text if self.kind == "number" else repr(one_line(self.text, 60))


class CopiedConstants:
    def __init__(self, past: RunTree, names: Collection[str]) -> None:
        """`names` are those of the inputs' columns and sheets."""
        self._names = {*names, *past.header.input_names}
        self._tools = past.tools
        self._given = past.latest.settings.get("instructions") or ""
        self._seen = ""
        year = date.fromtimestamp(past.every(events.RunStarted)[0].at).year
        self._years = str(year - 1), str(year)
        """The prompt tells the date, so a model may write it, or last week's, in place of reading the clock."""
        self._in_cells: dict[Constant, bool] = {}
        """Whether each had been seen before a cell, or else a recipe, first held it."""
        for event in past.history:
            self._hear(event)

    @property
    def in_cells(self) -> list[Constant]:
        return [constant for constant, is_copied in self._in_cells.items() if is_copied]

    def unexplained(self, code: str) -> list[Constant]:
        """Those in this code with no comment that calls them a rule, in their statement or on the line above it."""
        lines, found = code.split("\n"), []
        for constant, first, last in self._constants_in(code):
            above = lines[first - 2] if first > 1 and lines[first - 2].lstrip().startswith("#") else ""
            is_copied = self._in_cells.setdefault(constant, self._was_seen(constant))
            if is_copied and not any(map(_RULE.search, [above, *lines[first - 1 : last]])):
                found.append(constant)
        return list(dict.fromkeys(found))

    def without_copied_comments(self, code: str) -> str:
        """A comment may quote the data too."""
        lines = code.split("\n")
        with suppress(tokenize.TokenError, SyntaxError):  # Reading it as a recipe says what is wrong.
            for token in tokenize.generate_tokens(io.StringIO(code).readline):
                is_plain_comment = token.type == tokenize.COMMENT and not _RULE.search(token.string)
                if is_plain_comment and any(map(self._was_seen, _parts_of(token.string))):
                    lines[token.start[0] - 1] = lines[token.start[0] - 1][: token.start[1]]
        return "\n".join(lines)

    def _hear(self, event: events.Recorded) -> None:
        match event:
            case events.CallStarted(repl=repl) if repl == MAIN:
                self._given += f"\n{event.description}"
                self._see(event.arguments, has_keys=True)
            case events.Remarked():
                self._given += f"\n{event.text}"
            case events.Replied(repl=repl, purpose="cell") if repl == MAIN and "sql(" in event.text and event.prompt:
                self._see(event.prompt[-1].content)  # A small model's preview of a table is only in its prompt.
            case events.CellStarted(repl=repl) if repl == MAIN:
                for constant, _, _ in self._constants_in(event.code):
                    self._in_cells.setdefault(constant, event.origin != "method" and self._was_seen(constant))
            case events.CellFinished(repl=repl) if repl == MAIN:
                self._see(event.output)
            case events.CallFinished(repl=repl) if repl == MAIN:
                self._see(repr(event.answer))
            case events.ToolFinished():
                self._see(repr(event.result), has_keys=True)

    def _see(self, text: str, *, has_keys: bool = False) -> None:
        self._seen += f"\n{text}"
        if has_keys:
            self._names.update(_KEY.findall(text))

    def _was_seen(self, constant: Constant) -> bool:
        """And not given by the user."""
        if constant.kind == "finding":
            # A task may name a word as one of the choices, as in "up or down?".
            is_given = " " in constant.text.strip() and constant.text.strip().casefold() in self._given.casefold()
            return bool(self._seen.strip()) and not is_given
        if constant.kind == "number":
            is_seen = constant.text in self._years or _has_number(self._seen, constant.text)
            return is_seen and not _has_number(self._given, constant.text)
        word = re.compile(rf"(?<!\w){re.escape(constant.text)}(?!\w)")
        is_a_name = any(word.search(name) for name in self._names)
        is_given = constant.text.casefold() in self._given.casefold()
        return bool(word.search(self._seen)) and not (is_a_name or is_given)

    def _constants_in(self, code: str) -> Iterator[tuple[Constant, int, int]]:
        """Each with the first and the last line of its statement."""
        if (tree := parse(code)) is None:
            return
        for statement in ast.walk(tree):
            if isinstance(statement, ast.stmt) and not is_declaration(statement) and not _is_docstring(statement):
                parts = [each for each in ast.iter_child_nodes(statement) if isinstance(each, ast.expr | ast.withitem)]
                values = [value for part in parts for value in _values(part)]
                body = getattr(statement, "body", None)  # Formatting may put a comment below the constant.
                last = max(statement.lineno, body[0].lineno - 1) if body else statement.end_lineno or 0
                found = [constant for value in values for constant in _parts_of(value.value)]
                if not isinstance(statement, ast.Raise | ast.Assert):  # Its message is no finding.
                    found += [Constant(text, "finding") for part in parts for text in findings_in(part, self._tools)]
                yield from ((constant, statement.lineno, last) for constant in found)
        for text, statement in stated_in_answer((main_in(tree) or tree).body, self._names):
            yield Constant(text, "finding"), statement.lineno, statement.end_lineno or 0


def _has_number(text: str, number: str) -> bool:
    """A model rounds what it copies."""
    wanted, places = float(number), len(number.partition(".")[2])
    found = (float(each.replace(",", "")) for each in set(_NUMBER.findall(text)))
    return any(each == wanted or ((places or wanted > 100) and round(each, places) == wanted) for each in found)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _values(node: ast.AST) -> Iterator[ast.Constant]:
    """Without the digits of `round` and of a format, and the measures of a chart."""
    match node:
        case ast.Constant():
            yield node
        case ast.keyword(name) if name in _LAYOUT:
            pass
        case ast.Call(ast.Name("round"), [value, *_]) | ast.FormattedValue(value):
            yield from _values(value)
        case ast.Call(ast.Attribute(value, "round")):
            yield from _values(value)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _values(child)


def _parts_of(value: object) -> Iterator[Constant]:
    """The value itself, and in a sentence or a query the numbers, names and quoted texts."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return
    numbers = (each.replace(",", "") for each in _NUMBER.findall(str(value)))
    yield from (Constant(each, "number") for each in numbers if each.removesuffix(".0") not in _COMMON_NUMBERS)
    if isinstance(value, str) and re.search(r"[^\W\d_]", value) and len(value) > 1:
        parts = ["".join(found) for found in _PART_OF_A_TEXT.findall(value)] if " " in value else []
        yield from (Constant(each.strip("%: "), "text") for each in (value, *parts) if each.strip("%: "))
