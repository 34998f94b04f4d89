"""When two cells are the same code, and whether one stands on its own."""

import ast
import builtins
import hashlib
import re
from collections.abc import Iterable

_REACHES_VARIABLES = {"globals", "locals", "vars", "dir", "eval", "exec", "get_ipython", "NameError"}
_HARMLESS = {*vars(builtins), "get_args", "get_obs"}


def shape(code: str) -> str | None:
    """A digest that ignores comments, prints and local names. None if the cell may use an earlier call's variables."""
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return None  # Magics and shell commands.
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    if any(name.id in _REACHES_VARIABLES for name in names) or _Flow(tree).reads_too_early:
        return None
    tree = _WithoutRemarks().visit(tree)
    return hashlib.sha256(ast.dump(_Renamer(tree).visit(tree)).encode()).hexdigest()[:32]


def literal_words(code: str) -> set[str]:
    texts = (node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
    return {word for text in texts if isinstance(text, str) for word in re.findall(r"\w+", text.casefold())}


class _WithoutRemarks(ast.NodeTransformer):
    def visit_Expr(self, node: ast.Expr) -> ast.Expr | None:
        if isinstance(node.value, ast.Constant):
            return None
        called = [
            each.func.id for each in ast.walk(node) if isinstance(each, ast.Call) and isinstance(each.func, ast.Name)
        ]
        return None if _callee(node) == "print" and _HARMLESS.issuperset(called) else node


class _Renamer(ast.NodeTransformer):
    def __init__(self, tree: ast.AST) -> None:
        self._numbers: dict[str, str] = {}
        self._local = _stored([tree]) | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}

    def visit_Name(self, node: ast.Name) -> ast.Name:
        return ast.Name(self._renamed(node.id), node.ctx)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        return ast.arg(self._renamed(node.arg))

    def _renamed(self, name: str) -> str:
        return self._numbers.setdefault(name, str(len(self._numbers))) if name in self._local else name


class _Flow:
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
                return self._block(node.body, self._expressions(node.items, sure))
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef() | ast.Match():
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
        inner = _stored(each.target for each in every if isinstance(each, ast.comprehension | ast.NamedExpr))
        inner |= {each.arg for each in every if isinstance(each, ast.arg)}
        read = {each.id for each in every if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Load)}
        self.reads_too_early |= bool(read & self._variables - sure - inner)
        return sure | _stored(nodes)


def _stored(nodes: Iterable[ast.AST]) -> set[str]:
    every = (each for node in nodes for each in ast.walk(node))
    return {each.id for each in every if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}


def _callee(statement: ast.stmt) -> str | None:
    match statement:
        case ast.Expr(value=ast.Call(func=ast.Name(id=name))):
            return name
    return None
