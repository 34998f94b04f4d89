"""What rewritten cells call. These are builtins, so that they stay out of a REPL's variables."""

import builtins
import sys
from collections.abc import Callable
from functools import partial
from typing import Any, NoReturn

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


def install(primitives: Primitives) -> None:
    def child(name: str) -> Callable[..., Any]:
        if module := _MODULE_OF.get(name):
            raise NameError(f"name {name!r} is not defined; import it: from {module} import {name}")
        return Child(name)

    def primitive(value: object, name: str) -> Any:
        return value if callable(value) else getattr(primitives, name)

    def in_loop(function: object, reads_args: bool) -> Any:
        return partial(primitives.answer_in_loop, reads_args) if function == primitives.answer else function

    vars(builtins).update(
        __globals__=globals,
        __child__=child,
        __spawn__=primitives.call_child,
        __primitive__=primitive,
        __in_loop__=in_loop,
        __keep_unwinding__=_keep_unwinding,
        input=_no_input,
        exit=sys.exit,
        quit=sys.exit,
    )


class Child:
    """An undefined function. It pickles, so that a process pool gets the error that points to `parallel`."""

    def __init__(self, name: str) -> None:
        self.__name__ = name

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return vars(builtins)["__spawn__"](self.__name__, args, kwargs)

    def __repr__(self) -> str:
        return f"<child {self.__name__}>"


def _keep_unwinding() -> None:
    caught = sys.exception()
    if isinstance(caught, Unwind) or (isinstance(caught, BaseExceptionGroup) and caught.subgroup(Unwind)):
        raise Unwind


def _no_input(prompt: object = "") -> NoReturn:
    raise RuntimeError("input() is not available: nobody is at the keyboard")
