"""Small questions about Python code."""

import ast
import warnings


def parse(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def without(code: str, statements: list[ast.stmt]) -> str:
    lines = code.split("\n")
    for statement in reversed(statements):
        first = min(each.lineno for each in [statement, *getattr(statement, "decorator_list", ())])
        del lines[first - 1 : statement.end_lineno]
    return "\n".join(lines).strip("\n")


def names_in(node: ast.AST, use: type[ast.expr_context] = ast.Load) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, use)}


def texts_in(node: ast.AST) -> list[str]:
    return [each.value for each in ast.walk(node) if isinstance(each, ast.Constant) and isinstance(each.value, str)]


def variable_of(node: ast.AST) -> str:
    """The one that a target such as `totals[city]` changes, or else an empty text."""
    return variable_of(node.value) if isinstance(node, ast.Subscript | ast.Attribute) else getattr(node, "id", "")


def bound_by(statements: list[ast.stmt]) -> set[str]:
    names = set()
    for statement in statements:
        match statement:
            case ast.FunctionDef(name) | ast.ClassDef(name):
                names.add(name)
            case ast.Import(aliases) | ast.ImportFrom(_, aliases):
                names |= {alias.asname or alias.name for alias in aliases}
            case _:
                names |= names_in(statement, ast.Store)
    return names


def needed_by(statements: list[ast.stmt]) -> set[str]:
    """The names that they read and have not set themselves."""
    needed: set[str] = set()
    bound: set[str] = set()
    for statement in statements:
        local = names_in(statement, ast.Store) | {each.arg for each in ast.walk(statement) if isinstance(each, ast.arg)}
        match statement:
            case ast.Assign(targets=targets):
                local -= {name for target in targets for name in names_in(target, ast.Store)}
            case ast.AugAssign(target=target):
                needed |= names_in(target, ast.Store) - bound
        needed |= names_in(statement) - local - bound
        bound |= bound_by([statement])
    return needed
