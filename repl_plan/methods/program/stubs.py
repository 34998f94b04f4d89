"""A Python file as people write a problem: a stub, some helpers, and asserts wherever they like them."""

import ast
import builtins
from collections.abc import Iterable

from repl_plan.syntax import bound_by, names_in


def target(statements: list[ast.stmt], more_tests: Iterable[str]) -> str | None:
    """A stub comes before a function with a body, and then one that the tests call before one that they do not."""
    asserts = [node for each in statements for node in ast.walk(each) if isinstance(node, ast.Assert)]
    called = called_by([*map(ast.unparse, asserts), *more_tests])
    functions = [each for each in statements if isinstance(each, ast.FunctionDef) and not _holds_tests(each)]
    if not functions:
        return next((name for name in called if name not in bound_by(statements)), None)
    return max(reversed(functions), key=lambda each: (each.name in called) + 2 * _is_stub(each)).name


def called_by(tests: Iterable[str]) -> list[str]:
    calls = (node.func for test in tests for node in ast.walk(ast.parse(test)) if isinstance(node, ast.Call))
    names = (call.id for call in calls if isinstance(call, ast.Name))
    return [name for name in names if not hasattr(builtins, name) and name not in ("approx", "isclose")]


def tests_in(statements: list[ast.stmt], function: str) -> tuple[list[str], list[ast.stmt]]:
    """Each assert with the lines that lead up to it; and the statements that those come from."""
    tests: list[str] = []
    used: list[ast.stmt] = []
    lead: list[ast.stmt] = []
    for statement in statements:
        if isinstance(statement, ast.If | ast.FunctionDef) and _holds_tests(statement):
            own = list(lead)
            for each in statement.body:
                if any(isinstance(node, ast.Assert) for node in ast.walk(each)):
                    tests.append("\n".join(map(ast.unparse, [*own, each])))
                elif not isinstance(each, ast.Expr) or names_in(each) & bound_by(own):
                    own.append(each)
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef):
            continue
        elif any(isinstance(node, ast.Assert) for node in ast.walk(statement)):
            tests.append("\n".join(map(ast.unparse, [*lead, statement])))
        elif names_in(statement) & {function, *bound_by(lead)}:
            lead.append(statement)
        else:
            continue
        used.append(statement)
    return tests, used


def _holds_tests(statement: ast.If | ast.FunctionDef) -> bool:
    if isinstance(statement, ast.If):
        return "__name__" in names_in(statement.test)
    return statement.name.startswith("test") and not statement.args.args


def _is_stub(function: ast.FunctionDef) -> bool:
    match function.body[-1]:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant()):
            return len(function.body) <= 1 + bool(ast.get_docstring(function))
        case ast.Raise() as raised:
            return "NotImplementedError" in names_in(raised)
    return False
