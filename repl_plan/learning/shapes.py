"""When two cells are the same code, and whether one stands on its own."""

import ast
import builtins
import hashlib
from collections.abc import Iterable, Iterator

from repl_plan._util.syntax import names_in

_REACHES_VARIABLES = {"globals", "locals", "vars", "dir", "eval", "exec", "get_ipython", "NameError", "setattr"}
_HOLDS_STATE = {"builtins", "__builtins__", "__main__", "__dict__", "__import__", "modules", "environ"}
_VARIES_BY_ITSELF = {"random", "secrets", "uuid", "time", "now", "utcnow", "today", "id", "hash"}
_UNREPEATABLE = _REACHES_VARIABLES | _HOLDS_STATE | _VARIES_BY_ITSELF
_MUTATORS = {"append", "extend", "insert", "add", "update", "setdefault", "pop", "write"}
_HARMLESS = {*vars(builtins), "get_args", "get_obs"} - {"next"}


def shape(code: str) -> str | None:
    """A digest that ignores comments, prints and local names. None if the cell does not stand on its own."""
    try:
        return _digest(ast.parse(code))
    except (SyntaxError, ValueError, RecursionError):
        return None  # Magics, shell commands, and expressions of hundreds of terms.


def _digest(tree: ast.Module) -> str | None:
    if _outside_names(tree) & _UNREPEATABLE or _AssignmentFlow(tree).reads_too_early or _writes_outside(tree):
        return None
    tree = _WithoutPrintsOrConstants().visit(tree)
    return hashlib.sha256(ast.dump(_LocalNameNumberer(tree).visit(tree)).encode()).hexdigest()[:32]


def without_prints(code: str) -> ast.Module:
    tree: ast.Module = _WithoutPrintsOrConstants().visit(ast.parse(code))
    return tree


def literals(code: str) -> list[object]:
    return [node.value for node in ast.walk(without_prints(code)) if isinstance(node, ast.Constant)]


def _outside_names(tree: ast.AST) -> set[str]:
    """The builtins, modules and attributes that a cell uses."""
    names = names_in(tree) - _stored([tree]) - {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    for node in ast.walk(tree):
        match node:
            case ast.Attribute(attr=name) | ast.alias(name=name) | ast.ImportFrom(module=str(name)):
                names.update(name.split("."))
    return names


def _writes_outside(tree: ast.Module) -> bool:
    """A verdict stored in an argument, or a count kept on a module, does not show in the result."""
    outside = names_in(tree) - _stored([tree]) - {"self"}
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=targets, value=value) if _is_part_of(value, outside):
                outside |= _stored(targets)
            case ast.For(target=target, iter=value) if _is_part_of(value, outside):
                outside |= _stored([target])
    return any(_is_part_of(changed, outside) for changed in _changed(tree))


def _is_part_of(node: ast.expr, outside: set[str]) -> bool:
    match node:
        case ast.Subscript(value=value) | ast.Attribute(value=value):
            return _is_part_of(value, outside)
        case ast.Call(func=ast.Name(id="get_args")):
            return True
    return isinstance(node, ast.Name) and node.id in outside


def _changed(tree: ast.AST) -> Iterator[ast.expr]:
    for node in ast.walk(tree):
        match node:
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield node.value
            case ast.Call(func=ast.Attribute(value=value, attr=method)) if method in _MUTATORS:
                yield value


class _WithoutPrintsOrConstants(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        if isinstance(node.value, ast.Constant):
            return None
        return None if _callee(node) == "print" and not any(map(_has_effect, ast.walk(node))) else node


def _has_effect(node: ast.AST) -> bool:
    match node:
        case ast.Call(func=ast.Name(id=name)):
            return name not in _HARMLESS
        case ast.Call(func=ast.Attribute(attr=method)):
            return method in _MUTATORS
    return isinstance(node, ast.NamedExpr) or (isinstance(node, ast.keyword) and node.arg == "file")


class _LocalNameNumberer(ast.NodeTransformer):
    def __init__(self, tree: ast.AST) -> None:
        self._numbers: dict[str, str] = {}
        self._local = _stored([tree]) | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(self._renamed(node.id), node.ctx)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(self._renamed(node.arg))

    def _renamed(self, name: str) -> str:
        return self._numbers.setdefault(name, str(len(self._numbers))) if name in self._local else name


class _AssignmentFlow:
    """Follows which of a cell's variables are sure to be assigned. A read of any other could be stale."""

    def __init__(self, tree: ast.Module) -> None:
        self.reads_too_early = False
        self._variables = _stored(tree.body)
        self._block(tree.body, set())

    def _block(self, statements: Iterable[ast.stmt], sure: set[str]) -> set[str]:
        for statement in statements:
            sure = self._statement(statement, sure)
        return sure

    def _statement(self, node: ast.stmt, sure: set[str]) -> set[str]:
        match node:
            case ast.If():
                sure = self._expressions([node.test], sure)
                return self._block(node.body, sure) & self._block(node.orelse, sure)
            case ast.For() | ast.AsyncFor() | ast.While():
                sure = self._expressions([node.test if isinstance(node, ast.While) else node.iter], sure)
                self._block(node.body, sure if isinstance(node, ast.While) else sure | _stored([node.target]))
                self._block(node.orelse, sure)
                return sure
            case ast.Try() | ast.TryStar():
                paths = [
                    self._block(node.body + node.orelse, sure),
                    *(self._block(h.body, sure) for h in node.handlers),
                ]
                return set.intersection(*paths) | self._block(node.finalbody, sure)
            case ast.With() | ast.AsyncWith():
                sure = self._expressions(node.items, sure)
                after = self._block(node.body, sure)
                return sure if any("suppress" in ast.unparse(item) for item in node.items) else after
            case ast.Match():
                sure = self._expressions([node.subject], sure)
                for case in node.cases:
                    self._block(case.body, self._expressions([case.guard] if case.guard else [], sure))
                return sure
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                self._expressions([node], sure | _stored([node]))
                self.reads_too_early |= any(isinstance(each, ast.Global) for each in ast.walk(node))
                return sure
            case ast.AugAssign(target=ast.Name(id=name)) if name not in sure:
                self.reads_too_early = True
        sure = self._expressions([node], sure)
        leaves = isinstance(node, ast.Raise | ast.Break | ast.Continue) or _callee(node) in ("answer", "fail")
        return self._variables if leaves else sure

    def _expressions(self, nodes: Iterable[ast.AST], sure: set[str]) -> set[str]:
        every = [each for node in nodes for each in ast.walk(node)]
        looped = _stored(each.target for each in every if isinstance(each, ast.comprehension))
        named = [each for each in every if isinstance(each, ast.NamedExpr)]
        inner = looped | {each.target.id for each in named if each.target.id not in names_in(each.value)}
        inner |= {each.arg for each in every if isinstance(each, ast.arg)}
        self.reads_too_early |= any(names_in(node) & self._variables - sure - inner for node in nodes)
        assigned = _stored(target for each in every if isinstance(each, ast.Assign) for target in each.targets)
        return sure | assigned | _stored(nodes) - looped


def _stored(nodes: Iterable[ast.AST]) -> set[str]:
    return {name for node in nodes for name in names_in(node, ast.Store)}


def _callee(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name))):
            return name
    return None
