"""A Python file as people write a problem: a stub, some helpers, and asserts wherever they like them."""

import ast
import builtins
from collections.abc import Collection, Iterable

from repl_plan._util.syntax import bound_by, names_in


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
    unknown = (name for name in names if not hasattr(builtins, name) and name not in ("approx", "isclose"))
    return sorted(unknown, key=lambda name: name[0].isupper())  # A class, such as Counter, is seldom what is tested.


def tests_in(statements: list[ast.stmt], function: str) -> tuple[list[str], list[ast.stmt]]:
    """Each check with the lines that lead up to it; and the statements that those come from."""
    tests: list[str] = []
    used: list[ast.stmt] = []
    lead: list[ast.stmt] = []
    checkers = {each.name for each in statements if isinstance(each, ast.FunctionDef) and _is_checker(each)}
    checkers.discard(function)
    for number, statement in enumerate(statements):
        if isinstance(statement, ast.If | ast.FunctionDef) and _holds_tests(statement):
            own = list(lead)
            for each in statement.body:
                if _checks(each, checkers):
                    tests.append("\n".join(map(ast.unparse, [*own, each])))
                elif not isinstance(each, ast.Expr) or names_in(each) & bound_by(own):
                    own.append(each)
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
            continue
        elif _checks(statement, checkers):
            tests.append("\n".join(map(ast.unparse, [*lead, statement])))
        elif names_in(statement) & {function, *bound_by(lead)} or (tests and _alters(statement, statements[:number])):
            lead.append(statement)
        else:
            continue
        used.append(statement)
    return tests, used


def needing_a_runner(module: ast.Module, function: str) -> ast.stmt | None:
    """The first test that only pytest or unittest could call: a method, a coroutine, or one with parameters."""
    called = {function, *names_in(module)}
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and _is_named_as_test(node):
            is_plain = isinstance(node, ast.FunctionDef) and _holds_tests(node)
            if not is_plain and node.name not in called and function in names_in(node):
                return node
    return None


def _checks(statement: ast.stmt, checkers: Collection[str] = ()) -> bool:
    for node in ast.walk(statement):
        match node:
            case ast.Assert() | ast.withitem(ast.Call(ast.Name("raises") | ast.Attribute(attr="raises"))):
                return True
            case ast.Expr(ast.Call(ast.Name(name))) if name in checkers:
                return True
    return False


def _is_checker(function: ast.FunctionDef) -> bool:
    return _checks(function) and not _holds_tests(function)


def _alters(statement: ast.stmt, earlier: list[ast.stmt]) -> bool:
    """Anything but a new constant, which a helper may need."""
    return not isinstance(statement, ast.Assign | ast.AnnAssign) or bound_by([statement]) <= bound_by(earlier)


def _holds_tests(statement: ast.If | ast.FunctionDef) -> bool:
    if isinstance(statement, ast.If):
        return "__name__" in names_in(statement.test)
    return _is_named_as_test(statement) and not statement.args.args


def _is_named_as_test(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """By pytest's rule."""
    return function.name.startswith("test")


def _is_stub(function: ast.FunctionDef) -> bool:
    match function.body[-1]:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant()):
            return len(function.body) <= 1 + bool(ast.get_docstring(function))
        case ast.Raise() as raised:
            return "NotImplementedError" in names_in(raised)
    return False
