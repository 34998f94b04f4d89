"""`@repl_plan.function`: a declared child, called from the user's own code."""

import inspect
import sys
import threading
import typing
import warnings
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property, update_wrapper
from typing import Any, Generic, ParamSpec, TypeVar, overload

import cloudpickle
from pydantic import TypeAdapter

from repl_plan.api import Session
from repl_plan.errors import ReplPlanError, UsageError
from repl_plan.result import Result

P = ParamSpec("P")
T = TypeVar("T")

_CELL = """\
def _declare():
    def {name}({parameters}) -> _returns:
        {description!r}
        ...
    return {name}
_function = _declare()
answer(parallel({each}, _calls))"""
"""In a scope of its own, since its name may be `answer`."""


class Function(Generic[P, T]):
    """It has a session of its own, with no planning model. Each call or `map` is a run."""

    def __init__(self, stub: Callable[P, T], settings: dict[str, Any]) -> None:
        update_wrapper(self, stub)
        self.result: Result | None = None
        """Of its latest run."""
        self._stub, self._settings = stub, settings
        self._signature, self._description = inspect.signature(stub), inspect.getdoc(stub)
        self._lock = threading.Lock()
        if not self._description or self._signature.return_annotation is inspect.Signature.empty:
            raise UsageError(f"{stub.__name__} needs a return type, and a docstring that says what it returns")

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._run([self._bound(*args, **kwargs)])[0]

    def map(self, items: Iterable[Any]) -> list[T]:
        """The answer for each item, in order. They are asked in batches."""
        if isinstance(items, str):
            raise UsageError("map takes a list of items; for one text, call the function")
        calls = [self._bound(item) for item in items]
        return self._run(calls) if calls else []

    def _bound(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return dict(bound.arguments)

    def _run(self, calls: list[dict[str, Any]]) -> list[T]:
        name, parameters = self._stub.__name__, list(self._signature.parameters)
        is_unary = len(parameters) == 1  # Then the `parallel` is over the function itself, which is far quicker.
        inputs = {"_returns": self._returns, "_calls": [call[parameters[0]] for call in calls] if is_unary else calls}
        each = "_function" if is_unary else "lambda arguments: _function(**arguments)"
        code = _CELL.format(name=name, parameters=", ".join(parameters), description=self._description, each=each)
        with self._lock, _pickled_by_value(self._stub, *_classes_in(self._hints.values())):
            result = self.result = self._session._run_program(self._description or name, code, inputs)
        if result.status != "finished":
            raise ReplPlanError(f"{name} failed in run {result.run}: {result.error}")
        for warning in result.warnings:
            warnings.warn(warning, stacklevel=3)
        return [self._adapter.validate_python(answer) for answer in result.answer]

    @cached_property
    def _session(self) -> Session:
        """Opened at the first call, so that importing the user's module starts nothing."""
        session = Session(**self._settings)
        weakref.finalize(self, session.close)
        return session

    @cached_property
    def _hints(self) -> dict[str, Any]:
        return typing.get_type_hints(self._stub, include_extras=True)

    @property
    def _returns(self) -> Any:
        return self._hints["return"]

    @cached_property
    def _adapter(self) -> TypeAdapter[T]:
        return TypeAdapter(self._returns)


@overload
def function(stub: Callable[P, T], /) -> Function[P, T]: ...
@overload
def function(**settings: Any) -> Callable[[Callable[P, T]], Function[P, T]]: ...
def function(stub: Callable[..., Any] | None = None, /, **settings: Any) -> Any:
    """Have a model answer the calls of a function with a return type and a docstring. `settings` are `Session`'s."""
    return Function(stub, settings) if stub else lambda stub: Function(stub, settings)


def _classes_in(annotations: Iterable[Any]) -> Iterator[Any]:
    for annotation in annotations:
        yield annotation
        yield from _classes_in(typing.get_args(annotation))


@contextmanager
def _pickled_by_value(*objects: Any) -> Iterator[None]:
    """The sandboxed kernel may be unable to import the user's own modules."""
    modules = {sys.modules.get(getattr(each, "__module__", "")) for each in objects}
    installed, already = (sys.prefix, sys.base_prefix), cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as cleanup:
        for module in modules:
            file = getattr(module, "__file__", None)
            if module and file and not file.startswith(installed) and module.__name__ not in already:
                cloudpickle.register_pickle_by_value(module)
                cleanup.callback(cloudpickle.unregister_pickle_by_value, module)
        yield
