"""What rewritten cells call.

The hooks are globals of each REPL and pickle by name, so a cell's function still runs when sent to another process.
"""

import builtins
import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any, NoReturn

from repl_plan.kernel.guest.declared import Declared, allow_typed_dicts
from repl_plan.kernel.guest.fibers import LiveCall, current_fiber, running_fiber
from repl_plan.kernel.guest.mistakes import mistake_in
from repl_plan.kernel.guest.primitives import Primitives, Unwind

_primitives: Primitives


def install(primitives: Primitives) -> dict[str, Any]:
    """Returns the hooks, under the names that the rewriter uses."""
    global _primitives
    _primitives = primitives
    allow_typed_dicts()
    vars(builtins).update(input=_no_input, exit=sys.exit, quit=sys.exit)
    return {
        "__globals__": globals,
        "__child__": _child,
        "__declare__": _declare,
        "__primitive__": _primitive,
        "__in_loop__": _in_loop,
        "__keep_unwinding__": _keep_unwinding,
        "__unwind_past__": _unwind_past,
    }


class Child:
    """An undefined function. It pickles, so that a process pool gets the error that points to `parallel`."""

    def __init__(self, name: str, description: str | None = None) -> None:
        self.__name__ = name
        self.description = description

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _primitives.call_child(self.__name__, LiveCall(args, kwargs), self.description)

    def __repr__(self) -> str:
        return f"<child {self.__name__}>"


def declare_child(stub: Callable[..., Any]) -> Child:
    """What a recipe calls `child`."""
    return Child(stub.__name__, inspect.getdoc(stub) or stub.__name__)


def _child(name: str) -> Callable[..., Any]:
    frame, fiber = sys._getframe(1), running_fiber()
    caller = frame.f_code.co_qualname.partition(".")[0]
    with fiber.off_the_clock() if fiber else nullcontext():
        if advice := mistake_in(name, frame.f_globals, caller):
            raise NameError(f"name {name!r} is not defined; {advice}")
    return Child(name)


def _declare(description: str) -> Callable[[Callable[..., Any]], Declared]:
    def declare(stub: Callable[..., Any]) -> Declared:
        stub.__doc__ = description
        return Declared(_call_declared, stub)

    return declare


def _call_declared(function: Declared, arguments: dict[str, Any]) -> Any:
    with current_fiber(f"{function.name}()").off_the_clock():
        call = LiveCall(kwargs=arguments, returns=function.returns, function=function)
        return _primitives.call_child(function.name, call, function.description)


def _primitive(value: object, name: str) -> Any:
    return value if callable(value) else getattr(_primitives, name)


def _in_loop(function: object, reads_args: bool) -> Any:
    return partial(_primitives.answer_in_loop, reads_args) if function == _primitives.answer else function


@contextmanager
def _unwind_past() -> Iterator[None]:
    """Around a `with`, whose exit may swallow any exception."""
    fiber = running_fiber()
    verdict = fiber and fiber.verdict
    yield
    if fiber and fiber.verdict is not verdict:
        raise Unwind


def _keep_unwinding() -> None:
    caught = sys.exception()
    if isinstance(caught, Unwind) or (isinstance(caught, BaseExceptionGroup) and caught.subgroup(Unwind)):
        raise Unwind


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() is not available: nobody is at the keyboard")
