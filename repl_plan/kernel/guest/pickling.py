"""Pickling what cells make, so that it works in the next kernel as it did in this one."""

import csv
import functools
import gc
import io
import linecache
import sys
from collections import OrderedDict
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from contextvars import ContextVar
from types import CellType, CodeType, FunctionType, MappingProxyType, ModuleType
from typing import Any

import cloudpickle

from repl_plan._util.pickling import keep_sentinels
from repl_plan.kernel.guest import closed, table_pickling
from repl_plan.kernel.guest.shared_memory import Memory
from repl_plan.kernel.protocol import MAX_VARIABLE_BYTES

_FUNCTION_STATE = "__name__", "__qualname__", "__module__", "__doc__", "__defaults__", "__kwdefaults__", "__dict__"
_DIALECT = "delimiter", "quotechar", "escapechar", "doublequote", "skipinitialspace", "lineterminator", "quoting"
_CSV_FACTORIES: dict[type, Any] = {type(csv.reader(())): csv.reader, type(csv.writer(io.StringIO())): csv.writer}
_CACHED_FUNCTION = type(functools.cache(print))
_DICT_VIEWS: dict[type, Any] = {
    MappingProxyType: MappingProxyType,
    **{
        type(getattr(kind(), name)()): getattr(kind, name)
        for kind in (dict, OrderedDict)
        for name in ("keys", "values", "items")
    },
}
_ARRAYS = "numpy.ndarray", "numpy.void", "builtins.memoryview"
_TABLE_PARTS = {
    "pandas.Block": table_pickling.reduce_block,
    "pandas.BlockValuesRefs": table_pickling.reduce_refs,
    "pandas.SingleBlockManager": table_pickling.reduce_series_manager,
    "pandas.Index": table_pickling.reduce_index,
    "pyarrow.StringArray": table_pickling.reduce_texts,
    "pyarrow.LargeStringArray": table_pickling.reduce_texts,
    "pyarrow.BinaryArray": table_pickling.reduce_texts,
    "pyarrow.LargeBinaryArray": table_pickling.reduce_texts,
}


class TooLarge(Exception):
    def __str__(self) -> str:
        return f"it is larger than {MAX_VARIABLE_BYTES >> 20} MiB"


class LimitedBuffer(io.BytesIO):
    def __init__(self, variables: int) -> None:
        self._limit = variables * MAX_VARIABLE_BYTES

    def write(self, data: Any, /) -> int:
        if self.tell() + memoryview(data).nbytes > self._limit:
            raise TooLarge
        return super().write(data)


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """`anchors` are what the next kernel has of its own, such as a REPL's namespace. They are saved as their keys.

    `shared` has the ids of the owners of memory whose arrays must come back as views of it.
    """

    def __init__(self, file: io.BytesIO, anchors: Mapping[int, object], shared: Container[int]) -> None:
        keep_sentinels()
        super().__init__(file)
        self.memories: dict[int, Memory] = {}
        """Those of the arrays that it has met, by the owner's id."""
        self._anchors = anchors
        self._shared = shared
        self._known_as: Callable[[type], str | None] = functools.cache(_known_as)

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._anchors:
            return _anchor, (self._anchors[id(value)],)
        match value:
            case FunctionType() if id(value.__globals__) in self._anchors:
                return self._reduce_function(value)
            case CellType():
                with suppress(ValueError):  # It is empty.
                    return _new_cell, (), {"cell_contents": value.cell_contents}, None, None, _set_attributes
            case io.IOBase() if value.closed:
                return _closed_file, ()
            case io.IOBase() if not isinstance(value, io.StringIO | io.BytesIO):
                raise TypeError("it holds an open file")
            case _ if type(value) is _CACHED_FUNCTION and value.__module__ == "__main__":
                return _cached, (value.__wrapped__, value.cache_parameters())
            case _ if type(value) in _CSV_FACTORIES:
                return _reduce_csv(value)
            case _ if type(value) in _DICT_VIEWS:
                return _DICT_VIEWS[type(value)], (stand_in(gc.get_referents(value)[0], self._anchors),)
        if name := self._known_as(type(value)):
            return self._reduce_known(value, name)
        return super().reducer_override(value)

    def _reduce_known(self, value: Any, name: str) -> Any:
        if closed.is_closed(value, name):
            return _closed_file, ()
        if name in _ARRAYS:
            return self._reduce_array(value)
        return _TABLE_PARTS[name](value) if name in _TABLE_PARTS else NotImplemented

    @functools.cached_property
    def _reduce_array(self) -> Callable[[Any], Any]:
        from repl_plan.kernel.guest.array_pickling import ArrayReducer  # It imports numpy.

        return ArrayReducer(self._shared, self.memories).reduce

    def _reduce_function(self, function: FunctionType) -> Any:
        """cloudpickle would give it a copy of its REPL's variables, which later cells could not change."""
        code, namespace = function.__code__, self._anchors[id(function.__globals__)]
        state = {name: getattr(function, name) for name in (*_FUNCTION_STATE, "__annotations__")}
        arguments = code, namespace, function.__closure__, linecache.cache.get(code.co_filename)
        return _function, arguments, state, None, None, _set_attributes


def _known_as(kind: type) -> str | None:
    """The package and the name of its nearest class that needs care."""
    names = (f"{str(each.__module__).partition('.')[0]}.{each.__name__}" for each in kind.__mro__)
    return next((name for name in names if name in _ARRAYS or name in _TABLE_PARTS or name in closed.CHECKS), None)


find_anchor: ContextVar[Callable[[Any], Any]] = ContextVar("find_anchor")
"""Gives this kernel's anchor for a key, while a checkpoint loads."""


def _anchor(key: object) -> Any:
    return find_anchor.get()(key)


def _function(code: CodeType, namespace: object, closure: Any, source: Any) -> FunctionType:
    if source:
        linecache.cache[code.co_filename] = source
    return FunctionType(code, _anchor(namespace), closure=closure)


def _new_cell() -> CellType:
    return CellType()


def _set_attributes(value: object, attributes: dict[str, Any]) -> None:
    for name, attribute in attributes.items():
        setattr(value, name, attribute)


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return functools.lru_cache(**parameters)(function)


def _closed_file() -> io.StringIO:
    with io.StringIO() as file:
        return file


def _reduce_csv(value: Any) -> Any:
    """Most jobs on tables leave a reader or a writer behind."""
    parts = (getattr(part, "__self__", part) for part in gc.get_referents(value))
    source = next(part for part in parts if hasattr(part, "__next__") and not isinstance(part, type))
    if getattr(source, "closed", False):
        return _closed_file, ()
    dialect = {name: getattr(value.dialect, name) for name in _DIALECT}
    return functools.partial(_CSV_FACTORIES[type(value)], **dialect), (source,)


class _ResultOf:
    """Unpickles as the result of a call."""

    def __init__(self, function: Any, *args: Any) -> None:
        self._reduced = function, args

    def __reduce__(self) -> Any:
        return self._reduced


def stand_in(variable: Any, anchors: Mapping[int, object]) -> Any:
    """For what only a whole variable needs, or what `reducer_override` is never shown."""
    if id(variable) in anchors:
        return _ResultOf(_anchor, anchors[id(variable)])
    if isinstance(variable, ModuleType) and sys.modules.get(name := variable.__name__) is variable:
        # After `import xml.dom`, the name `xml` needs its submodule too.
        submodules = [each for each in list(sys.modules) if each.startswith(f"{name}.") and "._" not in each]
        return _ResultOf(_import, name, submodules)
    return variable


def _import(name: str, submodules: list[str]) -> ModuleType:
    __import__(name)
    for submodule in submodules:
        with suppress(ImportError):  # Some are put there by other modules.
            __import__(submodule)
    return sys.modules[name]
