"""A Python function as a tool."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from repl_plan.threads import call_off_loop
from repl_plan.tools.values import to_json


class FunctionTool:
    def __init__(self, function: Callable[..., Any]) -> None:
        named: Any = getattr(function, "func", function)  # A `partial` has no name or text of its own.
        self.name: str = getattr(function, "__name__", None) or getattr(named, "__name__", type(function).__name__)
        self.description = inspect.getdoc(named) or ""
        self.signature = "(...)"
        with suppress(ValueError):  # Some builtins have none.
            self.signature = str(inspect.signature(function))
        self._function = function

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        return to_json(await call_off_loop(self._function, *args, **kwargs))
