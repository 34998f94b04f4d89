"""Proposing a whole `main`: a plan becomes a recipe, whose parameters are the words that it took from its task.

The plan `obtain("lamp", 2)` for "Make 2 lamps." gives `def main(value_1, value_2)`, for the tasks that have the
wording "Make {number} {word}s."
"""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import indent

from repl_plan._util.syntax import texts_in
from repl_plan.learning.skills.definitions import Definitions, code_of, needed, reach, statements_in

_BLANKS = {"{number}": r"(\d+)", "{word}": r"([\w-]+)", "{words}": r"(.+)"}
_BLANK = re.compile("({})".format("|".join(map(re.escape, _BLANKS))))

Value = str | int


@dataclass(frozen=True)
class Blank:
    """A part of a task that may be another in other tasks."""

    value: Value
    start: int
    end: int

    @property
    def mark(self) -> str:
        if isinstance(self.value, int):
            return "{number}"
        return "{word}" if re.fullmatch(_BLANKS["{word}"], self.value) else "{words}"


@dataclass(frozen=True)
class Main:
    task: str
    plan: str
    blanks: list[Blank]
    definitions: Definitions

    @property
    def wording(self) -> str:
        text = self.task
        for blank in reversed(self.blanks):
            text = text[: blank.start] + blank.mark + text[blank.end :]
        return text

    @property
    def code(self) -> str:
        names = {blank.value: f"value_{number}" for number, blank in enumerate(self.blanks, start=1)}
        body = ast.unparse(_Parameters(names).visit(ast.parse(self.plan)))
        used = code_of(needed(_needs(self.plan), self.definitions))
        return f"{used}\n\n\ndef main({', '.join(names.values())}):\n{indent(body, '    ')}".lstrip()

    def narrowed(self, tasks: Collection[str]) -> "Main":
        """A word that was the same in all the tasks that it won stays as it is: another there would be new to it."""
        rows = [values_in(task, self.wording) or [] for task in (self.task, *tasks)]
        columns = zip(self.blanks, zip(*rows, strict=True), strict=True)
        return replace(self, blanks=[blank for blank, column in columns if len(set(column)) > 1])


def mains_from(task: str, plan: str, definitions: Definitions) -> Iterator[Main]:
    """The plan may have typed the task's words, or it may read all that it needs from the observation."""
    blanks: list[Blank] = []
    for value in sorted(set(_values_typed(plan, task)), key=lambda each: (-len(str(each)), repr(each))):
        found = mentions(task, str(value))
        if found and all(found.end() <= each.start or each.end <= found.start() for each in blanks):
            blanks.append(Blank(value, *found.span()))
    yield Main(task, plan, sorted(blanks, key=lambda each: each.start), definitions)
    if "get_obs" in reach(_needs(plan), definitions):
        yield Main(task, plan, [Blank(task, 0, len(task))], definitions)


def values_in(task: str, wording: str) -> list[Value] | None:
    """What stands in the blanks, if the task has that wording."""
    pattern = "".join(_BLANKS.get(part) or re.escape(part) for part in _BLANK.split(wording))
    if (found := re.fullmatch(pattern, task, re.S)) is None:
        return None
    filled = zip(_BLANK.findall(wording), found.groups(), strict=True)
    return [int(text) if mark == "{number}" else text for mark, text in filled]


def as_cell(code: str, values: Sequence[Value]) -> str:
    """It does not answer, so that the model gets its turn if the episode is not over."""
    return f"{code}\n\n\nmain({', '.join(map(repr, values))})"


def mentions(task: str, text: str) -> re.Match[str] | None:
    """As whole words, perhaps in the plural."""
    return re.search(rf"(?<!\w){re.escape(text)}(?=s?(?!\w))", task) if re.search(r"\w", text) else None


def _needs(plan: str) -> set[str]:
    return {name for each in statements_in(plan) for name in each.needs}


def _values_typed(plan: str, task: str) -> Iterator[Value]:
    tree = ast.parse(plan)
    for text in texts_in(tree):
        yield from [text] if mentions(task, text) else re.findall(_BLANKS["{word}"], text)
    yield from (each.value for each in ast.walk(tree) if isinstance(each, ast.Constant) and type(each.value) is int)


class _Parameters(ast.NodeTransformer):
    """Puts a parameter wherever its value is written out, also inside a longer text."""

    def __init__(self, names: dict[Value, str]) -> None:
        self._names = names
        texts = sorted((each for each in names if isinstance(each, str)), key=len, reverse=True)
        self._texts = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, texts)) or '(?!)'})(?!\w)")

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if isinstance(node.value, Value) and not isinstance(node.value, bool) and node.value in self._names:
            return ast.Name(self._names[node.value])
        is_affected = isinstance(node.value, str) and self._texts.search(node.value)
        return ast.JoinedStr(list(self._pieces(node))) if is_affected else node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.expr:
        return ast.JoinedStr([piece for part in node.values for piece in self._pieces(part)])

    def visit_Slice(self, node: ast.Slice) -> ast.expr:
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        """An index has nothing to do with a number in the task."""
        is_index = ast.unparse(node.slice).lstrip("-").isdecimal()
        return ast.Subscript(self.visit(node.value), node.slice if is_index else self.visit(node.slice), node.ctx)

    def _pieces(self, part: ast.expr) -> Iterator[ast.expr]:
        if not isinstance(part, ast.Constant):
            yield self.visit(part)
            return
        for place, text in enumerate(self._texts.split(str(part.value))):
            yield ast.FormattedValue(ast.Name(self._names[text]), -1) if place % 2 else ast.Constant(text)
