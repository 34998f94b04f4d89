"""A Python function as a tool."""

import inspect
import re
from collections.abc import Callable, Collection
from typing import Any

from repl_plan._util.concurrency import call_off_loop
from repl_plan.tools.values import to_json

_LONGEST_DEFAULT = 20
_MODULE_PREFIX = re.compile(r"(?:[\w<>]+\.)+(?=[^\W\d])")


class FunctionTool:
    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        named: Any = getattr(function, "func", function)  # A `partial` has no name or text of its own.
        self._function = function
        self._fixed: Collection[str] = getattr(function, "keywords", ())
        """What a `partial` binds is often a key or a boundary: the model may neither see nor change it."""
        self.name: str = name or getattr(function, "__name__", "") or getattr(named, "__name__", type(named).__name__)
        self.description = inspect.getdoc(named) or ""
        self.signature = _signature(function, self._fixed)

    async def call(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        if any(name in self._fixed for name in kwargs):
            raise TypeError(f"it takes {self.signature}")
        return to_json(await call_off_loop(self._function, *args, **kwargs))


class _Verbatim(str):
    """`inspect` shows the `repr` of annotations and defaults."""

    __repr__ = str.__str__


def _signature(function: Callable[..., Any], hidden: Collection[str]) -> str:
    try:
        signature = inspect.signature(function)
    except ValueError:  # Some builtins have none.
        return "(...)"
    parameters = [
        each.replace(annotation=_annotation(each.annotation), default=_default(each.default))
        for each in signature.parameters.values()
        if each.name not in hidden
    ]
    return str(signature.replace(parameters=parameters, return_annotation=_annotation(signature.return_annotation)))


def _annotation(annotation: object) -> object:
    if annotation is inspect.Parameter.empty:
        return annotation
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return _Verbatim(text if "Literal[" in text else _MODULE_PREFIX.sub("", text))


def _default(default: object) -> object:
    """A long text or an object may be a key, or hold one."""
    is_plain = isinstance(default, str | int | float | None) and len(str(default)) <= _LONGEST_DEFAULT
    return default if is_plain or default is inspect.Parameter.empty else _Verbatim("...")
