"""Telling an answer that a cell computes from one that it only states.

In `answer(42)` the model copied what it had read, and that holds only for the inputs that it read.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator

_SAME_EVERY_TIME = frozenset(vars(builtins)) - {"open", "eval", "globals", "locals", "vars", "__import__"}


def until_stated_answer(cells: Iterable[str], inputs: Iterable[str]) -> Iterator[str]:
    """The cells, cut where one states the answer."""
    constants = set(_SAME_EVERY_TIME.difference(inputs))
    for code in cells:
        statements = _parse(code)
        work = _work_before_stated_answer(statements, constants)
        if work is not None:
            if work:
                yield ast.unparse(ast.Module(work, []))
            return
        yield code


def _parse(code: str) -> list[ast.stmt]:
    """Magics and shell commands are left out."""
    python = "\n".join(line for line in code.split("\n") if not line.startswith(("%", "!")))
    try:
        return ast.parse(python).body
    except SyntaxError:
        return []


def _work_before_stated_answer(statements: list[ast.stmt], constants: set[str]) -> list[ast.stmt] | None:
    """None if no answer is stated. It keeps `constants` up to date."""
    work_ends = 0
    for number, statement in enumerate(statements, start=1):
        names = _names(statement)
        match statement:
            case ast.Expr(ast.Call(ast.Name("answer"), args, keywords)) if args or keywords:
                return statements[:work_ends] if names - {"answer"} <= constants else None
            case _ if "answer" in names:
                return None  # A literal after this is what the code falls back on.
            case ast.Assign(targets=[ast.Name(name)], value=value) if _names(value) <= constants:
                constants.add(name)
                continue
            case ast.Expr(ast.Call(ast.Name("print"))):
                pass
            case _:
                constants -= (names - _SAME_EVERY_TIME) | _names(statement, ast.Store)  # It may change what it names.
        work_ends = number
    return None


def _names(node: ast.AST, use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}
