"""The AST pass that gives a cell its meaning. The hooks that it names are in `hooks`.

| written                     | runs as                                             |
|-----------------------------|-----------------------------------------------------|
| `f(x)`, `f` not yet defined | `(f if "f" in __globals__() else __child__("f"))(x)` |
| `answer(x)`                 | `__primitive__(answer, "answer")(x)`                |
| the same, in a simple loop  | `__in_loop__(__primitive__(...), reads_args)(x)`    |
| `def f(x) -> T: "doc"; ...` | the same, with the decorator `@__declare__("doc")`  |
| `except E: ...`             | `except E: __keep_unwinding__(); ...`               |
| `with c: answer(x)`         | the same, inside `with __unwind_past__():`          |

Names that are already defined are left alone, so ordinary code runs at full speed.
"""

import ast
import builtins
import sys
import typing
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from typing import TypeVar

from repl_plan.kernel.guest import scopes
from repl_plan.kernel.protocol import PRIMITIVES

_TAKES_FUNCTION = {"map", "filter", "parallel", "partial"}
_METHOD_TAKES_FUNCTION = {"apply", "map", "partial"}
_TAKES_KEY = {"sorted", "min", "max"}
_HOW_TO_DECLARE = "this function has no body. To declare a child, write a plain def with a docstring and then `...`"
_DEEPEST_VISIT = 10_000  # A sum of 600 terms is 600 nodes deep, and each node costs a few frames.

Node = TypeVar("Node", bound=ast.AST)


def rewrite(tree: Node, namespace: Container[str]) -> Node:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _DEEPEST_VISIT))
    try:
        rewritten: Node = _Rewriter(namespace).visit(tree)
        return ast.fix_missing_locations(rewritten)
    finally:
        sys.setrecursionlimit(limit)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, namespace: Container[str]) -> None:
        self._namespace = namespace
        self._locals: set[str] = set()
        self._class_locals: set[str] = set()  # Functions and comprehensions in a class do not see these.
        self._loop_answers: dict[ast.Call, bool] = {}

    def visit_Call(self, call: ast.Call) -> ast.Call:
        self.generic_visit(call)
        name = call.func.id if isinstance(call.func, ast.Name) else None
        method = call.func.attr if isinstance(call.func, ast.Attribute) else None
        takes_function = name in _TAKES_FUNCTION or method in _METHOD_TAKES_FUNCTION
        takes_key = name in _TAKES_KEY or method == "sort"
        if takes_function and call.args:
            call.args[0] = self._child_if_undefined(call.args[0])
        for keyword in call.keywords:
            if (takes_key and keyword.arg == "key") or (takes_function and keyword.arg in ("fn", "func")):
                keyword.value = self._child_if_undefined(keyword.value)
        if name in PRIMITIVES:
            call.func = ast.copy_location(_hook("__primitive__", call.func, ast.Constant(name)), call.func)
        else:
            call.func = self._child_if_undefined(call.func)
        if call in self._loop_answers:
            call.func = _hook("__in_loop__", call.func, ast.Constant(self._loop_answers[call]))
        return call

    def _child_if_undefined(self, node: ast.expr) -> ast.expr:
        if not isinstance(node, ast.Name) or node.id.startswith("__"):  # In a class, Python resolves these its own way.
            return node
        if self._is_bound(node.id):
            return node
        name = ast.Constant(node.id)
        defined_by_now = ast.Compare(name, [ast.In()], [_hook("__globals__")])
        return ast.copy_location(ast.IfExp(defined_by_now, node, _hook("__child__", name)), node)

    def _is_bound(self, name: str) -> bool:
        return any(name in names for names in (self._locals, self._class_locals, self._namespace, vars(builtins)))

    def visit_ExceptHandler(self, handler: ast.ExceptHandler) -> ast.ExceptHandler:
        self.generic_visit(handler)
        handler.body.insert(0, ast.Expr(_hook("__keep_unwinding__")))
        return handler

    def _visit_with(self, node: ast.With | ast.AsyncWith) -> ast.AST:
        ends_call = any(_calls(each, "answer") or _calls(each, "fail") for each in ast.walk(node))
        self.generic_visit(node)
        if not ends_call:
            return node
        return ast.copy_location(ast.With([ast.withitem(_hook("__unwind_past__"))], [node]), node)

    def _visit_loop(self, node: ast.For | ast.AsyncFor | ast.While) -> ast.AST:
        answers = [s.value for s in node.body if isinstance(s, ast.Expr) and _calls(s.value, "answer")]
        inside = [each for statement in node.body for each in ast.walk(statement)] if answers else []
        if not any(isinstance(each, ast.Break | ast.Continue) for each in inside):
            reads_args = any(_calls(each, "get_args") for each in inside)
            self._loop_answers |= {call: reads_args for call in answers if isinstance(call, ast.Call)}
        return self.generic_visit(node)

    def _visit_function(self, node: scopes.Function) -> ast.AST:
        body = node.body
        statements: list[ast.AST] = list(body) if isinstance(body, list) else [body]
        own = scopes.parameters(node) | scopes.assigned(statements)
        if not isinstance(node, ast.Lambda) and not self._class_locals:
            own.add(node.name)  # It is defined before it can run, so recursion needs no guard.
        self._visit_header(node)
        if not self._class_locals and not isinstance(node, ast.Lambda):
            self._declare_if_a_stub(node)
        with self._scope((self._locals | own) - scopes.declared_global(statements)):
            node.body = [self.visit(s) for s in body] if isinstance(body, list) else self.visit(body)
        return node

    def _declare_if_a_stub(self, function: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        is_overload = any(ast.unparse(each).endswith("overload") for each in function.decorator_list)
        if function.returns is None or ast.unparse(function.returns) == "None" or is_overload:
            return
        match function:
            case ast.FunctionDef(
                body=[
                    ast.Expr(ast.Constant(str()) | ast.JoinedStr() as docstring),
                    ast.Expr(ast.Constant(value=builtins.Ellipsis)),
                ]
            ):
                function.decorator_list.append(_hook("__declare__", docstring))
                _ImportsTyping(self._is_bound).generic_visit(function)
            case _ if all(map(_does_nothing, function.body)):  # Or it would return None, in silence.
                error = _hook("NotImplementedError", ast.Constant(_HOW_TO_DECLARE))
                function.body.append(ast.copy_location(ast.Raise(error), function))

    def visit_ClassDef(self, definition: ast.ClassDef) -> ast.ClassDef:
        self._visit_header(definition)
        with self._scope(self._locals, scopes.assigned(definition.body)):
            definition.body = [self.visit(statement) for statement in definition.body]
        return definition

    def _visit_comprehension(self, node: scopes.Comprehension) -> ast.AST:
        first = node.generators[0]
        iterable, first.iter = self.visit(first.iter), ast.Constant(None)  # Evaluated outside.
        with self._scope(self._locals | scopes.assigned(each.target for each in node.generators)):
            self.generic_visit(node)
        first.iter = iterable
        return node

    def _visit_header(self, definition: scopes.Function | ast.ClassDef) -> None:
        """Decorators, defaults and bases belong to the enclosing scope."""
        body = definition.body
        del definition.body
        self.generic_visit(definition)
        setattr(definition, "body", body)  # noqa: B010

    @contextmanager
    def _scope(self, names: set[str], class_names: set[str] | None = None) -> Iterator[None]:
        outer = self._locals, self._class_locals
        self._locals, self._class_locals = names, class_names or set()
        yield
        self._locals, self._class_locals = outer

    visit_With = visit_AsyncWith = _visit_with
    visit_For = visit_AsyncFor = visit_While = _visit_loop
    visit_FunctionDef = visit_AsyncFunctionDef = visit_Lambda = _visit_function
    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = _visit_comprehension


class _ImportsTyping(ast.NodeTransformer):
    """A declaration can use `Literal` and the like with no import."""

    def __init__(self, is_bound: Callable[[str], bool]) -> None:
        self._is_bound = is_bound

    def visit_Name(self, name: ast.Name) -> ast.expr:
        if name.id not in typing.__all__ or self._is_bound(name.id):
            return name
        return ast.Attribute(_hook("__import__", ast.Constant("typing")), name.id, ast.Load())


def _does_nothing(statement: ast.stmt) -> bool:
    is_text = isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant | ast.JoinedStr)
    return is_text or isinstance(statement, ast.Pass)


def _hook(name: str, *args: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(args), [])


def _calls(node: ast.AST, name: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == name
