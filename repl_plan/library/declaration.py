"""What a user's stub says of a function, and whether a call's arguments fit it."""

import inspect
import json
import sys
import typing
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import cloudpickle
from pydantic import ConfigDict, PydanticUserError, TypeAdapter, ValidationError

from repl_plan._util.kinds import is_pandas
from repl_plan._util.text import one_line, well_formed
from repl_plan.errors import UsageError
from repl_plan.pool.answers import Function
from repl_plan.prompt.history import Description
from repl_plan.runtime.contracts import contract_of
from repl_plan.values.argument_data import as_data
from repl_plan.values.return_types import ReturnType

Arguments = dict[str, Any]
"""Of one call, by name."""


class Declaration:
    def __init__(self, stub: Callable[..., Any]) -> None:
        self.stub = stub
        self.name = stub.__name__
        self.description = well_formed(inspect.getdoc(stub) or "")
        self.signature = inspect.signature(stub)
        self.parameters = list(self.signature.parameters)
        if not self.description or self.signature.return_annotation is inspect.Signature.empty:
            raise UsageError(f"{self.name} needs a return type, and a docstring that says what it returns")

    @cached_property
    def hints(self) -> dict[str, Any]:
        """Read at the first call, when the classes that they name exist."""
        return typing.get_type_hints(self.stub, include_extras=True)

    @cached_property
    def returns(self) -> ReturnType:
        return ReturnType(self.hints["return"])

    def as_function(self, instructions: str | None) -> Function:
        """Its docstring is also its task."""
        function = Function(
            name=self.name,
            contract="",
            description=self.description,
            returns=self.returns.text,
            schema=self.returns.schema,
            parameters=self.parameters,
            tasks=[self.description.strip()],
            instructions=instructions,
        )
        return with_contract(function)

    def bound(self, /, *args: Any, **kwargs: Any) -> Arguments:
        bound = self.signature.bind(*args, **kwargs)
        bound.apply_defaults()
        return dict(bound.arguments)

    def fitted(self, arguments: Arguments) -> Arguments:
        """With None for a missing cell, where the type allows that. It refuses an argument of another type."""
        fitted = dict(arguments)
        for name, adapter in self._adapters.items():
            value = arguments[name]
            if is_missing(value) and _fits(adapter, None):
                fitted[name] = None
            elif value is not self.signature.parameters[name].default and not _fits_in_some_form(adapter, value):
                kind = inspect.formatannotation(self.hints[name])
                raise UsageError(f"{self.name} takes {name}: {kind}, not {one_line(repr(value), 60)}")
        return fitted

    @contextmanager
    def pickled_by_value(self) -> Iterator[None]:
        """The sandboxed kernel may be unable to import the user's own modules."""
        named = [self.stub, *_classes_in(self.hints.values())]
        modules = {sys.modules.get(getattr(each, "__module__", "")) for each in named}
        installed, already = (sys.prefix, sys.base_prefix), cloudpickle.list_registry_pickle_by_value()
        with ExitStack() as cleanup:
            for module in modules:
                file = getattr(module, "__file__", None)
                is_users = module and file and not file.startswith(installed) and not _is_ours(module.__name__)
                if module and is_users and module.__name__ not in already:
                    cloudpickle.register_pickle_by_value(module)
                    cleanup.callback(cloudpickle.unregister_pickle_by_value, module)
            yield

    @cached_property
    def _adapters(self) -> dict[str, TypeAdapter[Any]]:
        adapters: dict[str, TypeAdapter[Any]] = {}
        for name, parameter in self.signature.parameters.items():
            if name in self.hints and parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                # In a tuple, since a model or a dataclass takes no configuration from outside.
                kind: Any = tuple.__class_getitem__(self.hints[name])
                with suppress(PydanticUserError, TypeError):  # As for a protocol, which cannot be checked.
                    adapters[name] = TypeAdapter(kind, config=ConfigDict(arbitrary_types_allowed=True))
        return adapters


def with_contract(function: Function) -> Function:
    """The one that its other fields make."""
    description = Description(function.description, function.returns, tasks=tuple(function.tasks))
    return replace(function, contract=contract_of(function.name, description, function.instructions) or "")


def data_of(arguments: Arguments) -> str | None:
    """As the kernel would give them."""
    return as_data(arguments if len(arguments) > 1 else next(iter(arguments.values()), None))


def is_missing(value: Any) -> bool:
    return value != value if isinstance(value, float) else is_pandas(value) and repr(value) in ("<NA>", "NaT")


def _fits_in_some_form(adapter: TypeAdapter[Any], value: Any) -> bool:
    """The model is shown plain data, so a row of a table fits `dict`."""
    if _fits(adapter, value):
        return True
    return not is_missing(value) and (data := as_data(value)) is not None and _fits(adapter, json.loads(data))


def _fits(adapter: TypeAdapter[Any], value: Any) -> bool:
    try:
        adapter.validate_python((value,))
    except ValidationError:
        return False
    return True


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "repl_plan"


def _classes_in(annotations: Iterable[Any]) -> Iterator[Any]:
    for annotation in annotations:
        yield annotation
        yield from _classes_in(typing.get_args(annotation))
