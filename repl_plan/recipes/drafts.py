"""A recipe's code from a run's cells, with no model. The trial decides whether it is right."""

import ast
import re
import textwrap
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import takewhile, zip_longest
from typing import Any

from repl_plan._util.syntax import bound_by, names_in, needed_by, parse, texts_in, variable_of
from repl_plan.prompt.history import OVERTAKEN, REFUSED, Call, Cell, rejection_in

_SHOWS = {"print", "display", "pprint", "len", "type", "repr", "dir", "list", "sorted", "sql", "get_obs"}
_LOOKS = {
    *("head", "tail", "info", "describe", "sample", "value_counts", "unique", "nunique", "keys", "items", "values"),
    *("sum", "mean", "min", "max", "count", "to_string", "tolist", "to_dict", "show"),
}
_CHANGES = {
    *("pop", "popitem", "popleft", "remove", "discard", "clear", "setdefault", "update"),
    *("append", "extend", "insert", "add", "sort", "reverse", "readline", "write", "execute"),
}
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef)
_SCOPES = (*_DEFINITIONS, ast.AsyncFunctionDef, ast.Lambda)


@dataclass(frozen=True)
class _Statement:
    node: ast.stmt
    text: str
    """With its comments, where it is unchanged."""

    @classmethod
    def of(cls, node: ast.stmt) -> "_Statement":
        return cls(node, ast.unparse(ast.fix_missing_locations(node)))


def draft(calls: Sequence[Call], inputs: Sequence[str], effects: Collection[str]) -> str | None:
    """`calls` are those of `main`, and `effects` the names whose calls matter even if their result does not.

    None if the cells are not plain Python, or do not answer in a plain way.
    """
    statements: list[_Statement] = []
    for call in calls:
        for number, cell in enumerate(call.cells, start=1):
            code = _what_ran(cell, call.cells[number:]) if cell.error else cell.code
            if code is None or (found := _statements_in(code, inputs, is_last_task=call is calls[-1])) is None:
                return None
            statements += found
    statements = _needed(statements, effects)
    if any({"answer", "get_args", "main"} & (names_in(each.node) | bound_by([each.node])) for each in statements):
        return None
    top = _top_level(statements, inputs)
    body = "\n".join(textwrap.indent(each.text, "    ") for each in statements if each not in top) or "    pass"
    top.sort(key=lambda each: isinstance(each.node, _DEFINITIONS))
    main = f"def main({', '.join(inputs)}):\n{body}\n"
    return "\n".join([_docstring(calls), *(each.text for each in top), main])


def inputs_read(code: str, inputs: Sequence[str]) -> list[str]:
    """By their names, or as the tables of a query."""
    tree = parse(code)
    read = _names_read(tree) if tree else set()
    return [name for name in inputs if name in read]


def _names_read(node: ast.AST) -> set[str]:
    names = names_in(node)
    for each in ast.walk(node):
        if isinstance(each, ast.AugAssign):
            names |= names_in(each.target, ast.Store)
    if "sql" in names:
        names |= {word for text in texts_in(node) for word in re.findall(r"\w+", text)}
    return names


def _docstring(calls: Sequence[Call]) -> str:
    tasks = (textwrap.fill(call.description, 88) for call in calls if not (call.error or call.is_command))
    text = "\n\n".join(tasks).replace("\\", "\\\\").replace('"""', "'''")
    return f'"""{text}\n"""' if "\n" in text or text.endswith('"') else f'"""{text}"""'


def _what_ran(failed: Cell, later: Sequence[Cell]) -> str | None:
    """The statements before the one that failed, unless later cells repeat them all. None if that is not known."""
    if failed.error in (REFUSED, OVERTAKEN) or (tree := parse(failed.code)) is None:
        return ""
    if rejection_in(failed.error):
        ran = list(takewhile(lambda each: "answer" not in names_in(each), tree.body))
    elif (line := _failed_line(failed, tree)) is None:
        return None
    else:
        ran = [each for each in tree.body if (each.end_lineno or 0) < line]
    again = {ast.dump(each) for cell in later if (other := parse(cell.code)) for each in other.body}
    if all(ast.dump(each) in again or _only_shows(each) for each in ran):
        return ""
    return "\n".join(map(ast.unparse, ran))


def _failed_line(cell: Cell, tree: ast.Module) -> int | None:
    """An error has only its last frames, which may all lie in functions."""
    lines = cell.code.split("\n")
    for number, source in re.findall(r"^line (\d+): (.{0,80})", cell.error or "", re.M)[:1]:
        holders = [each for each in tree.body if each.lineno <= int(number) <= (each.end_lineno or 0)]
        is_one_of_its_own = len(holders) == 1 and lines[int(number) - 1].strip().startswith(source.strip())
        if is_one_of_its_own and not isinstance(holders[0], ast.FunctionDef):
            return int(number)
    return None


def _statements_in(code: str, inputs: Sequence[str], *, is_last_task: bool) -> list[_Statement] | None:
    if (tree := parse(code)) is None:
        return None
    statements: list[_Statement] = []
    lines, end = code.split("\n"), 0
    for node, following in zip_longest(tree.body, tree.body[1:]):
        has_own_lines = node.lineno > end and (following is None or following.lineno > (node.end_lineno or 0))
        text, end = "\n".join(lines[end : node.end_lineno]).strip("\n"), node.end_lineno or 0
        before = ast.dump(node)
        changed = _AsFunctionBody(inputs).visit(node)
        if isinstance(changed, ast.Return) and not is_last_task:  # Only its effects still count.
            unread = ast.Assign([ast.Name("earlier_answer", ast.Store())], changed.value or ast.Constant(None))
            return [*statements, _Statement.of(unread)]
        if not is_last_task and _returns(changed):
            return None
        is_as_written = has_own_lines and ast.dump(changed) == before and _can_be_indented(changed)
        statements.append(_Statement(changed, text) if is_as_written else _Statement.of(changed))
        if isinstance(changed, ast.Return):
            break
    return statements


class _AsFunctionBody(ast.NodeTransformer):
    """`answer` becomes `return`, and `get_args` the parameters."""

    def __init__(self, inputs: Sequence[str]) -> None:
        self._inputs = inputs

    def visit(self, node: ast.AST) -> Any:
        return node if isinstance(node, _SCOPES) else super().visit(node)

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        self.generic_visit(node)
        match node.value:
            case ast.Call(ast.Name("answer"), [] | [_] as values, []):
                return ast.Return(values[0] if values else None)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("get_args"), [ast.Constant(str(name))], []) if name in self._inputs:
                return ast.Name(name, ast.Load())
            case ast.Call(ast.Name("get_args"), [], []) if self._inputs:
                return ast.parse(", ".join(self._inputs), mode="eval").body
        return node


def _returns(node: ast.AST) -> bool:
    if isinstance(node, _SCOPES):
        return False
    return isinstance(node, ast.Return) or any(map(_returns, ast.iter_child_nodes(node)))


def _can_be_indented(node: ast.stmt) -> bool:
    """Indenting would change a text that spans lines. That does not matter in a docstring."""
    docstrings = {each.value for each in ast.walk(node) if isinstance(each, ast.Expr)}
    texts = (each for each in ast.walk(node) if isinstance(each, ast.Constant | ast.JoinedStr))
    return all(each.lineno == each.end_lineno or each in docstrings for each in texts)


def _needed(statements: list[_Statement], effects: Collection[str]) -> list[_Statement]:
    """Without those that only showed something, or set what nothing reads."""
    effects = {*effects, "open"}
    for each in statements:  # A function that has an effect is one.
        if isinstance(each.node, ast.FunctionDef) and _has_effect(each.node, effects):
            effects.add(each.node.name)
    kept: list[_Statement] = []
    read: set[str] = set()
    for each in reversed(statements):
        node = each.node
        has_effect = _has_effect(node, effects)
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) if name not in read and not _is_read_in(name, statements):
                continue
            case ast.Assign([ast.Name(name)], value) if name not in read and not _is_read_in(name, statements):
                if not has_effect:
                    continue
                each = _Statement.of(ast.Expr(value))
            case ast.Assign([ast.Name(name)], ast.Name(same)) if name == same:
                continue
            case ast.Assign([ast.Name(name)]) | ast.FunctionDef(name):
                read.discard(name)  # What it held before is not read after this.
            case _ if _only_shows(node) and not has_effect:
                continue
        kept.append(each)
        read |= _names_read(node)
    return kept[::-1]


def _has_effect(statement: ast.stmt, effects: set[str]) -> bool:
    """A change of a value counts, since a trial on the same data may not show that it is gone."""
    own = {"", *names_in(statement, ast.Store)}
    for node in ast.walk(statement):
        match node:
            case ast.Call(ast.Attribute(value, name), keywords=keywords):
                is_change = name in _CHANGES or any(each.arg == "inplace" for each in keywords)
            case ast.Subscript(value, _, use) | ast.Attribute(value, _, use):
                is_change = not isinstance(use, ast.Load)
            case ast.Call(ast.Name("next"), [value, *_]):
                is_change = True
            case ast.Global():
                return True
            case _:
                continue
        if is_change and variable_of(value) not in own:
            return True
    return not effects.isdisjoint(names_in(statement))


def _is_read_in(name: str, statements: Sequence[_Statement]) -> bool:
    """By a function, which may be defined before the name is set."""
    return any(isinstance(each.node, _DEFINITIONS) and name in needed_by([each.node]) for each in statements)


def _only_shows(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name(name), keywords=keywords)):
            return name in _SHOWS and all(each.arg != "file" for each in keywords)
        case ast.Expr(ast.Call(ast.Attribute(attr=name))):
            return name in _LOOKS
        case ast.Expr(ast.ListComp()):
            return False
        case ast.For(body=body, orelse=others) | ast.If(body=body, orelse=others):
            return all(map(_only_shows, [*body, *others]))
    return isinstance(node, ast.Expr)


def _top_level(statements: Sequence[_Statement], inputs: Sequence[str]) -> list[_Statement]:
    """The imports, and the definitions that are made once and read no variable of `main`."""
    imports = [each for each in statements if isinstance(each.node, ast.Import | ast.ImportFrom)]
    top = [each for each in statements if isinstance(each.node, _DEFINITIONS)]
    names = [name for each in top for name in bound_by([each.node])]
    top = [each for each in top if all(names.count(name) == 1 for name in bound_by([each.node]))]
    while True:
        local = {*inputs, *bound_by([each.node for each in statements if each not in (*imports, *top)])}
        free = [each for each in top if local.isdisjoint(needed_by([each.node]) | bound_by([each.node]))]
        if free == top:
            return [*imports, *top]
        top = free
