"""Telling an answer that a cell computes from one that it only states.

In `answer(42)` the model copied what it had read, and that holds only for the inputs that it read.
"""

import ast
import builtins
from collections.abc import Iterable, Iterator

from repl_plan._util.syntax import names_in, parse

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


def states_answer(function: ast.FunctionDef) -> bool:
    """Whether it ends by returning what no parameter bears on, and returns nowhere else."""
    *work, last = function.body
    if not isinstance(last, ast.Return) or any(
        isinstance(node, ast.Return) for each in work for node in ast.walk(each)
    ):
        return False
    answering = ast.Expr(ast.Call(ast.Name("answer", ast.Load()), [last.value or ast.Constant(None)], []))
    constants = set(_SAME_EVERY_TIME.difference(each.arg for each in function.args.args))
    return _work_before_stated_answer([*work, answering], constants) is not None


def _parse(code: str) -> list[ast.stmt]:
    """Magics and shell commands are left out."""
    tree = parse("\n".join(line for line in code.split("\n") if not line.startswith(("%", "!"))))
    return tree.body if tree else []


def _work_before_stated_answer(statements: list[ast.stmt], constants: set[str]) -> list[ast.stmt] | None:
    """None if no answer is stated. It keeps `constants` up to date."""
    work_ends = 0
    for number, statement in enumerate(statements, start=1):
        names = names_in(statement, ast.expr_context)
        match statement:
            case ast.Expr(ast.Call(ast.Name("answer"), args, keywords)) if args or keywords:
                return statements[:work_ends] if names - {"answer"} <= constants else None
            case _ if "answer" in names:
                return None  # A literal after this is what the code falls back on.
            case ast.Assign(targets=[ast.Name(name)], value=value) if names_in(value, ast.expr_context) <= constants:
                constants.add(name)
                continue
            case ast.Expr(ast.Call(ast.Name("print"))):
                pass
            case _:
                constants -= (names - _SAME_EVERY_TIME) | names_in(statement, ast.Store)  # It may change what it names.
        work_ends = number
    return None
