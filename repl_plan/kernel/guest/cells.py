"""Running one cell in one REPL's namespace."""

import __future__

import ast
import asyncio
import inspect
import linecache
from collections.abc import Callable, Coroutine
from contextvars import Context
from functools import cached_property
from types import ModuleType
from typing import Any

from repl_plan.kernel.guest import ipython
from repl_plan.kernel.guest.rewrite import rewrite
from repl_plan.kernel.guest.tracebacks import CELL_PREFIX


class Namespace:
    def __init__(self, name: str, given_names: dict[str, Any]) -> None:
        self.name = name
        self.module = ModuleType("__main__")
        self.context = Context()
        """Where libraries keep settings, such as the precision of `decimal`."""
        self._given_names = given_names
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT

    def run(self, code: str, step: int, stopped: Callable[[], bool]) -> Any:
        """Run a cell, and return the value of its last statement if that is an expression."""
        filename = f"{CELL_PREFIX}{self.name}:{step}>"
        linecache.cache[filename] = (len(code), None, code.splitlines(keepends=True), filename)
        value = None
        # One statement at a time, so that the rewriter sees what the earlier ones defined.
        for statement in self._parse(code, filename).body:
            self._restore_given_names()
            value = self._run_statement(rewrite(statement, vars(self.module)), filename)
            if stopped():
                return None
        return value

    def _restore_given_names(self) -> None:
        """A REPL that ran `del answer` or `%reset` must still be able to answer."""
        variables = vars(self.module)
        for name, value in self._given_names.items():
            variables.setdefault(name, value)

    def _parse(self, code: str, filename: str) -> ast.Module:
        try:
            tree = ast.parse(code, filename)
        except SyntaxError:
            tree = ast.parse(ipython.expand_magics(code), filename)
        compile(tree, filename, "exec", self._flags)  # Some syntax errors show only here: find them first.
        return tree

    def _run_statement(self, statement: ast.stmt, filename: str) -> Any:
        if isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), filename, "eval", self._flags)
        else:
            code = compile(ast.Module([statement], []), filename, "exec", self._flags)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        value = eval(code, vars(self.module))
        return self._await(value) if code.co_flags & inspect.CO_COROUTINE else value

    def _await(self, statement: Coroutine[Any, Any, Any]) -> Any:
        if self._loop.is_running():  # In a cell that was stopped, and stays so.
            del self._loop
        task = self._loop.create_task(statement)
        try:
            return self._loop.run_until_complete(task)
        finally:
            task.cancel()  # Or an interrupted statement would go on during the next `await`.

    @cached_property
    def _loop(self) -> asyncio.AbstractEventLoop:
        """For top-level `await`. It lasts, so that one cell can await what another started."""
        return asyncio.new_event_loop()
