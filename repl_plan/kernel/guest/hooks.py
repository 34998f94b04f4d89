"""What rewritten cells call.

The hooks are globals of each REPL and pickle by name, so a cell's function still runs when sent to another process.
"""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn

from repl_plan.kernel.guest.fibers import current_fiber, running_fiber
from repl_plan.kernel.guest.primitives import Primitives, Unwind

# A call to one of these is a forgotten import, not a subtask. Plain verbs make good subtasks: keep them out.
_LIBRARIES = {
    "collections": "Counter OrderedDict defaultdict deque namedtuple",
    "copy": "deepcopy",
    "dataclasses": "dataclass",
    "datetime": "datetime timedelta",
    "decimal": "Decimal",
    "fractions": "Fraction",
    "functools": "lru_cache partial reduce",
    "io": "BytesIO StringIO",
    "itertools": "combinations groupby islice permutations",
    "math": "ceil cos floor gcd isqrt log10 log2 sin sqrt",
    "operator": "itemgetter",
    "pathlib": "Path",
    "pprint": "pprint",
    "random": "randint",
    "statistics": "mean median stdev",
}
_MODULE_OF = {name: module for module, names in _LIBRARIES.items() for name in names.split()}

_primitives: Primitives


def install(primitives: Primitives) -> dict[str, Any]:
    """Returns the hooks, under the names that the rewriter uses."""
    global _primitives
    _primitives = primitives
    vars(builtins).update(input=_no_input, exit=sys.exit, quit=sys.exit)
    return {
        "__globals__": globals,
        "__child__": _child,
        "__primitive__": _primitive,
        "__in_loop__": _in_loop,
        "__keep_unwinding__": _keep_unwinding,
        "__unwind_past__": _unwind_past,
    }


class Child:
    """An undefined function. It pickles, so that a process pool gets the error that points to `parallel`."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        fiber = current_fiber(f"{self.__name__}()")
        return _primitives.call_child(fiber, self.__name__, args, kwargs)

    def __repr__(self) -> str:
        return f"<child {self.__name__}>"


def _child(name: str) -> Callable[..., Any]:
    if module := _MODULE_OF.get(name):
        raise NameError(f"name {name!r} is not defined; import it: from {module} import {name}")
    return Child(name)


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
